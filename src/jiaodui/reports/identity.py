"""What tells one finding from another from run to run, for a baseline and for SARIF's fingerprints."""

from jiaodui.documents.document import Finding

_NEIGHBOURS = 3
_MOST_MARKED = 20


def identity(finding: Finding) -> str:
    """The rule and the words as read, so that it outlasts moved lines, new markup and another suggestion.

    Baselines store it, so it must not change.
    """
    before, marked, after = ("".join(part.replace("\ufffc", "…").split()) for part in finding.sentence)
    return f"{finding.edit.rule} {before[-_NEIGHBOURS:]}[{marked[:_MOST_MARKED]}]{after[:_NEIGHBOURS]}"
