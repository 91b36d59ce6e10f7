"""`sitegist train`: a KEA model from a user's documents."""

from typing import Any

import click

from sitegist.cli.ranking_options import candidates_option, language_option, profile_option, stop_list_option
from sitegist.messages import count, say


@click.command("train")
@click.argument("gold", metavar="GOLD...", nargs=-1, required=True)
@click.option("--output", "-o", metavar="FILE", default="kea.npz", help="Where to write the model.")
@candidates_option
@profile_option
@stop_list_option
@language_option
def train(gold: tuple[str, ...], output: str, **options: Any) -> None:
    """Train KEA on documents with known key phrases.

    GOLD is JSON Lines with "text" and "keyphrases", or a text or HTML file whose phrases stand in a .key
    file of the same name.

    \b
    Examples:
      sitegist train labelled.jsonl --output mine.npz
      sitegist phrases new.txt --method kea --model mine.npz
    """
    from sitegist.documents.training import train_kea

    say(f"Wrote {output}, trained on {count(train_kea(gold, output, **options), 'document')}.")
