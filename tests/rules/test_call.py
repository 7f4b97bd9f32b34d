import random

import pytest

from lintkit.config.settings import CallRule, Config
from lintkit.rules.call import CallConvention
from tests.support.rules import new_lines

pytestmark = pytest.mark.quick

LONG = '"The input must have two dimensions."'
BAD = 'PADDLE_THROW("Bad.");\n'


def lines(text, base=None, **settings):
    own = {"name": "PADDLE_THROW", "require": r"errors::\w+", "min_message_length": 21} | settings
    rule = CallConvention("typed", CallRule(**own), Config())
    return new_lines(rule, "a.cc", text, base)


def throw(message):
    return f"PADDLE_THROW(errors::Fatal({message}));\n"


@pytest.mark.parametrize(
    "text",
    [
        throw('"Short, "\n  "but it goes on for long enough."'),
        throw('"A; and then enough text to pass."'),
        throw('"A) and then enough text to pass."'),
        throw(r'"A \"quoted\" word, and enough text."'),
        throw('R"x(A raw )" string that is long enough)x"'),
        throw(f'"{"a" * 21}"'),
        throw('"The input named " + name + " is not there."'),
        throw("message"),
        throw('"Unknown type: " + name'),
        "#define CHECK(x) " + throw('#x " must be set"'),
        throw(f"/* ) */ {LONG}, ')', 1'000, [] {{ return 1; }}()"),
        f"// {BAD}",
        f"// a comment that goes on \\\n{BAD}",
        f"/*\n{BAD}*/\n",
        'auto s = "PADDLE_THROW(1)";\n',
        f'auto s = u8R"(\n{BAD})";\n',
        f"MY_{BAD}",
        'PADDLE_THROW_IF("Bad.");\n',
        "#define PADDLE_THROW(...) throw Error(__VA_ARGS__)\n",
        "#define FAIL(...) PADDLE_THROW(__VA_ARGS__)\n",
        f"// lintkit: ignore[typed]\n{BAD}",
    ],
)
def test_this_passes_and_hides_nothing_after_it(text):
    assert lines(f"{text}\n{BAD}") == [text.count("\n") + 2]


@pytest.mark.parametrize(
    "text",
    [
        f"PADDLE_THROW({LONG});",
        throw(f'"{"a" * 20}"'),
        throw(f'"{"é" * 19}\\n"'),
        throw(""),
        throw('L"Bad" L" too."'),
        throw('"Bad: %s", Input("a name that is long enough")'),
        f"PADDLE_THROW(/* errors::Fatal */ {LONG});",
        'PADDLE_THROW("Use errors::Fatal here, some other day.");',
        f'PADDLE_THROW(Has({LONG}), errors::Fatal("Bad."));',
        '::paddle::PADDLE_THROW /* why */ (\n"Bad.");',
        "#define FAIL() PADDLE_THROW \\\n(1)",
        f"int n = 1'000; {BAD[:-1]} char c = 'a';",
        f"char c = '\"'; {BAD}",
        f"char c = u8'\"'; {BAD}",
        f'auto s = "//"; {BAD}',
        f"// an old line end\r{BAD}",
        f'auto s = FOOR"("; {BAD}',
    ],
)
def test_this_is_a_finding_at_its_first_line(text):
    assert lines(f"int a;\n{text}\n") == [2]


@pytest.mark.parametrize("start", ["/* open", 'R"x(open', '"open', "don't", "f(g("])
def test_what_is_left_open_does_not_hide_the_rest(start):
    assert lines(f"{start}\n{BAD}{throw(LONG)}") == [2]


def test_an_unclosed_call_does_not_borrow_the_next_ones_message():
    assert lines(f'PADDLE_THROW("Bad.";\n{throw(LONG)}{BAD}PADDLE_THROW(') == [1, 3, 4]


def test_editing_only_the_message_line_makes_the_call_yours():
    base = f"PADDLE_THROW(errors::Fatal(\n    {LONG}));\n"
    assert lines(base.replace(LONG, '"Bad."'), base) == [1]
    assert lines(base.replace(LONG, '"Bad."'), base.replace(LONG, '"Old."')) == [1]


def test_an_old_bad_call_passes_untouched():
    assert lines(f"int a;\r\n{BAD}", BAD) == []


@pytest.mark.parametrize("name", ["^fail$", "ns::fail", "a|fail"])
def test_a_name_may_be_anchored_or_qualified(name):
    assert lines("int a;\nmy::ns::fail<int>(1);\nfailure(1);\n", name=name) == [2]


def test_either_condition_works_alone():
    assert lines(f"{BAD}PADDLE_THROW({LONG});\n", require=None) == [1]
    assert lines(BAD + throw('"Bad."'), min_message_length=0) == [1]


def test_no_jumble_of_tokens_crashes_it():
    tokens = [*"\"'()\\\n;{}1", "PADDLE_THROW(", "errors::A", "/*", "*/", "//", 'R"(', ')"']
    chance = random.Random(1)
    for _ in range(500):
        text = "".join(chance.choices(tokens, k=20))
        assert all(1 <= line <= text.count("\n") + 1 for line in lines(text))
