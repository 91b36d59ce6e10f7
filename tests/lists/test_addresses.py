import pickle
import subprocess
import sys
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.addresses import AddressError, parse_seed, without_password


@pytest.mark.parametrize(
    "typed",
    [
        "example.org",
        " WWW.Example.ORG. ",
        "http://example.org:80",
        "https://www.example.org:443/index.html",
        "example.org/Default.aspx#top",
        "example.org/?utm_source=letter&gclid=1",
        "<https://example.org/>,",
        "“example.org”",
        "\u200bexample.org\u00a0",
        "ｅｘａｍｐｌｅ。org",
        "//example.org",
        "http:/example.org",
        "http//example.org",
        "HTTP:\\\\example.org\\",
        "https://http://example.org",
        "example.org//a/../",
        "https://ann:secret@example.org",
    ],
)
def test_spellings_of_one_site_share_a_key(typed):
    assert parse_seed(typed).key == "example.org"


def test_ports_folders_subdomains_and_queries_tell_sites_apart():
    endings = ["", ":8080", "/lab", "/Lab", "/lab/a", "/p.php?id=1", "/p.php?id=2"]
    addresses = [f"example.org{ending}" for ending in endings] + ["blog.example.org", "http://example.org:443"]
    assert len({parse_seed(address).key for address in addresses}) == len(addresses)


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("WWW.Example.org:0443/Lab/team.HTML", "example.org/Lab"),
        ("http://example.org:443", "example.org:443"),
        ("www.org", "www.org"),
        ("%45xample.org/%7eann/%c3%a9/100%", "example.org/~ann/%C3%A9/100%25"),
        ("example.org/a//../b\\c/%2e%2E/d", "example.org/b/d"),
        ("example.org/a/.b/../c", "example.org/a/c"),
        ("example.org/a|b^c{d}'e ?", "example.org/a%7Cb%5Ec%7Bd%7D'e%20"),
        ("example.org/p.php?q=o'neil&b=%27|", "example.org/p.php?b=%27%7C&q=o'neil"),
        ("example.org/index.php?id=7&ref=x&utm_term=y&PHPSESSID=z", "example.org/?id=7"),
        ("example.org/?_ga=1&sessionid=2&cfid=3", "example.org/?_ga=1&cfid=3&sessionid=2"),
        ("Straße.example", "xn--strae-oqa.example"),
        ("bücher.xn--a.example", "xn--bcher-kva.xn--a.example"),
        ("１27.0.0.1.:8000", "127.0.0.1:8000"),
        ("[2001:DB8:0:0:1:0:0:1]:81", "[2001:db8::1:0:0:1]:81"),
        ("[::ffff:1.2.3.4]", "[::ffff:102:304]"),
    ],
)
def test_keys_are_those_that_the_first_release_stored(typed, key):
    assert parse_seed(typed).key == key


def test_a_bare_domain_is_tried_over_https_then_http_with_and_without_www():
    assert parse_seed("example.org/lab").attempts == (
        "https://example.org/lab",
        "https://www.example.org/lab",
        "http://example.org/lab",
        "http://www.example.org/lab",
    )


@pytest.mark.parametrize(
    ("typed", "attempts"),
    [
        ("https://example.org", ["https://example.org/", "https://www.example.org/"]),
        ("http://www.a.org", ["http://www.a.org/", "http://a.org/", "https://www.a.org/", "https://a.org/"]),
        ("127.0.0.1:8000", ["http://127.0.0.1:8000/", "https://127.0.0.1:8000/"]),
        ("localhost:8443", ["https://localhost:8443/", "http://localhost:8443/"]),
        ("localhost:80", ["http://localhost/"]),
        ("http://[0:0::1]:81/", ["http://[::1]:81/"]),
        ("ann:secret@example.org", ["https://example.org/"]),
        ("http://bücher.example.org:8080/é x", ["http://xn--bcher-kva.example.org:8080/%C3%A9%20x"]),
        ("http://straße.example:81", ["http://xn--strae-oqa.example:81/"]),
        ("http://old_shop.example.org:81/", ["http://old_shop.example.org:81/"]),
        ("http://example.org:81/%7eann/100%", ["http://example.org:81/~ann/100%25"]),
    ],
)
def test_addresses_to_try(typed, attempts):
    assert list(parse_seed(typed).attempts) == attempts


