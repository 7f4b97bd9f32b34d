"""A real editor, with the settings that the manual gives."""

import json
import os
from pathlib import Path

import psutil
import pytest

from tests.support import needs
from tests.support.repo import BIN

DOCS = Path(__file__).parents[2] / "docs"
SETTINGS = DOCS / "examples/neovim.lua"
SESSION = """
vim.cmd.edit("long.py")
vim.api.nvim_buf_set_lines(0, 2002, 2002, false, { '    new = ["😀漢字",1]' })
vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end)
local places = vim.tbl_map(function(one) return { one.lnum, one.col } end, vim.diagnostic.get(0))
vim.cmd.write()
local is_clean = vim.wait(60000, function() return #vim.diagnostic.get(0) == 0 end)
io.stdout:write(vim.json.encode({ places = places, is_clean = is_clean }))
vim.cmd.quit()
"""


@needs.programs("nvim")
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_saving_a_never_formatted_file_changes_only_the_new_line(repo, tmp_path, end):
    old = [
        line + end
        for n in range(1000)
        for line in (f"def f{n}( a,b ):", f"    c=a+b*{n}", "    return  [ c,a ]", "")
    ]
    repo.branch({"long.py": "".join(old), "lintkit.toml": ""})
    (tmp_path / "session.lua").write_text(SESSION, encoding="utf-8")
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("STATE", "DATA", "CONFIG")}
    env = homes | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    session = f"luafile {tmp_path / 'session.lua'}"
    done = repo.run("nvim", "--headless", "-u", str(SETTINGS), "-c", session, env=env)
    column = len('    new = ["😀漢字",'.encode())
    assert json.loads(done.out) == {"places": [[2002, column]], "is_clean": True}, done
    new = f'    new = ["😀漢字", 1]{end}'
    assert repo.read("long.py") == "".join([*old[:2002], new, *old[2002:]])
    started = [one for one in psutil.process_iter(["cwd"]) if one.info["cwd"] == str(repo.path)]
    assert all(one.status() == psutil.STATUS_ZOMBIE for one in psutil.wait_procs(started, 5)[1])


def test_the_manual_shows_those_settings():
    assert SETTINGS.read_text() in (DOCS / "editor.md").read_text()
