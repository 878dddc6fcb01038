"""The two marks of a pair are two findings, which are written together or not at all."""

from collections.abc import Iterable, Sequence

from jiaodui.documents.document import Finding


def paired(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Each finding alone, but the two marks of a pair together."""
    groups: list[list[Finding]] = []
    awaiting: dict[int, list[Finding]] = {}
    for finding in findings:
        edit = finding.edit
        if edit.partner < 0 and edit.start in awaiting:
            awaiting.pop(edit.start).append(finding)
            continue
        groups.append([finding])
        if edit.partner > 0:
            awaiting[edit.start + edit.partner] = groups[-1]
    return groups


def is_writable(group: Sequence[Finding]) -> bool:
    """Half of a pair is not: it would leave marks that do not match."""
    return all(finding.writable for finding in group) and (len(group) == 2 or not group[0].edit.partner)