@pytest.mark.parametrize(
    ("path", "scope"),
    [
        ("", "/"),
        ("/dept/index.html", "/dept/"),
        ("/dept/staff.php", "/dept/"),
        ("/dept", "/dept/"),
        ("/v1.2", "/v1.2/"),
    ],
)
def test_scope_is_the_folder(path, scope):
    assert parse_seed(f"example.org{path}").scope == scope


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "empty"),
        ("http://[oops", "brackets"),
        ("http://[fe80::1%25eth0]/", "brackets"),
        ("ftp://example.org", "not ftp"),
        ("file:///notes.txt", "not file"),
        ("javascript:go()", "not javascript"),
        ("ann@example.org", "e-mail"),
        ("example", "domain ending"),
        ("two words.org", "space"),
        ("example..org", "domain name"),
        ("a" * 64 + ".org", "domain name"),
        ("☃.example", "international"),
        ("example.org:99999", "port"),
        ("http://example.org/, http://example.net/", "several addresses"),
        ("http://0x7f000001/", "IP address"),
        ("127.1", "IP address"),
        ("http://", "no host"),
        ("example.org/\r\nHost: other", "control"),
        ("example.org/" + "a" * 3000, "longer"),
    ],
)
def test_a_wrong_address_gets_one_short_line_with_the_cause(typed, cause):
    with pytest.raises(AddressError, match=cause) as caught:
        parse_seed(typed)
    message = str(pickle.loads(pickle.dumps(caught.value)))
    assert message.isprintable() and len(message) < 200


def test_only_the_login_holds_the_password():
    seed = parse_seed("https://ann:hun%40ter@2@example.org/lab")
    assert seed.login == ("ann", "hun@ter@2")
    assert seed.address == "https://example.org/lab"
    assert "hun" not in repr(seed)


@pytest.mark.parametrize(
    "password", ["hunter", "hunter/2", "hunter#2", "hunter?2", "hunter 2", "a@hunter", "1-hunter/"]
)
@pytest.mark.parametrize("form", ["ftp://ann:{}@x.org", "http://ann:{}@[oops", "ann:{}@x.org:0", "http:/ann:{}@x..org"])
def test_a_refusal_never_shows_the_password(form, password):
    with pytest.raises(AddressError) as caught:
        parse_seed(form.format(password))
    assert "hunter" not in f"{caught.value} {caught.value!r} {caught.value.address}"


@pytest.mark.parametrize(
    "text", ["http://localhost:8000/@ann", "ann@example.org", "See http://example.org: or ask ann@example.org"]
)
def test_text_without_a_password_is_left_alone(text):
    assert without_password(text) == text


PIECES = ["http://", "https:", "www.", "example", ".org", "ü", "1", "index.html", "%2e", "%", *"./\\:@?#[]& ,"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map(lambda pieces: "".join(["http://a", *pieces])))
def test_any_text_is_refused_or_gives_urls_that_others_read_alike(text):
    try:
        seed = parse_seed(text)
    except AddressError:
        return
    assert parse_seed(seed.address).key == replace(seed, login=None).key
    for url in seed.attempts:
        parts = urlsplit(url)
        assert url.isascii() and parts.username is None
        assert parts.hostname.removeprefix("www.") == seed.host.removeprefix("www.")
        assert parts.port == seed.port
        assert f"{parts.path}/".startswith(seed.scope)


def test_importing_loads_nothing_heavy():
    code = "import sys, crawler.lists; print(*{'scrapy', 'lxml', 'idna', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
