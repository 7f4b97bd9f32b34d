"""Holds the typed settings, and finds where they come from."""

import sys

# msgspec works as well without typing_extensions, but imports it if it is installed, as it is for
# the language server. With `inspect`, that is a twentieth of a check.
if "typing_extensions" not in sys.modules:
    sys.modules["typing_extensions"] = None  # type: ignore[assignment]
    try:
        import msgspec  # noqa: F401
    finally:
        del sys.modules["typing_extensions"]
