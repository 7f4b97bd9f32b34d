"""The completion scripts, in the real shells."""

import pytest

from tests.support import needs

BASH = """
source <(echo "$SCRIPT")
read -ra COMP_WORDS <<< "$LINE"
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
$(complete -p lintkit | sed 's/.* -F \\([^ ]*\\).*/\\1/')
printf '%s\\n' "${COMPREPLY[@]}"
"""
FISH = 'echo "$SCRIPT" | source; complete --do-complete "$LINE"'
# zsh completes only at a terminal.
ZSH = r"""
zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell 'autoload compinit; compinit -u -D; eval "$SCRIPT"'
zpty -w shell 'lintkit() { print -l "" ${@[-1]}; }'
zpty -w shell "$LINE"$'\t; exit'
zpty -r shell
"""
EXPECTED = {
    "lintkit deb": "debt",
    "lintkit install --fi": "--fix",
    "lintkit check --format sar": "sarif",
    "lintkit check sou": "source.py",
}


@needs.posix
@pytest.mark.parametrize(
    ("shell", "program"),
    [
        pytest.param(shell, program, id=shell, marks=needs.programs(shell))
        for shell, program in (("bash", BASH), ("zsh", ZSH), ("fish", FISH))
    ],
)
def test_commands_options_choices_and_files_are_completed(repo, shell, program):
    repo.write({"source.py": ""})
    env = {"SCRIPT": repo.lintkit("completion", shell).out, "HOME": str(repo.path.parent)}
    for line, word in EXPECTED.items():
        done = repo.run(shell, "-c", program, env=env | {"LINE": line})
        assert word in [row.partition("\t")[0] for row in done.out.splitlines()], done


def test_no_other_command_imports_what_these_need(repo):
    repo.branch({"a.py": ""}, {"a.py": "x=1\n"})
    for command in ("check", "fix", "--help"):
        done = repo.lintkit(command, env={"PYTHONPROFILEIMPORTTIME": "1"})
        imported = {line.rpartition("|")[2].strip() for line in done.err.split("\n")}
        assert "argparse" in imported
        assert imported.isdisjoint({"shtab", "pygls", "lsprotocol", "asyncio", "lintkit.editor"})
