// Finds the sites that fit what was typed: words, "quoted phrases" and addresses.
"use strict";

const LETTER = "[\\p{L}\\p{N}]";
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const FUNCTION_WORDS = new Set(
  `a about an and any are at by can do does for from how i in is me my near of on or some that the there to
  we what where which who with`.split(/\s+/),
);
const PLAIN_LETTERS = { "’": "'", ß: "ss", ł: "l", ø: "o", đ: "d", ı: "i", æ: "ae", œ: "oe" };
const FIELD_WEIGHTS = [8, 4, 2, 1]; // in the order of `searchedFields`
const [ADDRESS_WEIGHT, RELATED_WORD_WEIGHT] = [16, 4];

function fold(text) {
  const lower = text.toLowerCase();
  if (!/[^\0-~·]/.test(lower)) return lower;
  return lower.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replace(/[’ßłøđıæœ]/g, (mark) => PLAIN_LETTERS[mark]);
}

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
const bareAddress = (text) => fold(text).replace(/^[a-z]+:\/\//, "").replace(/^www\./, "").replace(/\/?(#.*)?$/, "");

function searchedFields(site) {
  return (site.fields ??= [
    [site.name, site.id],
    [site.description, site.topic, site.category, site.place, site.countryName],
    [site.phrases],
    [site.address, site.notice?.[0], site.notice?.[1], ...(site.more ?? [])],
  ].map((texts) => fold(texts.join("\n"))));
}

// A term's `clue` is in every text that its `pattern` matches, and is much quicker to look for.
function term(clue, source, { opens = true, closes = true } = {}) {
  const [before, after] = [opens ? `(?<!${LETTER})` : "", closes ? `(?!${LETTER}|[+#])` : ""];
  return { clue, pattern: new RegExp(before + source + after, "gu") };
}

// A word in the singular or plural. "plumber" also finds "plumbing", and a long word finds those that it begins.
function inflected(word, isAcronym) {
  if (word.length < 3 || isAcronym) return term(word, `${escaped(word)}${word.length > 2 ? "s?" : ""}`);
  const root = /(ss|us|is|^news|^.{3})$/.test(word) ? word : word.replace(/'?s$/, "");
  const endings = [
    [/^(.{5,})(ing|er)$/, "(?:ing|er)s?"],
    [/^(.+[^aeiou])(y|ie)$/, "(?:y|ies?)"],
    [/^(.+(?:ss|us|x|z|ch|sh))e?$/, "(?:es?)?"],
  ];
  const [shape, ending] = endings.find(([each]) => each.test(root)) ?? [/^(.*)$/, "s?"];
  const stem = root.match(shape)[1];
  const longer = root.length > 5 && root.startsWith(stem) ? `${escaped(root.slice(stem.length))}${LETTER}*|` : "";
  const dropsE = /[^s]e$/.test(word) && ending === "(?:es?)?"; // "niche" is not "nich"
  return term(stem, `${escaped(stem)}(?:${longer}${dropsE ? "es?" : ending})`);
}

// The ways to read one part of the query, strictest first. The first that fits any site is used.
function readings(typed, isQuoted) {
  const text = fold(typed).trim();
  const words = text.split(/[\s\-‐]+/).filter(Boolean);
  const source = words.map(escaped).join("[\\s\\-‐]*");
  const anywhere = term(words[0], source, { opens: false, closes: false });
  if (UNSPACED.test(text)) return [anywhere];
  if (isQuoted) return [term(words[0], source)];
  if (/[\p{L}\p{N}][.:][\p{L}\p{N}/]/u.test(text)) {
    const address = bareAddress(text);
    return [{ ...term(text, escaped(text)), address }, term(address, escaped(address), { closes: false })];
  }
  const isAcronym = text.length > 1 && text.length < 5 && /^[\p{Lu}\p{N}&]+$/u.test(typed);
  const whole = words.length > 1 ? term(words[0], `${source}s?`) : inflected(words[0], isAcronym);
  if (isAcronym || text.length === 2) return [whole];
  const begun = term(words[0], source, { closes: false });
  return [{ ...whole, byMeaning: true }, begun, ...(text.length > 3 ? [anywhere] : [])];
}

function termScore(site, { clue, pattern, address, byMeaning }) {
  if (address) {
    site.addresses ??= [site.address, site.movedTo].filter(Boolean).map((own) => `${bareAddress(own)}/`);
    const path = `${address.replace("?", "/?")}/`;
    if (site.addresses.some((own) => own.startsWith(path) || path.startsWith(own))) return ADDRESS_WEIGHT;
  }
  const count = (text) => (text.includes(clue) ? (text.match(pattern)?.length ?? 0) : 0);
  const related = byMeaning && count(site.related ?? "") ? RELATED_WORD_WEIGHT : 0;
  return searchedFields(site).reduce((sum, text, at) => sum + FIELD_WEIGHTS[at] * Math.sqrt(count(text)), related);
}

function queryParts(query) {
  const parts = [...query.matchAll(/["“”„«»]([^"“”„«»]*)["“”„«»]?|(?<!\S)['‘](\S.*?)['’](?!\S)|[^\s"“”„«»]+/g)]
    .map(([all, double, single]) => {
      const quoted = double ?? single;
      return [quoted ?? all.replace(/^[(<[-]+(?=.*[\p{L}\p{N}])|(?<=[\p{L}\p{N}/])[.,;:!?)>\]]+$/gu, ""), quoted !== undefined];
    })
    .filter(([text]) => /[^\s\-‐&]/.test(fold(text)));
  const isNeeded = ([text, isQuoted]) => isQuoted || !FUNCTION_WORDS.has(text.replace(/^./, fold));
  return parts.some(isNeeded) ? parts.filter(isNeeded) : parts;
}

// The sites that have every part of the query, best first, and the terms that they were found by.
function search(sites, query) {
  let found = sites.map((site) => ({ site, score: 0 }));
  const terms = [];
  for (const [text, isQuoted] of queryParts(query)) {
    const ways = readings(text, isQuoted);
    const chosen = ways.find((way, at) => at === ways.length - 1 || sites.some((site) => termScore(site, way)));
    terms.push(chosen);
    found = found.filter((each) => {
      const score = termScore(each.site, chosen);
      each.score += score;
      return score;
    });
  }
  return { terms, sites: found.sort((a, b) => b.score - a.score).map(({ site }) => site) };
}
