"""Takes one file through the passes of a built-in formatter, which answers at once."""

import contextlib
from collections.abc import Sequence

from msgspec.structs import replace

from lintkit.engine.line_ends import as_stored, gains_crlf
from lintkit.engine.passes import Passes, Request, Step
from lintkit.git.repository import Repository
from lintkit.model.check import File, Source
from lintkit.model.errors import Refusal, SetupError
from lintkit.model.findings import Verdict
from lintkit.tools.formatter import Formatter


def judge_formatting(
    formatter: Formatter,
    file: File,
    earlier: Sequence[tuple[File, Formatter | None]],
    repo: Repository,
) -> Verdict:
    """Each earlier version comes with its own formatter, if that had other settings."""
    asked_git = False

    def answer(request: Request) -> list[Step]:
        nonlocal asked_git
        old, own = (file, None) if request.base is None else earlier[request.base]
        text = None
        if own:
            with contextlib.suppress(SetupError):  # settings that no longer run: the new stand in
                text = own.format(File(old.path, request.text))
        if text is None:
            text = formatter.format(File(file.path, request.text))
        if request.text.strip() and not text.strip():
            raise Refusal(f"{formatter.name} printed nothing for it. Exclude the file.")
        asked_git |= gains_crlf(request.text, text)
        text = as_stored(request.text, text, file.path, repo)
        return [Step(formatter, text)] if text != request.text else []

    is_plain = all(own is None and not isinstance(old, Source) for old, own in earlier)
    by_excerpt = is_plain and len(earlier) == 1
    asking = Passes(file, [formatter], [old for old, _ in earlier], by_excerpt).verdict()
    try:
        request = next(asking)
        while True:
            try:
                steps = answer(request)
            except Refusal as refusal:
                request = asking.throw(refusal)
            else:
                request = asking.send(steps)
    except StopIteration as end:
        verdict: Verdict = end.value
        return replace(verdict, cacheable=not asked_git)  # git's attributes are not in the key
