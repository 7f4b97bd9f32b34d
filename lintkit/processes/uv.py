"""Builds the calls of uv, with pip's settings carried over. uv's own settings fill in the rest.

The action uses this before lintkit is installed, so it imports only the standard library.
"""

import math
import os
import re
import sys
from collections.abc import Mapping
from typing import NamedTuple

from lintkit.model.errors import SetupError
from lintkit.processes.pip_settings import pip_settings

# pip's options that uv takes from a variable as they are. A URL can hold a password, and anyone
# on the machine can read a command line.
_VARIABLES = {
    "index-url": "UV_INDEX_URL",
    "client-cert": "SSL_CLIENT_CERT",
    "retries": "UV_HTTP_RETRIES",
    "uploaded-prior-to": "UV_EXCLUDE_NEWER",
}
# pip's lists, with the variable of uv that each is added to and what separates its items there.
_LISTS = (
    ("extra-index-url", "UV_INDEX", " "),
    ("find-links", "UV_FIND_LINKS", ","),
    ("trusted-host", "UV_INSECURE_HOST", " "),
    ("constraint", "UV_CONSTRAINT", " "),
    ("constraint", "UV_BUILD_CONSTRAINT", " "),
    ("build-constraint", "UV_BUILD_CONSTRAINT", " "),
)
# The user's settings say where packages come from. They must not say where those go.
_UNSET = re.compile(
    r"UV_(PYTHON|SYSTEM_PYTHON|(NO_)?MANAGED_PYTHON|PYTHON_PREFERENCE|WORKING_DIR\w*|VENV_\w+)"
    r"|PYTHON(PATH|HOME)"
)


class Uv(NamedTuple):
    """Holds a uv program, and what to give it so that it asks the indexes that pip would."""

    program: str
    variables: dict[str, str]
    #: For `uv pip install` and `uv pip compile`.
    options: list[str]

    def command(self, *words: str) -> list[str]:
        """Gives a call that no project's settings steer: neither a hook's nor the user's."""
        root = os.path.abspath(os.sep)
        manner = "--quiet", "--color=never", "--no-python-downloads", f"--project={root}"
        return [self.program, *manner, *words]

    def pip(self, action: str, python: str, *arguments: str) -> list[str]:
        """Gives a call of `uv pip ACTION` for the interpreter or environment `python`."""
        given = f"--python={python}", "--no-sources", *self.options
        return self.command("pip", action, *given, *arguments)


def configured(program: str, environ: Mapping[str, str], cache: str) -> Uv:
    """Sets uv up for the user whose variables are `environ`. It keeps its downloads in `cache`."""
    settings = pip_settings(environ)
    # pip runs `keyring` only for a URL that has a user's name, and so does uv.
    defaults = {
        "UV_CACHE_DIR": cache,
        "UV_KEYRING_PROVIDER": "subprocess",
        "UV_TLS_CA_STORE": "system,bundled",
    }
    variables = defaults | {name: environ[name] for name in environ if not _UNSET.fullmatch(name)}
    variables["PATH"] = os.pathsep.join(
        (*os.get_exec_path(variables), os.path.dirname(sys.executable))  # for `keyring`
    )
    variables["GIT_TERMINAL_PROMPT"] = "0"
    _carry_sources(settings, variables)
    _carry_connection(settings, variables)
    options = [f"--{name}" for name in ("no-index", "pre") if _is_on(settings.get(name, ""))]
    options += [
        f"--{name}={package}"
        for name in ("no-binary", "only-binary")
        for package in settings.get(name, "").replace(",", " ").split()
    ]
    return Uv(program, variables, options)


def _carry_sources(settings: Mapping[str, str], variables: dict[str, str]) -> None:
    variables |= {name: settings[key] for key, name in _VARIABLES.items() if key in settings}
    if "index-url" in settings:
        variables.pop("UV_DEFAULT_INDEX", None)
    for key, name, separator in _LISTS:
        items = [os.path.expanduser(item) for item in settings.get(key, "").split()]
        if key == "find-links":  # pip passes over a folder that is not there, and uv fails
            items = [item for item in items if "://" in item or os.path.exists(item)]
        if items:
            variables[name] = separator.join(filter(None, (variables.get(name), *items)))
    if "extra-index-url" in settings:
        # pip takes the best release on any index, and uv one of the first that knows the name.
        variables.setdefault("UV_INDEX_STRATEGY", "unsafe-best-match")


def _carry_connection(settings: Mapping[str, str], variables: dict[str, str]) -> None:
    bundles = settings.get("cert"), *map(variables.get, ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"))
    if bundle := os.path.expanduser(next(filter(None, bundles), "")):
        variables["SSL_CERT_DIR" if os.path.isdir(bundle) else "SSL_CERT_FILE"] = bundle
    if proxy := settings.get("proxy"):
        variables |= dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), proxy)
    if settings.get("keyring-provider") == "disabled":
        variables["UV_KEYRING_PROVIDER"] = "disabled"
    if "timeout" in settings:
        try:
            variables["UV_HTTP_TIMEOUT"] = str(math.ceil(float(settings["timeout"])))
        except ValueError, OverflowError:
            raise SetupError("pip's setting `timeout` must be a number of seconds.") from None


def _is_on(value: str) -> bool:
    return value.lower() in ("y", "yes", "t", "true", "on", "1")
