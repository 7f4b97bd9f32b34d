"""Reads a YAML file into types, with errors that name the file."""

from typing import TypeVar

import msgspec
import yaml

from lintkit.model.errors import SetupError

Shape = TypeVar("Shape")


def parse_yaml(text: str, path: str, shape: type[Shape]) -> Shape:
    try:
        content = yaml.safe_load(text) or {}
        if isinstance(content, dict):  # YAML reads a workflow's key `on` as true
            content = {str(key): value for key, value in content.items()}
        return msgspec.convert(content, shape)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise SetupError(f"cannot be read: {' '.join(str(error).split())}", path) from None
