"""Patterns mean what they mean to git."""

import itertools
import random

import pytest

from lintkit.model.patterns import Patterns

pytestmark = pytest.mark.quick


def test_random_patterns_match_what_git_ignores(repo):
    chance = random.Random(1)
    names = "a", "b.py", "ab", ".c"
    paths = ["/".join(parts) for n in (1, 2, 3) for parts in itertools.product(names, repeat=n)]
    parts = *names, "*", "*.py", "a*", "*b*", "**/a", "**/*.py"
    for _ in range(150):
        pattern = "/".join(chance.choices(parts, k=chance.randint(1, 3)))
        pattern = chance.choice(("", "/")) + pattern + chance.choice(("", "", "/"))
        repo.write({".gitignore": pattern})
        asked = repo.run("git", "check-ignore", "--stdin", stdin="\n".join(paths).encode())
        assert Patterns([pattern]).select(paths) == sorted(asked.out.split()), pattern
