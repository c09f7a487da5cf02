import http.server
import shutil
import ssl
import threading

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")


@pytest.fixture
def url(terminal):
    """Of a file on a loopback server whose certificate, cert.pem, nobody vouches for."""
    terminal.out(
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem"
        " -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    served = terminal.write("served/data.txt", "secret\n").parent
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(terminal.folder / "cert.pem", terminal.folder / "key.pem")

    def handle(*request):
        return http.server.SimpleHTTPRequestHandler(*request, directory=served)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handle) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}/data.txt"
        server.shutdown()


def test_a_trusted_server_is_read(terminal, jobs, url):
    terminal.env["SSL_CERT_FILE"] = str(terminal.folder / "cert.pem")
    assert jobs.run(f"transfer_input_files = {url}", script="cat data.txt") == "secret\n"


def test_an_untrusted_server_holds_the_job(jobs, url):
    jobs.submit(f"transfer_input_files = {url}", script="")
    assert "certificate verify failed" in jobs.held(1)
