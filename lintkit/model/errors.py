"""Declares the errors that users are meant to read. Each one ends in exit status 2."""


class LintkitError(Exception):
    """Something could not be judged. The message says why, and what to do about it."""


class Refusal(LintkitError):
    """One file cannot be judged by one check. The run goes on with the others."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class Unreadable(Refusal):
    """A linter stopped at something in the file, such as a syntax error or a missing header."""


class Unfinished(Refusal):
    """A tool ran out of time or was killed, which says nothing about the text that it was given."""


class SetupError(LintkitError):
    """A check cannot work as it is set up. It is reported once, however many files meet it."""

    def __init__(self, message: str, path: str | None = None) -> None:
        super().__init__(message)
        self.path = path
