"""Runs when a tool's Python starts, which may be an old one. It imports nothing of lintkit.

An editable install leads back to the user's files, so the base would be judged with the change's
code. This sends such imports to the private checkout. It also keeps pip from changing a Python
of the user's, since only a virtual environment has a copy in the checkout.
"""

import os
import sys

_USER = os.environ.get("LINTKIT_USER_ROOT", "")
_CHECKOUT = os.environ.get("LINTKIT_CHECKOUT", "")


def _in_checkout(name: str) -> str:
    """Gives the checkout's name for the user's file or folder, if it has that.

    Installed packages stay where they are: an environment of the checkout only leads to them.
    """
    real = os.path.realpath(name) + os.sep
    if "site-packages" in real[len(_USER) :].split(os.sep):
        return name
    if name and real.startswith(_USER + os.sep) and not real.startswith(_CHECKOUT + os.sep):
        moved = os.path.normpath(_CHECKOUT + real[len(_USER) :])
        if os.path.exists(moved):
            return moved
    return name


class _Redirect:
    """Stands for an import hook, which is how some build tools make an install editable."""

    def __init__(self, finder: object) -> None:
        self._finder = finder

    def __getattr__(self, name: str) -> object:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        spec = self._finder.find_spec(name, path, target)  # type: ignore[attr-defined]
        if spec and spec.has_location and _in_checkout(spec.origin) != spec.origin:
            import importlib.util

            return importlib.util.spec_from_file_location(name, _in_checkout(spec.origin))
        return spec


def _guard_python() -> None:
    words = {word.partition("=")[0] for word in sys.argv}
    is_harmless = words & {"--dry-run", "--prefix", "--root", "--target", "-t"}
    if words & {"install", "uninstall"} and not is_harmless:
        os.environ.setdefault("PIP_REQUIRE_VIRTUALENV", "true")


def _start() -> None:
    if os.environ.get("LINTKIT_GUARDS_PYTHON"):
        _guard_python()
    here = os.path.dirname(__file__)
    sys.path[:] = [_in_checkout(folder) for folder in sys.path if folder != here]
    for place, finder in enumerate(sys.meta_path):
        if not finder.__module__.startswith("_frozen") and hasattr(finder, "find_spec"):
            sys.meta_path[place] = _Redirect(finder)  # type: ignore[call-overload]
    # The one that this hides still runs.
    own = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = own


if __name__ == "sitecustomize" and _USER:
    _start()
