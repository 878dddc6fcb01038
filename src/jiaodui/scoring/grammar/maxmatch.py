"""MaxMatch (Dahlmeier and Ng 2012): of all the ways to cut a system's changes into edits, the kindest.

The official scorer adds an arc for every run of steps through the edit lattice, in cubic time. Here a path carries
the state of the edit that it is in, so the work is linear in the lattice.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jiaodui.scoring.grammar.references import GoldEdit, Tokens

MOST_UNCHANGED = 2
"""Words that an edit may leave as they are."""

Point = tuple[int, int]
"""Tokens taken from the source, and from the hypothesis."""
Cost = tuple[int, int, int]
"""Gold edits matched (negated), steps outside them, and other edits."""

_CLOSED = -1


class SystemEdit(NamedTuple):
    start: int
    end: int
    new: Tokens


def _distances(differ: np.ndarray, substitution: int) -> list[list[int]]:
    steps = np.arange(differ.shape[1] + 1)
    rows = [steps]
    for costs in differ * substitution:
        above = rows[-1]
        best = np.concatenate([above[:1] + 1, np.minimum(above[1:] + 1, above[:-1] + costs)])
        rows.append(np.minimum.accumulate(best - steps) + steps)
    return [row.tolist() for row in rows]


class Lattice:
    """The steps of every cheapest alignment, with a substitution costing 1 and with it costing 2."""

    def __init__(self, source: Tokens, hypothesis: Tokens) -> None:
        self._source, self._hypothesis = source, hypothesis
        self._last = len(source), len(hypothesis)
        self._steps: dict[Point, dict[Point, bool]] = defaultdict(dict)
        """From a point to the next, and whether the step keeps its token."""
        differ = np.array(source, dtype=str)[:, None] != np.array(hypothesis, dtype=str)
        for substitution in (1, 2):
            distance, seen, waiting = _distances(differ, substitution), {self._last}, [self._last]
            while waiting:
                i, j = here = waiting.pop()
                kept = bool(i and j) and source[i - 1] == hypothesis[j - 1]
                for a, b, cost in ((i - 1, j - 1, 0 if kept else substitution), (i - 1, j, 1), (i, j - 1, 1)):
                    if min(a, b) >= 0 and distance[a][b] + cost == distance[i][j]:
                        self._steps[a, b][here] = not cost
                        if (a, b) not in seen:
                            seen.add((a, b))
                            waiting.append((a, b))
        self._points = sorted(self._steps)

    def _is_one_edit(self, start: Point, end: Point) -> bool:
        unchanged, waiting = {start: 0}, [start]
        for point in waiting:
            for after, kept in self._steps.get(point, {}).items():
                count = unchanged[point] + kept
                if after[0] <= end[0] and after[1] <= end[1] and count < unchanged.get(after, MOST_UNCHANGED + 1):
                    unchanged[after] = count
                    waiting.append(after)
        return end in unchanged and end != start

    def _gold_arcs(self, gold: Sequence[GoldEdit]) -> dict[Point, set[Point]]:
        arcs: dict[Point, set[Point]] = defaultdict(set)
        for start, end, corrections in gold:
            spans = [
                ((start, j), (end, j + len(new)))
                for new in corrections
                for j in range(len(self._hypothesis) + 1)
                if (start, j) in self._steps and self._hypothesis[j : j + len(new)] == new
            ]
            fitting = [span for span in spans if self._is_one_edit(*span)]
            # A word that the system inserts twice matches the gold's insertion once.
            for first, last in fitting[:1] if start == end else fitting:
                arcs[first].add(last)
        return arcs

    def edits(self, gold: Sequence[GoldEdit]) -> list[SystemEdit]:
        arcs = self._gold_arcs(gold)
        # At each point, for each count of words kept inside an open edit: the cost, where the open edit began,
        # and the closed edits as a linked list.
        best: dict[Point, dict[int, tuple[Cost, Point, object]]] = defaultdict(dict)
        best[0, 0][_CLOSED] = (0, 0, 0), (0, 0), None

        def offer(point: Point, state: int, cost: Cost, began: Point, done: object) -> None:
            if state not in best[point] or cost < best[point][state][0]:
                best[point][state] = cost, began, done

        def close(point: Point) -> None:
            for state, (cost, began, done) in [*best[point].items()]:
                if state != _CLOSED:
                    offer(point, _CLOSED, cost, point, (began, point, done))

        for point in self._points:
            close(point)
            for state, ((matched, steps, others), began, done) in best.pop(point).items():
                for after, kept in self._steps[point].items():
                    if state != _CLOSED:
                        if state + kept <= MOST_UNCHANGED:
                            offer(after, state + kept, (matched, steps + 1, others), began, done)
                    else:
                        offer(after, _CLOSED if kept else 0, (matched, steps + 1, others + (not kept)), point, done)
                for after in arcs.get(point, ()) if state == _CLOSED else ():
                    offer(after, _CLOSED, (matched - 1, steps, others), after, (point, after, done))
        close(self._last)
        edits, link = [], best[self._last][_CLOSED][2]
        while isinstance(link, tuple):
            (start, first), (end, last), link = link
            if self._source[start:end] != self._hypothesis[first:last]:
                edits.append(SystemEdit(start, end, self._hypothesis[first:last]))
        return edits[::-1]


def count_matches(edits: Sequence[SystemEdit], gold: Sequence[GoldEdit]) -> int:
    """As the official scorer: the gold is read in order, and an edit that it lists twice counts twice."""
    matches = unread = 0
    for start, end, new in edits:
        found = [i for i in range(unread, len(gold)) if gold[i][:2] == (start, end) and new in gold[i].corrections]
        matches, unread = matches + len(found), found[-1] + 1 if found else unread
    return matches
