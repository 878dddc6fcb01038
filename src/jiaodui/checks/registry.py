"""Every rule, and which of them a user has chosen."""

import pkgutil
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib import import_module

from jiaodui.checks import rules as families
from jiaodui.checks.glossary import rules as glossary
from jiaodui.checks.model import rules as model
from jiaodui.checks.outside import rules as outside
from jiaodui.checks.rule import Rule, Wording
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

FAMILIES = {
    "spelling": Wording("Spelling", "错别字"),
    "script": Wording("Forms of characters", "字形"),
    "word": Wording("Words", "词语"),
    "grammar": Wording("Grammar", "语法"),
    "sentence": Wording("Faulty sentences", "病句"),
    "name": Wording("Names and terms", "名称"),
    "punctuation": Wording("Punctuation", "标点"),
    "number": Wording("Numbers", "数字"),
    "unit": Wording("Units", "量和单位"),
    "date": Wording("Dates and times", "日期和时间"),
    "numbering": Wording("Numbering", "序号"),
    "reference": Wording("Cross-references", "交叉引用"),
    "citation": Wording("Cited works and laws", "参考文献和法规"),
    "official": Wording("Official documents", "公文格式"),
    "style": Wording("Style", "用法"),
    "glossary": Wording("Glossary", "词表"),
    "own": Wording("Your own rules", "自定义规则"),
    "llm": Wording("Your LLM", "大模型"),
    "given": Wording("Corrections from elsewhere", "外来修改"),
}
_NOT_ABOUT_WORDS = (
    "sentence",
    "punctuation",
    "number",
    "unit",
    "date",
    "numbering",
    "reference",
    "citation",
    "official",
)


@cache
def all_rules() -> Mapping[str, Rule]:
    """By name, in the order of `FAMILIES`. Each module in checks/rules adds its `RULES`."""
    written = (import_module(found.name) for found in pkgutil.walk_packages(families.__path__, f"{families.__name__}."))
    modules = (model, *written, glossary, outside)
    rules: list[Rule] = [rule for module in modules for rule in getattr(module, "RULES", ())]
    return {rule.name: rule for rule in sorted(rules, key=lambda rule: [*FAMILIES].index(rule.family))}


def is_own(name: str) -> bool:
    return is_under(name, "own")


def rule_named(name: str) -> Rule:
    """That of any finding. Of a user's own rule, this tells only what they all share."""
    if is_own(name):
        return Rule(name=name, title=FAMILIES["own"], source=Wording("your rules", "用户规则"))
    return all_rules()[name]


def is_about_a_word(name: str) -> bool:
    """Whether protecting a word is the way to reject this rule's finding."""
    return name.partition(".")[0] not in _NOT_ABOUT_WORDS


def is_under(name: str, prefix: str) -> bool:
    """`number` is a prefix of `number.range`, but not of `numbering.sequence`."""
    return f"{name}.".startswith(prefix.removesuffix(".") + ".")


def rules_under(prefix: str) -> list[Rule]:
    """The rule of this name, or all with this prefix. There must be one, unless it would be the user's own."""
    rules = [rule for name, rule in all_rules().items() if is_under(name, prefix)]
    if rules or is_own(prefix):
        return rules
    if near := get_close_matches(prefix, [*FAMILIES, *all_rules()], 1):
        raise JiaoduiError(tr("no rule is named {name!r}; did you mean {near}?", name=prefix, near=near[0]))
    raise JiaoduiError(tr("no rule is named {name!r}; `jiaodui rules` lists them", name=prefix))


def is_chosen(name: str, select: Iterable[str], ignore: Iterable[str], *, by_default: bool) -> bool:
    """The longer prefix wins, and of two that are the same, the one ignored."""

    def longest(prefixes: Iterable[str]) -> int:
        return max((len(prefix.removesuffix(".")) for prefix in prefixes if is_under(name, prefix)), default=0)

    lead = longest(select), longest(ignore)
    return lead[0] > lead[1] if any(lead) else by_default


@lru_cache(maxsize=256)
def chosen_rules(profile: str, select: tuple[str, ...], ignore: tuple[str, ...], *, high: bool) -> frozenset[str]:
    return frozenset(
        name
        for name, rule in all_rules().items()
        if is_chosen(name, select, ignore, by_default=profile in rule.profiles or (high and rule.general_at_high))
    )
