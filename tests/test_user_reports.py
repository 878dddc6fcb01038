"""What users of other proofreaders report: marks of OCR, dictation and input methods."""

import pytest

from jiaodui import Proofreader
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import open_document
from jiaodui.proofreader import pipeline_of

TERMS = ["澜栖智库", "瑞舒伐他汀", "岑令洲", "云杉易购", "衣见钟情"]


@pytest.fixture(scope="module")
def by_rules():
    return Proofreader(checks=["rules"], glossary=dict(zip(TERMS, TERMS, strict=True)))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("会议材料已经发出（见附件）.请大家提前阅读。", "会议材料已经发出（见附件）。请大家提前阅读。"),
        ("我们读完了《红楼梦》.大家都很喜欢。", "我们读完了《红楼梦》。大家都很喜欢。"),
        ("今 天 的 会 议 改 在 三 楼 举 行 。", "今天的会议改在三楼举行。"),
        ("雨 停 了 ， 我 们 马 上 出 发。", "雨停了，我们马上出发。"),
        ("公司将继续加大研 发投入，提高产品质量。", "公司将继续加大研发投入，提高产品质量。"),
        ("请大家按时提交申请材 料。", "请大家按时提交申请材料。"),
        ("下载完成以后 ，双击图标即可安装。", "下载完成以后，双击图标即可安装。"),
        ("请先登\ufeff录，再修改密码\u200b。", "请先登录，再修改密码。"),
        ("我妈妈是护士，他每天很早就去医院上班。", "我妈妈是护士，她每天很早就去医院上班。"),
        ("我的哥哥在上海工作，她很少回家。", "我的哥哥在上海工作，他很少回家。"),
        ("蒋鸥来了。我看着蒋鸥。蒋鸥走了。我被蒋欧讨厌了。", "蒋鸥来了。我看着蒋鸥。蒋鸥走了。我被蒋鸥讨厌了。"),
        ("他们舍身取义，令人敬佩。", "他们舍生取义，令人敬佩。"),
        ("这份报告是蓝七智库上个月发布的。", "这份报告是澜栖智库上个月发布的。"),
        ("医生开了瑞书法他汀。", "医生开了瑞舒伐他汀。"),
        ("医生开了瑞舒他汀。", "医生开了瑞舒伐他汀。"),
        ("医生开了瑞伐舒他汀。", "医生开了瑞舒伐他汀。"),
        ("报告由岑玲州执笔。", "报告由岑令洲执笔。"),
        ("这台冰箱是在云杉易易购买的。", "这台冰箱是在云杉易购买的。"),
        ("这是澜栖栖智库的报告。", "这是澜栖智库的报告。"),
    ],
)
def test_it_is_corrected(by_rules, typed, meant):
    assert by_rules.check(typed).corrected == meant


@pytest.mark.parametrize(
    ("text", "pinyin"),
    [
        ("周末我常常去图书guǎn看书。", "guǎn"),
        ("我很xǐhuan这本书。", "xǐhuan"),
        ("谢谢你的bangzhu，问题已经解决了。", "bangzhu"),
        ("这个wenti我们明天再讨论。", "wenti"),
        ("明天我们一起去xuexiao。", "xuexiao"),
    ],
)
def test_pinyin_gets_a_note(by_rules, text, pinyin):
    assert [(note.rule, note.original) for note in by_rules.check(text).notes] == [("spelling.pinyin", pinyin)]


@pytest.mark.parametrize(
    "text",
    [
        "他们俩一见钟情，云杉的易购性不好说。",
        "陈令州是另一个人。",
        "我们在café见面，再用baidu查一下。",
        "这个cache的size和mode都要change，像banana一样。",
        "床前明月光 疑是地上霜",
        "请点击 保存 按钮，再退出。",
    ],
)
def test_right_text_is_left(by_rules, text):
    report = by_rules.check(text)
    assert report.edits + report.notes == []


def in_subtitles(proofreader, *cues):
    srt = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues, 1))
    found = find_in(open_document(srt.encode(), "srt", ReadOptions()), pipeline_of(proofreader))
    return [(finding.edit.rule, finding.place.line, finding.edit.replacement) for finding in found]


def test_a_cue_in_the_other_script(by_rules):
    cues = ["欢迎来到我的厨房", "今天我们做红烧鱼", "這道菜其實並不難學", "先把鱼洗干净"]
    assert in_subtitles(by_rules, *cues) == [("script.line", 11, "这道菜其实并不难学")]


def test_a_stuck_cue_gets_one_note_and_a_short_cry_none(by_rules):
    assert in_subtitles(by_rules, "先看例子", *["请翻到下一页"] * 5) == [("sentence.repeated_cue", 11, "请翻到下一页")]
    assert in_subtitles(by_rules, *["加油加油"] * 5) == []


@pytest.mark.parametrize(("markdown", "count"), [("*好吧，* 她想，就这样。", 0), ("*好吧*， 她想，就这样。", 1)])
def test_a_space_that_the_markup_needs_is_no_finding(by_rules, markdown, count):
    assert len([*find_in(open_document(markdown.encode(), "md", ReadOptions()), pipeline_of(by_rules))]) == count


def test_a_stop_after_bold_text_is_written(cli):
    result = cli("fix", "--checks", "rules", "--type", "md", "-", stdin="升级之前，请**先备份数据**.\n".encode())
    assert result.text == "升级之前，请**先备份数据**。\n"
