"""Files that git stores in another form than they have on the disk."""

import pytest

OLD = "int  old; // $Id$ 日本語\n"


@pytest.mark.parametrize(
    "attributes, encoding, line_end",
    [
        ("ident", "utf-8", "\n"),
        ("working-tree-encoding=SHIFT-JIS", "shift-jis", "\n"),
        ("working-tree-encoding=SHIFT-JIS text=auto", "shift-jis", "\r\n"),
        ("working-tree-encoding=UTF-16LE eol=crlf", "utf-16-le", "\r\n"),
    ],
)
def test_the_verdict_and_the_fix_are_the_same_staged_or_not(repo, attributes, encoding, line_end):
    def saved(text):
        return text.replace("\n", line_end).encode(encoding)

    repo.branch({".gitattributes": f"*.cc {attributes}\n", "a.cc": saved(OLD)})
    if attributes == "ident":
        (repo.path / "a.cc").unlink()
        repo.git("checkout", "a.cc")
    old = (repo.path / "a.cc").read_bytes()
    repo.write({"a.cc": old + saved("\nint b;\n")})
    before = repo.contents()
    assert repo.check().status == 0 and repo.contents() == before

    for selection in ([], ["--staged"]):
        repo.write({"a.cc": old + saved("\nint  b; // 日本\n")})
        if selection:
            repo.git("add", "a.cc")
        assert repo.check(*selection).places == [("a.cc", 3)]
        assert repo.lintkit("fix", *selection).status == 0
        assert (repo.path / "a.cc").read_bytes() == old + saved("\nint b; // 日本\n")


def test_a_fix_never_loses_what_a_filter_strips(repo):
    repo.git("config", "filter.secret.clean", "sed s/hunter2/hidden/")
    repo.write({".gitattributes": "*.py filter=secret\n", "a.py": "a=1\nb = 'hunter2'\n"})
    assert repo.lintkit("fix", "--all").status == 0
    assert repo.read("a.py") == "a = 1\nb = 'hunter2'\n"
    repo.write({"a.py": "b='hunter2'\n"})
    done = repo.lintkit("fix", "--all")
    assert done.status == 2 and "filter" in done.out and repo.read("a.py") == "b='hunter2'\n"


def test_a_file_that_is_not_in_its_encoding_is_refused(repo):
    repo.write({".gitattributes": "*.cc working-tree-encoding=UTF-16\n", "a.cc": "int a;\n"})
    done = repo.lintkit("check", "--all")
    assert done.status == 2 and "git could not add it" in done.out
