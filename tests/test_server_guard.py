"""Who may ask, what a request can reach, and what is left of it afterwards."""

import gc
import http.client
import io
import os
import signal
import subprocess
import sys
import zipfile

import httpx2
import pytest
from serving import CHAT, TOKEN, eventually, jobs, refused

from connote.conversation.turns import Turn
from connote.server import guard
from connote.server.jobs import Job

pytest_plugins = ["serving"]

READ = {"url": "/api/read", "json": {"dialogue": CHAT}}
TITLED = "Plans of the heist\n\n[14/03/2025, 09:30:00] Ana: Meet at the vault\n"


@pytest.mark.parametrize(
    "options", [["--host", "0.0.0.0"], ["--host", ""], ["--allow-host", "connote.test"]]
)
def test_only_loopback_goes_without_a_token(cli, monkeypatch, options):
    monkeypatch.delenv("CONNOTE_TOKEN", raising=False)
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it listened"))
    assert "needs a token" in cli("serve", *options).refusal


def test_the_command_refuses_what_cannot_work(cli, client, monkeypatch):
    assert "already in use" in cli("serve", "--port", client.base_url.port).refusal
    assert "unknown model" in cli("serve", "--port", 0, "--infer-model", "nonesuch").refusal
    monkeypatch.setenv("CONNOTE_TOKEN", "short")
    assert "at least 16" in cli("serve", "--port", 0).refusal


def test_the_token(serve):
    client = serve(token=TOKEN)
    for given in ("Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", "Bearer é".encode()):
        assert "token" in refused(client.post(**READ, headers={"Authorization": given}), 401)
    assert client.post(**READ, headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        if path != "/api/health":
            assert [*methods] == ["post"] and client.post(path).status_code == 401


def test_foreign_hosts_and_origins(serve):
    client = serve(token=TOKEN, host_names=["Connote.test"])
    port = client.base_url.port

    def status(**headers):
        return client.post(**READ, headers={"Authorization": f"Bearer {TOKEN}", **headers})

    for host in (f"localhost:{port}", f"[::1]:{port}", "connote.test"):
        assert status(Host=host, Origin=f"http://{host}").status_code == 200
    for host in ("other.test", "localhost.other.test", "[", ""):
        assert "Host" in refused(status(Host=host), 403)
    for origin in ("http://other.test", "null", f"http://127.0.0.1:{port + 1}", ""):
        assert "other sites" in refused(status(Origin=origin), 403)
    assert client.get("/", headers={"Host": "other.test"}).status_code == 403
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]


def test_a_request_names_no_file_and_no_model(client, tmp_path):
    path = tmp_path / "chat.txt"
    path.write_text(CHAT + " The dog saw a sheep.")
    for route in ("read", "summarize"):
        response = client.post(f"/api/{route}", json={"dialogue": str(path)})
        assert "no line of the form" in refused(response, 422)
    pair = {"concepts": ["dog", "sheep"]}
    rows = {"summarize": {"dialogue": CHAT}, "infer": {"head": "Ana sings"}, "explain": pair}
    for route, row in rows.items():
        for key in ("model", "knowledge_model", "retriever", "corpus", "path"):
            response = client.post(f"/api/{route}", json=row | {key: str(path)})
            assert refused(response, 422) == f'"{key}" is not a known key'
    result = client.post("/api/explain", json=pair | {"passages": [str(path)]}).json()
    assert [one["contexts"] for one in result["sentences"]] == [[], [], []]
    assert client.get("/static/%2e%2e/app.py").status_code == 404


def test_oversized_bodies(serve):
    client, line = serve(max_megabytes=1), b"Ana: " + b"hi " * 331 + b"h\n"
    assert len(client.post("/api/upload", content=line * 1000).json()["turns"]) == 1000
    for route in ("/api/upload", "/api/summarize"):
        for body in (line * 1000 + b"!", iter([line] * 1001)):
            assert "limit of 1 MB" in refused(client.post(route, content=body), 413)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("chat.txt", line * 1001)
    assert "limit of 1 MB" in refused(client.post("/api/upload", content=packed.getvalue()), 422)


def test_a_body_that_never_ends_gives_up_its_place(serve, monkeypatch):
    client = serve(queue=1)
    connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port, timeout=60)
    with monkeypatch.context() as patch:
        patch.setattr(guard, "BODY_SECONDS", 0.05)
        connection.request("POST", "/api/read", "{", {"Content-Length": "9"})
        assert connection.getresponse().status == 408
    connection.close()
    assert client.post(**READ).status_code == 200


def test_a_fault_is_logged_without_the_text(client, script, caplog):
    def fail(text):
        raise RuntimeError(text)

    script("summary", fail)
    assert "keys" not in refused(client.post("/api/summarize", json={"dialogue": CHAT}), 500)
    assert "RuntimeError" in caplog.text and "keys" not in caplog.text


def test_no_conversation_stays_in_memory(client):
    assert client.post("/api/summarize", json={"dialogue": f"{CHAT} By the vault."}).is_success
    client.close()

    def is_forgotten():
        gc.collect()
        kept = [one for one in gc.get_objects() if type(one) in (Job, Turn)]
        return not any("vault" in str(vars(one)) for one in kept)

    eventually(is_forgotten)


def test_the_command_serves_loopback_and_neither_logs_nor_writes_text(tmp_path):
    names = ("HOME", "CONNOTE_HOME", "TMPDIR")
    environment = os.environ | dict.fromkeys(names, str(tmp_path)) | {"CONNOTE_TOKEN": ""}
    command = [sys.executable, "-m", "connote", "serve", "--port", "0"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=environment, cwd=tmp_path, **output) as server:
        try:
            url = server.stdout.readline().split()[3]
            assert url.startswith("http://127.0.0.1:")
            with httpx2.Client(base_url=url, timeout=60, trust_env=False) as client:
                result = client.post("/api/upload?chat=chat", content=TITLED).json()
                assert result["notices"] == ["Left out as a title: Plans of the heist"]
                assert refused(client.post("/api/upload?chat=vault", content=TITLED), 422)
                eventually(lambda: not jobs(client))
        finally:
            server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=60)[0] == ""
    assert not [*tmp_path.iterdir()]
