"""`jiaodui check`."""

import sys
from collections.abc import Iterator

from jiaodui.cli.files import FileRun
from jiaodui.documents.document import Finding
from jiaodui.reports.findings import WRITERS
from jiaodui.reports.progress import say


def run_check(run: FileRun, format: str) -> int:
    count = 0

    def findings() -> Iterator[tuple[str, Finding]]:
        nonlocal count
        for path in run.paths:
            with run.guarding(path), run.opened(path) as document:
                for finding in run.findings(path, document):
                    count += 1
                    yield str(path), finding

    with run.progress:
        WRITERS[format](findings(), run.preferences.language)
    if sys.stderr.isatty() and not run.failed:
        say(f"{count or 'no'} finding{'s' * (count != 1)} in {len(run.paths)} file{'s' * (len(run.paths) != 1)}")
    return 2 if run.failed else int(count > 0)
