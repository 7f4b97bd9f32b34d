"""Reads the text formats that settings come in, with errors that name the file."""

import io
from typing import Any
lazy import configparser
lazy import tomllib

from lintkit.model.errors import SetupError


def decode(content: bytes, path: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise SetupError(f"line {line} is not UTF-8. Save the file as UTF-8.", path) from None


def text_lines(content: bytes, path: str) -> list[str]:
    """Splits a file as Python does one of text, where LF, CRLF and CR each end a line."""
    return io.StringIO(decode(content, path), newline=None).readlines()


def parse_toml(content: bytes, path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(content, path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SetupError(f"not valid TOML: {error}", path) from None


def tool_table(content: bytes, path: str, name: str) -> dict[str, Any] | None:
    """Gives `[tool.NAME]` of a pyproject.toml, if it has that."""
    if name.encode() not in content.replace(b"\0", b""):
        return None  # a fault in a file that is not about this tool is not this tool's problem
    tools = parse_toml(content, path).get("tool")
    table = tools.get(name) if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise SetupError(f"tool.{name} must be a table", path)
    return table


def parse_ini(content: bytes, path: str) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_file(text_lines(content, path), path)
    except configparser.Error as error:
        raise SetupError(f"not a valid settings file: {error.message}", path) from None
    return {name: dict(parser[name]) for name in parser.sections()}
