"""What the engine assumes of a command, for each way of declaring one."""

import pytest

from lintkit.model.reach import Reach
from lintkit.tools.command.invocation import Invocation
from lintkit.tools.command.traits import traits_of
from lintkit.tools.contract import Batching
from lintkit.tools.presets.table import PRESETS

pytestmark = pytest.mark.quick

HOOK = {"role": "any", "is_hook": True}


@pytest.mark.parametrize(
    "declared, reach, edits, forgives",
    [
        ({}, Reach.REPOSITORY, "none", "all"),
        ({"reads": ()}, Reach.CALL, "none", "all"),
        ({"reads": (), "batching": Batching.FILE}, Reach.FILE, "none", "all"),
        ({"reads": (), "batching": Batching.PROJECT}, Reach.TREE, "none", "all"),
        ({"role": "format", "old_problems": "fail"}, Reach.REPOSITORY, "layout", "nothing"),
        ({"role": "fix", "preset": PRESETS["ruff"]}, Reach.FILE, "any", "all"),
        (HOOK, Reach.REPOSITORY, "any", "edits"),
        (HOOK | {"pattern": "(?P<path>.+)"}, Reach.REPOSITORY, "any", "all"),
        (HOOK | {"old_problems": "pass"}, Reach.REPOSITORY, "any", "all"),
        (HOOK | {"preset": PRESETS["black"]}, Reach.FILE, "layout", "edits"),
        (
            HOOK | {"preset": PRESETS["black"], "always_runs": True},
            Reach.ANYTHING,
            "layout",
            "edits",
        ),
        (
            HOOK | {"preset": PRESETS["black"], "batching": Batching.UNNAMED},
            Reach.TREE,
            "layout",
            "edits",
        ),
        (HOOK | {"preset": PRESETS["flake8"]}, Reach.FILE, "none", "all"),
        (
            HOOK | {"preset": PRESETS["flake8"], "wraps_preset": True},
            Reach.REPOSITORY,
            "any",
            "all",
        ),
    ],
)
def test_traits(declared, reach, edits, forgives):
    usual = {"label": "", "command": ("x",), "role": "lint", "batching": Batching.BATCHES}
    traits = traits_of(Invocation(timeout=1, **usual | declared))
    assert (traits.reach, traits.edits, traits.forgives) == (reach, edits, forgives)
