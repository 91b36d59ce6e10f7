"""Small sites that scripts build."""

import json

from tests.crawl.web import answer, prose

RENDER = ("--render", "--no-sandbox")  # these sites are our own, and the machine may forbid the sandbox
ROUTER = """
const view = await (await fetch("/api" + location.pathname)).json();
const links = view.links.map((link) => `<li><a href="${link}">more</a></li>`).join("");
document.querySelector("#app").innerHTML = `<main><p>${view.text}</p></main><nav><ul>${links}</ul></nav>`;
"""


def shell(script="", head="", body=""):
    code = f'<script type="module">{script}</script>' if script else '<script type="module" src="/app.js"></script>'
    notice = "<noscript>Please enable JavaScript to see this site.</noscript>"
    return f'<html><head><title>Osier Works</title>{head}</head><body>{notice}<div id="app"></div>{body}{code}'


def showing(name, *links):
    """The statement that shows a page's text."""
    anchors = "".join(f'<a href="{link}">more</a> ' for link in links)
    return f'document.querySelector("#app").innerHTML = {json.dumps(f"<p>{prose(name)}</p><nav>{anchors}</nav>")};'


def javascript(code, **headers):
    return answer(code, content_type="text/javascript", **headers)


def view(name, *links):
    return answer(json.dumps({"text": prose(name), "links": links}), content_type="application/json")


def single_page_app(**more):
    """One shell for every address, whose script asks the server what to show."""
    views = {"/api/": view("home", "/about", "/plain"), "/api/about": view("about", "/deep"), "/api/deep": view("deep")}
    return dict.fromkeys(["/", "/about", "/deep"], shell(**more)) | views | {"/app.js": javascript(ROUTER)}
