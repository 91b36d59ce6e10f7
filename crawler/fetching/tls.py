"""The certificates that TLS connections trust, and the completion of a chain that a server sends only in part."""

import asyncio
import ssl
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

import certifi
from cryptography import x509
from cryptography.hazmat.primitives.serialization import pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID
from OpenSSL import SSL, crypto
from twisted.internet._sslverify import ClientTLSOptions
from twisted.internet.ssl import AcceptableCiphers, Certificate, CertificateOptions, trustRootFromCertificates
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer

from crawler.fetching.private_addresses import host_and_port
from crawler.fetching.proxies import Proxy

MAX_MISSING_LINKS = 3

_PEM_END = b"-----END CERTIFICATE-----"


def _bundle_path() -> str:
    return ssl.get_default_verify_paths().cafile or certifi.where()


@cache
def _trusted() -> dict[bytes, crypto.X509]:
    """The trusted certificates, by fingerprint.

    Twisted would read the system's file for each connection, and find none on Windows or macOS.
    """
    bundle = Path(_bundle_path()).read_bytes()
    roots = [crypto.load_certificate(crypto.FILETYPE_PEM, pem + _PEM_END) for pem in bundle.split(_PEM_END)[:-1]]
    return {root.digest("sha256"): root for root in roots}


@implementer(IPolicyForHTTPS)
class Policy:
    """Twisted's checks of a server's chain and name, against the trusted certificates."""

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:
        # `optionsForClientTLS` would build a context, and fill its store of certificates, for each connection.
        return ClientTLSOptions(lambda _: SSL.Connection(_context()), hostname.decode())


@cache
def _context() -> SSL.Context:
    roots = trustRootFromCertificates(map(Certificate, _trusted().values()))  # type: ignore[no-untyped-call]
    ciphers = AcceptableCiphers.fromOpenSSLCipherString("DEFAULT")  # type: ignore[no-untyped-call]
    # As tolerant of old servers as Scrapy is.
    return CertificateOptions(trustRoot=roots, fixBrokenPeers=True, acceptableCiphers=ciphers).getContext()


async def served_certificate(host: str, port: int, address: str, proxy: Proxy | None) -> x509.Certificate:
    """A server's own certificate, unchecked. `address` is that of the proxy if there is one, else the server's."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    reader, writer = await asyncio.open_connection(address, host_and_port(proxy.url)[1] if proxy else port)
    with closing(writer):
        if proxy:
            await _open_tunnel(reader, writer, proxy, f"[{host}]:{port}" if ":" in host else f"{host}:{port}")
        await writer.start_tls(context, server_hostname=host)
        return x509.load_der_x509_certificate(writer.get_extra_info("ssl_object").getpeercert(binary_form=True))


async def _open_tunnel(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, proxy: Proxy, target: str) -> None:
    """Send CONNECT to the proxy. If it refuses, the TLS handshake that follows fails."""
    if proxy.url.startswith("https:"):
        await writer.start_tls(
            ssl.create_default_context(cafile=_bundle_path()), server_hostname=host_and_port(proxy.url)[0]
        )
    login = b"Proxy-Authorization: %s\r\n" % proxy.authorization if proxy.authorization else b""
    writer.write(f"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n".encode() + login + b"\r\n")
    await reader.readuntil(b"\r\n\r\n")


async def complete_chain(served: x509.Certificate, download: Callable[[str], Awaitable[bytes]]) -> bool:
    """Fetch the issuers that a certificate names, as browsers do. They are kept only if they lead to a trusted root."""
    store = crypto.X509Store()
    for certificate in _trusted().values():
        store.add_cert(certificate)
    leaf, last = crypto.X509.from_cryptography(served), served
    issuers: list[crypto.X509] = []
    for _ in range(MAX_MISSING_LINKS):
        url = _issuer_url(last)
        found = _certificates_in(await download(url)) if url else []
        if not found:
            break
        last = found[0]
        issuers += map(crypto.X509.from_cryptography, found)
        with suppress(crypto.X509StoreContextError):
            chain = crypto.X509StoreContext(store, leaf, issuers).get_verified_chain()
            _trusted().update((issuer.digest("sha256"), issuer) for issuer in chain[1:])
            _context.cache_clear()
            return True
    return False


def _issuer_url(certificate: x509.Certificate) -> str:
    with suppress(x509.ExtensionNotFound):
        for access in certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value:
            url = str(access.access_location.value)
            if access.access_method == AuthorityInformationAccessOID.CA_ISSUERS and url.startswith("http:"):
                return url
    return ""


def _certificates_in(file: bytes) -> list[x509.Certificate]:
    """RFC 5280 allows one certificate in DER or a PKCS #7 bundle."""
    with suppress(ValueError):
        return [x509.load_der_x509_certificate(file)]
    with suppress(ValueError):
        return pkcs7.load_der_pkcs7_certificates(file)
    return []
