"""Holds what the rules that run the config's regular expressions share."""

import abc
import time
from collections.abc import Callable, Sequence

from lintkit.checkout.tree import Tree
from lintkit.config.settings import CallRule, Config, PatternRule
from lintkit.model.errors import Unfinished
from lintkit.model.patterns import Scope
from lintkit.rules.text_rule import Problem, TextRule
from lintkit.tools.contract import Inputs

#: The seconds that are left for this file.
type TimeLeft = Callable[[], float]


class RegexRule(TextRule):
    #: The files that it takes with no `include`.
    suffixes: tuple[str, ...] = ("",)

    def __init__(self, name: str, own: PatternRule | CallRule, config: Config) -> None:
        scope = Scope(own.include, config.exclude, own.exclude, suffixes=self.suffixes)
        super().__init__(name, scope, own.level, own.link)
        self._key = repr(own)
        self._timeout = config.timeout

    def inputs(self, tree: Tree, paths: Sequence[str]) -> Inputs:
        return Inputs(self._key)

    @abc.abstractmethod
    def search(self, text: str, time_left: TimeLeft) -> list[Problem]:
        """Finds the problems, and raises `TimeoutError` when no time is left."""

    def problems(self, text: str) -> list[Problem]:
        deadline = time.monotonic() + self._timeout

        def time_left() -> float:
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            return left

        try:
            return self.search(text, time_left)
        except TimeoutError:
            raise Unfinished(
                f"rules.{self.name} gave no result in {self._timeout:g} s. Simplify its regular "
                "expression, raise `timeout`, or exclude the file."
            ) from None
