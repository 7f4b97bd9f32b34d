"""Stands in for GitHub on a loopback port: git over HTTP, and the rules that its API documents."""

import datetime
import http.server
import itertools
import json
import os
import re
import subprocess
import threading
import urllib.parse
from base64 import b64encode

NAME = "acme/widgets"
TOKEN = "ghs_only-for-tests"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
_QUERY = ("POST", "/api/graphql")
_COMMIT = r'(\w+): object\(oid: "(\w+)"\).*?contexts\(first: (\d+), after: (null|"\w+")\)'
_SUGGESTION = re.compile(r"^(`{3,})suggestion\n(.*?)^\1$", re.MULTILINE | re.DOTALL)


class Rejected(Exception):
    def __init__(self, status, message, headers=None):
        self.answer = status, headers or {}, {"message": message, "errors": [message]}


def days_ago(days):
    then = datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=days)
    return then.strftime("%Y-%m-%dT%H:%M:%SZ")


class GitHub:
    """A private repository, whose git side is the bare repository `origin`."""

    def __init__(self, origin):
        self.origin = origin
        self.may_write = {"contents", "pull-requests", "statuses"}
        self.may_read = {"actions"}
        self.user = BOT
        #: Bare repositories, by their full names.
        self.forks = {}
        self.requests_left = 1000
        self.page_size = 100
        self.pulls = {}
        self.comments, self.review_comments = [], []
        self.statuses, self.check_runs = {}, {}
        #: (method, path) of each API request.
        self.requests = []
        #: (pattern of "METHOD path", Rejected, whether the request takes effect first), used once.
        self.faults = []
        #: The headers of a GraphQL answer that says "rate limit", each used once.
        self.query_limits = []
        self._ids = itertools.count(1)
        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.github = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def writes(self):
        return [request for request in self.requests if request[0] != "GET" and request != _QUERY]

    def fail(self, request, status, message="", headers=None, takes_effect=False):
        self.faults.append((request, Rejected(status, message, headers), takes_effect))

    def pull(self, number):
        """As the API and the events show it."""
        stored = self.pulls[number]
        if fork := self.forks.get(stored["source"]):
            self.origin.git("fetch", "-q", str(fork.path), f"+{stored['branch']}:{stored['ref']}")
        head = stored.get("sha") or self.origin.git("rev-parse", stored["ref"])
        source = stored["source"] and {"full_name": stored["source"]}
        return {
            "number": number,
            "state": "open",
            "body": stored["body"],
            "mergeable": None,
            "head": {"sha": head, "ref": stored["branch"], "repo": source},
            "base": {"sha": stored["base_sha"], "ref": stored["base"], "repo": {"full_name": NAME}},
        }

    def add_comment(self, comments, body, user, **fields):
        comments.append({"id": next(self._ids), "body": body, "user": user, **fields})

    def add_check(self, sha, name, age, conclusion="success", workflow="tests.yml"):
        run = {
            "__typename": "CheckRun",
            "name": name,
            "conclusion": conclusion and conclusion.upper(),
            "startedAt": days_ago(age + 0.01),
            "completedAt": conclusion and days_ago(age),
            "checkSuite": {"app": {"id": "actions"}, "workflowRun": {"workflow": {"id": workflow}}},
        }
        self.check_runs.setdefault(sha, []).append(run)

    def add_private_check(self, sha, name, age, suite):
        """Its app is one that a workflow's token may not see."""
        self.add_check(sha, name, age)
        self.check_runs[sha][-1]["checkSuite"] = {"id": suite, "app": None, "workflowRun": None}

    def add_status(self, sha, context, state, age=0, description=None):
        status = {"context": context, "state": state, "description": description}
        self.statuses.setdefault(sha, {})[context.lower()] = status | {"createdAt": days_ago(age)}

    def with_suggestions_applied(self, path, text):
        lines = text.split("\n")
        own = [comment for comment in self.review_comments if comment["path"] == path]
        limit = len(lines)
        for comment in sorted(own, key=lambda comment: -comment["line"]):
            assert comment["line"] < limit, "suggestions overlap"
            limit = comment["start_line"] or comment["line"]
            new = _SUGGESTION.search(comment["body"])[2].removesuffix("\n")
            lines[limit - 1 : comment["line"]] = new.split("\n") if new else []
        return "\n".join(lines)

    def answer(self, method, url, headers, body):
        path, query = url.path.removeprefix("/api/v3"), dict(urllib.parse.parse_qsl(url.query))
        self.requests.append((method, path))
        if headers["Authorization"] != f"Bearer {TOKEN}":
            raise Rejected(401, "Bad credentials")
        if not headers["User-Agent"] or headers["X-GitHub-Api-Version"] != "2022-11-28":
            raise Rejected(400, "Bad headers")
        if (method, path) == _QUERY and self.query_limits:
            error = {"type": "RATE_LIMITED", "message": "API rate limit exceeded"}
            return 200, self.query_limits.pop(), {"errors": [error]}
        if (method, path) == _QUERY:
            return 200, {"x-ratelimit-resource": "graphql"}, self._query(json.loads(body)["query"])
        if not self.requests_left:
            raise Rejected(403, "API rate limit exceeded", {"retry-after": "9000"})
        self.requests_left -= 1
        limit = {"resource": "core", "limit": 1000, "remaining": self.requests_left}
        status, more, content = self._rest(method, path, query, body)
        return status, more | {f"x-ratelimit-{name}": limit[name] for name in limit}, content

    def _query(self, query):
        """The one query that lintkit sends: the checks of some commits."""
        error = {"type": "FORBIDDEN", "message": "Resource not accessible by integration"}
        if "actions" not in self.may_read:
            return {"data": {"repository": {}}, "errors": [error]}
        commits, errors = {}, []
        for alias, sha, size, after in re.findall(_COMMIT, query):
            nodes = self.check_runs.get(sha, []) + [
                one | {"__typename": "StatusContext", "state": one["state"].upper()}
                for one in self.statuses.get(sha, {}).values()
            ]
            start = int(json.loads(after) or 0)
            end = start + min(int(size), self.page_size)
            info = {"hasNextPage": end < len(nodes), "endCursor": str(end)}
            rollup = {"contexts": {"pageInfo": info, "nodes": nodes[start:end]}}
            commits[alias] = {"statusCheckRollup": rollup if nodes else None}
            place = ["repository", alias, "statusCheckRollup", "contexts", "nodes"]
            errors += [
                error | {"path": [*place, index, "checkSuite", "app"]}
                for index, node in enumerate(nodes[start:end])
                if "checkSuite" in node and node["checkSuite"]["app"] is None
            ]
        return {"data": {"repository": commits}} | ({"errors": errors} if errors else {})

    def _rest(self, method, path, query, body):
        request = f"{method} " + re.sub(f"^/(repos/{NAME}|repositories/1)/", "", path)
        fault = next((one for one in self.faults if re.fullmatch(one[0], request)), None)
        if not fault or fault[2]:
            found = self._route(request, query, body and json.loads(body))
        if fault:
            self.faults.remove(fault)
            raise fault[1]
        return self._page(request, query, *found) if isinstance(found, tuple) else (200, {}, found)

    def _page(self, request, query, items, key=None):
        size = min(int(query.get("per_page", 30)), self.page_size)
        page = int(query.get("page", 1))
        headers = {}
        if page * size < len(items):
            following = urllib.parse.urlencode(query | {"page": page + 1})
            url = f"{self.url}/api/v3/repositories/1/{request[4:]}?{following}"
            headers["Link"] = f'<{url}>; rel="next"'
        some = items[(page - 1) * size : page * size]
        return 200, headers, {"total_count": len(items), key: some} if key else some

    def _route(self, request, query, body):
        method, path = request.split(" ")
        match method, *path.split("/"):
            case "GET", "", "user":
                self._require(self.user["type"] == "User")
                return self.user
            case "GET", "pulls":
                return (
                    [
                        self.pull(number)
                        for number, pull in self.pulls.items()
                        if query.get("head")
                        in (None, f"{(pull['source'] or '').partition('/')[0]}:{pull['branch']}")
                    ],
                )
            case "GET", "pulls", number:
                consent = self.pulls[int(number)].get("maintainer_can_modify", True)
                return self.pull(int(number)) | {"maintainer_can_modify": consent}
            case "GET", "pulls", number, "files":
                return (self._files(int(number))[:3000],)
            case "GET", "pulls", _, "comments":
                return (self.review_comments,)
            case "POST", "pulls", number, "reviews":
                self._review(int(number), body)
            case "GET", "issues", _, "comments":
                return (self.comments,)
            case "POST", "issues", _, "comments":
                self.add_comment(self.comments, self._text(body), self.user)
            case "PATCH", "issues", "comments", number:
                [comment] = [one for one in self.comments if one["id"] == int(number)]
                comment["body"] = self._text(body)
            case "GET", "compare", ends:
                done = self.origin.run("git", "merge-base", *ends.split("..."))
                if done.status:
                    raise Rejected(404, "No common ancestor")
                return {"merge_base_commit": {"sha": done.out.strip()}}
            case "POST", "statuses", sha:
                self._require("statuses" in self.may_write)
                if len(body["description"]) > 140 or max(body["description"]) > "\uffff":
                    raise Rejected(422, "Validation Failed: description")
                self.add_status(sha, **body)
            case _:
                raise Rejected(404, "Not Found")
        return {}

    def _require(self, allowed):
        if not allowed:
            raise Rejected(403, "Resource not accessible by integration")

    def _text(self, body):
        self._require("pull-requests" in self.may_write)
        if len(body["body"]) > 65536:
            raise Rejected(422, "Body is too long (maximum is 65536 characters)")
        return body["body"].strip()

    def _files(self, number):
        pull = self.pull(number)
        head = pull["head"]["sha"]
        ends = f"{pull['base']['ref']}...{head}"
        files = []
        for name in self.origin.git("diff", "--name-only", "-z", ends).split("\0")[:-1]:
            diff = self.origin.git("--literal-pathspecs", "diff", ends, "--", name)
            file = {"filename": name, "sha": self.origin.git("rev-parse", f"{head}:{name}")}
            if "\n@@" in diff and len(diff) < 200_000:
                file["patch"] = diff[diff.index("\n@@") + 1 :]
            files.append(file)
        return files

    def _review(self, number, review):
        self._text(review)
        if (review["event"], review["commit_id"]) != ("COMMENT", self.pull(number)["head"]["sha"]):
            raise Rejected(422, "Unprocessable Entity")
        patches = {file["filename"]: file.get("patch", "") for file in self._files(number)}
        for comment in review["comments"]:
            self._text(comment)
            first, last = comment.get("start_line", comment["line"]), comment["line"]
            if "start_line" in comment and (first >= last or comment["start_side"] != "RIGHT"):
                raise Rejected(422, "start_line must precede the end line")
            hunks = re.findall(r"^@@ \S+ \+(\d+),?(\d*)", patches.get(comment["path"], ""), re.M)
            if not any(int(at) <= first and last < int(at) + int(n or 1) for at, n in hunks):
                raise Rejected(422, "Line could not be resolved")
        for comment in review["comments"]:
            self.add_comment(self.review_comments, user=self.user, **{"start_line": None} | comment)

    def serve_git(self, method, url, headers, body):
        login = b64encode(f"x-access-token:{TOKEN}".encode()).decode()
        if [value.split()[-1] for value in headers.get_all("Authorization", [])] != [login]:
            raise Rejected(401, "Unauthorized", {"WWW-Authenticate": 'Basic realm="GitHub"'})
        _, owner, project, path = url.path.split("/", 3)
        name = f"{owner}/{project}"
        if "receive-pack" in url.geturl():
            self._require("contents" in self.may_write)
            self._require(name == NAME or self.user != BOT)  # a workflow's token stays at home
        env = {
            "GIT_PROJECT_ROOT": str({NAME: self.origin, **self.forks}[name].path),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": headers.get("Git-Protocol", ""),
            "REMOTE_USER": "workflow",
            "REQUEST_METHOD": method,
            "PATH_INFO": f"/{path}",
            "QUERY_STRING": url.query,
            "CONTENT_TYPE": headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": headers.get("Content-Encoding", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"], input=body, env=os.environ | env, capture_output=True
        )
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        return 200, dict(line.split(": ", 1) for line in head.decode().split("\r\n")), content


class _Handler(http.server.BaseHTTPRequestHandler):
    def _handle(self):
        github, url = self.server.github, urllib.parse.urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        serve = github.answer if url.path.startswith("/api/") else github.serve_git
        try:
            status, headers, content = serve(self.command, url, self.headers, body)
        except Rejected as rejection:
            status, headers, content = rejection.answer
        if not isinstance(content, bytes):
            content = json.dumps(content).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = _handle

    def log_message(self, *_):
        pass
