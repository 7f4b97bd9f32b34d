"""Lays out what `update` found: as text, and as the description of a pull request."""

from collections.abc import Iterator, Sequence

from lintkit.debt.counts import first_rows
from lintkit.model.findings import Finding
from lintkit.report.escape import visible, visible_lines
from lintkit.report.markdown import cell, code, fenced
from lintkit.report.text import plural
from lintkit.update.outcomes import Outcome
from lintkit.update.trial import NewProblems, Trial

_MOST_KINDS = 15
_MOST_GONE = 5
_LONGEST_EXAMPLE = 100
#: GitHub takes 65,536 characters for a description.
_LONGEST_DESCRIPTION = 60_000


def as_text(outcomes: Sequence[Outcome], notes: Sequence[str], dry_run: bool) -> str:
    blocks = ["\n".join(_lines(one)) for one in outcomes if one.bump or one.error]
    end = [*map(visible, notes), _summary(outcomes, dry_run)]
    if _fixable(outcomes) and not dry_run:
        end.append(f"To mend {_fixable(outcomes)} of the new problems, run: lintkit fix")
    return "\n\n".join([*blocks, "\n".join(end)]) + "\n"


def as_markdown(outcomes: Sequence[Outcome], notes: Sequence[str], dry_run: bool) -> str:
    head = [_summary(outcomes, dry_run)]
    if _fixable(outcomes):
        head.append(f"`lintkit fix` mends {_fixable(outcomes)} of the new problems.")
    sections = ["\n\n".join(_paragraphs(one)) for one in outcomes if one.bump or one.error]
    parts = [*head, *sections, *map(code, notes)]
    kept = len(parts)
    while sum(len(part) + 2 for part in parts[:kept]) > _LONGEST_DESCRIPTION:
        kept -= 1
    rest = ["The rest is left out for lack of room."] if parts[kept:] else []
    return "\n\n".join(parts[:kept] + rest) + "\n"


def _lines(outcome: Outcome) -> Iterator[str]:
    pin, bump, trial, error = outcome
    yield visible(f"{pin.name} {pin.label}{f' -> {bump.label}' if bump else ''} in {pin.path}")
    if not bump or not trial:
        yield f"  {_setback(outcome)} {visible_lines(error, '    ')}"
        return
    yield f"  {_counts(trial)}"
    shown = trial.new[:_MOST_KINDS]
    width = max((len(visible(group.kind)) for group in shown), default=0)
    if shown:
        yield f"  {'':{width}}    new  fixable  first"
    for group in shown:
        numbers = f"{len(group.findings):5}  {group.fixable:7}"
        yield f"  {visible(group.kind):{width}}  {numbers}  {visible(_example(group.findings[0]))}"
    if rest := trial.new[_MOST_KINDS:]:
        yield f"  {_others(rest)}"
    if trial.gone:
        rows = first_rows(trial.gone, _MOST_GONE)
        yield "  Gone: " + visible(", ".join(f"{count} {kind}" for kind, count in rows))
    yield from (f"  {note}" for note in (bump.note, trial.note) if note)


def _paragraphs(outcome: Outcome) -> Iterator[str]:
    pin, bump, trial, error = outcome
    move = f" → {code(bump.label)}" if bump else ""
    yield f"### {code(pin.name)} {code(pin.label)}{move} in {code(pin.path)}"
    if not bump or not trial:
        yield _setback(outcome)
        yield fenced(visible_lines(error) + "\n")
        return
    yield _counts(trial)
    if trial.new:
        yield "| Problem | New | Fixable | First |\n|---|--:|--:|---|" + "".join(
            f"\n| {cell(kind)} | {len(findings)} | {fixable} | {cell(_example(findings[0]))} |"
            for kind, findings, fixable in trial.new[:_MOST_KINDS]
        )
    if rest := trial.new[_MOST_KINDS:]:
        yield _others(rest)
    if trial.gone:
        rows = first_rows(trial.gone, _MOST_GONE)
        yield "Gone: " + ", ".join(f"{count} {code(kind)}" for kind, count in rows)
    yield from filter(None, (bump.note, trial.note))


def _setback(outcome: Outcome) -> str:
    return "Left out, as it cannot run:" if outcome.bump else "Could not look for a newer release:"


def _counts(trial: Trial) -> str:
    new = sum(len(group.findings) for group in trial.new)
    fixable = sum(group.fixable for group in trial.new)
    brought = f"{plural(new, 'new problem')}, {fixable} fixable" if new else "No new problems"
    gone = sum(trial.gone.values())
    return f"{brought}; {plural(gone, 'old problem')} gone." if gone else f"{brought}."


def _others(groups: Sequence[NewProblems]) -> str:
    count = sum(len(group.findings) for group in groups)
    return f"And {count} of {plural(len(groups), 'other kind')}."


def _example(finding: Finding) -> str:
    place = f"{finding.path}:{finding.line}" if finding.path else ""
    message = " ".join(finding.message.split()) if finding.replacement is None else ""
    # Markdown shows it as code, in which a backtick could only be an escape.
    return ": ".join(filter(None, (place, message[:_LONGEST_EXAMPLE].replace("`", "'"))))


def _fixable(outcomes: Sequence[Outcome]) -> int:
    return sum(group.fixable for one in outcomes if one.trial for group in one.trial.new)


def _summary(outcomes: Sequence[Outcome], dry_run: bool) -> str:
    if not outcomes:
        return "No config here sets a `version` or a `rev`, so there is nothing to update."
    counts = {
        "would be updated" if dry_run else "updated": sum(bool(one.trial) for one in outcomes),
        "left out": sum(bool(one.bump and one.error) for one in outcomes),
        "could not be looked up": sum(bool(one.error and not one.bump) for one in outcomes),
        "up to date": sum(not one.bump and not one.error for one in outcomes),
    }
    return ", ".join(f"{count} {what}" for what, count in counts.items() if count) + "."
