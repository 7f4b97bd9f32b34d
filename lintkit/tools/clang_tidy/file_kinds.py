"""Tells from a file's name what part it can have in a C or C++ build."""

_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".m", ".mm")
_BUILD_SCRIPTS = ("CMakeLists.txt", ".cmake", "CMakePresets.json", "meson.build", "Makefile", ".mk")
_TEMPLATES = (".h.in", ".hh.in", ".hpp.in", ".h.cmakein", ".proto")
_NEVER_INCLUDED = (".py", ".pyi", ".ipynb", ".sh", ".md", ".rst", ".toml", ".yaml", ".yml", ".lock")


def is_source(path: str) -> bool:
    """Tells whether a compiler would be started on the file, as it would not be on a header."""
    return path.lower().endswith(_SOURCES)


def shapes_the_build(path: str) -> bool:
    """Tells whether the file acts on the code only through flags or generated files."""
    return path.endswith(_BUILD_SCRIPTS + _TEMPLATES)


def can_be_included(path: str) -> bool:
    """Tells whether a compiler might read the file. Projects include files of almost any name."""
    return not path.endswith(_NEVER_INCLUDED + _BUILD_SCRIPTS)
