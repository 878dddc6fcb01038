"""What tells one finding from another from run to run, for a baseline and for SARIF's fingerprints."""

import re

from jiaodui.documents.document import Finding

_NEIGHBOURS = 3
_MOST_MARKED = 20
_STOPS = "。！？!?"
_ENDED = re.compile(rf".*[{_STOPS}][”’」』）)]*", re.DOTALL)


def identity(finding: Finding) -> str:
    """The rule and the words as read, so that it outlasts moved lines, new markup and another suggestion.

    Baselines store it, so it must not change.
    """
    before, marked, after = finding.sentence
    # A stray mark is shown with the sentence that it follows, which is no part of its entry.
    if ended := _ENDED.match(before.rstrip(_STOPS) if marked.endswith(tuple(_STOPS)) else before):
        before = before[ended.end() :]
    before, marked, after = ("".join(part.replace("\ufffc", "…").split()) for part in (before, marked, after))
    return f"{finding.edit.rule} {before[-_NEIGHBOURS:]}[{marked[:_MOST_MARKED]}]{after[:_NEIGHBOURS]}"
