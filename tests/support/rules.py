"""A rule's verdict on a text, without a repository around it."""

from lintkit.attribution.messages import OldMessages
from lintkit.model.check import File


def new_lines(rule, path, text, base=None):
    """The lines of `text` at which `rule` finds something that `base` did not have."""
    file = File(path, text.encode())
    messages = rule.messages(path, file.text)
    if base is not None:
        earlier = File(path, base.encode())
        messages = OldMessages(file, rule.messages(path, earlier.text), earlier).new_among(messages)
    return [one.line for one in messages]
