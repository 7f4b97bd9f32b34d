"""Calls GitHub's REST and GraphQL APIs: pages, rate limits, and a token for one origin only."""

import re
import sys
import time
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator

import msgspec
import urllib3

from lintkit import __version__
from lintkit.github.actions import runner
from lintkit.model.errors import LintkitError

_ATTEMPTS = 6
_NEXT_PAGE = re.compile(r'<([^>]*)>\s*;\s*rel="next"')


class ApiError(LintkitError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Forbidden(ApiError):
    """The token lacks a permission."""

    def __init__(self, permission: str, remark: str = "") -> None:
        super().__init__(f"the token lacks the permission `{permission}`{remark}")


class _Complaint(msgspec.Struct):
    message: str
    errors: msgspec.Raw = msgspec.Raw()  # objects or plain strings


class _QueryError(msgspec.Struct):
    message: str
    type: str = ""
    path: list[str | int] = []


class _QueryAnswer(msgspec.Struct):
    data: object = None
    errors: list[_QueryError] = []


class Api:
    """Calls GitHub. A path is within the workflow's repository, unless it starts with a slash.

    `needs` names the permission that a request takes, for the message if it is refused.
    """

    def __init__(self, patience: float) -> None:
        """`patience` is how many seconds it may spend waiting for rate limits, in all."""
        token = runner.token()
        if not token or not re.fullmatch(r"[!-~]+", token):
            raise LintkitError("there is no usable token. Set GITHUB_TOKEN in the step's `env`.")
        self.repository = runner.variable("GITHUB_REPOSITORY")
        self._root = runner.variable("GITHUB_API_URL").rstrip("/")
        self._patience = patience
        #: How much of the hour's REST requests is left, from 0 to 1, as GitHub last said.
        self.share_left = 1.0
        self._pool = _pool(self._root)
        self._headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "User-Agent": f"lintkit/{__version__}",
            "X-GitHub-Api-Version": "2022-11-28",
        }

    def get[T](self, path: str, kind: type[T], needs: str, **query: str) -> T:
        return _decoded(self._request("GET", self._url(path, query), needs), kind)

    def pages[T](self, path: str, kind: type[T], needs: str, **query: str) -> Iterator[T]:
        url: str | None = self._url(path, {**query, "per_page": "100"})
        while url:
            response = self._request("GET", url, needs)
            yield _decoded(response, kind)
            link = _NEXT_PAGE.search(response.headers.get("link", ""))
            url = urllib.parse.urljoin(url, link[1]) if link else None

    def items[T](self, path: str, kind: type[list[T]], needs: str, **query: str) -> list[T]:
        return [item for page in self.pages(path, kind, needs, **query) for item in page]

    def post(
        self, path: str, body: object, needs: str, landed: Callable[[], object] | None = None
    ) -> None:
        """Posts once. What seems to fail may have worked, so it asks `landed` before a repeat."""
        try:
            self._request("POST", self._url(path, {}), needs, body, landed)
        except _Landed:
            return

    def patch(self, path: str, body: object, needs: str) -> None:
        self._request("PATCH", self._url(path, {}), needs, body)

    def query[T](self, text: str, kind: type[T], needs: str, dispensable: str) -> T:
        """Asks GraphQL, which has a rate limit of its own, and answers 200 also when it refuses.

        If it withholds a field named `dispensable`, that is null and the rest of the answer holds.
        """
        url = runner.variable("GITHUB_GRAPHQL_URL")
        for attempt in range(_ATTEMPTS):
            response = self._request("POST", url, needs, {"query": text})
            answer = _decoded(response, _QueryAnswer)
            if not any("rate limit" in error.message.lower() for error in answer.errors):
                break
            self._wait(_rate_limit_delay(response, attempt), answer.errors[0].message[:500])
        for error in answer.errors:
            if error.type != "FORBIDDEN":
                raise ApiError(f"a GraphQL query failed: {error.message[:500]}")
            if dispensable not in error.path:
                raise Forbidden(needs)
        try:
            return msgspec.convert(answer.data, kind)
        except msgspec.ValidationError as error:
            raise _undescribed(error) from None

    def _note_limit(self, response: urllib3.BaseHTTPResponse) -> None:
        resource, left, limit = (
            response.headers.get(f"x-ratelimit-{name}", "")
            for name in ("resource", "remaining", "limit")
        )
        if resource == "core" and left.isdecimal() and limit.isdecimal():
            self.share_left = int(left) / max(int(limit), 1)

    def _url(self, path: str, query: dict[str, str]) -> str:
        path = path if path.startswith("/") else f"/repos/{self.repository}/{path}"
        return f"{self._root}{path}?{urllib.parse.urlencode(query)}".removesuffix("?")

    def _request(
        self,
        method: str,
        url: str,
        needs: str,
        body: object = None,
        landed: Callable[[], object] | None = None,
    ) -> urllib3.BaseHTTPResponse:
        for attempt in range(_ATTEMPTS):
            response = self._send(method, url, body)
            self._note_limit(response)
            if response.status < 300:
                return response
            if location := response.get_redirect_location():  # the repository was renamed
                url = urllib.parse.urljoin(url, location)
            elif (delay := _delay(response, attempt)) is not None:
                self._wait(delay, _complaint(response))
                if landed and landed():
                    raise _Landed
            elif response.status == 403:
                raise Forbidden(needs)
            else:
                break
        place = urllib.parse.urlsplit(url).path
        raise ApiError(f"{method} {place} failed: {_complaint(response)}", response.status)

    def _send(self, method: str, url: str, body: object) -> urllib3.BaseHTTPResponse:
        if urllib.parse.urlsplit(url)[:2] != urllib.parse.urlsplit(self._root)[:2]:
            raise ApiError(f"GitHub's answer leads to {url}, but the token is for {self._root}")
        try:
            return self._pool.request(
                method,
                url,
                body=None if body is None else msgspec.json.encode(body),
                headers=self._headers,
                redirect=False,
                # urllib3 repeats a request that may have arrived only if that is harmless.
                retries=urllib3.Retry(2, respect_retry_after_header=False),
                timeout=urllib3.Timeout(connect=10, read=30),
            )
        except urllib3.exceptions.HTTPError as error:
            reason = getattr(error, "reason", error)
            raise ApiError(f"cannot reach {self._root}: {reason}") from None

    def _wait(self, seconds: float, answer: str) -> None:
        if seconds > self._patience:
            raise ApiError(f"GitHub answered {answer}. Try again in {seconds:.0f} s.")
        self._patience -= seconds
        print(f"lintkit: waiting {seconds:.0f} s to ask GitHub again", file=sys.stderr)
        time.sleep(seconds)


