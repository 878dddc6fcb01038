"""What may differ between callers who share one loaded model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from jiaodui.checks.glossary.matching import Glossary
from jiaodui.checks.registry import all_rules, chosen_rules, rules_under
from jiaodui.checks.rule import PROFILES
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.text.edit import Edit, is_note
from jiaodui.text.language import Language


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
    profile: str = "general"
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    unwanted: frozenset[str] = frozenset()
    """Kinds of findings to drop, whatever their rule."""
    unseen: bool = False
    """Nobody will look at the edits before they are applied. Low sensitivity implies it."""

    def __post_init__(self) -> None:
        require("sensitivity", self.sensitivity, ("low", "normal", "high"))
        require("profile", self.profile, PROFILES)
        for prefix in (*self.select, *self.ignore):
            rules_under(str(prefix))

    @cached_property
    def rules(self) -> frozenset[str]:
        """The names of those that are on."""
        return chosen_rules(self.profile, self.select, self.ignore, high=self.sensitivity == "high")

    def wants(self, edit: Edit) -> bool:
        if edit.rule not in self.rules or edit.kind in self.unwanted:
            return False
        return all_rules()[edit.rule].safe or is_note(edit) or not (self.unseen or self.sensitivity == "low")
