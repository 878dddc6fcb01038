"""Finds a field's terms: runs of words that it repeats, and that ordinary text hardly has."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import rjieba

from jiaodui.lexicon.usage import Usage
from jiaodui.text.script import is_all_han

_LONGEST_TERM = 8
_FEWEST_USES = 3
_MOST_TERMS = 300
# In logs of counts: above this, a run of characters is everyday Chinese.
_ORDINARY = 3.0
# jieba's tags of particles, prepositions, conjunctions, pronouns, adverbs, numbers, measures and places.
_GLUE = tuple("upcrdmqfy")
# A verb may be a term, but with other words it makes a phrase.
_VERB = "v"
_GLUE_WORDS = frozenset("是有为可能会要应需等及称如无不在")


def find_terms(sentences: Sequence[str], usage: Usage) -> dict[str, int]:
    """With their counts, the commonest first."""
    uses: Counter[str] = Counter()
    neighbours: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for sentence in sentences:
        words = [("", "x"), *rjieba.tag(sentence, False), ("", "x")]
        for first in range(1, len(words) - 1):
            term = ""
            for last in range(first, len(words) - 1):
                word, tag = words[last]
                term += word
                if not is_all_han(word) or tag.startswith(_GLUE) or word in _GLUE_WORDS or len(term) > _LONGEST_TERM:
                    break
                if last > first and _VERB in (tag, words[first][1]):
                    break
                uses[term] += 1
                neighbours[term][0].add(words[first - 1][0][-1:])
                neighbours[term][1].add(words[last + 1][0][:1])

    def is_term(term: str) -> bool:
        size = min(len(term), 3)
        rarest = min(usage.runs.logs(term[at : at + size] for at in range(len(term) - size + 1)))
        # A piece of a longer term always has the same neighbour.
        return size > 1 and rarest < _ORDINARY and all(len(side) > 1 for side in neighbours[term])

    terms = [(term, count) for term, count in uses.most_common() if count >= _FEWEST_USES and is_term(term)]
    return dict(terms[:_MOST_TERMS])
