import gzip

import pytest

from crawler.lists import ListError, read_list


def record(host, title="Tarn &amp; Fell"):
    return (
        f'<ExternalPage about="http://{host}/">\n<d:Title>{title}</d:Title>\n'
        "<topic>Top/Sports/Rowing</topic>\n</ExternalPage>\n"
    )


def dump(*records):
    topic = '<Topic r:id="Top/Sports/Rowing"><link r:resource="http://a.org/"></link></Topic>\n'
    return f'<?xml version="1.0"?>\n<RDF xmlns:d="d" xmlns:r="r">\n{topic}{"".join(records)}</RDF>\n'


def test_a_dmoz_dump_gives_each_record_once(read):
    (entry,) = read(gzip.compress(dump(record("a.org")).encode()), "content.rdf.u8.gz").entries
    assert (entry.url, entry.category, entry.line) == ("http://a.org/", "Top/Sports/Rowing", 4)
    assert entry.columns == {"title": "Tarn & Fell"}


def test_a_long_dump_on_one_line_loses_no_record(read):
    hosts = [f"s{number}.org" for number in range(3000)]
    assert read(dump(*map(record, hosts)).replace("\n", "")).urls == [f"http://{host}/" for host in hosts]


@pytest.mark.parametrize("title", ["<b>open", "&undefined;", "long\n" * 60_000], ids=["tag", "entity", "long"])
def test_a_broken_record_costs_only_itself(read, title):
    reading = read(dump(record("a.org", title), record("b.org")))
    assert [(entry.url, entry.line) for entry in reading.entries] == [("http://b.org/", 8 + title.count("\n"))]
    assert len(reading.bad) == 1 and 4 <= reading.bad_lines[0] <= 7


def test_stray_ampersands_and_control_characters_are_forgiven(read):
    (entry,) = read(dump(record("a.org", "Oars &\x0b<![CDATA[R&D]]>&#11;"))).entries
    assert entry.columns["title"] == "Oars & R&D"


def test_records_in_a_comment_are_not_read(read):
    assert read(dump("<!--", record("a.org"), record("b.org"), "-->", record("c.org"))).urls == ["http://c.org/"]


def test_a_dump_that_is_cut_short_says_so(read):
    reading = read(dump(record("a.org")).removesuffix("</RDF>\n"))
    assert reading.urls == ["http://a.org/"]
    assert "cut short" in reading.bad[0].reason


def test_an_entity_is_never_fetched_wherever_it_is_declared(read, tmp_path):
    (tmp_path / "note").write_text("private")
    doctype = f'<!DOCTYPE RDF [<!ENTITY note SYSTEM "{(tmp_path / "note").as_uri()}">]>'
    with pytest.raises(ListError, match="XML entities"):
        read(dump(record("a.org", "&note;")).replace("<RDF", doctype + "<RDF"))
    late = read(dump(" " * 70_000, doctype, record("a.org", "&note;"), record("b.org")))
    assert late.urls == ["http://b.org/"]


CURLIE = 'http://a.org/\tTarn\t"Quoted, never closed\t12\nhttp://b.org/\tFell\t\t99\n'


def test_a_curlie_dump_has_no_quoting(read):
    first, second = read(CURLIE, "rdf-Alone-c.tsv").entries
    assert first.columns == {"title": "Tarn", "description": '"Quoted, never closed', "category_id": "12"}
    assert (second.url, second.category) == ("http://b.org/", "")


def test_curlie_categories_come_from_the_file_beside_it(tmp_path):
    (tmp_path / "rdf-Top-c.tsv").write_text(CURLIE)
    (tmp_path / "rdf-Top-s.tsv.gz").write_bytes(gzip.compress(b"12\tSports/Rowing\t1\tBoats\t\t\n"))
    assert [entry.category for entry in read_list(tmp_path / "rdf-Top-c.tsv")] == ["Sports/Rowing", ""]


def test_a_directory_page_gives_its_listings_and_not_its_other_links(read):
    (entry,) = read(
        """<!DOCTYPE html><title>DMOZ - Sports: Rowing</title><a href="https://social.example/">Follow us</a>
        <div class="site-item "><a href="/flag?url=a.org">Report</a>
        <a href="http://a.org/"><div>Tarn Club</div></a><div>Sculling for all.</div></div>
        <a href="https://search.example/?q=rowing">Search</a>"""
    ).entries
    assert (entry.url, entry.category, entry.line) == ("http://a.org/", "Sports/Rowing", 3)
    assert entry.columns == {"title": "Tarn Club", "description": "Sculling for all."}


def test_any_other_page_gives_its_outward_links_under_their_headings(read):
    reading = read(
        """<!-- saved from url=(0023)https://guild.example/ --><html><body>
        <nav><a href="https://shop.example/">Shop</a></nav><a href="https://www.guild.example/join">Join</a>
        <h2>Clubs</h2><a href="http://a.org/">Tarn</a> <a href="http://a.org/">more</a> <a href="tel:1">ring</a>
        <h2>Makers</h2><h3><a href="http://b.org/">Fell</a></h3>
        <footer><a href="https://host.example/">Host</a></footer>"""
    )
    assert [(e.url, e.category) for e in reading.entries] == [("http://a.org/", "Clubs"), ("http://b.org/", "Makers")]
