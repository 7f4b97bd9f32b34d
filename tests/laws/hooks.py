"""Generates hooks: tiny shell scripts that lintkit cannot know, and real tools that it does."""

from typing import NamedTuple

from tests.support.hooks import local, real

# Like most tools, a script that is given no file takes the whole project.
PRELUDE = """\
#!/bin/sh
IFS='
'
all() { git -c core.quotePath=false ls-files '*.py' '*.pyi' '*.txt'; }
word=bad
case $1 in --word=*) word=${1#--word=}; shift; esac
[ $# = 0 ] && set -- $(all)
"""
GREP = 'grep -aHnE "^($word)_[0-9]" "$@" /dev/null'
FIX = """
for file; do
  if grep -qa '^hush_[0-9]' "$file"; then
    sed 's/^hush_/loud_/' "$file" > "$file.new" && cat "$file.new" > "$file" && rm "$file.new"
    fixed=1
  fi
done
"""
CHECK_USES = """
for name in $(sed -n 's/^use_\\([0-9]*\\) .*/\\1/p' "$@" /dev/null | sort -u); do
  if ! grep -qa "^def_$name " WHERE /dev/null; then
    grep -aHn "^use_$name " "$@"
    status=1
  fi
done
exit ${status:-0}
"""


class Kind(NamedTuple):
    """Describes a tool, and the lines that it objects to."""

    #: The body of a script, or else the entry of a hook in `language`.
    command: str
    #: Lines, in which {n} stands for a number that no other line has.
    faults: tuple[str, ...]
    language: str = "sh"
    #: What the hook must declare for the tool to work.
    keys: tuple[tuple[str, object], ...] = ()
    #: What it prints depends on how the files are shared among its calls.
    prints_by_batch: bool = False

    @property
    def is_understood(self):
        """Tells whether lintkit may leave out the tool's old messages and its noise."""
        return self.language != "sh"


BAD, WORSE, HUSH = "bad_{n} = {n}\n", "worse_{n} = {n}\n", "hush_{n} = {n}\n"
UNFORMATTED, UNDEFINED = "tight_{n}={n}\n", "copy = undefined_{n}\n"
UNUSED, DANGLING = "import unused_{n}\n", "use_{n} = {n}\n"
PYTHON = (("types_or", ["python", "pyi"]),)
TEXT = (("types", ["text"]),)
SERIAL = (("require_serial", True),)

