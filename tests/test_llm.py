import logging
import threading
import time

import pytest
from llm_server import MockLlm, Raw, completion, corrections, knowing

from jiaodui import JiaoduiError, Proofreader
from jiaodui.llm import client, configuration
from jiaodui.llm.pieces import LONGEST, pieces_of
from jiaodui.proofreader import llm_of, pipeline_of, remember_on_disk

TEXT = "双方都要反还定金。祝你身体建康。"
BY_US, BY_BOTH = TEXT.replace("建", "健"), TEXT.replace("建", "健").replace("反", "返")
RETURN = ("都要反还", "都要返还", "“反”应为“返”")
LONG = "".join(f"这是第{number}段，说的是合同里的事情。双方应当照着约定去办。\n" for number in range(400))
KEY = "sk-0123456789abcdef"


@pytest.fixture(autouse=True)
def _no_pauses_and_no_llm_of_the_users(monkeypatch, tmp_path):
    monkeypatch.setattr(client, "FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setattr(configuration, "user_file", lambda: tmp_path / "config.toml")
    for name in ("", "_MODEL", "_KEY", "_TIMEOUT", "_REQUESTS"):
        monkeypatch.delenv(f"JIAODUI_LLM{name}", raising=False)


@pytest.fixture
def mock():
    with MockLlm(knowing(RETURN)) as mock:
        yield mock


def reader(mock, **keywords):
    return Proofreader(**{"checks": [], "glossary": {"建康": "健康"}, "llm": mock.url, "llm_model": "m"} | keywords)


def in_turn(*answers):
    left = list(answers)
    return lambda _: left.pop(0)


def test_its_findings_join_ours(mock):
    mock.answer = knowing(RETURN, ("身体建康", "身体健康"))
    report = reader(mock).check(TEXT)
    assert (report.corrected, report.notes, report.unread) == (BY_BOTH, [], [])
    assert [edit.rule for edit in report.edits] == ["llm.spelling", "glossary.form"]
    assert (report.edits[0].message, report.edits[0].safe) == ("“反”应为“返”", False)


def test_at_low_sensitivity_they_are_only_notes(mock):
    report = reader(mock, sensitivity="low").check(TEXT)
    assert (report.corrected, [note.rule for note in report.notes]) == (BY_US, ["llm.note"])


def test_the_request_suits_every_provider(mock, monkeypatch):
    monkeypatch.setenv("JIAODUI_LLM_KEY", KEY)
    reader(mock, glossary={"定金": "定金", "机密项目": "机密项目"}, language="en").check(TEXT)
    [request], [headers] = mock.requests, mock.headers
    instructions, prose = request["messages"]
    assert prose == {"role": "user", "content": TEXT}
    assert (request["model"], request["response_format"]) == ("m", {"type": "json_object"})
    assert [word in instructions["content"] for word in ("json", "English", "定金", "机密")] == [True] * 3 + [False]
    assert headers["Authorization"] == f"Bearer {KEY}"


def test_nothing_is_sent_unless_it_is_on_and_there_is_chinese(mock, monkeypatch):
    assert llm_of(Proofreader(checks=[])) is None
    monkeypatch.setenv("JIAODUI_LLM", mock.url)
    monkeypatch.setenv("JIAODUI_LLM_MODEL", "m")
    Proofreader(checks=[], llm="").check(TEXT)
    Proofreader(checks=[], ignore=["llm"]).check(TEXT)
    list(pipeline_of(Proofreader(checks=[])).check_many([TEXT]))
    list(Proofreader(checks=[]).check_many(["", "Only English.", "これは日本語です。"]))
    assert not mock.requests
    Proofreader(checks=[]).check(TEXT)
    assert mock.prose == [TEXT]


def test_the_keyword_comes_before_the_environment_and_that_before_the_users_file(monkeypatch, tmp_path):
    def named(**keywords):
        llm = llm_of(Proofreader(checks=[], **keywords))
        return llm.host, llm.model, "leaves this machine" in llm.notice()

    (tmp_path / "config.toml").write_text('version = 1\nllm = "https://a.invalid/v1"\nllm_model = "a"')
    assert named() == ("a.invalid", "a", True)
    monkeypatch.setenv("JIAODUI_LLM", "http://localhost:1/v1")
    monkeypatch.setenv("JIAODUI_LLM_MODEL", "b")
    assert named() == ("localhost:1", "b", False)
    assert named(llm="http://[::1]:2", llm_model="c") == ("[::1]:2", "c", False)
    (tmp_path / "config.toml").write_text("version = 2")
    monkeypatch.delenv("JIAODUI_LLM")
    with pytest.raises(JiaoduiError, match="newer"):
        named()


@pytest.mark.parametrize(
    ("keywords", "said"),
    [
        ({"llm": "localhost:11434", "llm_model": "m"}, "must be the URL"),
        ({"llm": f"https://me:{KEY}@a.invalid", "llm_model": "m"}, "password"),
        ({"llm": "https://a.invalid"}, "name the LLM's model"),
        ({"llm_model": "m"}, "not its URL"),
        ({"llm": True}, "takes strings"),
    ],
)
def test_a_wrong_setting_is_refused(keywords, said):
    with pytest.raises(JiaoduiError, match=said) as refused:
        Proofreader(checks=[], **keywords)
    assert KEY not in str(refused.value)


def test_the_log_says_where_the_text_goes_and_what_it_cost(mock, caplog):
    mock.answer = lambda _: corrections(RETURN, ("不在文中", "不在文里"), ("。", "！"))[:-2] + ', 7, {"original": 1}]}'
    with caplog.at_level(logging.INFO, "jiaodui.llm"):
        assert reader(mock).check(TEXT).corrected == BY_BOTH
    before, after = (record.message for record in caplog.records if record.name == "jiaodui.llm")
    assert mock.url.split("/")[2] in before
    assert "100 in, 20 out" in after
    assert "dropped: 4" in after


def test_pieces_cover_a_text_and_end_with_paragraphs():
    pieces = [LONG[start:end] for start, end in pieces_of(LONG)]
    assert "".join(pieces) == LONG
    assert all(len(piece) <= LONGEST and piece.endswith("\n") for piece in pieces)
    assert max(end - start for start, end in pieces_of("长" * 5000)) <= LONGEST


def test_only_what_has_changed_is_asked_again(mock):
    proofreader = reader(mock)
    proofreader.check(LONG)
    first = len(mock.requests)
    proofreader.check(LONG)
    assert len(mock.requests) == first > 8
    assert proofreader.check("新的开头。" + LONG + TEXT).corrected.endswith(BY_BOTH)
    assert len(mock.requests) - first <= 3


def test_replies_on_disk_serve_the_same_model_only(mock):
    for model in ("m", "m", "other"):
        remember_on_disk(proofreader := reader(mock, llm_model=model))
        assert proofreader.check(TEXT).corrected == BY_BOTH
    assert [request["model"] for request in mock.requests] == ["m", "other"]


def test_a_few_pieces_are_read_at_once_and_reports_keep_their_order(mock):
    together = threading.Barrier(3, timeout=20)

    def answer(prose):
        together.wait()
        return knowing(RETURN)(prose)

    mock.answer = answer
    reports = reader(mock).check_many(f"{number}、{TEXT}" for number in range(6))
    assert [report.corrected for report in reports] == [f"{number}、{BY_BOTH}" for number in range(6)]


def test_a_run_that_is_stopped_sends_no_more(mock):
    held = threading.Event()
    mock.answer = lambda _: held.wait(20) and corrections()

    def advance(_):
        if mock.requests:
            raise KeyboardInterrupt

    proofreader = reader(mock)
    pipeline = llm_of(proofreader).reading().added_to(pipeline_of(proofreader))
    with pytest.raises(KeyboardInterrupt):
        pipeline.check_passage(LONG, (), pipeline.survey([LONG]), advance)
    held.set()
    proofreader.check(TEXT)
    assert len(mock.requests) <= 4


@pytest.mark.parametrize(
    "fault",
    [
        Raw(429, headers=(("Retry-After", "0"),)),
        Raw(503, "Loading model"),
        Raw(200, "<html>"),
        None,
        "",
        completion(None),
        "没有发现错误。",
        Raw(400, "response_format.type must be json_schema or text"),
        Raw(400, "Unsupported value: temperature"),
        Raw(400, "parameter.enable_thinking must be set to false for non-streaming calls"),
    ],
)
def test_a_passing_fault_is_tried_again(mock, fault):
    mock.answer = in_turn(fault, corrections(RETURN))
    report = reader(mock).check(TEXT)
    assert (report.corrected, report.unread) == (BY_BOTH, [])
    assert (mock.requests[0] != mock.requests[1]) == (getattr(fault, "status", 0) == 400)


def test_llama_cpp_is_given_a_schema_once_its_model_strays_from_json(mock):
    strayed = completion("祝你身体建康！")
    mock.answer = in_turn(
        strayed._replace(body=strayed.body[:-1] + ', "timings": {"cache_n": 0}}'), corrections(RETURN)
    )
    assert reader(mock).check(TEXT).corrected == BY_BOTH
    assert ["schema" in request["response_format"] for request in mock.requests] == [False, True]


@pytest.mark.parametrize(
    "fault",
    [
        completion('{"corrections": [', "length"),
        completion(corrections(), prompt_tokens=2048),
        Raw(400, '{"error": {"message": "the request exceeds the available context size"}}'),
        Raw(500, '{"error": {"message": "Context size has been exceeded."}}'),
        Raw(413),
    ],
)
def test_a_piece_that_is_too_long_is_read_in_halves(mock, fault):
    mock.answer = lambda prose: fault if len(prose) > 100 else knowing(RETURN)(prose)
    report = reader(mock).check(LONG[:270] + "\n" + TEXT)
    assert (report.corrected, report.unread) == (LONG[:270] + "\n" + BY_BOTH, [])


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (Raw(401, f"Incorrect API key: {KEY}"), "the key was refused"),
        (Raw(402, "Insufficient Balance"), "Insufficient Balance"),
        (Raw(404, "no such model"), "check the URL"),
        (Raw(307, headers=(("Location", "/elsewhere"),)), "check the URL"),
        (Raw(429), "busy"),
        (Raw(429, headers=(("Retry-After", "3600"),)), "busy"),
        (None, "connection broke"),
        ("", "empty"),
        ("我不会。", "not a list"),
        (completion(corrections(RETURN), "length"), "cut at the limit"),
        (completion("", "content_filter"), "filter"),
    ],
)
def test_what_it_did_not_read_is_named_and_our_findings_stand(mock, monkeypatch, caplog, fault, said):
    monkeypatch.setenv("JIAODUI_LLM_KEY", KEY)
    mock.answer, proofreader = lambda _: fault, reader(mock)
    with caplog.at_level(logging.DEBUG), pytest.warns(UserWarning, match=f"did not read “{TEXT}”.*{said}") as warned:
        report = proofreader.check(TEXT)
    assert (report.corrected, [part[:2] for part in report.unread]) == (BY_US, [(0, len(TEXT))])
    assert KEY not in f"{report}{warned[0].message}{caplog.text}"
    mock.answer = knowing(RETURN)
    assert proofreader.check(TEXT).corrected == BY_BOTH


