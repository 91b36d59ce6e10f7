"""The views that SQL users rely on. Users build on them, so a later release may only add columns, at the end."""

from sqlalchemy import Connection, inspect

from storage.layout import SITE_COLUMNS
from storage.packing import MARKS
from storage.records import BAD_ADDRESS
from storage.schema.tables import CURRENT

_SITE_SUMMARIES = f"""
SELECT e.id, coalesce(l.label, e.list) AS list, e.url, e.category,
       coalesce(s.status, '{BAD_ADDRESS}') AS status, coalesce(s.reason, e.problem) AS reason,
       coalesce(s.language, '') AS language, coalesce(s.pages, 0) AS pages, s.crawled_at,
       coalesce(s.summary, '') AS summary,
       s.sentences, s.notes, s.final_url, s.checked_at, e.other_columns, e.site_id{{site_columns}}
FROM entries e LEFT JOIN sites s ON s.id = e.site_id LEFT JOIN lists l ON l.file = e.file
WHERE e.state = '{CURRENT}'"""

# A site that is listed twice under one id has its phrases and pages once.
_FIRST_OF_ITS_ID = f"""e.state = '{CURRENT}' AND NOT EXISTS (
    SELECT 1 FROM entries twin
    WHERE twin.site_id = e.site_id AND twin.id = e.id AND twin.state = '{CURRENT}'
      AND (twin.run_id, twin.position) < (e.run_id, e.position))"""

_SITE_PHRASES = f"""
SELECT e.id, e.url, p.method, p.text, p.rank, p.phrase, p.score, p.pages, e.site_id
FROM entries e JOIN phrases p ON p.site_id = e.site_id
WHERE {_FIRST_OF_ITS_ID}"""

_SITE_TOPICS = f"""
SELECT e.id, e.url, {{position}} AS rank, {{topic}} AS topic, {{score}} AS score, e.site_id
FROM entries e JOIN sites s ON s.id = e.site_id CROSS JOIN {{items}}
WHERE {_FIRST_OF_ITS_ID}"""

_TOPIC_RECORDS = {
    "sqlite": {
        "items": "json_each(s.topics) item",
        "position": "item.key + 1",
        "topic": "json_extract(item.value, '$.topic')",
        "score": "json_extract(item.value, '$.score')",
    },
    "postgresql": {
        "items": "json_array_elements(s.topics) WITH ORDINALITY item (value, place)",
        "position": "item.place",
        "topic": "item.value ->> 'topic'",
        "score": "(item.value ->> 'score')::float8",
    },
}

_SITE_PAGES = f"""
SELECT e.id, f.url AS page_url, f.title, f.outcome, f.reason, f.http_status, f.location, f.depth, e.site_id
FROM entries e JOIN sites s ON s.id = e.site_id JOIN fetches f ON f.site_id = s.id AND f.run_id = s.run_id
WHERE f.outcome <> 'probe' AND {_FIRST_OF_ITS_ID}"""

_SITE_HISTORY = f"""
SELECT e.id, e.url, o.happened_at, nullif(o.event, '') AS event, o.status, o.reason,
       o.old_name, o.new_name, o.old_topic, o.new_topic, o.old_url, o.new_url, o.came, o.went, e.site_id
FROM entries e JOIN outcomes o ON o.site_id = e.site_id
WHERE {_FIRST_OF_ITS_ID}"""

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
_KEY_OF_FIRST_RECORD = {"sqlite": "json_extract(s.{}, '$[0].{}')", "postgresql": "s.{} -> 0 ->> '{}'"}


def views(dialect: str) -> dict[str, str]:
    site_columns = ""
    for column in SITE_COLUMNS:
        value = _KEY_OF_FIRST_RECORD[dialect].format(column.field, column.key) if column.key else f"s.{column.field}"
        site_columns += f", {value} AS {column.name}"
    return {
        "site_summaries": _SITE_SUMMARIES.format(site_columns=site_columns),
        "site_phrases": _SITE_PHRASES,
        "site_topics": _SITE_TOPICS.format(**_TOPIC_RECORDS[dialect]),
        "site_pages": _SITE_PAGES,
        "page_paragraphs": _PAGE_PARAGRAPHS.format(**_JSON_ARRAY[dialect]),
        "site_history": _SITE_HISTORY,
    }


def define_views(connection: Connection) -> None:
    for name, query in views(connection.dialect.name).items():
        _define(connection, name, query)


def detach_views(connection: Connection) -> None:
    """Give each view its columns from no table, so that a migration is free to change the tables.

    Dropping it would lose its grants, and fail the upgrade if a user has built a view on it.
    """
    inspector = inspect(connection)
    for name in views(connection.dialect.name).keys() & inspector.get_view_names():
        columns = [
            f'NULL AS "{column["name"]}"'
            if connection.dialect.name == "sqlite"
            else f'NULL::{column["type"].compile(connection.dialect)} AS "{column["name"]}"'
            for column in inspector.get_columns(name)
        ]
        _define(connection, name, f"SELECT {', '.join(columns)}")


def _define(connection: Connection, name: str, query: str) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}")
        connection.exec_driver_sql(f"CREATE VIEW {name} AS {query}")
    else:
        connection.exec_driver_sql(f"CREATE OR REPLACE VIEW {name} AS {query}")
