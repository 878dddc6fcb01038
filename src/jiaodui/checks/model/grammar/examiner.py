"""The grammar check's candidates. Verifying one takes a pass over the changed text, with new words masked."""

from collections.abc import Collection, Hashable
from itertools import product

import numpy as np

from jiaodui.checks.model.cascade import Candidate
from jiaodui.checks.model.first_pass import Tagging
from jiaodui.checks.model.grammar.features import rewrite_key, tag_features, wording_features
from jiaodui.checks.model.grammar.rewordings import BLANK, Proposer, Rewording
from jiaodui.checks.model.grammar.tags import Action, Gap
from jiaodui.checks.model.ranking import Features
from jiaodui.checks.model.reading import Reading
from jiaodui.checks.model.spelling.distributions import entropy, likeliest, log_softmax
from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import Verification
from jiaodui.runtime.session import Floats, Model

_SHORTLIST = 8
_NOT_FILLED = {"fill": 0.0, "fill_lead": 0.0, "fill_entropy": 0.0, "fill_over_old": 0.0}


class GrammarExaminer:
    def __init__(self, model: Model, usage: Usage, settings: Verification) -> None:
        assert model.network.tagger
        self._model, self._tagger, self._usage, self._settings = model, model.network.tagger, usage, settings

    def propose(self, reading: Reading) -> list[Candidate]:
        return [self._candidate(reading, rewording, rewording.change.new, {}) for rewording in self.rewordings(reading)]

    def verify(self, reading: Reading, questions: Collection[Hashable] | None) -> list[Candidate]:
        passes: dict[tuple[int, ...], tuple[Floats, Tagging]] = {}
        candidates: dict[tuple[int, int, str], Candidate] = {}
        for rewording in self.rewordings(reading):
            if questions is None or rewording.change in questions:
                for new, evidence in self._verified(reading, rewording, passes).items():
                    candidate = self._candidate(reading, rewording, new, evidence)
                    candidates.setdefault(candidate.change, candidate)
        return [*candidates.values()]

    def rewordings(self, reading: Reading) -> list[Rewording]:
        assert reading.tagging
        vocabulary, least = self._model.vocabulary, self._settings.doubt
        return Proposer(reading.sentence, reading.tokens, reading.tagging, vocabulary, least).rewordings(self._tagger)

    def _candidate(self, reading: Reading, rewording: Rewording, new: str, evidence: Features) -> Candidate:
        change = rewording.change._replace(new=new)
        features = tag_features(reading, rewording) | wording_features(reading.sentence, change, self._usage)
        return Candidate(change, rewording.change, features | evidence)

    def _verified(
        self, reading: Reading, rewording: Rewording, passes: dict[tuple[int, ...], tuple[Floats, Tagging]]
    ) -> dict[str, Features]:
        """The evidence for each text that may take the span's place."""
        vocabulary, (start, end, new) = self._model.vocabulary, rewording.change
        filling = rewording.way != "swap" and bool(new) and all(c == BLANK or vocabulary.is_correctable(c) for c in new)
        middle = [vocabulary.mask if filling else vocabulary.ids.get(char, vocabulary.unknown) for char in new]
        ids = list(reading.tokens.ids)
        for token, _, _, rivals, _ in reading.doubts:
            # A plain slip nearby would mislead the model.
            column, evidence = next(iter(rivals.items()))
            if evidence["first"] > np.log(0.8) and not rewording.first - 1 <= token <= rewording.last:
                ids[token] = int(vocabulary.outputs[column])
        window, first = vocabulary.window(ids, rewording.first, rewording.last, middle, self._settings.reach)
        last = first + len(middle)
        if (key := tuple(window)) not in passes:
            logits = self._model.run(window, range(first, last) if filling else [])
            assert logits.tags is not None
            passes[key] = log_softmax(logits.characters), Tagging.of(logits.tags, self._tagger)
        filled, tagging = passes[key]
        left = _trouble_left(tagging, first, last, masked=filling)
        if not filling:
            return {new: left | _NOT_FILLED}
        fills = self._fills(reading.sentence[start:end], new, filled)
        return {text: left | evidence for text, evidence in fills.items()}

    def _fills(self, old: str, wanted: str, filled: Floats) -> dict[str, Features]:
        vocabulary, usage = self._model.vocabulary, self._usage

        def score(text: str) -> float:
            return float(sum(row[vocabulary.columns[char]] for row, char in zip(filled, text, strict=True)))

        texts = [wanted]
        if BLANK in wanted:
            offered = np.where(vocabulary.standard, filled, -np.inf)
            columns = [likeliest(row, _SHORTLIST) for row in offered]
            chars = [[vocabulary.output_tokens[c] for c in row if vocabulary.standard[c]] for row in columns]
            texts = [text for text in map("".join, product(*chars)) if text != old]
            # Masks are filled each on its own, so two likely characters may still make no word.
            usual = (text for text, count in zip(texts, usage.runs.logs(texts), strict=True) if count > 2 * len(text))
            texts = sorted(usual, key=lambda text: -score(text) - usage.rewrites.logs([rewrite_key(old, text)])[0])
        best = float(filled.max(axis=1).sum())
        return {
            text: {
                "fill": score(text),
                "fill_lead": score(text) - best,
                "fill_entropy": sum(map(entropy, filled)),
                "fill_over_old": score(text) - score(old) if len(old) == len(text) else 0.0,
            }
            for text in texts[: self._settings.candidates]
        }


def _trouble_left(tagging: Tagging, first: int, last: int, *, masked: bool) -> Features:
    """What the tagger still finds once the change is made. It was never taught a tag for [MASK]."""
    trouble = tagging.trouble
    if masked:
        trouble[first:last] = 0
    undone = (
        1 - tagging.gaps[last, Gap.NOTHING] if first == last else 1 - tagging.actions[first:last, Action.KEEP].min()
    )
    evidence = {
        "left_undone": 0 if masked else undone,
        "left_beside": trouble[first - 1 : last + 1].max(),
        "left_near": trouble[max(0, first - 4) : last + 4].sum(),
        "left_anywhere": trouble.max(),
    }
    return {name: float(np.log(value + 1e-4)) for name, value in evidence.items()}
