import pytest

from jiaodui import Edit, JiaoduiError, Proofreader
from jiaodui.checks.glossary.file import protect_in_file, read_glossary
from jiaodui.checks.glossary.matching import Glossary
from jiaodui.checks.terms import term_around
from jiaodui.proofreader import pipeline_of


def protect(*words):
    return {word: word for word in words}


@pytest.mark.parametrize(
    ("glossary", "text", "expected"),
    [
        ({"云合": "云禾"}, "云合和云合", "云禾和云禾"),
        ({"高数": "高等数学", "高数课": "数学课"}, "高数与高数课", "高等数学与数学课"),
        ({"云禾": "云禾公司"}, "云禾公司就是云禾", "云禾公司就是云禾公司"),
        ({"禾公司": "云禾公司"}, "云禾公司", "云禾公司"),
        ({"Wifi": "Wi-Fi"}, "用Wifi，Wifize", "用Wi-Fi，Wifize"),
        ({"高数": "高等数学", **protect("提高数量", "数码")}, "提高数量，高数码", "提高数量，高数码"),
        (protect("邬承砚"), "请邬承研审核", "请邬承砚审核"),
        (protect("阿莫西林胶囊"), "服用阿莫西淋胶囊", "服用阿莫西林胶囊"),
        (protect("戊己丸"), "服用戊已丸", "服用戊己丸"),
        (protect("衣见钟情"), "他们一见钟情", "他们一见钟情"),
        (protect("云禾"), "白云和蓝天", "白云和蓝天"),
        (protect("张伟"), "张薇来了", "张薇来了"),
        (protect("云禾"), "请联系云荷", "请联系云禾"),
        (protect("邬承砚"), "邬承志", "邬承志"),
        ({"人材": "人才"}, "请把个人材料交给人事处，他是一个人材。", "请把个人材料交给人事处，他是一个人才。"),
        ({"人材": "人才"}, "這是個人材料，專業人材隊伍", "這是個人材料，專業人才隊伍"),
        ({"建康": "健康"}, "创建康复中心，保持建康生活", "创建康复中心，保持健康生活"),
        ({"大学": "高校"}, "扩大学生规模，我在大学生活", "扩大学生规模，我在高校生活"),
        ({"华人": "华裔", "帐号": "账号"}, "中华人民共和国的银行帐号", "中华人民共和国的银行账号"),
        ({"的的": "的", "们们": "们"}, "目的的确是我们们的的书", "目的的确是我们的书"),
        ({"甲": "乙", "乙": "丙", "丁": "戊", "戊": "丁", "己": "丁"}, "甲乙丁戊己", "丙丙丁戊丁"),
    ],
)
def test_entries_apply_whatever_checks_says(glossary, text, expected):
    assert Proofreader(checks=[], glossary=glossary).check(text).corrected == expected


def test_a_protected_word_is_kept_from_the_model():
    assert Proofreader(glossary=protect("建康")).check("祝你身体建康！").edits == []


@pytest.mark.parametrize(
    ("glossary", "text"), [({"账": "帐"}, "请把钱转到我的银行账户。"), ({"，": ","}, "你好，世界。我们走吧？")]
)
def test_no_other_checker_turns_a_right_form_back(proofreader, glossary, text):
    pipeline = pipeline_of(proofreader).varied(glossaries=(Glossary(glossary),), profile="publishing")
    [first] = pipeline.check_many([text])
    [second] = pipeline.check_many([first.corrected])
    assert (next(iter(glossary.values())) in first.corrected, second.corrected) == (True, first.corrected)


def test_a_word_list_is_protected_and_forms_that_replace_each_other_are_named(tmp_path):
    (path := tmp_path / "words").write_text("1号店 3 n\nAT&T 3 nz\n权利 权力\n权力 权利", encoding="utf-8")
    with pytest.warns(UserWarning, match="权利, 权力"):
        assert read_glossary(path) == {**protect("1号店", "AT&T"), "权利": "权力", "权力": "权利"}


def test_low_sensitivity_has_no_near_misses_of_two_characters():
    assert Proofreader(checks=[], sensitivity="low", glossary=protect("云禾")).check("请联系云荷").edits == []


def test_100_000_entries():
    entries = {f"{chr(0x5000 + n // 400)}{chr(0x6000 + n % 400)}错": f"对{n}" for n in range(100_000)}
    assert Proofreader(checks=[], glossary=entries).check("倁态错").corrected == "对401"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_a_file_in_our_form_or_pycorrectors(tmp_path, encoding):
    lines = (
        "# 公司的词表\r\n\r\n云合\u3000云禾 # 公司名称\r\n因该 应该 100\r\n衣见钟情\r\n哪些 哪些\r\nwi fi\tWi-Fi\r\nC#"
    )
    (path := tmp_path / "words").write_bytes(lines.encode(encoding))
    expected = {"云合": "云禾", "因该": "应该", "wi fi": "Wi-Fi", **protect("衣见钟情", "哪些", "C#")}
    assert read_glossary(path) == expected
    protect_in_file(path, "邬承砚")
    assert path.read_bytes().decode(encoding) == lines + "\r\n邬承砚\r\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("甲 乙 丙", ":1: expected"),
        ("云合，云禾", ":1: expected"),
        ("iphone15 iPhone 15", ":1: expected"),
        ("甲 乙\n甲 丙", ":2: 甲 is already"),
        ("# jiaodui glossary 2", "newer"),
    ],
)
def test_an_ambiguous_line_is_named(tmp_path, content, cause):
    (path := tmp_path / "words").write_text(content, encoding="utf-8")
    with pytest.raises(JiaoduiError, match=cause):
        read_glossary(path)


def edits_of(text, typed, meant):
    return [Edit(i, i + 1, typed, meant, "spelling", 0.9) for i, char in enumerate(text) if char == typed]


@pytest.mark.parametrize(
    ("text", "typed", "meant", "term"),
    [("我去图书官看书", "官", "馆", "图书官"), ("上级的工作布署", "布", "部", "布署")],
)
def test_the_word_to_protect_is_the_one_that_the_edit_would_change(proofreader, text, typed, meant, term):
    assert term_around(text, edits_of(text, typed, meant)[0], pipeline_of(proofreader).lexicon) == term
