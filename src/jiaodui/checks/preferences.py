"""What may differ between callers who share one loaded model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from jiaodui.checks.glossary.matching import Glossary
from jiaodui.checks.own.rules import OwnRules
from jiaodui.checks.registry import chosen_rules, is_chosen, rules_under
from jiaodui.checks.rule import PROFILES
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.text.edit import Edit
from jiaodui.text.language import Language

SENSITIVITIES = ("low", "normal", "thorough", "high")


def require(name: str, value: object, allowed: Sequence[str]) -> None:
    if value not in allowed:
        raise JiaoduiError(
            tr("{name} must be one of {allowed}, not {value!r}", name=name, allowed=", ".join(allowed), value=value)
        )


@dataclass(frozen=True)
class Preferences:
    sensitivity: str = "normal"
    language: Language = "en"
    glossaries: tuple[Glossary, ...] = ()
    """Where two disagree, the earlier one holds."""
    own: tuple[OwnRules, ...] = ()
    profile: str = "general"
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    unwanted: frozenset[str] = frozenset()
    """Kinds of findings to drop, whatever their rule."""
    unseen: bool = False
    """Nobody will look at the edits, so only the safe ones are wanted. Low sensitivity implies it."""
    trusted: bool = False
    """The user has asked for what the model finds at this sensitivity to be written unseen."""

    def __post_init__(self) -> None:
        require("sensitivity", self.sensitivity, SENSITIVITIES)
        require("profile", self.profile, PROFILES)
        for prefix in (*self.select, *self.ignore):
            rules_under(str(prefix))

    @cached_property
    def rules(self) -> frozenset[str]:
        """The names of those that are on."""
        names = {rule.name for own in self.own for rule in own.rules}
        chosen = chosen_rules(self.profile, self.select, self.ignore, high=self.sensitivity == "high")
        return chosen | {name for name in names if is_chosen(name, self.select, self.ignore, by_default=True)}

    def wants(self, edit: Edit) -> bool:
        return edit.rule in self.rules and edit.kind not in self.unwanted
