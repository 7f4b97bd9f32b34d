import itertools
import random

import pytest

from lintkit.attribution.align import line_map, pairs
from lintkit.model.edits import split_lines

pytestmark = pytest.mark.quick


def test_pairs_are_equal_items_in_order():
    chance = random.Random(1)
    for _ in range(500):
        a, b = (
            [
                chance.choice([b"", b"a", b"b", b"c", b"d", b"e"])
                for _ in range(chance.randrange(12))
            ]
            for _ in "ab"
        )
        found = pairs(a, b)
        assert all(a[i] == b[j] for i, j in found)
        assert all(i < x and j < y for (i, j), (x, y) in itertools.pairwise(found))
        assert len(pairs(a, a)) == len(a)


def test_a_new_function_does_not_take_the_decorator_of_the_old_one_below():
    old = split_lines(b"x\n\n@d\ndef old(): pass\n")
    new = split_lines(b"x\n\n@d\ndef new(): pass\n\n@d\ndef old(): pass\n")
    assert line_map(new, old)[5] == 2


def test_a_file_with_no_unique_line_is_still_aligned():
    old = [b"a", b"b"] * 500
    new = [b"b", *old[:400], *old[401:], b"a"]
    assert len(pairs(new, old)) >= 998


def test_line_ends_and_a_byte_order_mark_do_not_make_a_line_new():
    assert line_map([b"\xef\xbb\xbfa\r\n", b"b\r\n"], [b"a\n", b"b"]) == {0: 0, 1: 1}


def test_of_two_copies_the_later_one_is_new_unless_a_blank_line_says_otherwise():
    assert line_map([b"a", b"b", b"a"], [b"a"]) == {0: 0}
    assert line_map([b"@d", b"new", b"", b"@d", b"old"], [b"@d", b"old"]) == {3: 0, 4: 1}
