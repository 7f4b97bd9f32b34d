"""Builds the rules that a config asks for."""

from lintkit.check import FileCheck, TreeCheck
from lintkit.config.settings import Config
from lintkit.rules.pins import Pins
from lintkit.selection import Selection


def build_rules(config: Config, selection: Selection) -> list[FileCheck | TreeCheck]:
    """The enabled rules. A rule's module is imported only if the config uses it."""
    rules: list[FileCheck | TreeCheck] = []
    if config.pins.enabled:
        rules.append(Pins(config, selection))
    return rules
