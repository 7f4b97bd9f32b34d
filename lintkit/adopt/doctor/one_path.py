"""Says which checks apply to one file or folder, and why the others do not."""

import collections
import os

from lintkit.adopt.doctor.overview import Diagnosis, config_source
from lintkit.config.load import ConfigFile
from lintkit.config.settings import PathRule
from lintkit.git.work_tree import WorkTree
from lintkit.model.errors import LintkitError
from lintkit.model.patterns import Patterns, Scope
from lintkit.processes.context import Context
from lintkit.report.text import plural
from lintkit.rules.build import build_rules
from lintkit.selection import compare
from lintkit.tools.contract import Tool
from lintkit.tools.registry import build_tools


def explain(context: Context, path: str, snapshot: WorkTree, config_file: ConfigFile) -> Diagnosis:
    found = Diagnosis()
    config = config_file.config
    is_file = path in snapshot.files or path in snapshot.links
    inside = f"{path}/".lstrip("/")
    paths = [path] if is_file else [one for one in snapshot.files if one.startswith(inside)]
    if not paths:
        exists = os.path.lexists(snapshot.repo.on_disk(path))
        raise LintkitError(
            f"{path} {'holds no file that git sees' if exists else 'does not exist'}"
        )
    found.facts.append(("config", config_source(config_file)))
    with found.examining("file"):
        if path in snapshot.links:
            found.facts.append(("file", "a symbolic link, so only hooks get it"))
        elif is_file and snapshot.text(path) is None:
            found.facts.append(("file", "binary or an LFS pointer, so only hooks get it"))

    rules = build_rules(config, compare.whole(snapshot, None))
    for check in (*build_tools(context, config, snapshot), *rules):
        if isinstance(check, Tool):
            with found.examining(check.name):
                _add(found, check.name, [_verdict(check, one) for one in paths], is_file)
    found.facts += [(name, "not enabled") for name, own in config.tools.items() if not own.enabled]
    for name, rule in config.rules.items():
        if isinstance(rule, PathRule):
            scope = Scope(rule.include, config.exclude, rule.exclude)
            forbid = Patterns(rule.forbid)
            verdicts = [
                scope.why_not(one) or ("forbidden if new" if forbid.matches(one) else "allowed")
                for one in paths
            ]
            _add(found, name, verdicts, is_file)
    if config.pins.enabled:
        found.facts += [
            ("pins", f"{pin} is a pin") for pin in Patterns(config.pins.paths).select(paths)
        ]
    return found


def _verdict(tool: Tool, path: str) -> str:
    if path not in tool.scope:
        return tool.scope.why_not(path) or "does not apply"
    is_rule = tool.traits.kind == "rule"
    return "applies" if is_rule else f"applies; settings: {tool.settings.origin(path)}"


def _add(found: Diagnosis, name: str, verdicts: list[str], is_file: bool) -> None:
    for verdict, count in collections.Counter(verdicts).most_common():
        found.facts.append((name, verdict if is_file else f"{plural(count, 'file')}: {verdict}"))
