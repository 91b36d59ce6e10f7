"""A site's key sentences: one that introduces it, then others that cover its key phrases."""

from functools import cached_property

import numpy as np

from extraction.arrays import Flags, Floats, Ints, distinct_pairs, following, group, totals
from extraction.gist.site.choice import Choice
from extraction.gist.site.reading import Reading
from extraction.text.roles import Role
from extraction.text.spans import Spans
from extraction.text.vocabulary import Trait

KEY_SENTENCES = 5
SHORTEST, LONGEST = 6, 55  # words
_MOST_ALIKE = 0.45  # of the shorter sentence's stems
_INTRODUCES = {
    "home description": 2.0,
    "home opening": 1.6,
    "about opening": 1.6,
    "owner fact": 1.2,
    "home body": 0.6,
    "about body": 0.6,
    "menu page opening": 0.3,
    "dated page": -0.6,
}


def _can_open(word: str) -> bool:
    return word[0].isalnum() and not (word.islower() or word.isdigit())


class Sentences:
    """Every sentence or line of the site."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        corpus = self.corpus = reading.corpus
        self.starts: Ints = np.flatnonzero(corpus.opens_sentence)
        self.ends: Ints = np.append(self.starts[1:], len(corpus))
        self.texts = corpus.paragraphs[self.starts]
        self.words = self._count(corpus.has(Trait.WORD))
        self.whole = self._are_whole()

    def _count(self, flags: Flags) -> Ints:
        counts: Ints = np.add.reduceat(flags, self.starts, dtype=np.intp)
        return counts

    def _in_zone(self, *names: str) -> Flags:
        return self.reading.zones.any_of(*names)[self.texts]

    def _are_whole(self) -> Flags:
        corpus = self.corpus
        last = self.ends - 1 - (corpus.ids[self.ends - 1] <= 1)
        stopped = corpus.has(Trait.FULL_STOP)[last] & ~self.corpus.spelt({"?", "？"})[last]
        has_verb = self._count(corpus.roles == Role.VERB) > 0 if corpus.language.is_tagged else stopped
        words, (openers, opener_of) = corpus.vocabulary.words, group(corpus.ids[self.starts])
        opens_well = np.array([_can_open(words[word]) for word in openers.tolist()])[opener_of]
        opened, closed = (self._count(self.corpus.spelt(marks)) for marks in ({"(", "[", "“"}, {")", "]", "”"}))
        whole: Flags = (
            (stopped | self._in_zone("home description") & corpus.has(Trait.WORD)[last])
            & (has_verb | stopped & self._in_zone("home description"))
            & opens_well
            & (opened == closed)
            & (self._count(self.corpus.spelt({"|", "...", "…", "©", "»", "{", "<", "="})) == 0)
            & (self._count(self.corpus.spelt({'"'})) % 2 == 0)
            & (self.words >= SHORTEST)
            & (self.words <= LONGEST)
            & ~corpus.in_title_case[self.starts]
            & self._in_zone("narrative", "content", "description", "owner fact")
            & ~self.reading.zones.notices[self.texts]
        )
        return whole

    def of_tokens(self, tokens: Ints) -> Ints:
        return self.starts.searchsorted(tokens, side="right") - 1

    def text(self, sentence: int) -> str:
        return self.corpus.text(self.starts[sentence], self.ends[sentence])

    @cached_property
    def fitness(self) -> Floats:
        """How well each sentence stands alone and speaks for the whole site."""
        fitness = np.zeros(len(self.starts))
        for zone, weight in _INTRODUCES.items():
            fitness += weight * self._in_zone(zone)
        fitness.clip(max=2.4, out=fitness)
        fitness += 0.3 * self._in_zone("narrative", "description")
        fitness -= 0.5 * (self._count(self.corpus.has(Trait.NUMBER)) > 1)
        fitness -= 1.0 * self.corpus.cue("refers_back")[self.starts]
        fitness -= 0.6 * (self._count(self.corpus.cue("reader")) > 0) + 0.8 * (
            self._count(self.corpus.cue("writer")) > 0
        )
        fitness -= 0.6 * (self.corpus.roles[self.starts] == Role.VERB)
        fitness -= 0.6 * (self._count(self._past_tenses()) > 0) + 2 * self._in_zone("quotation")
        fitness -= 0.04 * np.maximum(self.words - 32, 0) + 0.1 * np.maximum(11 - self.words, 0)
        fitness[~self.whole] -= 100
        return fitness

    def _past_tenses(self) -> Flags:
        """News and history say less than the present tense does. Only Penn's tags mark tense."""
        past: Flags = (np.array(self.corpus.language.tagger.tags) == "VBD")[self.corpus.tags]
        return past

    def key(self, choice: Choice) -> list[str]:
        phrases = self.reading.spans.only(choice.phrases)
        name = self.reading.spans.only(np.array([] if choice.name is None else [choice.name], dtype=np.intp))
        sentences, held = distinct_pairs(self.of_tokens(phrases.starts), phrases.phrases)
        fitness, uncovered = self.fitness.copy(), choice.scores.copy()
        bonus = self._introduction(name)
        chosen: list[int] = []
        while len(chosen) < KEY_SENTENCES:
            covered = np.sqrt(np.minimum(totals(sentences, len(fitness), uncovered[held]), 2.5))
            scores = fitness + bonus + 1.5 * covered - 10 * (covered == 0) * bool(chosen)
            best = int(scores.argmax())
            if scores[best] < -2:
                break
            fitness[best] = -np.inf
            if not any(self._alike(best, earlier) for earlier in chosen):
                chosen.append(best)
                uncovered[held[sentences == best]] *= 0.15
                bonus = 0.3 * (self._count(self.corpus.cue("we")) > 0)
        return list(map(self.text, chosen))

    def _introduction(self, name: Spans) -> Floats:
        """More for a sentence that names the owner, most of all as its subject and in "X is a ..."."""
        size, roles = len(self.starts), self.corpus.roles
        naming = self.of_tokens(name.starts)
        opens_clause = (roles[name.starts - 1] == Role.PUNCTUATION) & (roles[name.ends] == Role.VERB)
        is_subject = (name.starts - self.starts[naming] <= 3) | opens_clause
        named, subject = totals(naming, size) > 0, totals(naming, size, is_subject) > 0
        speaks = subject | self.corpus.cue("we")[self.starts]
        defines = self._count(self.corpus.cue("is") & following(self.corpus.cue("a") | self.corpus.cue("the"))) > 0
        offers = self._count(self.corpus.cue("offer")) > 0
        bonus: Floats = 0.7 * named + 0.7 * subject + 0.6 * defines + speaks * (0.4 + 1.2 * defines + 0.5 * offers)
        opening = self.whole & self._in_zone("home opening")
        described = self._in_zone("home description") & (self.corpus.ids[self.starts - 1] == 0)
        bonus += 1.2 * described + 0.7 * (opening & (opening.cumsum() == 1))
        return bonus

    def _alike(self, one: int, other: int) -> bool:
        content, stems = self.corpus.content_words, self.reading.stems
        a, b = (
            set(stems[span][content[span]].tolist())
            for span in (slice(self.starts[s], self.ends[s]) for s in (one, other))
        )
        return len(a & b) > _MOST_ALIKE * min(len(a), len(b))
