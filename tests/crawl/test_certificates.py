"""Which TLS certificates are trusted."""

import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.crawl.running import QUICK, run, write_list
from tests.crawl.web import answer, page


class Certified:
    """A key and its certificate. A name without a dot is an authority's; with no issuer, it signs itself."""

    def __init__(self, name, issuer=None, issuer_url=None, days_left=1):
        self.key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        self.name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
        issuer = issuer or self
        validity = now - timedelta(9), now + timedelta(days_left)
        builder = x509.CertificateBuilder(issuer.name, self.name, self.key.public_key(), 1, *validity)
        role = x509.SubjectAlternativeName([x509.DNSName(name)]) if "." in name else x509.BasicConstraints(True, None)
        builder = builder.add_extension(role, critical=False)
        if issuer_url:
            method, location = x509.AuthorityInformationAccessOID.CA_ISSUERS, x509.UniformResourceIdentifier(issuer_url)
            access = x509.AuthorityInformationAccess([x509.AccessDescription(method, location)])
            builder = builder.add_extension(access, critical=False)
        certificate = builder.sign(issuer.key, hashes.SHA256())
        self.pem, self.der = certificate.public_bytes(Encoding.PEM), certificate.public_bytes(Encoding.DER)

    def context(self, folder):
        file, context = folder / "server.pem", ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        file.write_bytes(self.pem + self.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        context.load_cert_chain(file)
        return context

    def site(self, web, folder):
        """The address of a server that shows this certificate and no other."""
        return f"https://osier.test:{web.site({'/': page('home')}, tls=self.context(folder)).port}/"


def crawl_trusting(root, seeds, folder):
    (folder / "roots.pem").write_bytes(root.pem)
    return run(folder, write_list(folder, seeds), *QUICK, env={"SSL_CERT_FILE": str(folder / "roots.pem")}).sites


def test_certificates_are_checked(web, tmp_path):
    root = Certified("Root")
    seeds = {
        "good": Certified("osier.test", root).site(web, tmp_path).removeprefix("https://"),
        "another host": Certified("rival.test", root).site(web, tmp_path),
        "expired": Certified("osier.test", root, days_left=-1).site(web, tmp_path),
        "not trusted": Certified("osier.test").site(web, tmp_path),
        "handshake": f"https://osier.test:{web.site().port}/",
    }
    sites = crawl_trusting(root, seeds, tmp_path)
    assert sites.pop("good").final_url.startswith("https://")
    for cause, site in sites.items():
        assert site.status == "tls_error"
        assert cause in site.reason


def test_issuers_that_a_server_leaves_out_are_fetched_but_trusted_only_under_a_root(web, tmp_path):
    files, root, impostor = web.site(), Certified("Root"), Certified("Impostor")
    upper = Certified("Upper", root)
    lower = Certified("Lower", upper, files.url + "upper")
    for path, issuer in {"/upper": upper, "/lower": lower, "/impostor": impostor}.items():
        files.routes[path] = answer(issuer.der, content_type="application/pkix-cert")
    leaves = {
        "incomplete": Certified("osier.test", lower, files.url + "lower"),
        "another host": Certified("rival.test", lower, files.url + "lower"),
        "own root": Certified("osier.test", impostor, files.url + "impostor"),
        "issuer gone": Certified("osier.test", Certified("Gone", root), files.url + "gone"),
    }
    sites = crawl_trusting(root, {name: leaf.site(web, tmp_path) for name, leaf in leaves.items()}, tmp_path)
    assert sites.pop("incomplete").status == "ok"
    assert {site.status for site in sites.values()} == {"tls_error"}


def test_an_issuer_that_cannot_be_read_is_a_tls_error(web, tmp_path):
    files, root = web.site(), Certified("Root")
    issuer = Certified("Odd", root)
    version_3, version_4 = bytes.fromhex("a003020102"), bytes.fromhex("a003020103")
    files.routes["/odd"] = answer(issuer.der.replace(version_3, version_4, 1))
    seeds = {"odd": Certified("osier.test", issuer, files.url + "odd").site(web, tmp_path)}
    assert crawl_trusting(root, seeds, tmp_path)["odd"].status == "tls_error"


def test_an_issuer_is_not_fetched_from_a_private_address(web, tmp_path):
    files = web.site()
    leaf = Certified("osier.test", Certified("Lower"), files.url + "lower")
    typed = leaf.site(web, tmp_path).replace("osier.test", "localhost")
    assert (run(tmp_path, typed).site.status, files.requests) == ("tls_error", [])
