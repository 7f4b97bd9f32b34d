"""Laws 1 and 2 hold against prek, for configs that only it can run."""

import pytest

from tests.laws.prek_project import PrekTrial
from tests.support import needs


@needs.posix
@pytest.mark.parametrize("seed", range(3))
def test_lintkit_is_no_weaker_and_no_stricter_than_prek(seed, tmp_path):
    for case in PrekTrial(seed, tmp_path, "prek", laws=(1, 2)).cases(6):
        assert not case.broken, case.title
