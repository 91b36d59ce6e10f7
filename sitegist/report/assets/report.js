// The directory: filters the sites that the page carries as data, and shows them. It writes text, and never markup.
"use strict";

const ROWS_AT_ONCE = 100;
const FILTERS = ["category", "topic", "group", "status", "country", "language", "list"];
const PATHS = ["category", "topic"]; // a value of these also stands for those below it
const CODE_NAMES = {
  country: new Intl.DisplayNames("en", { type: "region" }),
  language: new Intl.DisplayNames("en", { type: "language" }),
};

const $ = (selector, within = document) => within.querySelector(selector);
const data = JSON.parse($("#data").textContent);
const sites = data.sites;
const themes = new Map(data.themes);
const mapLabels = new Map(data.regions.map(({ group, label }) => [group, label]));
const statusNames = new Map([["failed", "Failed, for any reason"], ...data.statuses]);
const has = (name) => sites.some((site) => site[name]);
const ways = ["category", "topic", "group"].filter(has);
const menus = document.querySelectorAll("#menus select");
const field = $("[name=q]");
const compare = new Intl.Collator("en", { numeric: true }).compare;
const linkTo = (site) => site.page + location.hash;
const map = new SiteMap($("#map"), sites, data.regions, { linkTo, onRegion: (group) => toggle("group", group) });

let state; // the filters, and `by`, `view` and `rows`; it is kept in the address for Back, reloading and bookmarks
let found; // the result of the last search
let listed; // the sites that fit all filters, in the order shown

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function displayName(name, value) {
  if (name === "status") return statusNames.get(value) ?? value;
  if (name === "group") return withMapLabel(value);
  if (PATHS.includes(name)) return value.replaceAll("/", " › ");
  return (/^[a-z]{2}$/i.test(value) && CODE_NAMES[name]?.of(value)) || value;
}

// A group is named by its phrases, and the map labels it by its topic. This lets a reader match the two.
function withMapLabel(group) {
  const label = mapLabels.get(group) ?? "";
  return fold(group).startsWith(fold(label)) ? group : `${label}: ${group}`;
}

// Filtering

function fits(site, name, value) {
  if (name === "status" && value === "failed") return site.failed;
  return site[name] === value || (PATHS.includes(name) && site[name]?.startsWith(`${value}/`));
}

// The sites that fit the query and every filter but one, so that that filter's choices can be counted.
function matching(except) {
  const chosen = FILTERS.filter((name) => state[name] && name !== except);
  return found.sites.filter((site) => chosen.every((name) => fits(site, name, state[name])));
}

