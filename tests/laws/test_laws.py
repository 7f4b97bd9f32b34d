"""A quick sample of the generated cases."""

import pytest

from tests.laws.trial import Trial
from tests.support import needs

pytestmark = needs.posix


def broken(cases):
    return {case.title: case.broken for case in cases if case.broken}


@pytest.mark.parametrize("seed", [0, 5, 13, 24])
def test_the_laws_hold_against_pre_commit(seed, tmp_path):
    assert broken(Trial(seed, tmp_path).cases()) == {}


@pytest.mark.parametrize("seed", [1, 2])
def test_lintkit_is_no_weaker_and_no_stricter_than_prek(seed, tmp_path):
    assert broken(Trial(seed, tmp_path, runner="prek", laws=(1, 2)).cases()) == {}


@pytest.mark.parametrize(("status", "laws"), [("0", {1, 3}), ("1", {2, 3}), ("${#SWITCH}", {4})])
def test_a_program_that_judges_nothing_breaks_the_laws(status, laws, tmp_path):
    program = tmp_path / "program"
    program.write_text(
        "#!/bin/sh\nSWITCH=$LINTKIT_NO_SHORTCUTS\n"
        f"""echo '{{"findings": [], "errors": []}}'\nexit {status}\n"""
    )
    program.chmod(0o755)
    found = set()
    for case in Trial(15, tmp_path, lintkit=program).cases():
        found.update(case.broken)
        if found >= laws:
            break
    assert found >= laws
