"""Adds up a system's edits against several references, as the official scorers do."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jiaodui.hanzi.similarity import is_slip_for
from jiaodui.scoring.counts import Score
from jiaodui.scoring.grammar.maxmatch import Lattice, SystemEdit, count_matches
from jiaodui.scoring.grammar.references import Annotated, GoldEdit, Tokens, character_edits
from jiaodui.text.kinds import PAPER_TYPES, kind_of_change, paper_type


class Outcome(NamedTuple):
    """One sentence against one reference."""

    sentence: Annotated
    annotator: int
    edits: list[SystemEdit]
    score: Score


def total_of(outcomes: Iterable[Outcome]) -> Score:
    return Score(*map(sum, zip((0, 0, 0), *(outcome.score for outcome in outcomes), strict=True)))


def score_words(gold: Sequence[Annotated], hypotheses: Sequence[Tokens]) -> list[Outcome]:
    """Each sentence takes the reference that is best for the running F0.5."""
    chosen, total = [], Score(0, 0, 0)
    for sentence, hypothesis in zip(gold, hypotheses, strict=True):
        lattice, options = Lattice(sentence.tokens, hypothesis), []
        for annotator, wanted in sorted(sentence.references.items()):
            edits = lattice.edits(wanted)
            score = Score(count_matches(edits, wanted), len(edits), len(wanted))
            options.append((total.plus(score), Outcome(sentence, annotator, edits, score)))
        if options:
            total, best = max(options, key=lambda o: (o[0].f_half, o[0].correct, -4 * o[0].proposed - o[0].gold))
            chosen.append(best)
    return chosen


def score_edits(gold: Sequence[Annotated], systems: Sequence[Sequence[GoldEdit]]) -> list[Outcome]:
    """Compares edits as they are cut, with ChERRANT's choice of reference and its count of repeated edits."""
    chosen, total = [], Score(0, 0, 0)
    for sentence, system in zip(gold, systems, strict=True):
        edits, options = [SystemEdit(start, end, new[0]) for start, end, new in system], []
        for annotator, wanted in sentence.references.items():
            correct = sum(any((start, end, new) in edits for new in news) for start, end, news in wanted)
            wrong = sum(not count_matches([edit], wanted) for edit in edits)
            score = Score(correct, correct + wrong, len(wanted))
            options.append((total.plus(score), Outcome(sentence, annotator, edits, score)))
        if options:
            total, best = max(options, key=lambda o: (round(o[0].f_half, 4), o[0].correct, -o[0].proposed, -o[0].gold))
            chosen.append(best)
    return chosen


def score_characters(gold: Sequence[Annotated], outputs: Sequence[str]) -> list[Outcome]:
    return score_edits(gold, [character_edits(s.text, output) for s, output in zip(gold, outputs, strict=True)])


def _trimmed(tokens: Tokens, start: int, end: int, new: Tokens) -> SystemEdit:
    """MaxMatch may take unchanged words into an edit."""
    while start < end and new and tokens[start] == new[0]:
        start, new = start + 1, new[1:]
    while start < end and new and tokens[end - 1] == new[-1]:
        end, new = end - 1, new[:-1]
    return SystemEdit(start, end, new)


def _type_of(tokens: Tokens, edit: SystemEdit) -> str:
    old, new = "".join(tokens[edit.start : edit.end]), "".join(edit.new)
    kind = kind_of_change(old, new, misspelt=is_slip_for(old, new))
    return paper_type(kind, old, new, "".join(tokens[: edit.start]))


def scores_by_type(outcomes: Iterable[Outcome]) -> dict[str, dict[str, Score]]:
    """Table 4 of Wang et al. A system's edit at a gold edit's span counts under the gold edit's type."""
    n: Counter[tuple[str, str]] = Counter()
    for sentence, annotator, edits, _ in outcomes:
        tokens, wanted = sentence.tokens, {}
        for start, end, corrections in sentence.references[annotator]:
            options = [_trimmed(tokens, start, end, new) for new in corrections]
            wanted[options[0][:2]] = _type_of(tokens, options[0]), options
        n.update((name, "gold") for name, _ in wanted.values())
        for edit in (_trimmed(tokens, *edit) for edit in edits):
            name, right = wanted.pop(edit[:2]) if edit[:2] in wanted else (_type_of(tokens, edit), [])
            n.update({(name, "proposed"): 1, (name, "detection"): bool(right), (name, "correction"): edit in right})
    return {
        name: {
            level: Score(int(n[name, level]), n[name, "proposed"], n[name, "gold"])
            for level in ("detection", "correction")
        }
        for name in PAPER_TYPES
    }
