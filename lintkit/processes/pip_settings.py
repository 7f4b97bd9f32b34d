"""Reads pip's settings, which say where the user's packages come from. uv does not read them.

The action uses this before lintkit is installed, so it imports only the standard library.
"""

import configparser
import os
import sys
from collections.abc import Iterator, Mapping

from lintkit import system
from lintkit.model.errors import SetupError

_ALIASES = {"pypi-url": "index-url", "default-timeout": "timeout"}


def pip_settings(environ: Mapping[str, str]) -> dict[str, str]:
    """Gives what `pip install` would take from its files and variables, by the options' names.

    As in pip, `[install]` in any file beats `[global]` in any other, a variable beats both, and
    an empty value unsets a key of its own section only.
    """
    sections: dict[str, dict[str, str]] = {"global": {}, "install": {}}
    for file in _config_files(environ):
        parser = _parse(file)
        for name in sections.keys() & parser.sections():
            sections[name] |= {_option(key): value for key, value in parser.items(name)}
    variables = {_option(name[4:]): environ[name] for name in environ if name.startswith("PIP_")}
    return {
        option: value
        for layer in (*sections.values(), variables)
        for option, value in layer.items()
        if value
    }


def _option(key: str) -> str:
    option = key.lower().replace("_", "-").removeprefix("--")
    return _ALIASES.get(option, option)


def _config_files(environ: Mapping[str, str]) -> Iterator[str]:
    """Lists the files in the order in which they override each other."""
    chosen = environ.get("PIP_CONFIG_FILE", "")
    if chosen == os.devnull:
        return
    name, shared, personal = system.pip_config_places(environ)
    skips_personal = os.path.exists(chosen)
    for folder in (*shared, *([] if skips_personal else personal), sys.prefix):
        yield os.path.join(folder, name)
    yield chosen


def _parse(file: str) -> configparser.RawConfigParser:
    parser = configparser.RawConfigParser()
    try:
        with open(file, "rb") as opened:
            parser.read_string(opened.read().decode("utf-8-sig", "surrogateescape"))
    except OSError:
        pass  # pip passes over such a file too
    except configparser.Error:
        # The parser's message quotes the line, which may hold a password.
        raise SetupError(f"{file} is not valid. `pip config list` shows what is wrong.") from None
    return parser