KINDS = {
    # Linters.
    "lines": Kind(f"! {GREP}", (BAD,)),
    "no-places": Kind(f"! {GREP} -h", (BAD,)),
    "odd-places": Kind(
        f"! {GREP} | sed 's/:\\([0-9]*\\):/:0\\1,00: [C1] /' | grep . >&2",
        (BAD,),
    ),
    "two-forms": Kind(
        f"{GREP} && status=1\ngrep -ah '^worse_[0-9]' \"$@\" && status=1\nexit ${{status:-0}}",
        (BAD, WORSE),
    ),
    "word-list": Kind(f"word=$(paste -sd'|' .words)\n! {GREP}", (BAD,)),
    "silent": Kind(f"! {GREP} > /dev/null", (BAD,)),
    "warns": Kind(f"{GREP}\nexit 0", (BAD,)),
    "odd-status": Kind(f"! {GREP} || exit 3", (BAD,)),
    "file-names": Kind("! printf '%s\\n' \"$@\" | grep 'new_[0-9]*[05]\\.'", ()),
    # They stop early.
    "first-in-file": Kind(f"! {GREP} -m1", (BAD,)),
    "first-file": Kind(
        f'for file; do set -- "$file"; {GREP} && exit 1; done\nexit 0', (BAD,), prints_by_batch=True
    ),
    "two-steps": Kind(
        f"{GREP} && exit 1\nword=worse\n! {GREP}", (BAD, WORSE), prints_by_batch=True
    ),
    # They read across files.
    "uses-in-tree": Kind(CHECK_USES.replace("WHERE", "$(all)"), (DANGLING,)),
    "uses-in-call": Kind(CHECK_USES.replace("WHERE", '"$@"'), (DANGLING,), keys=SERIAL),
    "whole-tree": Kind(f"set -- $(all)\n! {GREP}", (BAD,)),
    # Fixers.
    "fixes-quietly": Kind(FIX, (HUSH,)),
    "fixes-and-fails": Kind(f"{FIX}exit ${{fixed:-0}}", (HUSH,)),
    "fixes-and-lints": Kind(f"{FIX}! {GREP}", (HUSH, BAD), prints_by_batch=True),
    "fixes-others": Kind(f"set -- $(all){FIX}", (HUSH,), keys=SERIAL),
    "sets-mode": Kind('for file; do grep -qa ^bad_ "$file" && chmod +x "$file"; done; :', (BAD,)),
    "deletes": Kind('for file; do grep -qa ^bad_ "$file" && rm "$file"; done; :', (BAD,)),
    # Generators.
    "lists-files": Kind("all > INDEX", (), keys=SERIAL),
    "collects": Kind("grep -ah '^bad_[0-9]' $(all) /dev/null | sort > FOUND", (BAD,), keys=SERIAL),
    "leaves-a-log": Kind(f"{GREP} > ignored.log\nexit 0", (BAD,), keys=SERIAL),
    # Those that lintkit knows.
    "pygrep": Kind("^bad_[0-9]", (BAD,), "pygrep", TEXT),
    "fail": Kind("no such names", (), "fail", (("files", r"new_\d*[05]\."),)),
    "ruff": Kind("ruff check", (UNDEFINED, UNUSED), "python", PYTHON),
    "ruff-fix": Kind("ruff check --fix", (UNDEFINED, UNUSED), "python", PYTHON + SERIAL),
    "ruff-format": Kind("ruff format", (UNFORMATTED,), "python", PYTHON + SERIAL),
    "ruff-format-check": Kind("ruff format --check", (UNFORMATTED,), "python", PYTHON),
    "trailing-whitespace": Kind("trailing-whitespace-fixer", ("v_{n} = 0 \n",), "python", TEXT),
    "end-of-file": Kind("end-of-file-fixer", ("v_{n} = 0", "\n"), "python", TEXT),
    "line-ends": Kind("mixed-line-ending", ("v_{n} = 0\r\n",), "python", TEXT),
    "debug-statements": Kind("debug-statement-hook", ("breakpoint()\n",), "python", PYTHON),
    "docstring-first": Kind("check-docstring-first", ('"""Text {n}."""\n',), "python", PYTHON),
    "check-ast": Kind("check-ast", ("syntax error {n}\n",), "python", PYTHON),
    "shebangs": Kind("check-executables-have-shebangs", (), "python", (("types", ["executable"]),)),
}
SCRIPTS = {
    f"ci/{name}": f"{PRELUDE}{kind.command}\n"
    for name, kind in KINDS.items()
    if kind.language == "sh"
}
#: Ways for a hook to choose its files.
FILTERS = [
    {},
    {"files": "^src/"},
    {"files": r"\.txt$"},
    {"exclude": "^vendor/"},
    {"types": ["python"]},
    {"types": ["text"], "exclude_types": ["executable"]},
]


def random_hook(random, name, kinds=tuple(KINDS)):
    """Gives a hook's declaration. Its `name` is its kind, and its id is `name`."""
    kind_name = random.choice(kinds)
    kind = KINDS[kind_name]
    keys = dict(random.choice(FILTERS))
    if kind.language in ("sh", "python"):
        chances = {
            ("pass_filenames", False): 0.25,
            ("require_serial", True): 0.25,
            ("always_run", True): 0.12,
        }
        # The stock hooks do nothing without files, or refuse to start.
        if kind.language == "sh" or kind.command.startswith("ruff"):
            keys |= dict(pair for pair, chance in chances.items() if random.random() < chance)
    keys |= dict(kind.keys)
    if kind.language == "python":
        repo = real(name, kind.command, **keys)
    elif kind.language != "sh":
        repo = local(name, kind.command, kind.language, **keys)
    elif random.random() < 0.5:
        repo = local(name, f"ci/{kind_name}", "script", **keys)
    else:
        repo = local(name, f"sh ci/{kind_name}", **keys)
    return repo["hooks"][0] | {"name": kind_name}
