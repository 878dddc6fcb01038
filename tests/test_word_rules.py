"""What the rules about words promise beyond their own examples: their tables, whole documents and scripts."""

import pytest

from jiaodui import Proofreader
from jiaodui.checks.registry import all_rules
from jiaodui.lexicon.lists import right_forms, rows_of
from jiaodui.proofreader import pipeline_of
from jiaodui.text.layout import Layout

FORMS = ("miswritten", "second_spellings", "variant_families", "variant_words", "institutions")


@pytest.fixture(scope="module")
def strict():
    return Proofreader(checks=["rules"], profile="publishing")


def test_no_table_corrects_what_another_recommends():
    tables = [right_forms(table) for table in FORMS]
    recommended = {right for table in tables for right in table.values()}
    assert not recommended & {wrong for table in tables for wrong in table}


@pytest.mark.parametrize("table", FORMS)
def test_a_tables_own_words_are_left_alone(strict, table):
    report = strict.check("".join(f"这里说的是{row[0]}。\n" for row in rows_of(table)))
    assert [edit.message for edit in report.edits if not edit.rule.startswith("sentence")] == []


def test_every_city_is_at_home_in_its_province(strict):
    rows = [row for row in rows_of("divisions") if row[1] == "city"]
    report = strict.check("".join(f"他来自{province}{city}。\n" for province, _, *cities in rows for city in cities))
    assert report.edits + report.notes == []


def test_there_are_25_patterns_of_faulty_sentences_that_need_no_model():
    assert sum(rule.family == "sentence" and not rule.needs_encoder for rule in all_rules().values()) >= 25


def test_a_faulty_sentence_is_mended_in_its_own_script(strict):
    assert strict.check("我們要發揚和繼承這個優良傳統。").corrected == "我們要繼承和發揚這個優良傳統。"


def test_the_mainlands_spellings_are_not_asked_of_traditional_text(strict):
    assert strict.check("這個帳戶的成份很複雜，他笑著說身分不明。").edits == []


def test_a_name_is_compared_across_the_passages_of_a_document(strict):
    pipeline, passages = pipeline_of(strict), ["清川市多雨。\n", "青川市多山。\n", "青川市产茶。\n"]
    survey = pipeline.survey(passages)
    corrected = [pipeline.check_passage(text, Layout(), survey).corrected for text in passages]
    assert corrected == ["青川市多雨。\n", *passages[1:]]


def test_a_name_that_the_corpus_uses_is_believed():
    text = "青川市多山。清川市多雨。青川市产茶。"
    assert Proofreader(checks=["rules"]).check(text).edits
    assert not Proofreader(checks=["rules"], corpus=["清川市在南方。"] * 3).check(text).edits


def test_a_rule_that_needs_the_encoder_is_off_without_one(strict):
    assert strict.check("一张汽车缓缓驶入了停车场。").edits == []
