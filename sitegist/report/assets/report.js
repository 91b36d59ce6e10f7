// Filters the directory. Every row is already in the page: this only shows and hides, and never writes markup.
"use strict";

const form = document.querySelector("#filters");
const more = document.querySelector("#more");
const step = Number(more.dataset.step);
const outcomes = document.querySelectorAll("button[data-status]");
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("’", "'");

const groups = Array.from(document.querySelectorAll(".group"), (element) => ({
  element,
  category: element.dataset.category,
  rows: Array.from(element.querySelectorAll("li"), (row) => ({
    element: row,
    text: fold(`${element.dataset.category} ${row.textContent} ${row.dataset.columns ?? ""}`),
  })),
}));
let limit = step;

function show() {
  const { q, category, ...exact } = Object.fromEntries(new FormData(form));
  const words = fold(q).split(/\s+/).filter(Boolean);
  const chosen = Object.entries(exact).filter(([, value]) => value);
  const onScreen = [];
  let found = 0;
  for (const group of groups) {
    const inCategory = !category || `${group.category}/`.startsWith(`${category}/`);
    let visible = false;
    for (const { element, text } of group.rows) {
      const matches =
        inCategory &&
        words.every((word) => text.includes(word)) &&
        chosen.every(([name, value]) => element.dataset[name] === value);
      const shown = matches && ++found <= limit;
      if (element.hidden === shown) element.hidden = !shown;
      if (shown) onScreen.push(element);
      visible ||= shown;
    }
    if (group.element.hidden === visible) group.element.hidden = !visible;
  }
  const sites = `${found.toLocaleString("en")} ${found === 1 ? "site" : "sites"}`;
  document.querySelector("#count").textContent = found > limit ? `The first ${limit} of ${sites}` : sites;
  document.querySelector("#nothing").hidden = found > 0;
  more.hidden = found <= limit;
  for (const button of outcomes) button.setAttribute("aria-pressed", button.dataset.status === exact.status);
  document.body.classList.toggle("searching", words.length > 0);
  highlight(onScreen, words.filter((word) => word.length > 1));
}

function highlight(elements, words) {
  if (!CSS.highlights) return;
  const ranges = new Highlight();
  for (const element of words.length ? elements : []) {
    const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; (node = nodes.nextNode()); ) {
      const text = fold(node.data);
      for (const word of text.length === node.length ? words : []) {
        for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
          const [startOffset, endOffset] = [at, at + word.length];
          ranges.add(new StaticRange({ startContainer: node, endContainer: node, startOffset, endOffset }));
        }
      }
    }
  }
  CSS.highlights.set("typed", ranges);
}

// The filters live in the address, so that Back, reloading and bookmarks keep them.
function remember() {
  const state = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  if (limit > step) state.set("rows", limit);
  history.replaceState(null, "", `#${state}`);
}

function recall() {
  const state = new URLSearchParams(location.hash.slice(1));
  const category = state.get("category"); // may lie deeper than the menu goes
  const menu = form.elements.category;
  if (category && ![...menu.options].some(({ value }) => value === category)) menu.add(new Option(category, category));
  for (const field of form.elements) if (field.name) field.value = state.get(field.name) ?? "";
  limit = Math.max(step, Number(state.get("rows")) || 0);
  show();
}

function refilter() {
  limit = step;
  show();
  remember();
}

form.addEventListener("input", refilter);
form.addEventListener("submit", (event) => event.preventDefault());
document.querySelector("#clear").addEventListener("click", () => {
  form.reset();
  refilter();
  form.elements.q.focus();
});
for (const button of outcomes) {
  button.addEventListener("click", () => {
    const { status } = form.elements;
    status.value = status.value === button.dataset.status ? "" : button.dataset.status;
    refilter();
  });
}
more.addEventListener("click", () => {
  const firstNew = limit;
  limit += step;
  show();
  remember();
  document.querySelectorAll(".group li:not([hidden]) a")[firstNew]?.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input")) {
    event.preventDefault();
    form.elements.q.focus();
  }
});
addEventListener("hashchange", recall);
recall();
