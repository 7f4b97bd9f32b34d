"""Says how far a tool looks."""

import enum


class Reach(enum.IntEnum):
    """Says what can decide a tool's output for a file, and so what that output is cached by."""

    FILE = enum.auto()  # the file, and `Tool.inputs`
    CALL = enum.auto()  # the other files of the call too
    TREE = enum.auto()  # every file
    REPOSITORY = enum.auto()  # every file, git's HEAD, branch and merge, and the date
    ANYTHING = enum.auto()  # so it is never cached
