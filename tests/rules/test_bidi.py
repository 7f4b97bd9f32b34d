import pytest

pytestmark = pytest.mark.quick

CONTROLS = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]


def test_each_control_is_reported_by_code_point_with_no_config(repo):
    repo.write({"notes.md": "".join(f"a{chr(code)}b\r\n" for code in CONTROLS)})
    done = repo.check()
    assert (done.status, done.places) == (1, [("notes.md", n) for n in range(1, 10)])
    for code, finding in zip(CONTROLS, done.json["findings"], strict=True):
        assert f"U+{code:04X}" in finding["message"]


def test_a_control_is_never_printed_raw_even_in_a_diff(repo):
    repo.write({"a.py": 'x="\u202e"\n'})
    done = repo.lintkit("check")
    assert "U+202E" in done.out and "[yapf]" in done.out and "\u202e" not in done.all


def test_ordinary_hebrew_arabic_and_chinese_pass(repo):
    repo.write({"a.txt": "שלום\u200f עולם — مرحبا\u061c “你好”\u200e…\n"})
    assert repo.check().status == 0


def test_an_old_control_passes_and_a_new_one_fails(repo):
    repo.branch({"a.txt": "a\u202e\n"}, {"a.txt": "b\u2066\na\u202e\n"})
    assert repo.check().places == [("a.txt", 1)]


def test_binary_files_pass_and_text_that_is_not_utf8_is_searched(repo):
    control = "\u202e".encode()
    repo.write({"a.bin": b"\0" + control, "b.txt": b"\xe9\n" + control})
    assert repo.check().places == [("b.txt", 2)]


def test_a_data_file_too_large_for_a_formatter_is_judged(repo):
    repo.write({"a.csv": "1234567\n" * 2**21 + "\u202e\n"})
    done = repo.check()
    assert (done.status, done.places) == (1, [("a.csv", 2**21 + 1)])


@pytest.mark.parametrize("setting", ["enabled = false", 'exclude = ["*.po"]', 'level = "warning"'])
def test_the_config_can_let_controls_pass(repo, setting):
    repo.write({"he.po": "\u202b\n"})
    assert repo.check().status == 1
    repo.write({"lintkit.toml": f"[bidi]\n{setting}\n"})
    assert repo.check().status == 0