class _Landed(Exception):
    """A request that GitHub called a failure has had its effect."""


def _pool(root: str) -> urllib3.PoolManager:
    place = urllib.parse.urlsplit(root)
    proxy = urllib.request.getproxies().get(place.scheme)
    if not proxy or urllib.request.proxy_bypass(place.netloc):
        return urllib3.PoolManager()
    login = urllib.parse.unquote(urllib3.util.parse_url(proxy).auth or "") or None
    return urllib3.ProxyManager(proxy, proxy_headers=urllib3.make_headers(proxy_basic_auth=login))


def _delay(response: urllib3.BaseHTTPResponse, attempt: int) -> float | None:
    """Tells how long to wait before trying again, or None if that would not help."""
    if response.status >= 500:
        return float(2**attempt)
    headers = response.headers
    says_so = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    is_limit = response.status == 403 and (says_so or b"rate limit" in response.data.lower())
    return _rate_limit_delay(response, attempt) if is_limit or response.status == 429 else None


def _rate_limit_delay(response: urllib3.BaseHTTPResponse, attempt: int) -> float:
    headers = response.headers
    if (seconds := headers.get("retry-after", "")).isdecimal():
        return int(seconds)
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(int(reset) - time.time(), 0) + 1
    return float(60 * 2**attempt)


def _decoded[T](response: urllib3.BaseHTTPResponse, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(response.data, type=kind)
    except msgspec.DecodeError as error:
        raise _undescribed(error) from None


def _undescribed(error: Exception) -> ApiError:
    return ApiError(f"GitHub's answer is not what its API describes: {error}")


def _complaint(response: urllib3.BaseHTTPResponse) -> str:
    try:
        said = _decoded(response, _Complaint)
    except ApiError:
        return str(response.status)
    return f"{response.status} {said.message} {bytes(said.errors).decode()}"[:500].strip()
