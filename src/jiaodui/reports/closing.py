"""The summary that closes a run, on standard error."""

import sys
from collections import Counter
from collections.abc import Callable

from jiaodui.messages import spoken, tr
from jiaodui.reports.progress import say
from jiaodui.reports.terminal import printable
from jiaodui.reports.totals import Coverage


def say_closing(coverage: Coverage, by_rule: Counter[str], only_warns: Callable[[str], bool] = lambda _: False) -> None:
    unchecked = coverage.unchecked()
    # Errors and warnings were said as they came.
    for names, reason, _ in (each for each in unchecked if each.level == "note"):
        say(printable(tr("{names}: skipped: {reason}", names=names, reason=reason)))
    counts = [tr("files checked: {count}", count=coverage.files)]
    if failed := len({each.names for each in unchecked if each.level == "error"}):
        counts.append(tr("failed: {count}", count=failed))
    say(("，" if spoken() == "zh" else ", ").join([*counts, tr("findings: {count}", count=by_rule.total())]))
    for rule, count in sorted(by_rule.items(), key=lambda item: (-item[1], item[0])):
        print(f"{count:8}  {rule}" + f" ({tr('warning')})" * only_warns(rule), file=sys.stderr)
