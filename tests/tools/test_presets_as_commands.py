"""The real black, isort, flake8, ruff and cpplint, given as commands."""

import pytest

COMMANDS = {
    "black": """[tools.black]
        requires = ["black==26.12.0.*"]
        format = ["black", "-q", "--stdin-filename", "{path}", "-"]
        include = ["*.py", "*.pyi"]
    """,
    "isort": """[tools.isort]
        requires = ["isort==9.0.2.*"]
        format = ["isort", "--filter-files", "{path}"]
        in-place = true
        include = ["*.py", "*.pyi"]
    """,
    "flake8": """[tools.flake8]
        requires = ["flake8==7.5.0.*"]
        lint = ["flake8", "--stdin-display-name", "{path}", "-"]
        include = ["*.py"]
    """,
    "ruff": """[tools.ruff]
        requires = ["ruff==0.17.8.*"]
        lint = ["ruff", "check", "--no-fix", "--force-exclude", "--output-format=concise",
                "--stdin-filename", "{path}", "-"]
        include = ["*.py", "*.pyi"]
        [tools.ruff-format]
        requires = ["ruff==0.17.8.*"]
        format = ["ruff", "format", "--force-exclude", "--stdin-filename", "{path}", "-"]
        include = ["*.py", "*.pyi"]
    """,
    "cpplint": """[tools.cpplint]
        requires = ["cpplint==2.0.2.*"]
        lint = ["cpplint", "--quiet", "{path}"]
        include = ["*.cc", "*.h"]
    """,
}
LONG = f'x = "{"a" * 90}"\n'


def as_command(tool):
    return {"lintkit.toml": f"[tools.yapf]\nenabled = false\n{COMMANDS[tool]}"}


def messages(done):
    return [(one["check"], one["line"], one["code"]) for one in done.json["findings"]]


@pytest.fixture
def transformers(repo):
    repo.branch(
        {
            "lintkit.toml": "base = 'main'\n"
            + as_command("isort")["lintkit.toml"]
            + COMMANDS["black"]
            + COMMANDS["flake8"],
            "setup.cfg": "[isort]\nprofile = black\n",
            "src/a.py": f"import os\n\n{LONG}y = os.sep\nz = [1,2]\n",
        }
    )
    repo.git("branch", "main")
    return repo


def test_an_edit_beside_an_old_long_line_passes(transformers):
    transformers.write({"src/a.py": f"import os\n\nw = 1\n{LONG}y = os.sep * 2\nz = [1,2]\n"})
    done = transformers.check()
    assert done.status == 0, done
    assert done.json["checked"] == {"clang-format": 0, "isort": 1, "black": 1, "flake8": 1}


def test_a_new_long_line_and_a_newly_unused_import_fail(transformers):
    transformers.write({"src/a.py": f"import os\n\n{LONG}{LONG.replace('x', 'y')}z = [1,2]\n"})
    done = transformers.check()
    assert (done.status, messages(done)) == (1, [("flake8", 1, "F401"), ("flake8", 4, "E501")])


def test_one_fix_satisfies_isort_and_black_and_leaves_old_lines(transformers):
    rest = f"\n{LONG}y = os.sep\nz = [1,2]\n"
    transformers.write({"src/a.py": f"import sys\nimport os\n{rest}print( sys.argv )\n"})
    assert transformers.lintkit("fix", "--skip=flake8").status == 0
    assert transformers.read("src/a.py") == f"import os\nimport sys\n{rest}print(sys.argv)\n"


def test_black_reads_no_settings_from_the_home(repo, tmp_path):
    (tmp_path / "black").write_text("[tool.black]\nskip-string-normalization = true\n")
    repo.write(as_command("black") | {"a.py": "x = 'a'\r\n"})
    assert repo.lintkit("fix", env={"XDG_CONFIG_HOME": str(tmp_path)}).status == 0
    assert repo.read("a.py") == 'x = "a"\r\n'


