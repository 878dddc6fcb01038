import http.client
import io
import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import docx
import httpx
import language_tool_python
import openpyxl
import pypdf
import pytest
import xlsxwriter
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas
from serving import serving, serving_script

SLIP = "祝你身体建康！"


_client = httpx.Client(timeout=120, trust_env=False, limits=httpx.Limits(max_keepalive_connections=0))
post, get = _client.post, _client.get


def test_one_text_and_many(server):
    answer = post(f"{server}/v1/check", json={"text": f"🎂{SLIP}", "language": "zh"}).json()
    [edit] = answer["edits"]
    assert (answer["corrected"], edit["start"], edit["term"]) == ("🎂祝你身体健康！", 5, "建康")
    assert (edit["rule"], edit["readings"]["健"], "同音" in edit["message"]) == ("spelling.character", "jiàn", True)
    many = post(f"{server}/v1/check-many", json={"texts": [SLIP, "", "高数"], "protect": ["建康"]}).json()
    assert [report["corrected"] for report in many["reports"]] == [SLIP, "", "高等数学"]
    assert 'jiaodui_requests_total{route="/v1/check-many",status="200"}' in get(f"{server}/metrics").text


def test_concurrent_requests_get_their_own_results(server):
    def ask(n):
        return post(f"{server}/v1/check", json={"text": f"{n}\n{SLIP}"}).json()["corrected"]

    with ThreadPoolExecutor(16) as clients:
        assert list(clients.map(ask, range(32))) == [f"{n}\n祝你身体健康！" for n in range(32)]


def test_a_word_file_comes_back_with_tracked_changes(server):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(SLIP)
    document.save(file)
    _, fixed = reviewed(server, "a.docx", file.getvalue())
    assert docx.Document(fixed).element.xpath("//w:ins//w:t/text()") == ["健"]
    refused = post(f"{server}/page/review", content=b'{"name": "a.docx"}\n' + file.getvalue()[:900])
    assert (refused.status_code, "damaged" in refused.json()["detail"]) == (400, True)


RULED = "祝你身体建康。请于6月31日前报名。快跑！！！！"
NUMBERED = "一、总则\n二、范围\n四、附则\n"


@pytest.mark.parametrize(
    ("choices", "edits", "notes"),
    [
        ({}, ["spelling.character"], ["date.impossible"]),
        ({"profile": "publishing"}, ["spelling.character", "punctuation.emphasis"], ["date.impossible"]),
        ({"select": ["punctuation.emphasis"], "ignore": ["punctuation", "spelling"]}, ["punctuation.emphasis"], ["date.impossible"]),
        ({"ignore": ["date"]}, ["spelling.character"], []),
    ],
)  # fmt: skip
def test_profile_select_and_ignore(ruled, choices, edits, notes):
    one = post(f"{ruled}/v1/check", json={"text": RULED} | choices).json()
    assert [[found["rule"] for found in one[key]] for key in ("edits", "notes")] == [edits, notes]
    assert post(f"{ruled}/v1/check-many", json={"texts": [RULED]} | choices).json() == {"reports": [one]}


def test_rules_are_listed_and_an_unknown_one_is_refused(ruled):
    listed = {rule["name"]: rule for rule in get(f"{ruled}/v1/rules", params={"language": "zh"}).json()["rules"]}
    enabled = [listed[name]["enabled"] for name in ("date.impossible", "date.weekday", "punctuation.emphasis")]
    assert (enabled, "叹号" in listed["punctuation.emphasis"]["title"]) == ([True, False, False], True)
    refused = post(f"{ruled}/v1/check", json={"text": "", "ignore": ["dates"], "language": "zh"})
    assert (refused.status_code, "date" in refused.text, "规则" in refused.text) == (400, True, True)


def matches(url, text, **form):
    return post(f"{url}/v2/check", data={"language": "zh-CN", "text": text} | form).json()["matches"]


