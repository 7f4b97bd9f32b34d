from lintkit.memo import remembered


def test_an_answer_is_reused_unless_it_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("LINTKIT_CACHE_DIR", str(tmp_path))
    assert remembered("a\nb", lambda: "first\né") == "first\né"
    assert remembered("a\nb", lambda: "second") == "first\né"
    [memo] = (tmp_path / "memos").iterdir()
    whole = memo.read_bytes()
    for damaged in (b"", whole[:-1], whole.replace(b"first", b"frist"), b"other" + whole):
        memo.write_bytes(damaged)
        assert remembered("a\nb", lambda: "again") == "again"
