"""`jiaodui rules`."""

from jiaodui.checks.own.file import read_rules
from jiaodui.checks.preferences import Preferences
from jiaodui.checks.registry import all_rules, is_under, rules_under
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.reports.rules import explanation, rule_list
from jiaodui.settings import Settings


def show_rules(name: str | None, settings: Settings) -> None:
    preferences = Preferences(
        sensitivity=settings.sensitivity or "normal",
        profile=settings.profile,
        select=tuple(settings.select),
        ignore=tuple(settings.ignore),
        own=(read_rules(settings.rules),) if settings.rules else (),
    )
    known = {**all_rules(), **{rule.name: rule for own in preferences.own for rule in own.rules}}
    if name is not None and name in known:
        print(f"{name}\n{explanation(known[name])}")
    elif listed := [rule for rule in known.values() if not name or is_under(rule.name, name)]:
        print(rule_list(listed, preferences.rules))
    else:
        # It fails with a suggestion, unless the name would be the user's own.
        rules_under(name or "")
        raise JiaoduiError(tr("no rule is named {name!r}; `jiaodui rules` lists them", name=name))
