"""Topics, search by meaning and similar sites, through the commands and on each kind of database."""

import random
from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import update

import sitegist as api
from extraction.meaning.vectors import DIMENSIONS
from extraction.pages.classify import classify_pages
from extraction.pages.parse import parse_page
from extraction.results import Phrase
from extraction.summary import summarize_pages
from sitegist.queries import similar
from sitegist.queries.relevance import Query, load_model
from sitegist.queries.site_vectors import SiteVectors
from storage.packing import pack_paragraphs
from storage.records import OK, CrawlResult
from storage.schema.tables import sites
from tests.queries.conftest import Sitegist
from tests.storage.sample import crawl, sql

TEXTS = {
    "dentist": (
        "Harnwick Dental Practice",
        "Our dentists offer dental implants, teeth whitening, crowns and root canal treatment to nervous patients.",
        "The hygienist treats gum disease, and our practice manager Ottoline Vexley sends reminders for check-ups.",
    ),
    "zahnarzt": (
        "Zahnarztpraxis am Markt",
        "Unsere Zahnarztpraxis bietet Ihnen Implantate, Zahnersatz, Prophylaxe und eine schonende Wurzelbehandlung.",
        "Der Zahnarzt und sein Team kümmern sich um gesunde Zähne und das Zahnfleisch der ganzen Familie.",
    ),
    "hotel": (
        "The Larch Hotel",
        "Our hotel has twelve en-suite bedrooms with sea views, and every guest enjoys a cooked breakfast.",
        "Book a double room or a family suite for a weekend break; the reception has keys in the colour mauve.",
    ),
    "bakery": (
        "Tollow Bakery",
        "We are a family bakery that bakes sourdough bread, rye loaves, pastries and birthday cakes every morning.",
        "Our bakers use stoneground flour from a local mill, and batch 40417 won a prize for its fruit loaves.",
    ),
}


@pytest.fixture(scope="module")
def results():
    found = {}
    for name, (title, *prose) in TEXTS.items():
        url, body = f"https://{name}.example/", "".join(f"<p>{text}</p>" for text in prose)
        pages = classify_pages([parse_page(f"<title>{title}</title><main><h1>{title}</h1>{body}</main>", url)])
        paragraphs = pack_paragraphs([(url, prose, ["narrative"] * len(prose))])
        found[name] = CrawlResult(OK, summary=summarize_pages(pages), paragraphs=paragraphs)
    return found


@pytest.fixture
def sitegist(store, db, results):
    for name, result in results.items():
        crawl(store, f"{name}.example", result, id=name, list="town.csv", category="Town", columns={"score": name[0]})
    return Sitegist(db)


def ids(rows):
    return [row["id"] for row in rows]


def test_topics_reach_json_csv_sql_python_and_the_screen(sitegist, store, db):
    first = sitegist.json("export")[0]["topics"][0]
    assert (first["topic"], 0.5 < first["score"] <= 1) == ("Health/Dentistry", True)
    assert sitegist.csv("export")[2]["site_topic"] == "Recreation/Lodging"
    assert sql(store, "SELECT site_topic FROM site_summaries WHERE id = 'zahnarzt'") == [("Health/Dentistry",)]
    assert sql(store, "SELECT topic, score FROM site_topics WHERE id = 'dentist' AND rank = 1") == [(*first.values(),)]
    assert "Topics: Health/Dentistry" in sitegist("show", "dentist").stdout
    assert {"topic": "Health/Dentistry", "sites": 2} in sitegist.json("topics")
    assert len(sitegist.json("topics", "--all")) == 110
    with api.Library(db) as library:
        assert library.site("dentist").topics[0].score == first["score"]


@pytest.mark.parametrize("name", ["Health/Dentistry", "health", "DENTISTRY", "Top/Health/"])
def test_the_topic_filter_takes_either_level(sitegist, name):
    assert ids(sitegist.json("export", "--topic", name)) == ["dentist", "zahnarzt"]


@pytest.mark.parametrize("name", ["Dent", "%", "/"])
def test_an_unknown_topic_is_named(sitegist, name):
    result = sitegist("search", "teeth", "--topic", name)
    assert (result.stdout, "No site has the topic" in result.stderr) == ("", True)


def test_sites_are_found_by_meaning_across_languages(sitegist):
    for query in ("toothache", "dentista", "歯医者"):
        assert set(ids(sitegist.json("search", query))[:2]) == {"dentist", "zahnarzt"}
    assert ids(sitegist.json("search", "accommodation"))[0] == "hotel"
    assert ids(sitegist.json("search", "dentista", "--language", "de")) == ["zahnarzt"]
    assert sitegist.json("search", "--exact", "toothache") == []


