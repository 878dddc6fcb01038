"""The words that head the errata sheet and the HTML page, and their columns."""

from typing import NamedTuple

from jiaodui.text.language import Language


class Headings(NamedTuple):
    errata: str
    summary: str
    number: str
    file: str
    page: str
    section: str
    line: str
    sentence: str
    wrong: str
    right: str
    query: str
    delete: str
    kind: str
    reason: str
    source: str
    rule: str
    findings: str
    rate: str
    total: str
    files: str
    characters: str
    unchecked: str
    report: str
    in_all: str
    place: str
    suggestion: str
    confidence: str


HEADINGS: dict[Language, Headings] = {
    "en": Headings(
        errata="Errata",
        summary="Summary",
        number="No.",
        file="File",
        page="Page",
        section="Under",
        line="Line or paragraph",
        sentence="Sentence",
        wrong="For",
        right="Read",
        query="(to be checked)",
        delete="(delete)",
        kind="Class",
        reason="Reason",
        source="Source",
        rule="Rule",
        findings="Findings",
        rate="In 10,000 characters",
        total="Total",
        files="Files checked",
        characters="Characters checked",
        unchecked="Not checked, or warned of",
        report="Proofreading report",
        in_all="Findings: {}",
        place="Place",
        suggestion="Suggestion",
        confidence="Confidence",
    ),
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
        unchecked="未检查或需注意",
        report="校对报告",
        in_all="共 {} 处",
        place="位置",
        suggestion="建议",
        confidence="把握",
    ),
}
