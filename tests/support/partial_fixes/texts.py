"""Files that were never formatted. Their few words recur, so unrelated lines look alike."""

import itertools
import json
import re

WORDS = ["base", "net", "util", "log"]
TYPOS = ["recieve", "seperate", "adress"]


def includes(chance):
    def include():
        path = chance.choice("/_-").join(chance.choices(WORDS, k=2)) + ".h"
        name = chance.choice([f'"{path}"'] * 4 + [f"<{path}>"])
        remark = chance.choice([""] * 6 + [f" // {chance.choice(WORDS)}"])
        return f"#include{chance.choice([' '] * 5 + ['  '])}{name}{remark}\n"

    def block():
        word = chance.choice(WORDS)
        code = chance.choice([f"int  {word};\n", f"namespace {word} {{\nint a;\nint b;\n}}\n", ""])
        return "".join(include() for _ in range(chance.randint(2, 9))) + f"\n{code}"

    return "".join(block() for _ in range(chance.randint(1, 3)))


def imports(chance):
    def statement():
        module, *names = chance.sample([*WORDS, "os", "Net"], chance.randint(2, 4))
        forms = (
            f"import {module}",
            f"import {module}.{names[0]}",
            f"import {module} as {names[0]}",
            f"from {chance.choice(['', '', '.', '..'])}{module} import {', '.join(names)}",
        )
        return chance.choice(forms) + chance.choice([""] * 6 + [f"  # {names[0]}"])

    def block(indent):
        return "".join(f"{indent}{statement()}\n" for _ in range(chance.randint(2, 7)))

    indent = " " * chance.choice((2, 4))
    functions = (f"def f{n}( ):\n{block(indent)}{indent}return  'a'\n" for n in range(2))
    return block("") + "x=1\n" + "".join(itertools.islice(functions, chance.randrange(3)))


def _data(chance, depth=3):
    if depth < 3 and chance.random() > depth / 3:
        return chance.choice([1, 2, -1, True, "net", "log"])
    if chance.random() < 0.3:
        return [_data(chance, depth - 1) for _ in range(chance.randint(1, 3))]
    return {key: _data(chance, depth - 1) for key in chance.sample(WORDS, chance.randint(1, 4))}


def json_keys(chance):
    text = json.dumps(_data(chance), indent=chance.choice((0, 2, 4, 4)))
    return re.sub(r",\n *", lambda end: ", " if chance.random() < 0.1 else end[0], text) + "\n"


def yaml_blocks(chance):
    def lines(data):
        if isinstance(data, list):
            dash = "-" + " " * chance.choice((1, 1, 3))
            for first, *rest in (list(lines(item)) for item in data):
                yield dash + first
                yield from (" " * len(dash) + line for line in rest)
        elif isinstance(data, dict):
            for key, value in data.items():
                if isinstance(value, list | dict):
                    step = " " * chance.choice((1, 2, 2, 4, 0 if isinstance(value, list) else 3))
                    yield f"{key}:"
                    yield from (step + line for line in lines(value))
                else:
                    yield f"{key}:{chance.choice((' ', ' ', '  '))}{next(lines(value))}"
        else:
            yield chance.choice((str(data), str(data), json.dumps(data)))

    return "".join(f"{line}\n" for line in lines(_data(chance)))


def _module(chance, head, statements, hint=""):
    """A module that collects its results in `out`, at the top level and in functions."""
    step = " " * chance.choice((2, 4))
    lines = [*head, "out=[]"]
    for number in range(chance.randint(2, 4)):
        body = "\n".join(statements() for _ in range(chance.randint(1, 3))).split("\n")
        if chance.random() < 0.6:
            inner = (line[1:] if line[0] == "<" else f"\t{line}" for line in body)
            body = [f"def f{number}(a{hint}=0):", *inner]
            # With its default left out, Python 3.13.0 would not stop a function that calls itself.
            body.append(f"f{number}( 0 )")
        lines += [line.removeprefix("<").replace("\t", step) for line in body]
    return "".join(f"{line}\n" for line in lines)


def old_typing(chance):
    names = ["List", *chance.sample(["Set", "Tuple", "Optional", "Type"], 2)]

    def statement():
        name, word = chance.choice(names), chance.choice(WORDS)
        return chance.choice(
            (
                f"def {word}(a: {name}[int]):\n\tb: {name}[str] = a\n\treturn b\n"
                f"out.append({word}(1))",
                f"out.append( '{word}' )",
                f"out.append(u'%s' % ('{word}', ))",
                f"class {name}s(object):\n\ta: {name}[int] = 0XA\nout.append({name}s.a)",
                "if sys.version_info < (3, ):\n\tout.append(2)\nelse:\n\tout.append(3)\n"
                f"\tout.append('{word}')",
                f"if len(out) % 2:\n\tout.append(1)\nout.append('{word}')",
            )
        )

    head = ["import sys", f"from typing import {', '.join(names)}"]
    return _module(chance, head, statement, hint=": List")


def misspelt_keys(chance):
    def statement():
        key = chance.choice(TYPOS)
        return chance.choice((f"out.append(table['{key}'])", f"out.append(0)  # {key}"))

    table = "".join(f"  '{key}': {number},\n" for number, key in enumerate(TYPOS))
    return _module(chance, [f"table = {{\n{table}}}"], statement)


def script(chance):
    """Python, with strings that go on at the margin. `<` keeps a line there."""

    def statement():
        word = chance.choice(WORDS)
        return chance.choice(
            (
                f"out.append( '{word}' )",
                f"out.append('''{word}\n<{word} b\n<''')",
                f"for {word} in (1,2):\n\tout.append({word})\n<# {word}\n\tout.append(0)",
                f"if len(out) % 2:\n\tout.append(1)\nout.append([{len(word)},\n\t\t2])",
            )
        )

    return _module(chance, [], statement)


def edited(text, other, chance):
    """`text` after a few edits, which take their lines from it and from `other`."""
    lines = text.splitlines(keepends=True)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(lines))
        new = chance.choice(chance.choice((text, other)).splitlines(keepends=True))
        indented = re.match(" *", lines[at])[0] + new.lstrip(" ")
        reworded = re.sub("|".join(WORDS), chance.choice(WORDS), lines[at], count=1)
        lines[at : at + 1] = chance.choice(
            (
                [indented, lines[at]],
                [lines[at], indented],
                [reworded],
                [re.sub(r"(?<=\S) ", "  ", lines[at], count=1)],
                [] if len(lines) > 1 else [new],
            )
        )
    return "".join(lines)
