"""Builds the rules that a config asks for."""

from lintkit.config.settings import AnyRule, Config, PathRule, PatternRule
from lintkit.model.check import TreeCheck
from lintkit.rules.pins import Pins
from lintkit.selection.selection import Selection
from lintkit.tools.contract import Tool
lazy from lintkit.rules.bidi import Bidi
lazy from lintkit.rules.call import CallConvention
lazy from lintkit.rules.path import ForbiddenPaths
lazy from lintkit.rules.pattern import ForbiddenPattern
lazy from lintkit.rules.pull_request import Description


def build_rules(config: Config, selection: Selection) -> list[Tool | TreeCheck]:
    """Gives the enabled rules. A rule's module is imported only if the config uses it."""
    rules: list[Tool | TreeCheck] = []
    if config.pins.enabled:
        rules.append(Pins(config, selection))
    if config.bidi.enabled:
        rules.append(Bidi(config))
    rules += [_build(name, own, config, selection) for name, own in config.rules.items()]
    if config.pull_request.sections:
        rules.append(Description(config.pull_request, selection.pull_request_body))
    return rules


def _build(name: str, own: AnyRule, config: Config, selection: Selection) -> Tool | TreeCheck:
    if isinstance(own, PathRule):
        return ForbiddenPaths(name, own, config, selection)
    if isinstance(own, PatternRule):
        return ForbiddenPattern(name, own, config)
    return CallConvention(name, own, config)
