"""Training KEA on a user's own documents."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from crawler.files.outputs import refuse_inputs
from extraction.methods import kea_training
from sitegist.documents.gold import GoldSource, gold_documents
from sitegist.documents.ranking import chosen_text, language_of, page_of
from sitegist.drafts import draft_of
from sitegist.files import FileName, InputError
from sitegist.ranking.recipe import Recipe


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
    gold = [gold] if isinstance(gold, str | PathLike | Mapping) else list(gold)
    files = [Path(each) for each in gold if not isinstance(each, Mapping)]
    keys = [file.with_suffix(".key") for file in files if file.name]
    stop_list = options.get("stop_list")
    refuse_inputs(Path(output), [*files, *keys, *([Path(stop_list)] if isinstance(stop_list, str | PathLike) else [])])
    recipe = Recipe.parse(method="kea", **options)
    documents = gold_documents(gold)
    pages = [page_of(document, recipe) for document in documents]
    model = kea_training.train_kea(
        [chosen_text(page, recipe) for page in pages],
        [document.keyphrases or [] for document in documents],
        language_of(pages, recipe, language or documents[0].language),
        recipe.options.candidates or "paper",
        min_documents,
        recipe.profile,
    )
    with draft_of(Path(output)) as draft:
        model.save(draft)
    return len(documents)
