"""What a row's notes tell of how its site was read."""

import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.crawl.running import QUICK, run, serving
from tests.crawl.test_certificates import Certified
from tests.crawl.web import answer, linked_pages, page

MINUTES = [f"/minutes/{year}" for year in range(12)]


@serving(
    {"/": page("home", "/p1", *(f"{path}.PDF" for path in MINUTES)), "/p1": page("p1")},
    {"/": page("home", *MINUTES)} | dict.fromkeys(MINUTES, answer("%PDF-1.7", content_type="application/pdf")),
)
def test_a_site_that_is_mostly_links_to_documents_has_a_note(site):
    assert "Most of its links lead to 12 PDFs or other files, which are not read." in site.notes


@serving(linked_pages(8) | {"/p1": page("p1", *(f"{path}.pdf" for path in MINUTES[:4]))})
def test_a_few_documents_get_no_note(site):
    assert not any("PDF" in note for note in site.notes)


def test_falling_back_to_http_for_a_bad_certificate_has_a_note(tmp_path):
    certified, context = Certified("osier.test"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    key = certified.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (tmp_path / "server.pem").write_bytes(certified.pem + key)
    context.load_cert_chain(tmp_path / "server.pem")

    class BothSchemes(BaseHTTPRequestHandler):
        def setup(self):
            if not self.request.recv(1, socket.MSG_PEEK).isalpha():
                self.request = context.wrap_socket(self.request, server_side=True)
            super().setup()

        def do_GET(self):
            self.wfile.write(answer(page("home"), Connection="close"))

    with ThreadingHTTPServer(("127.0.0.1", 0), BothSchemes) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = run(tmp_path, f"osier.test:{server.server_port}", *QUICK).site
        server.shutdown()
    assert site.status == "ok"
    assert "It was read over plain http, as the TLS certificate is expired or not trusted." in site.notes
