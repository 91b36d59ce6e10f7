"""The features of shortlisted sentences, in named groups. The shipped ranker knows them by their position."""

import numpy as np

from extraction.arrays import Bools, Floats, following, maxima, positions_in_groups, unit_vectors
from extraction.gist.ranker import FeatureGroups, Features, as_matrices
from extraction.gist.sentences import SentenceShortlist
from extraction.text.pos import POS
from extraction.text.vocabulary import Trait
from extraction.text.word_classes import CLASSES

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
_FIRST_POS = (POS.NOUN, POS.NAME, POS.ADJECTIVE, POS.GERUND, POS.VERB, POS.ADVERB, POS.PREPOSITION)
_TAGS = ("VBD", "VBZ", "VBP", "VB", "MD")  # tense and mood, which only Penn's tags mark
_OTHER_MARKS = ("!", ":", ";", '"', "“", "(")
_LEADING_PHRASES = 5


def _place(shortlist: SentenceShortlist) -> Features:
    analysis, sentences, texts = shortlist.analysis, shortlist.sentences, shortlist.texts
    features: Features = {name: analysis.zones.of_texts[name][texts] for name in _ZONES}
    pages = analysis.corpus.paragraph_documents[texts]
    return features | {
        "prominence": np.log(analysis.zones.prominence[texts]),
        "repeats": analysis.zones.repeats[texts] / len(analysis.site.pages),
        "in paragraph": np.log1p(positions_in_groups(sentences.texts)[shortlist.numbers]),
        "in page": np.log1p(positions_in_groups(pages)),
        "in site": np.log1p(np.arange(len(shortlist))),
        "lone page": np.full(len(shortlist), len(analysis.site.pages) == 1),
    }


def _wording(shortlist: SentenceShortlist) -> Features:
    corpus, tokens, count = shortlist.analysis.corpus, shortlist.tokens, shortlist.sum_over_tokens
    words, pos = shortlist.sentences.words[shortlist.numbers], corpus.pos[shortlist.starts]
    tags = np.array(corpus.language.tagger.tags)[corpus.tags[tokens]]
    cues = {cue: corpus.is_cue(cue) for cue in ("refers_back", "reader", "writer", "we")}
    features: Features = {
        "words": np.log(words),
        "commas": np.log1p(count(corpus.is_one_of([","])[tokens])),
        "other marks": np.log1p(count(corpus.is_one_of(_OTHER_MARKS)[tokens])),
        "numbers": np.log1p(count(corpus.has(Trait.NUMBER)[tokens])),
        "capitals": count(shortlist.analysis.capitals[tokens]) / words,
        "verbs": np.log1p(count(corpus.pos[tokens] == POS.VERB)),
        "opens with refers_back": cues["refers_back"][shortlist.starts],
    }
    features |= {f"opens with {part.name}": pos == part for part in _FIRST_POS}
    features |= {cue: count(flags[tokens]) > 0 for cue, flags in cues.items()}
    return features | {tag: count(tags == tag) > 0 for tag in _TAGS}


def _owner(shortlist: SentenceShortlist) -> Features:
    """Whether the sentence names the owner, most of all as its subject and in "X is a ..."."""
    corpus, phrases, tokens = shortlist.analysis.corpus, shortlist.phrases, shortlist.tokens
    chunker, sentences = shortlist.analysis.candidates.chunker, shortlist.sentences
    is_a = corpus.is_cue("is") & following(corpus.is_cue("article"))

    # One entry for each occurrence of a chosen phrase.
    containing = sentences.of_tokens(phrases.starts)
    is_owner = shortlist.selected.phrases[phrases.phrases] == shortlist.selected.owner
    is_name = corpus.has(Trait.CAPITAL | Trait.MIXED)[phrases.starts] & ~corpus.has(Trait.LOWER)[phrases.ends - 1]
    before, after = corpus.pos[phrases.starts - 1], corpus.pos[phrases.ends]
    opens = phrases.starts - (before == POS.DETERMINER) == sentences.starts[containing]
    opens_clause = opens | (before == POS.PUNCTUATION) | corpus.is_one_of([","])[phrases.starts - 2]
    is_subject = opens_clause & chunker.closes[phrases.ends - 1] & (after != POS.PREPOSITION)
    scores = shortlist.selected.scores[phrases.phrases]

    def most(values: Floats | Bools) -> Floats:
        return maxima(containing, len(sentences.starts), values)[shortlist.numbers]

    owner_is_subject, opens_with_we = most(is_owner & is_subject), corpus.is_cue("we")[shortlist.starts]
    speaks = (owner_is_subject > 0) | opens_with_we
    defines = shortlist.sum_over_tokens(is_a[tokens]) > 0
    offers = shortlist.sum_over_tokens(corpus.is_cue("offer")[tokens]) > 0
    return {
        "names the owner": most(is_owner),
        "opens with the owner": most(is_owner & opens),
        "the owner is the subject": owner_is_subject,
        "the owner acts": most(is_owner & (after == POS.VERB) & (before != POS.PREPOSITION)),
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


def _subjects(shortlist: SentenceShortlist) -> Features:
    """How much the sentence says of what the site is about."""
    analysis, selected, corpus = shortlist.analysis, shortlist.selected, shortlist.analysis.corpus
    tokens, total = shortlist.tokens, shortlist.sum_over_tokens
    ids, content = corpus.ids[tokens], corpus.content_words[tokens]
    size = total(content) + 1
    centroid = unit_vectors(selected.scores.astype(np.float32) @ analysis.vectors[selected.phrases])
    meanings = unit_vectors(total(analysis.word_features.vectors(ids) * (analysis.rarity[ids] * content)[:, None]))
    in_title = analysis.zones.any_of("home title", "owner name")[corpus.paragraphs]
    title_words = content & np.isin(analysis.stems[tokens], analysis.stems[in_title])
    features: Features = {
        "phrases": np.sqrt(shortlist.sum_over_phrases(selected.scores)),
        "leading phrases": shortlist.sum_over_phrases(np.arange(len(selected.phrases)) < _LEADING_PHRASES),
        "salience": total(analysis.salience[ids] * content) / size,
        "rarity": total(analysis.rarity[ids] * content) / size,
        "closeness": meanings @ centroid,
        "words of the title": np.log1p(total(title_words)),
        "names of the title": np.log1p(total(title_words & analysis.capitals[tokens])),
    }
    classes = total(analysis.word_features.classes(ids) * content[:, None]) / size[:, None]
    return features | dict(zip(CLASSES, classes.T, strict=True))


def sentence_features(shortlist: SentenceShortlist) -> FeatureGroups:
    groups = {"place": _place, "wording": _wording, "owner": _owner, "subjects": _subjects}
    return as_matrices({name: describe(shortlist) for name, describe in groups.items()})
