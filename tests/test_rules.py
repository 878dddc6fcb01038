"""Every rule's own examples, and how rules are chosen."""

import runpy
from pathlib import Path
from string import Formatter

import pytest

from jiaodui import JiaoduiError, Proofreader, Report
from jiaodui.checks.registry import all_rules
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import open_document
from jiaodui.proofreader import pipeline_of

WRITTEN = [rule for rule in all_rules().values() if rule.find]


@pytest.fixture(scope="module")
def by_rules():
    return pipeline_of(Proofreader(checks=["rules"]))


def checked(pipeline, rule, texts):
    if not rule.examples_in:
        return list(pipeline.check_many(texts))
    found = {text: find_in(open_document(text.encode(), rule.examples_in, ReadOptions()), pipeline) for text in texts}
    return [Report(text, [], [finding.edit for finding in findings]) for text, findings in found.items()]


@pytest.mark.parametrize("rule", WRITTEN, ids=lambda rule: rule.name)
def test_a_rules_examples(by_rules, request, rule):
    pipeline = pipeline_of(request.getfixturevalue("proofreader")) if rule.needs_encoder else by_rules
    alone = pipeline.varied(
        profile=rule.profile, select=[rule.name], ignore=[name for name in all_rules() if name != rule.name]
    )
    assert rule.wrong
    assert rule.right
    for language in ("en", "zh"):
        reports = checked(alone.varied(language=language), rule, rule.wrong)
        assert {r.text: None if r.notes and not r.edits else r.corrected for r in reports} == rule.wrong
    reports = checked(alone, rule, [*rule.right, *filter(None, rule.wrong.values())])
    assert [(report.text, report.edits + report.notes) for report in reports if report.edits or report.notes] == []


@pytest.mark.parametrize("rule", WRITTEN, ids=lambda rule: rule.name)
def test_a_rule_is_described_in_both_languages(rule):
    assert all([*rule.title, *rule.source, *(rule.message or ())])
    assert not any(field for title in rule.title for _, field, *_ in Formatter().parse(title))
    assert rule.kind in ("", "spelling", "punctuation", "extra", "missing", "order", "word_choice")


def test_right_sentences_near_a_pattern_are_left_alone(by_rules):
    lines = Path(__file__).with_name("near_misses.txt").read_text(encoding="utf-8").splitlines()
    texts = [line.replace("⏎", "\n") for line in lines if not line.startswith("#")]
    reports = by_rules.varied(profile="official").check_many(texts)
    assert [(report.text, edit.rule) for report in reports for edit in report.edits + report.notes] == []


def test_the_page_of_rules_is_up_to_date():
    script = runpy.run_path(str(Path(__file__).parent.parent / "scripts" / "build_rules_page.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run scripts/build_rules_page.py"


def chosen(pipeline, **preferences):
    return pipeline.varied(**preferences).preferences.rules


def test_the_longer_prefix_wins(by_rules):
    rules = chosen(by_rules, ignore=["spelling", "style.comma"], select=["spelling.particle", "style"])
    assert {"spelling.particle", "style.optional", "grammar.extra"} <= rules
    assert not {"spelling.character", "style.comma"} & rules


def test_a_request_overrules_the_servers_choice(by_rules):
    server = by_rules.varied(select=["style.comma"], ignore=["grammar.extra", "spelling"])
    rules = chosen(server, ignore=["style"], select=["grammar"])
    assert "grammar.extra" in rules
    assert not {"style.comma", "spelling.character"} & rules


def test_taste_needs_high_sensitivity_or_a_stricter_profile(by_rules):
    cases = [{}, {"sensitivity": "high"}, {"profile": "publishing"}, {"profile": "official"}]
    assert ["style.disputed" in chosen(by_rules, **case) for case in cases] == [False, True, True, True]


@pytest.mark.parametrize(
    ("keywords", "said"),
    [
        ({"select": ["speling"]}, "did you mean spelling"),
        ({"ignore": ["spell"]}, "no rule is named"),
        ({"ignore": [""]}, "no rule is named"),
        ({"profile": "strict"}, "general, publishing, official"),
        ({"corpus": [3]}, "corpus takes strings"),
    ],
)
def test_a_wrong_choice_is_refused(keywords, said):
    with pytest.raises(JiaoduiError, match=said):
        Proofreader(checks=[], **keywords)
