"""The rules, described for a person."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len, set_cell_size

from jiaodui.checks.rule import Rule
from jiaodui.checks.safety.judge import may_be_safe
from jiaodui.messages import spoken, tr


def rule_list(rules: Sequence[Rule], on: Collection[str]) -> str:
    width, language = max(cell_len(rule.name) for rule in rules), spoken()
    lines = [
        f"{'*' * (rule.name in on):1} {set_cell_size(rule.name, width)}  {rule.profile or '-':10}  "
        + rule.title.said_in(language)
        for rule in rules
    ]
    legend = tr(
        "* marks the rules that are on with these settings; jiaodui rules RULE explains one.\n"
        "publishing has general's rules too, and official has both; a rule with - runs only when selected."
    )
    return "\n".join([*lines, "", legend])


def _on_one_line(example: str) -> str:
    return example.replace("\n", " ⏎ ")


def explanation(rule: Rule) -> str:
    lines = [
        rule.title.said_in(spoken()),
        "",
        tr("Source: {source}", source=rule.source.said_in(spoken())),
        tr("Profiles: {profiles}", profiles=", ".join(rule.profiles)) if rule.profiles else tr("Only when selected."),
        *[tr("At high sensitivity, general has it too.")] * rule.general_at_high,
        *[tr("Text in traditional script is exempt.")] * rule.simplified_only,
        *[tr("It needs the model, so it does not run with --checks rules alone.")] * rule.needs_encoder,
        tr("fix may apply its corrections unseen.")
        if may_be_safe(rule)
        else tr("fix changes nothing for it unless you review."),
    ]
    for wrong, right in rule.wrong.items():
        lines += ["", tr("Wrong: {text}", text=_on_one_line(wrong))]
        lines += [
            tr("Right: {text}", text=_on_one_line(right)) if right else tr("This gets a note, with no correction.")
        ]
    if passed := [text for text in rule.right if text not in rule.wrong.values()]:
        lines += ["", *(tr("Left alone: {text}", text=_on_one_line(text)) for text in passed)]
    return "\n".join(lines)
