"""Our rules under LanguageTool's ids and categories, and which of them a request wants."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any, NamedTuple

from fastapi import HTTPException

from jiaodui.checks.model.rules import RULES as MODEL_RULES
from jiaodui.checks.registry import FAMILIES, all_rules, rule_named
from jiaodui.checks.rule import Rule
from jiaodui.pipeline import Pipeline
from jiaodui.text.edit import Edit
from jiaodui.text.language import Language


class _Kind(NamedTuple):
    description: str
    issue_type: str
    category: str
    category_name: str


_KINDS = {
    "spelling": _Kind("Wrong character", "misspelling", "TYPOS", "Possible typo"),
    "punctuation": _Kind("Punctuation", "typographical", "PUNCTUATION", "Punctuation"),
    "word_choice": _Kind("Wrong word", "grammar", "GRAMMAR", "Grammar"),
    "missing": _Kind("Missing word", "grammar", "GRAMMAR", "Grammar"),
    "extra": _Kind("Extra word", "grammar", "GRAMMAR", "Grammar"),
    "order": _Kind("Word order", "grammar", "GRAMMAR", "Grammar"),
    "glossary": _Kind("Glossary", "terminology", "TERMINOLOGY", "Terminology"),
}
_MODES = ("all", "batch", "textLevelOnly", "allButTextLevelOnly")


def _id(name: str) -> str:
    return "ZH_" + name.upper().replace(".", "_")


def _category(rule: Rule) -> str:
    return "TYPOS" if rule.family == "spelling" else rule.family.upper()


def described(edit: Edit, language: Language) -> dict[str, Any]:
    """The model's and the glossary's findings go by their kind, under the ids that clients have stored."""
    rule, kind = rule_named(edit.rule), _KINDS[edit.kind]
    if rule.find is None:
        own, description, category = _id(edit.kind), kind.description, (kind.category, kind.category_name)
    else:
        own, description = _id(rule.name), rule.title.said_in(language)
        category = _category(rule), FAMILIES[rule.family].said_in(language)
    return {
        "id": own,
        "subId": rule.name,
        "description": description,
        "issueType": "style" if rule.family == "style" else kind.issue_type,
        "category": dict(zip(("id", "name"), category, strict=True)),
    }


def _names(names: set[str], rule: Rule) -> bool:
    return not names.isdisjoint([_id(rule.name), *accumulate(rule.name.split("."), "{}.{}".format)])


def _covers(names: set[str], rule: Rule, kind: str) -> bool:
    groups = {_id(kind), _KINDS[kind].category} if rule.find is None else {_id(rule.family), _category(rule)}
    return bool(names & groups) or _names(names, rule)


def _kinds_of(rule: Rule) -> list[str]:
    """Those that its findings may have."""
    return [part for part in rule.name.split(".") if part in _KINDS][:1] or list(_KINDS)


class Wanted:
    """A name that is not ours is passed over: clients send one list for all languages."""

    def __init__(self, form: Mapping[str, str]) -> None:
        def listed(*parameters: str) -> set[str]:
            return {item.strip() for name in parameters for item in form.get(name, "").split(",")} - {""}

        self._selected, self._enabled = listed("enabledRules"), listed("enabledRules", "enabledCategories")
        self._disabled, self._only = (
            listed("disabledRules", "disabledCategories"),
            form.get("enabledOnly") in ("true", "yes"),
        )
        self._mode = form.get("mode", "all")
        if self._only and not self._enabled:
            raise HTTPException(400, "enabledOnly=true needs enabledRules or enabledCategories")
        if self._mode not in _MODES:
            raise HTTPException(400, "the parameter 'mode' must be all, textLevelOnly or allButTextLevelOnly")

    def _allows(self, rule: Rule, kind: str) -> bool:
        return _covers(self._enabled, rule, kind) if self._only else not _covers(self._disabled, rule, kind)

    def applied_to(self, pipeline: Pipeline) -> Pipeline:
        """A rule that is off displaces no other's finding. The model has no finding at the text's level."""

        def is_off(rule: Rule) -> bool:
            is_idle = self._mode == "textLevelOnly" and rule in MODEL_RULES
            return is_idle or not any(self._allows(rule, kind) for kind in _kinds_of(rule))

        rules = all_rules().values()
        selected = [rule.name for rule in rules if _names(self._selected, rule)]
        return pipeline.varied(select=selected, ignore=[rule.name for rule in rules if is_off(rule)])

    def keeps(self, edit: Edit) -> bool:
        is_of_text = rule_named(edit.rule).needs_whole_document
        in_mode = self._mode != ("allButTextLevelOnly" if is_of_text else "textLevelOnly")
        return in_mode and self._allows(rule_named(edit.rule), edit.kind)
