"""Asks about each finding, for `fix --interactive`."""

import unicodedata
from collections.abc import Iterable, Sequence

from rich.console import Console

from jiaodui.checks.registry import is_under
from jiaodui.documents.document import Finding
from jiaodui.messages import tr
from jiaodui.reports.terminal import printable, show


class Review:
    def __init__(self) -> None:
        self.quit = False
        self._console = Console(stderr=True, soft_wrap=True)

    def choose(self, path: str, questions: Iterable[Sequence[Finding]]) -> list[Sequence[Finding]]:
        """A question is one finding, or the two marks of a pair."""
        chosen: list[Sequence[Finding]] = []
        takes_the_rest = False
        for question in questions:
            # An LLM's correction is never written unseen.
            if takes_the_rest and not is_under(question[0].edit.rule, "llm"):
                chosen.append(question)
                continue
            for finding in question:
                self._console.print(show(path, finding))
            others = {str(n): other for n, other in enumerate(question[0].alternatives, 1) if len(question) == 1}
            if (answer := self._ask(others)) == "q":
                self.quit = True
                break
            takes_the_rest |= answer == "a"
            if answer in others:
                chosen.append([others[answer]])
            elif answer != "n":
                chosen.append(question)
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
