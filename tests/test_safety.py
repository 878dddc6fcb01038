"""What may be written unseen: plain slips are, and text that may be right is not."""

import pytest

from jiaodui import Edit, Proofreader
from jiaodui.checks.rules.numerals import in_hanzi
from jiaodui.checks.safety.judge import Safety
from jiaodui.checks.vetting import vetted
from jiaodui.lexicon.lists import right_forms, rows_of
from jiaodui.proofreader import pipeline_of
from jiaodui.text.alignment import align
from jiaodui.text.edit import Verdict, settle, splice

MAY_BE_RIGHT = [
    # Names.
    "黄莲同志任办公室主任。",
    "感谢石吉详的帮助。",
    "姓名\n黄莲\n张三",
    "我和段炼一起去北京。",
    "出席的有王强、严历、李芳。",
    "我们的班主任是於老师。",
    # Two words, or another word.
    "座位按排编号。",
    "他竟争到了第一名。",
    "我们招开挖掘机的司机。",
    "这座落满灰尘的房子没人住。",
    "先在网上搜素的菜谱。",
    "你真的决定去那里？",
    "可以在页面上查看台风登陆信息。",
    # Mistakes that are shown, and puns.
    "安装（误：按装）",
    "有人把迫不及待写成迫不急待，这不对。",
    "错误：他迫不急待地走了。",
    "按装应为安装。",
    "错误\n正确\n布署\n部署",
    "这家店叫“默默无蚊”，卖蚊香。",
    "街角新开了一家“迫不急待快餐”。",
    # Marks that are syntax.
    "语句必须以分号;结尾，否则会报错。",
    "如果属性可选，就加上?修饰符。",
    "各个字段之间用,分隔，不要加空格。",
    "镜像的全名是仓库名:标签，请注意。",
    "请填写“主机:端口”，然后保存。",
    "引用别的表时，使用工作表名!单元格。",
    "如果这个字符是?也好办，照样处理。",
    "运行以后，程序会打印“早上好, 朋友!”，然后退出。",
    "建一张表，以 城市: 人口 为映射，再排序。",
    "大家都知道，世界首富比尔?盖茨退学了。",
    "好的，走吧。\n  --libs 库,库  跳过这些库，然后退出",
    # Code and paths.
    '例如 toHalf("ＡＢＣ１２３") 会转换 1 个值。',
    '调用 open("按装") 即可。',
    "请打开 docs/按装指南.md 查看。",
    "请打开按装指南v2.docx查看。",
    "文件在 D:\\按装包\\ 下面。",
    "install(FILES 按装说明.pdf DESTINATION doc)",
    "把 {按装目录} 换掉，再设 按装_mode 即可。",
]
SLIPS = {
    "他迫不急待地打开了信。": "他迫不及待地打开了信。",
    "希望你在接再厉，争取更好的成绩。": "希望你再接再厉，争取更好的成绩。",
    "内存占用超过阀值时会报警。": "内存占用超过阈值时会报警。",
    "请先按装软件。": "请先安装软件。",
    "布署方案": "部署方案",
    "他说：“请先按装软件，再重启。”": "他说：“请先安装软件，再重启。”",
    "雨停了,我们出发吧。": "雨停了，我们出发吧。",
    "他到了，你呢?": "他到了，你呢？",
    "请注意:这台机器不能断电，也不能受潮。": "请注意：这台机器不能断电，也不能受潮。",
}
SLIPS_FOR_THE_ENCODER = {
    "祝你身体建康！": "祝你身体健康！",
    "我们以经收到了来信。": "我们已经收到了来信。",
    "他在圖書官看書。": "他在圖書館看書。",
    "学校招开了家长会。": "学校召开了家长会。",
    "他每天段炼身体。": "他每天锻炼身体。",
    "这是我的的书。": "这是我的书。",
}


@pytest.fixture(scope="module")
def by_rules():
    return pipeline_of(Proofreader(checks=["rules"]))


def written(pipeline, texts, **preferences):
    reports = pipeline.varied(**preferences).check_many(texts)
    return {r.text: splice(r.text, [(e.start, e.end, e.replacement) for e in r.edits if e.safe]) for r in reports}


def test_text_that_may_be_right_is_left(by_rules, proofreader):
    for pipeline in by_rules, pipeline_of(proofreader), pipeline_of(proofreader).varied(unseen=True):
        assert written(pipeline, MAY_BE_RIGHT) == {text: text for text in MAY_BE_RIGHT}


def test_plain_slips_are_written(by_rules, proofreader):
    assert written(by_rules, SLIPS) == SLIPS
    assert written(pipeline_of(proofreader), SLIPS | SLIPS_FOR_THE_ENCODER) == SLIPS | SLIPS_FOR_THE_ENCODER


def test_what_is_not_safe_stays_a_finding(by_rules):
    reports = by_rules.check_many(["这里盛产黄莲和党参。", "学校招开了家长会。", "请打开按装指南.docx查看。"])
    assert [[edit.safe for edit in report.edits] for report in reports] == [[False]] * 3


