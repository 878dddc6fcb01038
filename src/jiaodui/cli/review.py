"""Asks about each finding, for `fix --interactive`."""

import unicodedata
from collections.abc import Iterable

from rich.console import Console

from jiaodui.documents.document import Finding
from jiaodui.messages import tr
from jiaodui.reports.terminal import printable, show


class Review:
    def __init__(self) -> None:
        self.quit = False
        self._console = Console(stderr=True, soft_wrap=True)

    def choose(self, path: str, findings: Iterable[Finding]) -> list[Finding]:
        chosen = []
        remaining = iter(findings)
        for finding in remaining:
            self._console.print(show(path, finding))
            others = {str(n): other for n, other in enumerate(finding.alternatives, 1)}
            answer = self._ask(others)
            if answer == "q":
                self.quit = True
                break
            if answer in others:
                chosen.append(others[answer])
            elif answer != "n":
                chosen += [finding, *remaining] if answer == "a" else [finding]
        return chosen

    def _ask(self, others: dict[str, Finding]) -> str:
        prompt = "".join(f"[{number}] {printable(other.edit.replacement)}, " for number, other in others.items())
        question = tr(
            "Change it? {others}[y]es, [n]o, [a]ll the rest of this file, [q]uit and keep my answers: ", others=prompt
        )
        while True:
            try:
                # A Chinese keyboard may give full-width letters.
                answer = unicodedata.normalize("NFKC", self._console.input(question, markup=False)).strip().lower()
            except EOFError:
                return "q"
            if answer in (*others, "y", "yes", "n", "no", "a", "all", "q", "quit"):
                return answer[0]