def test_quoted_phrases_stay_exact(sitegist):
    assert ids(sitegist.json("search", '"dental implants"')) == ["dentist"]
    assert ids(sitegist.json("search", '"dental implants" toothache')) == ["dentist"]
    assert sitegist.json("search", '"implants dental" dentist') == []


def test_a_name_or_number_in_the_text_is_found(sitegist):
    assert ids(sitegist.json("search", "Ottoline Vexley"))[0] == "dentist"
    assert ids(sitegist.json("search", "40417")) == ["bakery"]


def test_a_sites_name_is_found_as_people_type_it_but_not_by_a_few_of_its_letters(sitegist, store, results):
    summary = results["hotel"].summary
    renamed = replace(summary, lists={"gist": [Phrase("Biały Modrzew", 1, 1), *summary.lists["gist"][1:]]})
    crawl(store, "bialy.example", CrawlResult(OK, summary=renamed), id="renamed")
    assert ids(sitegist.json("search", "Biały Modrzew")) == ["renamed"]
    crawl(store, "www.quiet-larches.example", results["hotel"], id="1207")
    assert ids(sitegist.json("search", "Quiet Larches"))[0] == "1207"
    assert ids(sitegist.json("search", "https://quiet-larches.example/"))[0] == "1207"
    assert [Query(text, load_model()).is_in("Biały Modrzew") for text in ("bialymodrzew", "bia")] == [True, False]


@pytest.mark.parametrize("query", ["astronomy telescopes", "xqzvw", "?!", "tractor " * 5000])
def test_a_query_that_nothing_answers_finds_nothing(sitegist, query):
    result = sitegist("search", query)
    assert (result.stdout, result.stderr.startswith("No site matches.")) == ("", True)


def test_similar_sites_share_a_subject_in_any_language(sitegist):
    (near,) = sitegist.json("similar", "dentist")
    assert (near["id"], 0.4 < near["score"] <= 1) == ("zahnarzt", True)
    assert sitegist.json("similar", "dentist", "--language", "en") == []
    assert "No other site" in sitegist("similar", "hotel").stderr


@pytest.mark.parametrize("command", [("search", "Zahnarzt"), ("similar", "dentist")])
def test_results_carry_the_users_columns_and_a_failed_crawl(sitegist, store, command):
    failure = CrawlResult("unreachable", "it is down")
    crawl(store, "zahnarzt.example", failure, id="zahnarzt", list="town.csv", category="Town", columns={"score": "z"})
    row, line = sitegist.json(*command)[0], sitegist.csv(*command)[0]
    assert (row["category"], row["columns"], row["status"]) == ("Town", {"score": "z"}, "unreachable")
    assert (line["category"], line["list_score"], line["status"]) == ("Town", "z", "unreachable")
    assert all(text in sitegist(*command).stdout for text in ("score: z", "unreachable: it is down", "Town"))


def test_sites_without_a_vector_are_found_by_their_words_and_a_message_says_so(sitegist, store):
    with store.database.write() as connection:
        connection.execute(update(sites).values(vector=None, topics=[]))
    assert ids(sitegist.json("search", "mauve")) == ["hotel"]
    assert sitegist.json("search", "toothache") == []
    assert ids(sitegist.json("similar", "dentist")) == ["zahnarzt"]
    for command in ("search mauve", "similar dentist", "topics", "export --topic Health"):
        assert "`sitegist summarize`" in sitegist(*command.split()).stderr


def test_copies_are_similar_even_without_a_clear_topic():
    matrix = np.random.default_rng(0).normal(size=(20, DIMENSIONS))
    matrix = np.repeat(matrix / np.linalg.norm(matrix, axis=1, keepdims=True), 2, axis=0)
    vectors = SiteVectors(np.arange(40), matrix.astype(np.float32))
    assert dict(similar.nearest_sites(vectors, vectors, 1)) == {site: {site ^ 1: 1} for site in range(40)}


def test_the_nearest_sites_do_not_depend_on_the_size_of_batches(monkeypatch):
    chance = np.random.default_rng(0)
    matrix = np.repeat(chance.normal(size=(8, DIMENSIONS)), 5, axis=0) + chance.normal(size=(40, DIMENSIONS)) / 4
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    vectors = SiteVectors(np.array(random.Random(0).sample(range(1000), 40)), matrix.astype(np.float32))
    whole = dict(similar.nearest_sites(vectors, vectors, 3))
    monkeypatch.setattr(similar, "_CELLS", DIMENSIONS)
    batched = dict(similar.nearest_sites(vectors, vectors, 3))
    assert all(batched[site] == pytest.approx(near, abs=2e-4) for site, near in whole.items())
    assert all(site not in near for site, near in whole.items())
    assert sum(map(len, whole.values())) > 40
