import pytest

from jiaodui.checks.model.reasons import explain
from jiaodui.hanzi.confusion import ConfusionSet
from jiaodui.hanzi.glyphs import all_glyphs, pinyin_of
from jiaodui.hanzi.similarity import Similarity, Sound, shape_likeness

GLYPHS = all_glyphs()


@pytest.mark.parametrize(
    ("pair", "sound"),
    [
        ("建建", Sound.SAME_CHARACTER),
        ("建健", Sound.SAME_TONE),
        ("没美", Sound.SAME_SYLLABLE),
        ("的地", Sound.OTHER_READING),
        ("因应", Sound.SLURRED),
        ("四是", Sound.SLURRED),
        ("看干", Sound.ONE_LETTER),
        ("人大", Sound.UNRELATED),
    ],
)
def test_sound_classes(pair, sound):
    assert Similarity([GLYPHS[pair[1]]]).compare(GLYPHS[pair[0]]).sound[0] == sound


def test_one_pairs_shape_agrees_with_the_tables():
    glyphs = [GLYPHS[char] for char in "健建人入己已猫"]
    for glyph in glyphs:
        expected = Similarity(glyphs).compare(glyph).shape.tolist()
        assert [shape_likeness(glyph, other) for other in glyphs] == pytest.approx(expected, abs=0.001)


def test_pinyin_has_tone_marks_and_every_living_reading():
    assert pinyin_of("健地女久走水是a") == "jiàn dì/de nǚ jiǔ zǒu shuǐ shì"


def test_confusion_set_from_readings_and_strokes():
    confusion = ConfusionSet.from_glyphs([GLYPHS[char] for char in "人入仁已己以行航"])
    assert (confusion.sound_alikes["人"], confusion.look_alikes["人"]) == ("仁", "入")
    assert (confusion.sound_alikes["已"], confusion.look_alikes["已"]) == ("以", "己")
    assert confusion.sound_alikes["航"] == "行"


def test_confusion_set_from_sighan_tables():
    sounds = "漢字\t同音同調\t同音異調\t近音同調\t近音異調\t同部首同筆畫數\r\n已\t以\t一漪\t\t你\t巳\r\n"
    confusion = ConfusionSet.from_sighan(sounds, "已,己已\n", set("已以一你巳己"))
    assert confusion == ConfusionSet({"已": "以一你"}, {"已": "己巳"})


def test_the_official_confusion_set_is_read(shared):
    folder = shared / "data/spelling/official"
    tables = [(folder / f"Similar{kind}_simplied.txt").read_text("utf-8") for kind in ("Pronunciation", "Shape")]
    confusion = ConfusionSet.from_sighan(*tables, GLYPHS)
    assert "建" in confusion.sound_alikes["健"]
    assert "入" in confusion.look_alikes["人"]


@pytest.mark.parametrize(
    ("pair", "language", "reason"),
    [
        ("家加", "en", "same sound (jia)"),
        ("家加", "zh", "同音（jia）"),
        ("人入", "en", "similar shape"),
        ("因应", "zh", "音近（yin、ying）"),
        ("绿虑", "en", "same sound (lü)"),
        ("我猫", "en", "does not fit the context"),
    ],
)
def test_reasons(pair, language, reason):
    assert explain(GLYPHS[pair[0]], GLYPHS[pair[1]], language) == reason
