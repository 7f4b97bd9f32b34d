"""Texts that the tests of this folder share."""

from markdown_it import MarkdownIt

CLEAN = {"a.py": "a = 1\n"}
MESSY = {"a.py": "a = 1\nb=2\n"}


def numbered(count, messy=(), name="v"):
    """Assignments, one a line. Those on the lines `messy` lack their spaces."""
    return "".join(
        f"{name}{n}={n}\n" if n in messy else f"{name}{n} = {n}\n" for n in range(1, count + 1)
    )


def prose(markdown):
    """All that is outside code, where GitHub would act on a mention, a link or a tag."""
    tokens = MarkdownIt().parse(markdown)
    tokens += [child for token in tokens for child in token.children or ()]
    return " ".join(t.content for t in tokens if t.type not in ("inline", "fence", "code_inline"))


def code_blocks(markdown, language):
    return [token.content for token in MarkdownIt().parse(markdown) if token.info == language]
