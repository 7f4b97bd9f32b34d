import pytest

pytestmark = pytest.mark.quick
CONFIG = {
    "lintkit.toml": """
        exclude = ["third_party/"]
        tools.clang-format.enabled = false
        [rules.no-cc]
        kind = "path"
        forbid = ["*.cc", "*.so"]
        exclude = ["/test/"]
        message = "Name C++ sources *.cpp."
        link = "https://example.invalid/style"
        """
}


def test_a_new_file_fails_with_the_message_and_the_link_even_if_binary(repo):
    repo.branch(CONFIG, {"a.cc": "", "b.so": b"\0", "test/c.cc": "", "third_party/d.cc": ""})
    assert repo.check().places == [("a.cc", 1), ("b.so", 1)]
    out = repo.lintkit("check").out
    assert "Name C++ sources *.cpp. [no-cc]" in out and "https://example.invalid/style" in out


def test_an_old_file_may_be_edited_and_moved(repo):
    repo.branch(CONFIG | {"a.cc": "a\n", "b.cc": "b\n", "c.cc": "c\n"}, {"a.cc": "edited\n"})
    repo.git("mv", "b.cc", "moved.cc")
    assert repo.check().status == 0
    assert repo.check("--whole-files").places == [("a.cc", 1), ("moved.cc", 1)]
    assert repo.check("c.cc").places == [("c.cc", 1)]
    assert len(repo.check("--all").places) == 3


def test_a_move_into_a_forbidden_path_fails(repo):
    repo.branch(CONFIG | {"a.cpp": "a\n", "test/b.cc": "b\n"})
    repo.git("mv", "a.cpp", "a.cc")
    repo.git("mv", "test/b.cc", "b.cc")
    assert repo.check("--staged").places == [("a.cc", 1), ("b.cc", 1)]


def test_a_comment_at_the_top_of_the_file_silences_it(repo):
    repo.branch(CONFIG, {"a.cc": "// lintkit: ignore[no-cc]\n"})
    assert repo.check().status == 0