def test_a_name_a_path_and_a_mark_that_is_spoken_of_are_no_findings(proofreader):
    texts = ["黄莲同志任主任。", "班主任是於老师。", "请打开 docs/按装指南.md 查看。", "语句以分号;结尾，否则报错。"]
    assert [report.edits for report in proofreader.check_many(texts)] == [[]] * 4
    assert proofreader.check("这是关於老师的事。").corrected == "这是关于老师的事。"


def test_a_near_miss_of_a_protected_term_is_not_written():
    pipeline = pipeline_of(Proofreader(checks=[], glossary={"王晓明": "王晓明", "制氧机": "制氧机", "云合": "云禾"}))
    text = "王小明在云合买了制样机。"
    assert written(pipeline, [text], trusted=True) == {text: "王小明在云禾买了制样机。"}


def is_safe(proofreader, typed, meant, rule, confidence=1.0, *, trusted=False):
    pipeline, [(start, end, new)] = pipeline_of(proofreader), align(typed, meant)
    edit = Edit(start, end, typed[start:end], new, "spelling", confidence, rule=rule, safe=confidence >= 0.9)
    [verdict] = Safety(typed, pipeline.lexicon, pipeline.encoder, trusted).judged([Verdict([edit], [])])
    return verdict.edits[0].safe


@pytest.mark.parametrize(
    ("typed", "meant", "rule"),
    [
        ("他不会来了。", "他不回来了。", "spelling.character"),
        ("他很早就走了。", "她很早就走了。", "spelling.character"),
        ("东晋定都建康。", "东晋定都健康。", "spelling.character"),
        ("这是王建康写的。", "这是王健康写的。", "spelling.character"),
        ("这家的菜灰常好吃。", "这家的菜非常好吃。", "spelling.character"),
        ("他找到了买方爷爷。", "他找到了买房爷爷。", "spelling.character"),
        ("他将信半疑地走了。", "他将半信半疑地走了。", "grammar.missing"),
        ("我们去拍拍照。", "我们去拍照。", "grammar.extra"),
        ("为达到目的的人。", "为达到目的人。", "grammar.extra"),
        ("他的水平增加了。", "他的水平提高了。", "grammar.word_choice"),
        ("祝你身体建康！", "祝你身体健康！", "llm.spelling"),
        ("祝你身体建康！", "祝你身体健康！", "own.health"),
    ],
)
def test_no_confidence_makes_such_an_edit_safe(proofreader, typed, meant, rule):
    assert not is_safe(proofreader, typed, meant, rule)


def test_trust_lowers_the_bar_for_the_model_alone_and_spares_names(proofreader):
    slip = proofreader, "祝你身体建康！", "祝你身体健康！"
    assert not is_safe(*slip, "spelling.character", 0.7)
    assert is_safe(*slip, "spelling.character", 0.7, trusted=True)
    assert not is_safe(*slip, "llm.spelling", trusted=True)
    assert not is_safe(proofreader, "记者王建康报道。", "记者王健康报道。", "spelling.character", trusted=True)


@pytest.mark.parametrize(("text", "new"), [("下午茶有牛奶和饼千，还有鸡蛋。", "干"), ("下午茶還有些餅千。", "乾")])
def test_a_correction_is_in_the_texts_own_script(text, new):
    at = text.index("千")
    edit = Edit(at, at + 1, "千", "乾", "spelling", 0.9, rule="spelling.character")
    assert [edit.replacement for edit in vetted(text, Verdict([edit], [])).edits] == [new]


def test_every_form_with_two_readings_is_a_miswritten_one():
    assert {form for row in rows_of("two_readings") for form in row} <= right_forms("miswritten").keys()


def test_a_fault_gets_one_cure(by_rules):
    text, pipeline = "对于如何分配的问题上，大家意见不一。", by_rules.varied(profile="publishing")
    other = Edit(9, 10, "上", "", "extra", 1.0, rule="style.optional")

    class Deleting:
        rules = ()

        def tallies(self, preferences):
            return ()

        def check(self, passages, preferences):
            return (Verdict([other], []) for _ in passages)

    [report] = type(pipeline)([*pipeline.checkers, Deleting()], pipeline.lexicon, pipeline.preferences).check_many(
        [text]
    )
    assert report.corrected == "在如何分配的问题上，大家意见不一。"


def test_a_pair_of_marks_is_changed_whole_or_not_at_all(by_rules):
    [report] = by_rules.check_many(['开展“回头看”活动，推行"双随机"检查。'])
    opening, closing = report.edits
    assert (opening.start + opening.partner, closing.start + closing.partner) == (closing.start, opening.start)
    assert settle(Verdict([], [(closing.start, closing.end)]), Verdict(report.edits, [])) == []


@pytest.mark.parametrize(
    ("item", "gap"),
    [
        ("{}. 标题".format, 103),
        ("第{}条 略".format, 1100),
        (lambda n: f"第{in_hanzi(n)}条 略", 1100),
        ("（{}）略".format, 100),
    ],
)
def test_a_gap_is_found_however_long_the_list(by_rules, item, gap):
    [report] = by_rules.check_many(["\n".join(item(n) for n in range(1, gap + 3) if n != gap)])
    [note] = report.notes
    assert (note.rule, report.text.count("\n", 0, note.start) + 1) == ("numbering.sequence", gap)
