"""What the rules that run the config's regular expressions share."""

import abc
import time
from collections.abc import Callable

from lintkit.config.settings import CallRule, Config, PatternRule
from lintkit.model.errors import Unfinished
from lintkit.model.patterns import Scope
from lintkit.rules.text_rule import Problem, TextRule

#: The seconds that are left for this file.
TimeLeft = Callable[[], float]


class RegexRule(TextRule):
    #: The files that it takes with no `include`.
    suffixes: tuple[str, ...] = ("",)

    def __init__(self, name: str, own: PatternRule | CallRule, config: Config) -> None:
        scope = Scope(own.include, config.exclude, own.exclude, suffixes=self.suffixes)
        super().__init__(name, scope, own.level, own.link)
        self._key = repr(own)
        self._timeout = config.timeout

    def cache_key(self, path: str) -> str:
        return self._key

    @abc.abstractmethod
    def search(self, text: str, time_left: TimeLeft) -> list[Problem]:
        """As `problems`."""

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
