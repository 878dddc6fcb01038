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
import pytest
from serving import serving

SLIP = "祝你身体建康！"


def post(url, **keywords):
    return httpx.post(url, timeout=120, trust_env=False, **keywords)


def get(url, **keywords):
    return httpx.get(url, timeout=120, trust_env=False, **keywords)


def test_one_text_and_many(server):
    answer = post(f"{server}/v1/check", json={"text": f"🎂{SLIP}", "language": "zh"}).json()
    [edit] = answer["edits"]
    assert (answer["corrected"], edit["start"], edit["term"]) == ("🎂祝你身体健康！", 5, "建康")
    assert (edit["message"], edit["readings"]["健"]) == ("同音（jian），形近", "jiàn")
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
    answer = post(f"{server}/page/file", params={"name": "a.docx"}, content=file.getvalue())
    assert answer.headers["X-Jiaodui-Changes"] == "1"
    assert docx.Document(io.BytesIO(answer.content)).element.xpath("//w:ins//w:t/text()") == ["健"]
    refused = post(f"{server}/page/file", params={"name": "a.pdf"}, content=b"%PDF-")
    assert (refused.status_code, "does not read .pdf" in refused.json()["detail"]) == (400, True)


def test_schemathesis(server, tmp_path):
    command = ["-m", "schemathesis.cli", "run", f"{server}/openapi.json", "--seed", "1", "--max-examples", "10"]
    result = subprocess.run([sys.executable, *command], cwd=tmp_path, capture_output=True, text=True)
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
    [("Content-Length: 999999999", b""), ("Transfer-Encoding: chunked", b"fffff\r\n" + b" " * 100_000)],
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
            text = "".join(f"第{n}位同学，{SLIP}" for n in range(40))
            last = client.submit(post, f"{url}/v1/check", json={"text": text}, headers=key)
            wait_for_requests_in_progress(url, 1)
            process.terminate()
            assert len(last.result().json()["edits"]) == 40
        assert (process.stdout.read(), process.wait()) == ("", 0)
