import socket
import ssl
import threading
from datetime import timedelta

import pytest
from starlette.responses import PlainTextResponse

from knuckle.web import certificate
from knuckle.web.certificate import CERTIFICATE_FILE, lasting_context
from knuckle.web.guard import Guard
from knuckle.web.server import HTTPS_STEP, Https, Server, listen, listen_beside
from tests.table.support import PATIENCE_S, client, until


def made(folder):
    lasting_context(folder)
    return (folder / CERTIFICATE_FILE).read_bytes()


def test_the_certificate_is_made_once(tmp_path):
    assert made(tmp_path) == made(tmp_path)


@pytest.mark.parametrize("kept_bytes", [0, 100, -100])
def test_a_damaged_one_is_made_again(tmp_path, kept_bytes):
    first = made(tmp_path)
    (tmp_path / CERTIFICATE_FILE).write_bytes(first[:kept_bytes])
    assert made(tmp_path) not in (first, first[:kept_bytes])


def test_one_that_has_run_out_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(certificate, "LIFETIME", timedelta(hours=1))
    assert made(tmp_path) != made(tmp_path)


def test_https_has_its_usual_port_or_else_any():
    with listen(0, lan=False) as taken:
        port = taken.getsockname()[1]
        with listen_beside(port - HTTPS_STEP, lan=False) as other:
            assert other.getsockname()[1] != port
    with listen_beside(port - HTTPS_STEP, lan=False) as usual:
        assert usual.getsockname()[1] == port


def test_one_site_is_served_both_ways_and_each_is_its_own_origin(tmp_path):
    with listen(0, lan=False) as plain, listen(0, lan=False) as secure:
        https = Https(secure, lasting_context(tmp_path))
        ready = threading.Event()
        server = Server(Guard(PlainTextResponse("hello"), None, lan=False), ready.set, https)
        urls = f"http://127.0.0.1:{plain.getsockname()[1]}", f"https://127.0.0.1:{https.port}"
        thread = threading.Thread(target=server.run, args=([plain],), daemon=True)
        thread.start()
        try:
            until(ready.is_set)
            for url in urls:
                with client(url) as http:
                    statuses = [http.get("/", headers={"Origin": origin}).status_code for origin in urls]
                assert statuses == [200 if origin == url else 403 for origin in urls]
            trusting = ssl.create_default_context(cafile=tmp_path / CERTIFICATE_FILE)
            trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
            with socket.create_connection(("127.0.0.1", https.port)) as line:
                trusting.wrap_socket(line, server_hostname="localhost").close()
        finally:
            server.should_exit = True
            thread.join(PATIENCE_S)
        assert not thread.is_alive()
