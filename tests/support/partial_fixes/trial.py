"""Takes many cases through lintkit's attribution, with one run of each tool for all of them."""

import collections
import random
import subprocess
import tempfile
from pathlib import Path

from lintkit.attribution.align import line_map
from lintkit.attribution.carry import carried, shared
from lintkit.attribution.differences import own_edits
from lintkit.attribution.earlier import Earlier
from lintkit.attribution.languages.detect import language_of
from lintkit.attribution.proposal import propose
from lintkit.model.edits import anchored, apply, split_lines
from tests.support.partial_fixes import kinds


def rewritten(kind, texts):
    """What the kind's tools make of each text."""
    with tempfile.TemporaryDirectory() as folder:
        paths = {text: Path(folder, f"{n}{kind.suffix}") for n, text in enumerate(set(texts))}
        for text, path in paths.items():
            path.write_bytes(text)
        for tool in kind.tools:
            words = [*kinds.command(tool), *paths.values()]
            subprocess.run(words, cwd=folder, check=True, capture_output=True)
        return {text: path.read_bytes() for text, path in paths.items()}


def trial(name, seed, count):
    """Returns counts of what happened, and a (fault, case) for each fix that an oracle rejects."""
    kind, chance = kinds.KINDS[name], random.Random(f"{name} {seed}")
    cases = [kinds.make_case(kind, chance) for _ in range(count)]
    output = rewritten(kind, [text for case in cases for text in case])
    language = language_of(f"a{kind.suffix}")
    counts, faults = collections.Counter(cases=count), []

    def edits(text, target, *bases):
        lines, formatted = split_lines(text), split_lines(target)
        earlier = [
            Earlier(
                split_lines(base), split_lines(output[base]), line_map(lines, split_lines(base))
            )
            for base in bases
        ]
        found = propose(lines, formatted, language, earlier).edits
        counts["proposals"] += bool(found)
        counts["guard stepped in"] += found != own_edits(lines, formatted, language, earlier).edits
        return anchored(lines, found)

    for case in cases:
        base, text, working = case
        own = edits(text, output[text], base)
        fixed = apply(split_lines(text), own)
        counts["left old problems alone"] += fixed != output[text]
        for findings in (own, edits(text, fixed), edits(text, output[text])):
            for some in kinds.subsets(findings, chance):
                counts["subsets"] += 1
                if not kinds.agrees(kind, apply(split_lines(text), some), text, output[text]):
                    faults.append(("a subset of the findings", case))

        both = shared(list(carried(own, text, working)), edits(working, output[working], base))
        counts["carried to the working file"] += bool(both)
        after = apply(split_lines(working), both)
        if not kinds.agrees(kind, after, working, output[working]):
            faults.append(("the working file's meaning", case))
        if not kinds.is_saved_soundly(after, working, text, fixed):
            faults.append(("the working file's mark or line ends", case))
    return counts, list(dict.fromkeys(faults))
