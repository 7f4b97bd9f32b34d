"""Says what is wrong with a fixed file. It shares no code with lintkit."""

import ast
import codecs
import collections
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

_CONSUMER = """
import importlib, json, sys
results = {}
for module, names in json.load(sys.stdin).items():
    try:
        scope = {}
        exec(f"from {module} import {', '.join(['out', *names])}", scope)
        results[module] = scope["out"]
    except Exception as error:
        results[module] = repr(error)
json.dump(results, sys.stdout)
"""


def harm(cases, fixed):
    """Yields (path, what went wrong) for the texts in `fixed`."""
    for path, text in fixed.items():
        before = cases[path].text
        if _marks(text) != _marks(before):
            yield path, "text is lost or repeated"
        if _line_ends(text) - _line_ends(before) or codecs.BOM_UTF8 in text[1:]:
            yield path, "the line ends or the byte order mark are damaged"
        if path.endswith(".cc") and _cpp(text) != _cpp(before):
            yield path, "the C++ is another program"
        if path.endswith(".py") and _repeated_imports(text) - _repeated_imports(before):
            yield path, "an import is repeated"
    modules = {path: text for path, text in fixed.items() if path.endswith(".py")}
    expected = _imported(cases, {path: cases[path].text for path in modules})
    for path, result in _imported(cases, modules).items():
        assert isinstance(expected[path], list), (expected[path], cases[path])
        if result != expected[path]:
            yield path, f"another module that imports it gets {result}"


def reworded_old_statement(case, fixed):
    """Tells whether `fixed` has lost a Python statement that the change had left alone."""

    def statements(text):
        body = ast.parse(text).body
        return {ast.dump(one) for one in body if not isinstance(one, ast.Import | ast.ImportFrom)}

    return not statements(case.base) & statements(case.text) <= statements(fixed)


def is_about_old_code(case, message):
    """Tells whether a linter's message is one that the base would get too."""
    undefined = re.findall(r"lost_m\d+", case.base.decode())
    return not {*case.exported, *undefined}.isdisjoint(re.findall(r"\w+", message))


def _marks(text):
    return collections.Counter(re.findall(rb"(?<![a-z])m\d+", text))


def _line_ends(text):
    return set(re.findall(rb"\r*\n", text)) or {b"\n"}


def _repeated_imports(text):
    try:
        nodes = ast.walk(ast.parse(text))
    except SyntaxError:
        return set()  # importing it will tell
    names = collections.Counter(one.name for one in nodes if isinstance(one, ast.alias))
    return {name for name, count in names.items() if count > 1}


def _cpp(text):
    code = text.decode("utf-8-sig")
    return sorted(re.findall(r"#include (\S+)", code)), re.sub(r"#include.*|[\s\\]", "", code)


def _imported(cases, texts):
    """Gives what another module gets from each text: its results, or an error."""
    with tempfile.TemporaryDirectory() as folder:
        for path, text in texts.items():
            Path(folder, path).write_bytes(_with_annotations_evaluated(text, cases[path]))
        wanted = json.dumps({path.removesuffix(".py"): cases[path].exported for path in texts})
        command = sys.executable, "-B", "-c", _CONSUMER
        output = subprocess.check_output(command, input=wanted.encode(), cwd=folder)
    return {f"{module}.py": result for module, result in json.loads(output).items()}


def _with_annotations_evaluated(text, case):
    """Has a module evaluate its annotations, which would otherwise hide an undefined name.

    That is done at once, as in Python 3.11, or at the module's end if they are deferred.
    """
    try:
        module = ast.parse(text)
    except SyntaxError:
        return text
    body, last = [], []
    is_deferred = case.defers_annotations or b"from __future__" in text
    for statement in module.body:
        fields = ("annotation", "returns")
        hints = (getattr(node, field, None) for node in ast.walk(statement) for field in fields)
        (last if is_deferred else body).extend(map(ast.Expr, filter(None, hints)))
        body.append(statement)
    return ast.unparse(ast.Module(body + last, [])).encode()
