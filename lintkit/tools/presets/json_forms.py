"""Declares the JSON that some tools print, and turns it into messages."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from lintkit.model.findings import Level, Message


class JsonForm(Struct):
    """Holds one object of a tool's output, which may come alone or in a list."""

    def messages(self) -> Iterator[Message]:
        """Gives its messages, with paths and columns as the tool has them."""
        raise NotImplementedError


def _message(
    text: str, path: str, line: int, column: int | None, code: str | None, level: Level = "error"
) -> Message:
    return Message(text, path, line, line, column, code, level)


class _Point(Struct):
    row: int
    column: int


class Ruff(JsonForm):
    filename: str
    message: str
    code: str | None = None
    location: _Point | None = None
    cell: int | None = None

    def messages(self) -> Iterator[Message]:
        if self.code == "unformatted":  # a script's `ruff format --check` names one line of many
            yield Message(self.message, self.filename, code=self.code, kind="failure")
        elif self.cell or not self.location:  # a cell's rows are not the lines of the file
            cell = f"cell {self.cell}: " if self.cell else ""
            yield Message(cell + self.message, self.filename, code=self.code)
        else:
            row, column = self.location.row, self.location.column
            yield _message(self.message, self.filename, row, column, self.code)


class Pylint(JsonForm):
    path: str
    line: int
    message: str
    symbol: str
    code: str = field(name="message-id")
    column: int | None = None

    def messages(self) -> Iterator[Message]:
        if self.symbol in ("duplicate-code", "cyclic-import"):
            # These are about several modules, and pylint puts them on the last one that it read.
            text = re.match(r".*(\n==.*)*", self.message)
            assert text
            yield Message(f"{text[0]} ({self.symbol})", code=self.code)
        else:
            said = f"{self.message} ({self.symbol})"
            yield _message(said, self.path, self.line, self.column, self.code)


class Typos(JsonForm):
    type: str
    path: str = ""
    line_num: int = 0  # none, for a typo in the file's name
    byte_offset: int = 0
    typo: str = ""
    corrections: list[str] | None = None
    msg: str = ""

    def messages(self) -> Iterator[Message]:
        if self.type == "error":
            yield Message(self.msg, self.path, kind="failure")
        elif self.type == "typo":
            better = ", ".join(f"`{word}`" for word in self.corrections or ())
            text = f"`{self.typo}` " + (f"should be {better}" if better else "is disallowed")
            if self.line_num:
                yield _message(text, self.path, self.line_num, self.byte_offset, None)
            else:
                yield Message(f"{text}, in the file's name", self.path)


class _BanditResult(Struct):
    filename: str
    line_number: int
    issue_text: str
    test_id: str
    col_offset: int | None = None


class _BanditError(Struct):
    filename: str
    reason: str


class Bandit(JsonForm):
    results: list[_BanditResult]
    errors: list[_BanditError]

    def messages(self) -> Iterator[Message]:
        for one in self.results:
            yield _message(
                one.issue_text, one.filename, one.line_number, one.col_offset, one.test_id
            )
        for error in self.errors:  # bandit passes a file that it cannot parse
            yield Message(f"skipped: {error.reason}", error.filename, level="warning")


class _EslintMessage(Struct, rename="camel"):
    message: str
    severity: int
    rule_id: str | None = None
    line: int | None = None
    column: int | None = None


class Eslint(JsonForm, rename="camel"):
    file_path: str
    problems: list[_EslintMessage] = field(name="messages")

    def messages(self) -> Iterator[Message]:
        for one in self.problems:
            level: Level = "error" if one.severity > 1 else "warning"
            line = one.line or 0
            yield _message(one.message, self.file_path, line, one.column, one.rule_id, level)


class _ZizmorRole(Struct):
    key: dict[str, dict[str, Any]]
    annotation: str
    kind: str = ""
    primary: bool = False  # in place of `kind`, in early releases

    @property
    def path(self) -> str:
        names = self.key.get("Local", {})
        return str(names.get("verbatim_path") or names.get("given_path", ""))


class _ZizmorSpan(Struct):
    start_point: _Point


class _ZizmorPlace(Struct):
    location: _ZizmorSpan


class _ZizmorLocation(Struct):
    symbolic: _ZizmorRole
    concrete: _ZizmorPlace


class Zizmor(JsonForm):
    ident: str
    desc: str
    locations: list[_ZizmorLocation]
    ignored: bool = False

    def messages(self) -> Iterator[Message]:
        if self.ignored:
            return
        main = max(
            self.locations, key=lambda at: at.symbolic.primary or at.symbolic.kind == "Primary"
        )
        start, text = main.concrete.location.start_point, f"{self.desc}: {main.symbolic.annotation}"
        yield _message(text, main.symbolic.path, start.row + 1, start.column, self.ident)