@pytest.mark.parametrize(
    ("form", "ids"),
    [
        ({}, ["ZH_SPELLING", "ZH_DATE_IMPOSSIBLE"]),
        ({"profile": "publishing", "disabledCategories": "TYPOS,DATE"}, ["ZH_PUNCTUATION_EMPHASIS"]),
        ({"enabledRules": "ZH_PUNCTUATION_EMPHASIS,EN_QUOTES", "disabledRules": "spelling,ZH_DATE_IMPOSSIBLE"}, ["ZH_PUNCTUATION_EMPHASIS"]),
        ({"profile": "publishing", "disabledRules": "ZH_PUNCTUATION,ZH_SPELLING"}, ["ZH_DATE_IMPOSSIBLE"]),
        ({"enabledOnly": "true", "enabledCategories": "TYPOS"}, ["ZH_SPELLING"]),
    ],
)  # fmt: skip
def test_languagetool_chooses_rules(ruled, form, ids):
    assert [match["rule"]["id"] for match in matches(ruled, RULED, **form)] == ids


def test_a_note_is_a_match_without_replacements(ruled):
    note = matches(ruled, RULED)[1]
    assert (RULED[note["offset"] :][: note["length"]], note["replacements"]) == ("6月31日", [])


def test_each_match_is_in_one_of_the_add_ons_two_modes(ruled):
    modes = "all", "textLevelOnly", "allButTextLevelOnly"
    every, of_text, others = (matches(ruled, NUMBERED + RULED, mode=mode) for mode in modes)
    assert (len(of_text), len(others), of_text + others) == (1, 2, every)


def test_a_piece_ends_where_the_check_has_come_when_its_time_is_up(scripted):
    scripted.script.go_on.clear()
    order = {"text": "建康。\n问提。稍等。建康。", "least": 1, "seconds": 0}
    piece = post(f"{scripted.url}/page/piece", json=order).json()
    assert (piece["end"], [edit["original"] for edit in piece["edits"]]) == (7, ["建", "提"])


def reviewed(url, name, content):
    """A file's findings, and the file with all of them accepted."""
    lines = post(f"{url}/page/review", content=json.dumps({"name": name}).encode() + b"\n" + content).iter_lines()
    *_, last, end = (event for event in map(json.loads, lines) if event.keys() != {"share"})
    assert (end["finished"], end["warnings"]) == (True, [])
    order = json.dumps({"name": name, "wanted": "file", "edits": last["findings"]}).encode()
    answer = post(f"{url}/page/download", content=order + b"\n" + content).raise_for_status()
    return last["findings"], io.BytesIO(answer.content)


def test_a_string_that_cells_share_is_one_decision(scripted):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet().write_column(0, 0, [SLIP, SLIP])
    [found], fixed = reviewed(scripted.url, "a.xlsx", file.getvalue())
    assert found["where"] == "Sheet1!A1, Sheet1!A2"
    assert list(openpyxl.load_workbook(fixed).active.values) == [("祝你身体健康！",)] * 2


def test_a_pdf_comes_back_marked(scripted):
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("STSong-Light"))
    canvas = Canvas(None, initialFontName="STSong-Light")
    canvas.drawString(72, 720, SLIP)
    [found], marked = reviewed(scripted.url, "a.pdf", canvas.getpdfdata())
    assert found["page"] == 1
    assert "健" in pypdf.PdfReader(marked).pages[0]["/Annots"][0].get_object()["/Contents"]


@pytest.mark.parametrize(
    "changes",
    [[{"original": "健"}], [{"start": 40, "end": 41}], [{"start": -3}], [{"rule": "none"}], [{"replacement": "\0"}], [{}, {}]],
)  # fmt: skip
def test_decisions_that_do_not_fit_their_file_are_refused(scripted, changes):
    def download(edits):
        order = {"name": "a.txt", "wanted": "file", "edits": edits}
        return post(f"{scripted.url}/page/download", content=f"{json.dumps(order)}\n{SLIP}")

    [found] = post(f"{scripted.url}/v1/check", json={"text": SLIP}).json()["edits"]
    assert download([found]).text == "祝你身体健康！"
    assert download([found | change for change in changes]).status_code == 400


