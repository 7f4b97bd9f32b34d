"""Tells a file's language from its name."""

from lintkit.attribution.languages.cpp import CPP_SUFFIXES, Cpp
from lintkit.attribution.languages.data import Json, Toml, Yaml
from lintkit.attribution.languages.language import Language
from lintkit.attribution.languages.python import Python

_BY_SUFFIX: dict[tuple[str, ...], type[Language]] = {
    (".py", ".pyi"): Python,
    CPP_SUFFIXES: Cpp,
    (".json", ".ipynb"): Json,
    (".toml",): Toml,
    (".yaml", ".yml"): Yaml,
}


def language_of(path: str) -> Language:
    name = path.lower()
    return next((kind for ends, kind in _BY_SUFFIX.items() if name.endswith(ends)), Language)()
