"""The words that head the errata sheet and the HTML page, and their columns."""

from typing import NamedTuple

from jiaodui.text.language import Language


class Headings(NamedTuple):
    errata: str = "Errata"
    summary: str = "Summary"
    number: str = "No."
    file: str = "File"
    page: str = "Page"
    section: str = "Under"
    line: str = "Line or paragraph"
    sentence: str = "Sentence"
    wrong: str = "For"
    right: str = "Read"
    query: str = "(to be checked)"
    delete: str = "(delete)"
    kind: str = "Class"
    reason: str = "Reason"
    source: str = "Source"
    rule: str = "Rule"
    findings: str = "Findings"
    rate: str = "In 10,000 characters"
    total: str = "Total"
    files: str = "Files checked"
    characters: str = "Characters checked"
    unchecked: str = "Not checked"
    report: str = "Proofreading report"
    in_all: str = "Findings: {}"
    place: str = "Place"
    on_page: str = "page {}"
    suggestion: str = "Suggestion"
    confidence: str = "Confidence"


HEADINGS: dict[Language, Headings] = {
    "en": Headings(),
    "zh": Headings(
        errata="勘误表",
        summary="汇总",
        number="序号",
        file="文件",
        page="页",
        section="所在标题",
        line="行或段",
        sentence="原句",
        wrong="误",
        right="正",
        query="（待核）",
        delete="（删去）",
        kind="类别",
        reason="原因",
        source="依据",
        rule="规则",
        findings="处数",
        rate="每万字",
        total="合计",
        files="已查文件",
        characters="已查字数",
        unchecked="未检查",
        report="校对报告",
        in_all="共 {} 处",
        place="位置",
        on_page="第 {} 页",
        suggestion="建议",
        confidence="把握",
    ),
}