OWN_RULES = 'version = 1\n[[rule]]\nname = "best"\nwords = ["最佳"]\nmessage = "广告用语"'


def test_a_request_may_bring_its_own_rules_and_any_sensitivity(scripted):
    def check(rules):
        return post(f"{scripted.url}/v1/check", json={"text": "最佳产品", "rules": rules, "sensitivity": "thorough"})

    assert [(note["rule"], note["message"]) for note in check(OWN_RULES).json()["notes"]] == [("own.best", "广告用语")]
    assert check("").json()["notes"] == []
    refused = check(OWN_RULES.replace("words", "word"))
    assert (refused.status_code, refused.json()["detail"][:8]) == (400, "rules:4:")


def test_schemathesis(scripted, tmp_path, monkeypatch):
    hooks = "import schemathesis\nfrom hypothesis.strategies import just\n"
    (tmp_path / "hooks.py").write_text(f"{hooks}schemathesis.openapi.format('toml', just({OWN_RULES!a}))")
    monkeypatch.setenv("SCHEMATHESIS_HOOKS", "hooks")
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{scripted.url}/openapi.json"]
    options = ["--seed", "1", "--max-examples", "10", "--request-timeout", "120"]
    result = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_the_languagetool_client(server):
    tool = language_tool_python.LanguageTool("zh-CN", remote_server=server)
    text = f"生日快乐🎂🎉{SLIP}\n<b>高数</b>很难。"
    assert [(match.rule_id, match.replacements[0]) for match in tool.check(text)] == [
        ("ZH_SPELLING", "健"),
        ("ZH_GLOSSARY", "高等数学"),
    ]
    assert tool.correct(text) == "生日快乐🎂🎉祝你身体健康！\n<b>高等数学</b>很难。"
    tool.disabled_rules = {"ZH_SPELLING"}
    assert len(tool.check(text)) == 1


def test_languagetool_offsets_count_utf16_units_with_the_markup(server):
    pieces = [
        {"markup": "<p 建康>", "interpretAs": "\n\n"}, {"text": "🎂" * 30 + "。祝你身体"}, {"markup": "<b>"},
        {"text": "建康！高"}, {"markup": "</b>"}, {"text": "数"},
    ]  # fmt: skip
    answer = post(f"{server}/v2/check", data={"language": "auto", "data": json.dumps({"annotation": pieces})}).json()
    slip, term = answer["matches"]
    assert (slip["offset"], slip["length"], slip["sentence"]) == (74, 1, SLIP)
    assert slip["context"] == {"text": "..." + "🎂" * 16 + "。祝你身体<b>建康！高</b>数", "offset": 43, "length": 1}
    assert (term["offset"], term["length"], term["replacements"]) == (77, 6, [{"value": "高</b>等数学"}])
    assert answer["sentenceRanges"] == [[6, 67], [67, 77], [77, 83]]


@pytest.mark.parametrize(
    ("form", "status"),
    [
        ({"text": "好"}, 400),
        ({"language": "en-US", "text": "好"}, 400),
        ({"language": "zh-CN"}, 400),
        ({"language": "zh-CN", "text": "好", "data": "{}"}, 400),
        ({"language": "zh-CN", "data": '{"annotation": [{"text": 1}]}'}, 400),
        ({"language": "zh-CN", "text": "好", "enabledOnly": "true"}, 400),
        ({"language": "zh-CN", "text": "好" * 2001}, 413),
    ],
)
def test_languagetool_errors(server, form, status):
    answer = post(f"{server}/v2/check", data=form)
    assert (answer.status_code, answer.text[:7]) == (status, "Error: ")


def test_languagetools_other_routes(server):
    assert get(f"{server}/v2/maxtextlength").text == "2000"
    assert get(f"{server}/v2/healthcheck").status_code == 200
    assert get(f"{server}/v2/nothing").text.startswith("Error: ")


