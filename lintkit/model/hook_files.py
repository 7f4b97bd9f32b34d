"""Names the files that pre-commit and prek take their hooks from, and their variable."""

from collections.abc import Mapping

#: The only one that pre-commit reads.
HOOK_FILE = ".pre-commit-config.yaml"
#: Files that have another job, with the tables in which they can declare hooks too.
MANIFEST_TABLES: dict[str, list[tuple[str, ...]]] = {
    "pyproject.toml": [("tool", "prek")],
    "Cargo.toml": [("package", "metadata", "prek"), ("workspace", "metadata", "prek")],
}
#: Matches `prek` as the key of such a table, and not as the name of a dependency.
PREK_KEY = rb"""(?m)^[^#\n]*\bprek["']?\s*(\.["'a-z]|\]|=\s*\{)"""
#: Of those in one folder, prek reads the first.
HOOK_FILE_NAMES = ("prek.toml", HOOK_FILE, ".pre-commit-config.yml", *MANIFEST_TABLES)
#: prek looks for no config in a folder that these name. The first that names it decides.
IGNORE_FILES = (".prekignore", ".ignore", ".gitignore")


def skipped_names(environ: Mapping[str, str]) -> set[str]:
    """Reads the variable that names hooks to skip. As in prek, PREK_SKIP goes before SKIP."""
    names = environ.get("PREK_SKIP") or environ.get("SKIP", "")
    return {name.strip() for name in names.split(",")} - {""}
