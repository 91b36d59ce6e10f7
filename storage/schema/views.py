"""The views that SQL users rely on, and the search index. Both are SQL that differs a little by database."""

from sqlalchemy import Connection

from storage.packing import MARKS
from storage.records import BAD_ADDRESS
from storage.search.terms import TOKENIZER

_SITE_SUMMARIES = f"""
SELECT e.id, e.list, e.url, e.category,
       coalesce(s.status, '{BAD_ADDRESS}') AS status, coalesce(s.reason, e.problem) AS reason,
       coalesce(s.language, '') AS language, coalesce(s.pages, 0) AS pages, s.crawled_at,
       coalesce(s.summary, '') AS summary,
       s.sentences, s.notes, s.final_url, s.checked_at, e.other_columns, e.site_id
FROM entries e LEFT JOIN sites s ON s.id = e.site_id
WHERE e.is_current"""

# A site that is listed twice under one id has its phrases and pages once.
_FIRST_OF_ITS_ID = """e.is_current AND NOT EXISTS (
    SELECT 1 FROM entries twin
    WHERE twin.site_id = e.site_id AND twin.id = e.id AND twin.is_current
      AND (twin.run_id, twin.position) < (e.run_id, e.position))"""

_SITE_PHRASES = f"""
SELECT e.id, e.url, p.method, p.text, p.rank, p.phrase, p.score, p.pages, e.site_id
FROM entries e JOIN phrases p ON p.site_id = e.site_id
WHERE {_FIRST_OF_ITS_ID}"""

_SITE_PAGES = f"""
SELECT e.id, f.url AS page_url, f.title, f.outcome, f.reason, f.http_status, f.location, f.depth, e.site_id
FROM entries e JOIN sites s ON s.id = e.site_id JOIN fetches f ON f.site_id = s.id AND f.run_id = s.run_id
WHERE f.outcome NOT IN ('robots', 'sitemap', 'probe') AND {_FIRST_OF_ITS_ID}"""

_KINDS = " ".join(f"WHEN '{mark}' THEN '{kind}'" for kind, mark in MARKS.items())

_PAGE_PARAGRAPHS = f"""
SELECT e.id, t.url AS page_url, {{position}} AS position,
       CASE substr(coalesce(r.paragraph, {{text}}), 1, 1) {_KINDS} END AS kind,
       substr(coalesce(r.paragraph, {{text}}), 2) AS text, e.site_id
FROM entries e JOIN page_texts t ON t.site_id = e.site_id
CROSS JOIN {{items}}
LEFT JOIN repeated_texts r ON r.site_id = t.site_id AND r.number = {{number}}
WHERE {_FIRST_OF_ITS_ID}"""

_JSON_ARRAY = {
    "sqlite": {
        "items": "json_each(t.paragraphs) item",
        "position": "item.key + 1",
        "text": "item.value",
        "number": "CASE item.type WHEN 'integer' THEN item.value END",
    },
    "postgresql": {
        "items": "jsonb_array_elements(t.paragraphs::jsonb) WITH ORDINALITY item (value, place)",
        "position": "item.place",
        "text": "item.value #>> '{}'",
        "number": "CASE jsonb_typeof(item.value) WHEN 'number' THEN item.value::integer END",
    },
}

_SEARCH_INDEX = {
    "sqlite": [f"CREATE VIRTUAL TABLE search_index USING fts5(phrases, prose, content='', tokenize='{TOKENIZER}')"],
    "postgresql": [
        "CREATE TABLE search_index (site_id bigint PRIMARY KEY, words tsvector NOT NULL)",
        "CREATE INDEX search_index_words ON search_index USING gin (words)",
    ],
}


def views(dialect: str) -> dict[str, str]:
    return {
        "site_summaries": _SITE_SUMMARIES,
        "site_phrases": _SITE_PHRASES,
        "site_pages": _SITE_PAGES,
        "page_paragraphs": _PAGE_PARAGRAPHS.format(**_JSON_ARRAY[dialect]),
    }


def create_views(connection: Connection) -> None:
    for name, query in views(connection.dialect.name).items():
        connection.exec_driver_sql(f"CREATE VIEW {name} AS {query}")


def drop_views(connection: Connection) -> None:
    for name in views(connection.dialect.name):
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}")


def create_search_index(connection: Connection) -> None:
    for statement in _SEARCH_INDEX[connection.dialect.name]:
        connection.exec_driver_sql(statement)
