"""Turns the judgement of one version of an open file into diagnostics, actions and edits."""

import functools
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from lsprotocol import types as lsp
from msgspec.structs import replace
from pygls.workspace import PositionCodec

from lintkit.attribution.align import line_map
from lintkit.attribution.languages import python_imports
from lintkit.editor.buffer import Judgement, formats_file, hides_crlf, may_format_file
from lintkit.editor.clone import Clone, Remembered
from lintkit.editor.positions import Positions
from lintkit.model.edits import Edit, apply, split_lines
from lintkit.model.findings import Failure, Finding
from lintkit.report.escape import visible_lines
from lintkit.tools.contract import Tool

FIX_ALL = "source.fixAll.lintkit"
_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}


class Document:
    def __init__(self, uri: str, clone: Clone, path: str, text: str, codec: PositionCodec) -> None:
        self.uri = uri
        self.clone = clone
        self.path = path
        self._text = text
        self._codec = codec

    @functools.cached_property
    def _on_disk(self) -> bytes:
        try:
            return Path(self.clone.root, self.path).read_bytes()
        except OSError:
            return b""

    @functools.cached_property
    def content(self) -> bytes:
        """Gives what saving it would write. Editors may hide a byte order mark, or CRLF."""
        has_mark = self._on_disk.startswith(BOM_UTF8) and not self._text.startswith("\ufeff")
        text = self._text.encode("utf-8-sig" if has_mark else "utf-8", "replace")
        hidden = hides_crlf(text, Path(self.clone.root, self.path))
        return text.replace(b"\n", b"\r\n") if hidden else text

    @functools.cached_property
    def _positions(self) -> Positions:
        return Positions(self._text, self._codec)

    def judge(self, wanted: Callable[[Tool], bool]) -> Judgement:
        """Has the rules and the `wanted` tools judge this text."""
        judgement = self.clone.judge(self.path, self.content, wanted)
        if judgement.findings and (doubt := self._doubt()):
            message = f"{doubt}. Save it, and run: lintkit check"
            return Judgement(failures=(Failure("lintkit", self.path, message),))
        return judgement

    def formatting(self) -> Sequence[Edit]:
        """Gives the formatters' edits, which never drop an import that is not used yet."""
        # A hook that lintkit does not know may be a formatter, or a linter that fixes.
        for wanted in (may_format_file, formats_file):
            edits = self.judge(wanted).safe_edits
            fixed = apply(split_lines(self.content), edits)
            is_python = self.path.endswith((".py", ".pyi"))
            if not (is_python and python_imports.dropped_unused(self.content, fixed)):
                return edits
        return ()

    def _doubt(self) -> str | None:
        """Says why findings for the editor's text might not hold for the file, or fit its lines."""
        if self._on_disk.decode(errors="ignore").encode() != self._on_disk:
            return "the file is not UTF-8"
        if re.search(r"\r(?!\n)", self._text):
            return "it has a lone carriage return, which only some editors take for a line end"
        return None

    def diagnostics(self, own: Judgement, *others: Remembered) -> list[lsp.Diagnostic]:
        """Lists the marks for this text's `own` judgement, and for what still holds of `others`."""
        findings = [*own.findings, *(found for one in others for found in self._moved(one))]
        judgements = own, *(one.judgement for one in others)
        failures = dict.fromkeys(failure for one in judgements for failure in one.failures)
        about_text = [failure for failure in failures if failure.path == self.path]
        shown = [failure for failure in failures if failure.path != self.path]
        if about_text:  # half-typed code stops every tool, so one of them speaks for all
            shown.append(min(about_text, key=lambda failure: failure.line is None))
        return [*map(self._of_finding, findings), *map(self._of_failure, shown)]

    def text_edits(self, edits: Sequence[Edit]) -> list[lsp.TextEdit]:
        """Puts edits as the protocol does, less those that the editor's line ends make void."""
        return list(filter(None, map(self._positions.text_edit, edits)))

    def actions(self, own: Judgement, asked: lsp.Range) -> Iterator[lsp.CodeAction]:
        """Offers a quick-fix for each edit on the lines asked about, and then one for them all."""
        fixable = [one for one in own.findings if one.replacement is not None]
        for finding, edit in zip(fixable, own.edits, strict=False):
            is_asked = edit.start <= asked.end.line and asked.start.line < edit.end
            if is_asked and self.text_edits([edit]):
                title, edits = self._quick_fix(own, edit)
                kind = lsp.CodeActionKind.QuickFix
                yield self._action(f"{title} [{finding.check}]", kind, edits, [finding])
        if self.text_edits(own.safe_edits):
            yield self._action("Fix all of your change [lintkit]", FIX_ALL, own.edits, fixable)

    def _quick_fix(self, own: Judgement, edit: Edit) -> tuple[str, Sequence[Edit]]:
        if own.whole:
            return "Fix the whole file, old problems too", own.edits
        if own.takes_in_old:
            return "Fix all that goes with this, old problems too", own.edits
        # A renamed word may need another edit, such as the one that drops its import.
        if len(own.edits) > 1 and self._changes_words(edit):
            return "Fix this, with the rest of your change", own.edits
        return "Fix this", [edit]

    def _action(
        self, title: str, kind: str, edits: Sequence[Edit], findings: Sequence[Finding]
    ) -> lsp.CodeAction:
        change = lsp.WorkspaceEdit(changes={self.uri: self.text_edits(edits)})
        return lsp.CodeAction(title, kind, list(map(self._of_finding, findings)), edit=change)

    def _changes_words(self, edit: Edit) -> bool:
        old = b"".join(self._positions.lines[edit.start : edit.end])
        return re.findall(rb"\w+", old) != re.findall(rb"\w+", edit.text)

    def _moved(self, saved: Remembered) -> Iterator[Finding]:
        """Moves findings of an earlier text with their lines, and drops those on edited lines."""
        place = line_map(split_lines(saved.text), self._positions.lines)
        for finding in saved.judgement.findings:
            if not finding.line:
                yield finding
            elif (line := place.get(finding.line - 1)) is not None:
                shift = line + 1 - finding.line
                yield replace(finding, line=line + 1, end_line=finding.end_line + shift)

    def _of_finding(self, finding: Finding) -> lsp.Diagnostic:
        return lsp.Diagnostic(
            self._positions.of_finding(finding),
            visible_lines(finding.message),
            _SEVERITIES[finding.level],
            code=finding.code or finding.check,
            code_description=lsp.CodeDescription(finding.link) if finding.link else None,
            source=f"lintkit ({finding.check})" if finding.code else "lintkit",
        )

    def _of_failure(self, failure: Failure) -> lsp.Diagnostic:
        is_here = failure.path == self.path
        line = (is_here and failure.line) or 1
        where = f"{failure.path}: " if failure.path and not is_here else ""
        message = f"Not judged: {where}{failure.message}"
        diagnostic = self._of_finding(Finding(failure.check, "", line, line, message, "warning"))
        if is_here:
            diagnostic.severity = lsp.DiagnosticSeverity.Information
        return diagnostic
