"""Training KEA on a user's own documents."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from crawler.overwriting import refuse_inputs
from extraction.methods import kea_training
from sitegist.atomic import atomic_write
from sitegist.documents.document import GoldSource, gold_documents, gold_sources
from sitegist.documents.keyphrases import chosen_text, language_of, page_of
from sitegist.ranking.config import RankingConfig
from userfiles.inputs import FileName, InputError


def train_kea(
    gold: GoldSource | Iterable[GoldSource],
    output: FileName,
    *,
    language: str | None = None,
    min_documents: int = 1,
    **options: Any,
) -> int:
    """Write a model for the option `kea_model`, and return how many documents it learnt from.

    `gold` is files of documents with their key phrases, or dicts with `text` and `keyphrases`. The options are
    `candidates`, `profile` and `stop_list`. Phrases that fewer than `min_documents` hold count as unseen.
    """
    if Path(output).suffix != ".npz":
        raise InputError(f"{output}: the name of a model must end in .npz")
    gold = gold_sources(gold)
    files = [Path(each) for each in gold if not isinstance(each, Mapping)]
    keys = [file.with_suffix(".key") for file in files if file.name]
    stop_list = options.get("stop_list")
    refuse_inputs(Path(output), [*files, *keys, *([Path(stop_list)] if isinstance(stop_list, str | PathLike) else [])])
    config = RankingConfig.parse(method="kea", **options)
    documents = gold_documents(gold)
    pages = [page_of(document, config) for document in documents]
    model = kea_training.train_kea(
        [chosen_text(page, config) for page in pages],
        [document.keyphrases or [] for document in documents],
        language_of(pages, config, language or documents[0].language),
        config.options.candidates or "paper",
        min_documents,
        config.profile,
    )
    with atomic_write(Path(output)) as temporary:
        model.save(temporary)
    return len(documents)
