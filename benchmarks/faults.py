"""Faults to plant in a real project, for the hooks that many projects have."""

import re
from typing import NamedTuple

PYTHON, CPP, CMAKE = r"\.py$", r"\.(cc|cpp|hpp)$", r"CMakeLists\.txt$|\.cmake$"
SOURCE = r"\.(py|cc|cpp)$"


class Fault(NamedTuple):
    #: A regular expression for the ids of the hooks that may object to it.
    hooks: str
    #: One for the paths of the files that it may go into.
    paths: str
    #: What is added to the end of the file. NAME stands for a name that is new each time.
    text: str = ""
    #: The path of a new file to put the text in.
    new_file: str = ""
    executable: bool = False
    #: It takes the place of the file's first line.
    at_start: bool = False
    #: The new file is a link to the text.
    is_link: bool = False
    #: It is committed at the end of a merge.
    in_merge: bool = False


FAULTS = [
    Fault("trailing-whitespace|file-format", SOURCE, "NAME = 1 \n"),
    Fault("end-of-file", SOURCE, "\nNAME = 1"),
    Fault("line-ending", SOURCE, "NAME = 1\r\n"),
    Fault("byte-order", SOURCE, "\ufeff# NAME\n", at_start=True),
    Fault("yaml", r"^\.github/.*\.ya?ml$", "NAME: [\n"),
    Fault("toml", r"\.toml$", "NAME = [\n"),
    Fault("toml", "", "NAME = [\n", "planted.toml"),
    Fault("json", "", "NAME\n", "planted.json"),
    Fault("xml", "", "<NAME>\n", "planted.xml"),
    Fault("check-ast", PYTHON, "def NAME(:\n"),
    Fault("debug-statements", PYTHON, "NAME = breakpoint()\n"),
    Fault("merge-conflict", SOURCE, "<<<<<<< NAME\n", in_merge=True),
    Fault("check-symlinks", "", "NAME", "planted", is_link=True),
    Fault("private-key", SOURCE, "# NAME BEGIN RSA " + "PRIVATE KEY\n"),
    Fault("large-files", "", "NAME\n" * 200_000, "planted.txt"),
    Fault("case-conflict", "", "NAME\n", ".GitIgnore"),
    Fault("windows-names", "", "NAME\n", "aux.txt"),
    Fault("have-shebangs", "", "echo NAME\n", "planted.sh", executable=True),
    Fault("are-executable", "", "#!/bin/sh\necho NAME\n", "planted.sh"),
    Fault("must-have-extension", "", "#!/bin/sh\necho NAME\n", "planted.bash"),
    Fault("shellcheck", "", "#!/bin/sh\necho $NAME\n", "planted.sh"),
    Fault("requirements", r"requirements.*\.(txt|in)$", "a-NAME\n"),
    Fault("sorter", r"\.txt$", "AAA NAME\n"),
    Fault("spell|typos", r"\.(md|rst|py)$", "\n# NAME rec" + "ieve\n"),
    Fault("black$|ruff.format", PYTHON, "\n\nNAME  =  [1,2]\n"),
    Fault("ruff(.check|.lint)?$|flake8|^(py)?lint$", PYTHON, "\n\nprint(NAME)\n"),
    Fault(r"mypy|\bpyright|pyrefly|typecheck|\bty$", PYTHON, '\n\nNAME: int = ""\n'),
    Fault("isort|ruff(.check|.lint)?$", PYTHON, "\n\nimport sys, NAME\n"),
    Fault("autoflake", PYTHON, "\n\nimport os as NAME\n"),
    Fault("pyupgrade", PYTHON, "\n\nNAME = set([1])\n"),
    Fault("yesqa", PYTHON, "\n\nNAME = 1  # noqa: E501\n"),
    Fault("type-annotations", PYTHON, "\n\nNAME = 1  # type" + ": int\n"),
    Fault("blacken-docs", r"\.rst$", "\n.. code-block:: python\n\n    NAME  =  1\n"),
    Fault("rst", r"^README\.rst$", "\n`NAME <\n"),
    Fault("clang-format", CPP, "\nint  NAME ( ) ;\n"),
    Fault("cpp", CPP, "\nusing namespace NAME;\n"),
    Fault("cmake", CMAKE, "\nset (  NAME   1 )\n"),
    Fault("markdownlint", r"\.md$", "\n#NAME\n\n[NAME]()\n"),
    Fault("prettier", r"\.ya?ml$", "NAME:    [1,2]\n"),
    Fault("pyproject-fmt", r"^pyproject\.toml$", "NAME=1\n"),
    Fault(
        "zizmor",
        r"^\.github/workflows/.*\.ya?ml$",
        "  NAME:\n    runs-on: ubuntu-latest\n    steps:\n"
        "      - run: echo ${{ github.event.issue.title }}\n",
    ),
]
#: They are tried on a hook for which no other fault is known.
GUESSES = [
    Fault("", "", "NAME\n"),
    Fault("", "", "NAME\n", at_start=True),
]


def faults_for(hook_id):
    return [fault for fault in FAULTS if re.search(fault.hooks, hook_id)] or GUESSES


def remark(path):
    """Gives a line that no hook should object to at the end of this file."""
    if re.search(PYTHON, path):
        return "\n\n# A remark.\n"
    if re.search(CPP, path):
        return "\n// A remark.\n"
    return "\nA remark.\n" if path.endswith((".md", ".rst")) else "# A remark.\n"