function countBy(items, key) {
  const counts = new Map();
  for (const value of items.map(key)) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

// A path as this report spells it. An old link may have it in another case, or with Top/ or underscores.
function spelling(name, path) {
  const steps = path.replaceAll("_", " ").split(/[/>]/).map((step) => step.trim()).filter(Boolean);
  const wanted = `${steps.join("/").toLowerCase()}/`;
  for (const key of [wanted, wanted.replace(/^top\//, "")]) {
    const site = sites.find((each) => `${each[name] ?? ""}/`.toLowerCase().startsWith(key));
    if (site && key) return site[name]?.split("/", key.split("/").length - 1).join("/");
  }
  return path;
}

// Showing

function show() {
  if (found?.query !== state.q) found = { query: state.q, ...search(sites, state.q) };
  const way = ways.includes(state.by) ? state.by : (ways.find((name) => state[name]) ?? ways[0]);
  const sections = inSections(matching(), found.terms.length ? undefined : way);
  listed = sections.flatMap(([, members]) => members);
  const limit = Math.max(ROWS_AT_ONCE, Number(state.rows) || 0);
  showSections(sections, way, limit);
  showTree(way);
  menus.forEach(showMenu);
  showChosen();

  const total = `${listed.length.toLocaleString("en")} ${listed.length === 1 ? "site" : "sites"}`;
  $("#count").textContent = total;
  $("#nothing").hidden = listed.length > 0;
  $("#save").disabled = !listed.length;
  $("#more").hidden = listed.length <= limit;
  $("#more").textContent = `Show more (${(listed.length - limit).toLocaleString("en")} left)`;
  for (const button of $("#ways").children) button.setAttribute("aria-pressed", button.value === way);
  for (const button of $("#views")?.children ?? []) button.setAttribute("aria-pressed", button.value === state.view);
  $("#map").hidden = state.view !== "map" || !data.regions.length;
  if (!$("#map").hidden) map.draw(new Set(listed), state.group);
  highlight();
  keepFiltersInLinks();
}

// The sites under headings. The results of a search are in one section, best first.
function inSections(chosen, way) {
  if (!way) return [["", chosen]];
  const sections = new Map();
  for (const site of chosen) {
    const heading = (way === "topic" && !state.topic ? site.topic?.split("/")[0] : site[way]) ?? "";
    (sections.get(heading) ?? sections.set(heading, []).get(heading)).push(site);
  }
  if (way === "topic") for (const members of sections.values()) members.sort((a, b) => compare(a.topic, b.topic));
  const order = way === "group" ? (a, b) => b[1].length - a[1].length : (a, b) => compare(a[0], b[0]);
  return [...sections].sort((a, b) => !a[0] - !b[0] || order(a, b));
}

function showSections(sections, way, room) {
  const shown = [];
  for (const [heading, members] of sections) {
    if (room <= 0 || !members.length) break;
    const section = $("#section").content.firstElementChild.cloneNode(true);
    const title = heading ? displayName(way, heading) : sections.length > 1 && `No ${way}`;
    const size = element("span", { className: "facts" }, members.length.toLocaleString("en"));
    if (title) $("h2", section).append(title, " ", size);
    else $("h2", section).remove();
    const common = way === "category" ? themes.get(heading) : [];
    $("p", section).textContent = common?.length ? `Often here: ${common.join(" · ")}` : "";
    $("ul", section).append(...members.slice(0, room).map(row));
    room -= members.length;
    shown.push(section);
  }
  $("#sites").replaceChildren(...shown);
}

function row(site) {
  const item = $("#row").content.firstElementChild.cloneNode(true);
  const isFound = (text) => found.terms.some(({ pattern }) => fold(text).search(pattern) >= 0);
  const phrases = site.phrases?.split(" · ") ?? [];
  const shownPhrases = [...new Set([...phrases.filter(isFound), ...phrases])].filter((each) => each !== site.name);
  const [label, reason, details] = site.notice ?? [];
  const relatedWord = site.related?.split(" ").find(isFound);
  const related = relatedWord && `Close in meaning to “${relatedWord}”`;
  const texts = {
    a: site.name,
    ".description": site.description,
    ".topic": site.topic && displayName("topic", site.topic),
    ".place": site.place,
    ".address": site.address === site.name ? "" : site.address,
    ".notice b": label,
    ".notice span": [reason, details].filter(Boolean).join(reason?.endsWith(".") ? " " : ". "),
    ".gist": shownPhrases.slice(0, 10).join(" · "),
    ".match": [site.description ?? "", ...phrases].some(isFound) ? "" : (site.more?.find(isFound) ?? related),
  };
  for (const [selector, text] of Object.entries(texts)) $(selector, item).textContent = text ?? "";
  $("a", item).href = linkTo(site);
  $(".notice", item).classList.toggle("trouble", Boolean(site.trouble));
  if (!label) $(".notice", item).remove();
  return item;
}

// The values to browse by, with their counts. Those of a path open down to the chosen one.
function showTree(way) {
  $("#browse").hidden = !way;
  if (!way) return;
  const counts = [...countBy(matching(way), (site) => site[way])];
  const isPath = PATHS.includes(way);
  const branch = (parent) => {
    const sizes = new Map();
    for (const [path, size] of counts.filter(([each]) => each.startsWith(parent))) {
      const step = isPath ? path.slice(parent.length).split("/")[0] : path;
      sizes.set(step, (sizes.get(step) ?? 0) + size);
    }
    const steps = [...sizes].sort(isPath ? (a, b) => compare(a[0], b[0]) : (a, b) => b[1] - a[1]);
    const items = steps.map(([step, size]) => {
      const value = parent + step;
      const parts = [element("bdi", {}, displayName(way, step)), " ", element("span", {}, size.toLocaleString("en"))];
      const button = element("button", { type: "button", value, onclick: () => toggle(way, value) }, ...parts);
      button.setAttribute("aria-pressed", state[way] === value);
      const isOpen = isPath && `${state[way]}/`.startsWith(`${value}/`);
      return element("li", {}, button, isOpen ? branch(`${value}/`) : "");
    });
    return element("ul", {}, ...items);
  };
  $("#tree").replaceChildren(branch(""));
}

function showMenu(menu) {
  const { name } = menu;
  const chosen = matching(name);
  const counts = countBy(chosen, (site) => site[name]);
  const failed = chosen.filter((site) => site.failed).length;
  if (name === "status" && failed) counts.set("failed", failed);
  if (state[name] && !counts.has(state[name])) counts.set(state[name], 0);
  const lead = (value) => ["failed", "ok"].indexOf(name === "status" && value);
  const options = [...counts]
    .map(([value, size]) => new Option(`${displayName(name, value)} (${size.toLocaleString("en")})`, value))
    .sort((a, b) => lead(b.value) - lead(a.value) || compare(a.text, b.text));
  menu.replaceChildren(new Option("All", ""), ...options);
  menu.value = state[name];
}

function showChosen() {
  const chips = FILTERS.filter((name) => state[name]).map((name) => {
    const properties = { type: "button", title: "Remove this filter", onclick: () => change({ [name]: "" }) };
    return element("button", properties, element("bdi", {}, displayName(name, state[name])), " ×");
  });
  $("#chosen").replaceChildren(...chips);
}

function highlight() {
  if (!CSS.highlights) return;
  const ranges = new Highlight();
  const nodes = document.createTreeWalker($("#sites"), NodeFilter.SHOW_TEXT);
  for (let node; found.terms.length && (node = nodes.nextNode()); ) {
    const text = fold(node.data);
    for (const { pattern } of text.length === node.length ? found.terms : []) {
      for (const { index, 0: word } of text.matchAll(pattern)) {
        const [startOffset, endOffset] = [index, index + word.length];
        ranges.add(new StaticRange({ startContainer: node, endContainer: node, startOffset, endOffset }));
      }
    }
  }
  CSS.highlights.set("typed", ranges);
}

// Acting

function change(values) {
  Object.assign(state, { rows: "" }, values);
  const kept = String(new URLSearchParams(Object.entries(state).filter(([, value]) => value)));
  history.replaceState(null, "", kept ? `#${kept}` : location.href.split("#")[0]);
  show();
}

// Choose a value or, if it is chosen, the one above it. Its button is drawn anew, and so must get the focus again.
function toggle(name, value) {
  const panel = document.activeElement.closest("#tree, #map");
  const above = PATHS.includes(name) ? value.split("/").slice(0, -1).join("/") : "";
  change({ [name]: state[name] === value ? above : value });
  [...(panel?.querySelectorAll("button") ?? [])].find((button) => button.value === value)?.focus();
}

function recall() {
  const kept = new URLSearchParams(location.hash.slice(1));
  state = Object.fromEntries(["q", ...FILTERS, "by", "view", "rows"].map((name) => [name, kept.get(name) ?? ""]));
  for (const name of PATHS) state[name] &&= spelling(name, state[name]) ?? "";
  field.value = state.q;
  show();
}

async function saveCsv() {
  const chosen = listed;
  if (!window.csv) {
    await new Promise((onload) => document.head.append(element("script", { src: "report-csv.js", onload })));
  }
  const lines = chosen.map((site) => csv.lines[site.page] ?? ""); // the report may have been renewed meanwhile
  const file = new Blob(["\ufeff", csv.header, lines.join("")], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: "sites.csv" }).click();
}

// Fold the sites' text while the browser is idle, so that the first keystroke need not.
function prepareSearch(start = 0) {
  sites.slice(start, start + 250).forEach(searchedFields);
  if (start < sites.length) setTimeout(prepareSearch, 0, start + 250);
}

for (const site of sites) site.countryName = site.country && displayName("country", site.country);
for (const menu of menus) {
  menu.parentNode.hidden = new Set(sites.map((site) => site[menu.name] ?? "")).size < 2;
  menu.addEventListener("change", () => change({ [menu.name]: menu.value }));
}
$("#menus").hidden = !$("#menus label:not([hidden])");
$("#unfold").hidden = $("#menus").hidden && !ways.length;
for (const button of $("#ways").children) {
  button.hidden = !ways.includes(button.value);
  button.addEventListener("click", () => change({ by: button.value }));
}
for (const button of $("#views")?.children ?? []) button.addEventListener("click", () => change({ view: button.value }));
field.addEventListener("input", () => change({ q: field.value }));
$("#unfold").addEventListener("click", ({ target }) => {
  target.setAttribute("aria-expanded", $("#directory").classList.toggle("unfolded"));
});
$("#save").addEventListener("click", saveCsv);
$("#clear").addEventListener("click", () => {
  field.value = "";
  change(Object.fromEntries(["q", ...FILTERS].map((name) => [name, ""])));
  field.focus();
});
$("#more").addEventListener("click", () => {
  const links = () => document.querySelectorAll("#sites a");
  const firstNew = links().length;
  change({ rows: firstNew + ROWS_AT_ONCE });
  links()[firstNew].focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input")) {
    event.preventDefault();
    field.focus();
  }
});
addEventListener("hashchange", recall);
addEventListener("load", () => setTimeout(prepareSearch));
recall();
