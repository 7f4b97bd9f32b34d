"""Writes the counts for dashboards, as JSON, and for job summaries, as Markdown."""

import itertools
from collections.abc import Sequence

import msgspec

from lintkit.debt.counts import Debt, Point, first_rows
from lintkit.report.json import dump
from lintkit.report.markdown import cell, code

_ROWS = 10
_BAR = 20


def as_json(debt: Debt) -> bytes:
    return dump(
        {
            "total": debt.total,
            "levels": {"error": debt.errors, "warning": debt.warnings},
            "files": debt.files,
            "by_tool": debt.by_tool,
            "by_code": debt.by_code,
            "by_folder": debt.by_folder,
            "by_file": debt.by_file,
            "fixable": debt.fixable,
            "fix_command": debt.fix_command,
            "history": list(map(_point, debt.history)),
            "errors": [msgspec.structs.asdict(failure) for failure in debt.failures],
        }
    )


def _point(point: Point) -> dict[str, object]:
    return {
        "commit": point.commit,
        "date": point.date,
        "total": point.total,
        "by_tool": point.by_tool,
        "complete": not point.failures,
    }


def as_markdown(debt: Debt) -> str:
    def table(heading: str, rows: Sequence[tuple[str, int]]) -> str:
        most = max(1, *(count for _, count in rows))
        lines = [f"| {heading} | Problems | |", "|---|--:|---|"]
        for name, count in rows:
            bar = "█" * max(round(_BAR * count / most), min(count, 1))
            lines.append(f"| {cell(name)} | {count} | {bar} |")
        return "\n".join(lines)

    tables = {
        "Tool": first_rows(debt.by_tool, _ROWS),
        "Code": first_rows(debt.by_code, _ROWS),
        "Folder": first_rows(debt.by_folder, _ROWS),
        "Worst files": list(itertools.islice(debt.by_file.items(), _ROWS)),
        "Trend": [(point.label, point.total) for point in debt.history],
    }
    parts = [f"## lintkit: {debt.headline}"]
    parts += [table(heading, rows) for heading, rows in tables.items() if rows]
    if debt.fix_command:
        parts.append(f"To fix {debt.fixable} of them, run {code(debt.fix_command)}")
    return "\n\n".join(parts) + "\n"
