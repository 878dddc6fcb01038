"""Writes the list of rules in docs/rules.md from the registry. Run it after changing a rule."""

import re
from itertools import groupby
from pathlib import Path

from jiaodui.checks.registry import FAMILIES, all_rules
from jiaodui.checks.rule import Rule
from jiaodui.checks.safety.judge import may_be_safe

PAGE = Path(__file__).parent.parent / "docs" / "rules.md"
MARK = "<!-- scripts/build_rules_page.py writes all that follows. -->\n"


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_<>\[\]|~&]", r"\\\g<0>", text).replace("\n", " ⏎ ")


def entry(rule: Rule) -> list[str]:
    traits = [
        f"from `{rule.profile}`" if rule.profile else "only when selected",
        *["in `general` too at high sensitivity"] * rule.general_at_high,
        *["safe"] * may_be_safe(rule),
        *["simplified script only"] * rule.simplified_only,
        *["needs the model"] * rule.needs_encoder,
    ]
    wrong = [f"- {escaped(text)} → {escaped(right) if right else '*a note*'}" for text, right in rule.wrong.items()]
    right = [f"- Left alone: {escaped(text)}" for text in rule.right if text not in rule.wrong.values()]
    return [
        f"### `{rule.name}`",
        f"{escaped(rule.title.en)}. {escaped(rule.title.zh)}。\n"
        f"Runs {', '.join(traits)}. Source: {escaped(rule.source.en)}.",
        *["\n".join(wrong + right)] * bool(wrong or right),
    ]


def page() -> str:
    blocks = []
    for family, rules in groupby(all_rules().values(), key=lambda rule: rule.family):
        blocks += [f"## {FAMILIES[family].en} ({FAMILIES[family].zh})", *(b for rule in rules for b in entry(rule))]
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n" + "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