def test_only_a_tools_own_section_is_a_change_of_its_settings(repo):
    own = "[flake8]\nmax-line-length = 100\n"
    repo.branch(as_command("flake8") | {"setup.cfg": own, "a.py": LONG})
    repo.write({"setup.cfg": f"[metadata]\nname = a\n\n# a comment\n{own}"})
    assert repo.check("--only=flake8").json["checked"] == {"flake8": 0}
    repo.write({"setup.cfg": own.replace("100", "81")})
    assert repo.check("--only=flake8").places == [("a.py", 1)]


def test_staged_gives_flake8_the_staged_text_and_the_staged_settings(repo):
    repo.stage(as_command("flake8") | {"a.py": LONG, ".flake8": "[flake8]\n"})
    repo.write({"a.py": "x = 1\n", ".flake8": "[flake8]\nignore = E501\n"})
    assert repo.check("--staged", "--only=flake8").places == [("a.py", 1)]
    assert repo.check("--only=flake8").status == 0


def test_isort_knows_first_party_modules_and_the_cache_follows_them(repo):
    text = "\ufeffimport mine\nimport numpy\n"
    skipped = {".isort.cfg": "[settings]\nskip = s.py\n", "s.py": "import sys\nimport os\n"}
    repo.write(as_command("isort") | skipped | {"app/a.py": text})
    assert repo.check("--only=isort").status == 0
    repo.write({"src/mine/data.txt": ""})
    assert repo.lintkit("fix", "--only=isort").status == 0
    assert repo.read("app/a.py") == "\ufeffimport numpy\n\nimport mine\n"
    assert repo.read("s.py") == skipped["s.py"]


def test_ruff_follows_extend_knows_first_party_modules_and_writes_nothing(repo):
    repo.branch(
        as_command("ruff")
        | {
            "pyproject.toml": '[tool.ruff]\nextend = "ci/base.toml"\n',
            "ci/base.toml": 'lint.select = ["I"]\n',
            "mine/sub.py": "",
        },
        {
            "good.py": "import numpy\n\nimport mine.sub\n",
            "bad.py": "import mine.sub\nimport numpy\n\nx=1\n",
        },
    )
    before = repo.contents()
    done = repo.check()
    assert done.places == [("bad.py", 1), ("bad.py", 4)]
    assert messages(done) == [("ruff", 1, "I001"), ("ruff-format", 4, None)]
    assert repo.contents() == before


@pytest.mark.parametrize(
    "tool, name, settings, path, text",
    [
        ("ruff", "ruff.toml", 'exclude = ["*.py"]\n', "a.py", "import os\n"),
        ("flake8", "setup.cfg", "[flake8]\nignore = F401\n", "a.py", "import os\n"),
        ("cpplint", "CPPLINT.cfg", "filter=-legal\n", "a.cc", "int a;\n"),
    ],
)
def test_settings_above_the_repository_and_the_copy_are_not_read(
    repo, tmp_path, tool, name, settings, path, text
):
    (tmp_path / name).write_text(settings)
    repo.write(as_command(tool) | {path: text})
    done = repo.check(f"--only={tool}", "--no-cache", env={"TMPDIR": str(tmp_path)})
    assert done.status == 1, done


def test_cpplint_reads_nested_settings_and_sees_the_header(repo):
    repo.write(
        as_command("cpplint")
        | {
            "src/CPPLINT.cfg": "filter=-legal\n",
            "src/a.cc": "int a;\n",
            "src/a.h": "#ifndef SRC_A_H_\n#define SRC_A_H_\n#endif  // SRC_A_H_\n",
        }
    )
    [finding] = repo.check("--only=cpplint").json["findings"]
    assert finding["line"] == 1
    assert finding["message"].startswith("src/a.cc should include its header file src/a.h")


def test_a_rename_keeps_an_old_wrong_guard_and_fails_one_that_it_made_wrong(repo):
    def header(guard):
        return f"// Copyright\n#ifndef {guard}\n#define {guard}\n#endif  // {guard}\n"

    repo.branch(as_command("cpplint") | {"old/a.h": header("OLD_A_H_"), "old/b.h": header("X")})
    repo.git("mv", "old", "new")
    assert {path for path, _ in repo.check("--only=cpplint").places} == {"new/a.h"}
