"""The model-written texts of each topic, which are in this folder."""

import tomllib
from pathlib import Path
from typing import Any

from extraction.meaning.topic_names import TOPICS

FOLDER = Path(__file__).parent


def _read(folder: Path) -> dict[str, Any]:
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(folder.glob("*.toml"))]
    return {topic: value for file in files for topic, value in file.items()}


def texts_without_topic() -> list[str]:
    lines = (FOLDER / "no-topic.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def topic_texts() -> dict[str, list[str]]:
    """For each of `TOPICS`: its description, lines of key words, and the phrases of invented sites."""
    described, invented = _read(FOLDER), _read(FOLDER / "examples")
    return {name: [described[name]["description"], *described[name]["keywords"], *invented[name]] for name in TOPICS}
