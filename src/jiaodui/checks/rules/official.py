"""The fixed parts of an official document, by GB/T 9704."""

from collections.abc import Iterator

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.numerals import DIGITS, ZEROS, value_of
from jiaodui.checks.rules.patterns import Match, any_of, compiled, matching
from jiaodui.checks.rules.surroundings import HAN, follows, precedes

_SPACES = "[ \t\u3000\xa0]*+"
_NUMBER = (
    rf"[\[［【（(〔﹝〖<〈](?<=[{HAN}].)(?P<year>(?:19|20)?\d\d)[\]］】）)〕﹞〗>〉]"
    r" ?(?P<ordinal>第?) ?(?P<serial>\d{1,5}) ?号"
)
_SMALL = r"\d\d?|[一二三四五六七八九十]{1,3}"
_DATE = rf"(?P<year>\d{{4}}|[一二][{DIGITS}{ZEROS}]{{3}})年(?P<month>{_SMALL})月(?P<day>{_SMALL})日"
_NUMERIC_DATE = r"(?P<year>\d{4})[-./](?P<month>\d\d?)[-./](?P<day>\d\d?)"
_ATTACHMENTS = rf"^{_SPACES}附件{_SPACES}\d?[：:].*(?:\n{_SPACES}\d\d?[.．、].*)*"


def _standard(clause: str) -> Wording:
    return cite(f"GB/T 9704—2012 {clause}")


def _document_number(match: Match) -> str:
    century = "" if len(match["year"]) == 4 else "19" if int(match["year"]) >= 50 else "20"
    return f"〔{century}{match['year']}〕{int(match['serial'])}号"


def _is_an_issuers(match: Match, context: Context) -> bool:
    """Courts, auditors and licences have numbers of their own form, as 验字（2019）第12号."""
    if match["ordinal"] and (follows(match, "[字令告]") or precedes(match, "[民刑行]?[事政]?(?:判决|裁定)")):
        return False
    # Two digits in brackets are as likely a citation or a block of flats.
    return len(match["year"]) == 4 or follows(match, "[发函字办]")


def _in_digits(match: Match) -> str:
    return f"{value_of(match['year'])}年{value_of(match['month'])}月{value_of(match['day'])}日"


def _marks_after_attachments(context: Context) -> Iterator[Hit]:
    for block in compiled(_ATTACHMENTS).finditer(context.text):
        for mark in compiled(r"(?<=[\w》）])[。；;，](?=[ \r]*$)").finditer(context.text, *block.span()):
            yield Hit(*mark.span(), "")


RULES = [
    Rule(
        name="official.number",
        title=Wording("A document's number in the wrong form", "发文字号的格式不对"),
        message=Wording(
            "the full year stands in 〔〕, then the serial without 第 or zeros",
            "年份用全称并加六角括号，顺序号不加“第”、不编虚位",
        ),
        source=_standard("7.2.5"),
        profile="official",
        kind="punctuation",
        find=matching(_NUMBER, _document_number, when=_is_an_issuers),
        wrong={"江政发[2024]7号": "江政发〔2024〕7号", "江政办函（24）第07号": "江政办函〔2024〕7号"},
        right=["江政发〔2024〕7号", "市人民政府令第7号", "案号为（2024）京01民终123号。"],
    ),
    Rule(
        name="official.date",
        title=Wording("A signing date that is not in plain digits", "成文日期的写法不对"),
        message=Wording("the date is written in digits, without leading zeros", "成文日期用阿拉伯数字，月、日不编虚位"),
        source=_standard("7.3.5.4"),
        profile="official",
        safe=True,
        kind="word_choice",
        find=any_of(
            matching(rf"^{_SPACES}(?P<at>{_DATE})(?:印发)?{_SPACES}\r?$", _in_digits),
            matching(rf"\n(?<=[局厅部委办室处院会校府司]\n)\s{{0,80}}+(?P<at>{_NUMERIC_DATE})\s*+\Z", _in_digits),
            matching(r"(?P<year>\d{4})年(?=0\d|\d\d?月0\d)(?P<month>\d\d?)月(?P<day>\d\d?)日", _in_digits),
        ),
        wrong={
            "江州市教育局\n二〇二四年三月五日": "江州市教育局\n2024年3月5日",
            "江州市教育局\n2024.3.5": "江州市教育局\n2024年3月5日",
            "2024年03月05日": "2024年3月5日",
        },
        right=["一九四九年十月一日，新中国成立。", "数据更新于2024-03-05。"],
    ),
    Rule(
        name="official.attachment",
        title=Wording("A mark after an attachment's name", "附件名称后加了标点"),
        message=Wording("an attachment's name takes no mark after it", "附件名称后不加标点符号"),
        source=_standard("7.3.4"),
        profile="official",
        safe=True,
        find=_marks_after_attachments,
        wrong={"附件：参会人员名单。": "附件：参会人员名单", "附件：1.名单；\n2.日程。": "附件：1.名单\n2.日程"},
        right=["名单见附件。"],
    ),
    Rule(
        name="official.copy_number",
        title=Wording("A copy number of fewer than six digits", "份号不足六位"),
        message=Wording("a copy number generally has six digits", "份号一般用六位阿拉伯数字"),
        source=_standard("7.2.1"),
        profile="official",
        kind="missing",
        find=matching(
            rf"^{_SPACES}(?:份号[：:]? ?|(?=\d+\r?\n{_SPACES}(?:[绝机秘]密|特急|加急|.{{2,30}}文件\r?$)))"
            r"(?P<at>\d{1,5})\r?$",
            lambda match: match["at"].zfill(6),
        ),
        wrong={"12\n机密★1年\n江州市人民政府文件": "000012\n机密★1年\n江州市人民政府文件"},
        right=["12\n下一页的正文。"],
    ),
]
