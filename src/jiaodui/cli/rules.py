"""`jiaodui rules`."""

from jiaodui.checks.preferences import Preferences
from jiaodui.checks.registry import all_rules, rules_under
from jiaodui.reports.rules import explanation, rule_list
from jiaodui.settings import Settings


def show_rules(name: str | None, settings: Settings) -> None:
    if name is not None and name in all_rules():
        print(f"{name}\n{explanation(all_rules()[name])}")
        return
    preferences = Preferences(
        sensitivity=settings.sensitivity or "normal",
        profile=settings.profile,
        select=tuple(settings.select),
        ignore=tuple(settings.ignore),
    )
    print(rule_list(rules_under(name) if name else list(all_rules().values()), preferences.rules))
