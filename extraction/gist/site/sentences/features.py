"""What is known of each shortlisted sentence, in named groups."""

import numpy as np

from extraction.arrays import Flags, Floats, following, maxima, places_within
from extraction.gist.site.ranker import Features, Groups, as_groups
from extraction.gist.site.sentences.shortlist import Shortlist
from extraction.text.roles import Role
from extraction.text.usage import unit
from extraction.text.vocabulary import Trait
from extraction.text.word_table import CLASSES

_ZONES = (
    "home description",
    "home opening",
    "home body",
    "about opening",
    "about body",
    "owner fact",
    "menu page opening",
    "linked body",
    "dated page",
    "narrative",
    "description",
    "heading",
    "list",
    "footer",
    "quotation",
)
_FIRST_ROLES = (Role.NOUN, Role.NAME, Role.ADJECTIVE, Role.GERUND, Role.VERB, Role.ADVERB, Role.PREPOSITION)
_TAGS = ("VBD", "VBZ", "VBP", "VB", "MD")  # tense and mood, which only Penn's tags mark
_OTHER_MARKS = ("!", ":", ";", '"', "“", "(")
_LEADING_PHRASES = 5


def place(shortlist: Shortlist) -> Features:
    reading, sentences, texts = shortlist.reading, shortlist.sentences, shortlist.texts
    features: Features = {name: reading.zones.of_texts[name][texts] for name in _ZONES}
    pages = reading.corpus.paragraph_documents[texts]
    return features | {
        "prominence": np.log(reading.zones.prominence[texts]),
        "repeats": reading.zones.repeats[texts] / len(reading.site.pages),
        "in paragraph": np.log1p(places_within(sentences.texts)[shortlist.numbers]),
        "in page": np.log1p(places_within(pages)),
        "in site": np.log1p(np.arange(len(shortlist))),
        "lone page": np.full(len(shortlist), len(reading.site.pages) == 1),
    }


def wording(shortlist: Shortlist) -> Features:
    corpus, tokens, count = shortlist.reading.corpus, shortlist.tokens, shortlist.sum_over_tokens
    words, roles = shortlist.sentences.words[shortlist.numbers], corpus.roles[shortlist.starts]
    tags = np.array(corpus.language.tagger.tags)[corpus.tags[tokens]]
    cues = {cue: corpus.cue(cue) for cue in ("refers_back", "reader", "writer", "we")}
    features: Features = {
        "words": np.log(words),
        "commas": np.log1p(count(corpus.spelt([","])[tokens])),
        "other marks": np.log1p(count(corpus.spelt(_OTHER_MARKS)[tokens])),
        "numbers": np.log1p(count(corpus.has(Trait.NUMBER)[tokens])),
        "capitals": count(shortlist.reading.capitals[tokens]) / words,
        "verbs": np.log1p(count(corpus.roles[tokens] == Role.VERB)),
        "opens with refers_back": cues["refers_back"][shortlist.starts],
    }
    features |= {f"opens with {role.name}": roles == role for role in _FIRST_ROLES}
    features |= {cue: count(flags[tokens]) > 0 for cue, flags in cues.items()}
    return features | {tag: count(tags == tag) > 0 for tag in _TAGS}


def owner(shortlist: Shortlist) -> Features:
    """Whether the sentence names the owner, most of all as its subject and in "X is a ..."."""
    corpus, phrases, tokens = shortlist.reading.corpus, shortlist.phrases, shortlist.tokens
    runs, sentences = shortlist.reading.candidates.runs, shortlist.sentences
    is_a = corpus.cue("is") & following(corpus.cue("article"))

    # One entry for each occurrence of a chosen phrase.
    holders = sentences.of_tokens(phrases.starts)
    is_owner = shortlist.choice.phrases[phrases.phrases] == shortlist.choice.name
    is_name = corpus.has(Trait.CAPITAL | Trait.MIXED)[phrases.starts] & ~corpus.has(Trait.LOWER)[phrases.ends - 1]
    before, after = corpus.roles[phrases.starts - 1], corpus.roles[phrases.ends]
    opens = phrases.starts - (before == Role.DETERMINER) == sentences.starts[holders]
    opens_clause = opens | (before == Role.PUNCTUATION) | corpus.spelt([","])[phrases.starts - 2]
    is_subject = opens_clause & runs.closes[phrases.ends - 1] & (after != Role.PREPOSITION)
    scores = shortlist.choice.scores[phrases.phrases]

    def most(values: Floats | Flags) -> Floats:
        return maxima(holders, len(sentences.starts), values)[shortlist.numbers]

    owner_is_subject, opens_with_we = most(is_owner & is_subject), corpus.cue("we")[shortlist.starts]
    speaks = (owner_is_subject > 0) | opens_with_we
    defines = shortlist.sum_over_tokens(is_a[tokens]) > 0
    offers = shortlist.sum_over_tokens(corpus.cue("offer")[tokens]) > 0
    return {
        "names the owner": most(is_owner),
        "opens with the owner": most(is_owner & opens),
        "the owner is the subject": owner_is_subject,
        "the owner acts": most(is_owner & (after == Role.VERB) & (before != Role.PREPOSITION)),
        "the owner is a": most(is_owner & is_subject & is_a[phrases.ends]),
        "best name": most(scores * is_name),
        "best name as the subject": most(scores * (is_name & is_subject)),
        "best name that is a": most(scores * (is_name & is_subject & is_a[phrases.ends])),
        "opens with we": opens_with_we,
        "defines": defines,
        "offers": offers,
        "speaks and defines": speaks & defines,
        "speaks and offers": speaks & offers,
    }


def subjects(shortlist: Shortlist) -> Features:
    """How much the sentence says of what the site is about."""
    reading, choice, corpus = shortlist.reading, shortlist.choice, shortlist.reading.corpus
    tokens, total = shortlist.tokens, shortlist.sum_over_tokens
    ids, content = corpus.ids[tokens], corpus.content_words[tokens]
    size = total(content) + 1
    centre = unit(choice.scores.astype(np.float32) @ reading.vectors[choice.phrases])
    meanings = unit(total(reading.usage.vectors[ids] * (reading.rarity[ids] * content)[:, None]))
    in_title = reading.zones.any_of("home title", "owner name")[corpus.paragraphs]
    title_words = content & np.isin(reading.stems[tokens], reading.stems[in_title])
    features: Features = {
        "phrases": np.sqrt(shortlist.sum_over_phrases(choice.scores)),
        "leading phrases": shortlist.sum_over_phrases(np.arange(len(choice.phrases)) < _LEADING_PHRASES),
        "salience": total(reading.salience[ids] * content) / size,
        "rarity": total(reading.rarity[ids] * content) / size,
        "closeness": meanings @ centre,
        "words of the title": np.log1p(total(title_words)),
        "names of the title": np.log1p(total(title_words & reading.capitals[tokens])),
    }
    classes = total(reading.usage.classes(ids) * content[:, None]) / size[:, None]
    return features | dict(zip(CLASSES, classes.T, strict=True))


def describe_sentences(shortlist: Shortlist) -> Groups:
    return as_groups({describe.__name__: describe(shortlist) for describe in (place, wording, owner, subjects)})
