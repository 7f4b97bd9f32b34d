"""Tells a file's language from its name."""

from lintkit.attribution.languages.cpp import CPP_SUFFIXES, Cpp
from lintkit.attribution.languages.language import Language
from lintkit.attribution.languages.python import Python


def language_of(path: str) -> Language:
    if path.lower().endswith((".py", ".pyi")):
        return Python()
    return Cpp() if path.lower().endswith(CPP_SUFFIXES) else Language()