def test_a_server_that_does_not_answer_is_given_up(mock, monkeypatch):
    monkeypatch.setenv("JIAODUI_LLM_TIMEOUT", "1")
    mock.answer = lambda _: time.sleep(3)
    with pytest.warns(UserWarning, match="no reply within 1 seconds"):
        assert reader(mock).check(TEXT).corrected == BY_US


def test_a_server_that_has_stopped_is_named():
    with MockLlm() as mock:
        proofreader = reader(mock)
    with pytest.warns(UserWarning, match="could not connect to 127.0.0.1"):
        assert proofreader.check(TEXT).corrected == BY_US


def test_a_wrong_key_is_not_tried_on_a_whole_book(mock):
    mock.answer = lambda _: Raw(401)
    with pytest.warns(UserWarning, match="wants a key"):
        report = reader(mock).check(LONG)
    assert ([part[:2] for part in report.unread], len(mock.requests) <= 3) == ([(0, len(LONG))], True)


def test_one_refused_piece_costs_only_itself(mock):
    mock.answer = lambda prose: Raw(400, "Content Exists Risk") if "第200段" in prose else knowing(RETURN)(prose)
    with pytest.warns(UserWarning, match="Content Exists Risk"):
        report = reader(mock).check(LONG + TEXT)
    [(start, end, _)] = report.unread
    assert ("第200段" in LONG[start:end], end - start <= LONGEST, report.corrected) == (True, True, LONG + BY_BOTH)


def test_text_for_this_machine_goes_through_no_proxy(mock, monkeypatch):
    with MockLlm() as proxy:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        assert reader(mock).check(TEXT).corrected == BY_BOTH
    assert not proxy.requests