def unfinished_post(url, headers, body=b""):
    connection = socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=60)
    connection.sendall(f"POST /v1/check HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n\r\n".encode() + body)
    return connection


@pytest.mark.parametrize(
    ("headers", "body"),
    [("Content-Length: 999999999", b""), ("Transfer-Encoding: chunked", b"fffff\r\n" + b" " * 600_000)],
    ids=["declared", "chunked"],
)
def test_too_large_a_body_is_refused_before_it_ends(server, headers, body):
    with unfinished_post(server, headers, body) as connection:
        answer = http.client.HTTPResponse(connection)
        answer.begin()
        assert answer.status == 413


def wait_for_requests_in_progress(url, count):
    for _ in range(600):
        if f"jiaodui_requests_in_progress {count}.0" in get(f"{url}/metrics").text:
            return
        time.sleep(0.05)
    pytest.fail(f"the server never had {count} requests in progress")


def test_clients_that_stop_in_mid_body_lose_their_places():
    with serving_script(max_requests=2, patience_seconds=0.3) as server:
        for connection in [unfinished_post(server.url, "Content-Length: 10", b"{") for _ in range(2)]:
            with connection:
                assert connection.recv(12) == b"HTTP/1.1 408"
        wait_for_requests_in_progress(server.url, 0)
        assert post(f"{server.url}/v1/check", json={"text": SLIP}).status_code == 200


def test_an_offer_of_http2_is_passed_over(scripted):
    """Java's client makes one with every request."""
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAEAAEAAAAIAAAAB"}
    answer = post(f"{scripted.url}/v2/check", data={"language": "zh-CN", "text": SLIP}, headers=offer)
    assert (scripted.config.http, len(answer.json()["matches"])) == ("h11", 1)


def test_a_request_that_outlasts_the_grace_gets_503(capfd):
    with serving_script(grace_seconds=0.1) as server, ThreadPoolExecutor() as client:
        slow = client.submit(post, f"{server.url}/v1/check", json={"text": "稍等"})
        wait_for_requests_in_progress(server.url, 1)
        server.should_exit = True
        assert (slow.result().status_code, slow.result().json()) == (503, {"detail": "the server is stopping"})
    assert capfd.readouterr().err == ""


def test_key_origins_a_full_queue_and_a_quiet_clean_stop(tmp_path):
    flags = "--api-key", "secret", "--allow-origin", "https://school.example", "--max-requests", "1"
    with serving(tmp_path, *flags) as process:
        url, key = process.url, {"Authorization": "Bearer secret"}
        assert post(f"{url}/v1/check", json={"text": SLIP}).status_code == 401
        assert get(f"{url}/v2/check", params={"language": "zh-CN", "text": SLIP, "apiKey": "错"}).status_code == 401
        assert get(f"{url}/v2/check", params={"language": "zh-CN", "text": SLIP, "apiKey": "secret"}).json()["matches"]
        for origin, allowed in (("https://school.example", True), ("https://other.example", False)):
            answer = post(f"{url}/v1/check", json={"text": SLIP}, headers=key | {"Origin": origin})
            assert ("access-control-allow-origin" in answer.headers) == allowed

        with unfinished_post(url, "Content-Length: 10"):
            wait_for_requests_in_progress(url, 1)
            assert post(f"{url}/v1/check", json={"text": SLIP}, headers=key).status_code == 503
            assert get(f"{url}/health").json() == {"status": "ok"}
        wait_for_requests_in_progress(url, 0)

        with ThreadPoolExecutor() as client:
            text = "".join(f"第{n}位同学来了。{SLIP}" for n in range(40))
            last = client.submit(post, f"{url}/v1/check", json={"text": text}, headers=key)
            wait_for_requests_in_progress(url, 1)
            process.terminate()
            assert len(last.result().json()["edits"]) == 40
        assert (process.stdout.read(), process.wait()) == ("", 0)
