"""`sitegist text`: the text of one web page."""

from typing import TYPE_CHECKING, Any

import click

from sitegist.cli.options import format_option
from sitegist.cli.ranking_options import profile_option
from sitegist.messages import plain, say

if TYPE_CHECKING:
    from extraction.profiles import Profile


@click.command("text")
@click.argument("source", metavar="FILE|URL")
@click.option("--narrative", "view", flag_value="narrative", default=True, help="The narrative text.")
@click.option("--main", "view", flag_value="main", help="The main text: also its headings, lists and short lines.")
@click.option("--paragraphs", "view", flag_value="paragraphs", help="Every paragraph with its kind.")
@click.option("--markdown", "view", flag_value="markdown", help="The whole page as Markdown.")
@profile_option
@click.option("--allow-private", is_flag=True, help="Also fetch private, loopback and link-local addresses.")
@click.option("--timeout", metavar="TIME", help="Seconds that the response may take.")
@click.option("--proxy", metavar="URL", help="An HTTP proxy for the request.  [default: the environment's]")
@click.option("--contact", metavar="TEXT", help="Your e-mail address or web page, sent in the User-Agent.")
@format_option
def text(source: str, view: str, profile: "Profile | None", format: str, **fetching: Any) -> None:
    """Print the text of a web page.

    The page is an HTML file, - for standard input, or an address, which is fetched as a crawl would.

    \b
    Examples:
      sitegist text example.org/about
      sitegist text saved.html --paragraphs --format csv
    """
    from sitegist.documents.web_page import load_html

    html, url = load_html(source, **fetching)
    if view == "markdown":
        from extraction.pages.markdown import to_markdown

        markdown = to_markdown(html, url)
        records = [{"text": markdown.rstrip("\n")}] if markdown.strip() else []
    else:
        records = _paragraphs(html, url, view, profile or "default")
    if format != "table" or view == "paragraphs":
        from sitegist.cli.output.records import write_records

        write_records(records, format)
    elif records:
        lines = "\n\n".join(record["text"] for record in records).split("\n")
        click.echo("\n".join("\t".join(map(plain, line.split("\t"))) for line in lines))
    if not records:
        from userfiles.inputs import file_label

        advice = {"narrative": "narrative text; try --main", "main": "main text; try --paragraphs"}
        raise click.ClickException(plain(f"{file_label(source)}: the page has no {advice.get(view, 'text')}"))


def _paragraphs(html: str, url: str, view: str, profile: "Profile") -> list[dict[str, str]]:
    from extraction.pages.page import ParagraphKind
    from extraction.profiles import read_pages

    (page,) = read_pages([(html, url)], profile)
    if page.cut_short:
        say("The page is too large or too deeply nested, and was read only in part.")
    views = {"narrative": {ParagraphKind.NARRATIVE}, "main": {ParagraphKind.NARRATIVE, ParagraphKind.CONTENT}}
    shown = views.get(view, set(ParagraphKind))
    return [{"kind": kind, "text": text} for text, kind in zip(page.texts, page.kinds, strict=True) if kind in shown]
