"""Draws the counts as bars, in 24 lines of a terminal."""

import io
import itertools
from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lintkit.debt.counts import Debt, first_rows
from lintkit.report.escape import visible

_ROWS = 5
_NARROWEST, _WIDEST = 50, 120
_GAP = 4


def render(debt: Debt, width: int, colour: bool, encoding: str) -> str:
    width = min(max(width, _NARROWEST), _WIDEST)
    block = "▇" if "▇".encode(encoding, "ignore") else "#"
    screen = io.StringIO()
    console = Console(
        file=screen,
        width=width,
        height=24,
        color_system="standard" if colour else None,
        legacy_windows=False,  # or it is one column narrower, and each longest bar wraps
    )
    console.print(Text(debt.headline, "bold"))
    charts = []
    if debt.total:
        half = (width - _GAP) // 2
        pair = Table.grid(padding=(0, _GAP))
        pair.add_row(
            _chart("By tool", first_rows(debt.by_tool, _ROWS), half, block),
            _chart("By code", first_rows(debt.by_code, _ROWS), half, block),
        )
        worst = list(itertools.islice(debt.by_file.items(), _ROWS))
        by_folder = _chart("By folder", first_rows(debt.by_folder, _ROWS), width, block)
        charts += [pair, by_folder, _chart("Worst files", worst, width, block)]
    if debt.history:
        trend = [(point.label, point.total) for point in debt.history]
        charts.append(_chart("Trend", trend, width, block))
    for chart in charts:
        console.line()
        console.print(chart)
    if debt.fix_command:
        advice = Text.assemble(
            f"\nTo fix {debt.fixable} of them, run: ", (debt.fix_command, "bold")
        )
        console.print(advice, soft_wrap=True)
    return "".join(f"{line.rstrip()}\n" for line in screen.getvalue().splitlines())


def _chart(title: str, rows: Sequence[tuple[str, int]], width: int, block: str) -> Text:
    most = max(count for _, count in rows)
    digits = len(str(most))
    labels = [_shortened(visible(name).expandtabs(1), width * 2 // 3 - digits) for name, _ in rows]
    column = max(map(cell_len, labels))
    room = width - column - digits - 5
    chart = Text.assemble((title.ljust(width), "bold"))
    for label, (_, count) in zip(labels, rows, strict=True):
        bar = block * max(round(room * count / most), 1) if count else ""
        chart.append(f"\n  {label}{' ' * (column - cell_len(label))}  {count:{digits}} ")
        chart.append(bar, "cyan")
    return chart


def _shortened(label: str, width: int) -> str:
    """Cuts the start off a long label, since the end of a path tells more."""
    if cell_len(label) <= width:
        return label
    while cell_len(label) > width - 3:
        label = label[1:]
    return f"...{label}"
