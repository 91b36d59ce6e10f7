import numpy as np
import pytest

from extraction.methods.stop_phrases import phrase_remover, web_phrases
from extraction.text.corpus import Corpus
from extraction.text.language import load_language
from extraction.text.pos import NOUNS, POS, pos_set
from extraction.text.vocabulary import WordFeatures, fold, stems_of
from extraction.wordlists.page_names import page_names
from extraction.wordlists.stock_phrases import stock_phrases

# For each language: the names of its about, contact and legal pages.
PAGES = {
    "en": ("About us", "Contact us", "Privacy policy"),
    "de": ("Über uns", "Kontakt", "Datenschutzerklärung"),
    "fr": ("À propos", "Nous contacter", "Mentions légales"),
    "es": ("Quiénes Somos", "Contacto", "Política de privacidad"),
    "pt": ("Quem somos", "Fale conosco", "Termos de utilização"),
    "nl": ("Over ons", "Contactformulier", "Algemene voorwaarden"),
    "it": ("Chi siamo", "Contatti", "Condizioni di vendita"),
    "pl": ("O nas", "Dane kontaktowe", "Klauzula informacyjna"),
    "cs": ("O nás", "Napište nám", "Zásady ochrany osobních údajů"),
    "ru": ("О компании", "Обратная связь", "Политика конфиденциальности"),
    "sv": ("Om oss", "Hitta hit", "Köpvillkor"),
    "tr": ("Hakkımızda", "İletişim", "Aydınlatma Metni"),
    "id": ("Tentang Kami", "Hubungi Kami", "Kebijakan Privasi"),
    "ja": ("ご挨拶", "お問い合わせ", "利用規約"),
    "zh": ("关于我们", "联系我们", "隐私政策"),
}


def words_that_are(pos, text, code):
    corpus = Corpus.of([[text]], load_language(code))
    return [corpus.text(n, n + 1) for n in np.flatnonzero(corpus.has_pos(pos) & corpus.content_words)]


@pytest.mark.parametrize("code", PAGES)
def test_a_tagged_language_has_stock_phrases_of_its_own(code):
    assert load_language(code).is_tagged
    for kind, phrases in stock_phrases(code).items():
        assert len(phrases if code == "en" else phrases - stock_phrases("en")[kind]) >= 15
        assert all(phrase == fold(phrase) for phrase in phrases)


@pytest.mark.parametrize("code", PAGES)
def test_the_usual_pages_are_known_and_their_names_are_removed(code):
    for kind, name in zip(("about", "contact", "legal"), PAGES[code], strict=True):
        assert page_names(kind).fullmatch(name.lower())
        assert phrase_remover(web_phrases(code))(name) == "\n"


@pytest.mark.parametrize(
    ("code", "text", "left"),
    [
        ("de", "Regular price Tag der Imker", "\n Tag der Imker"),
        ("fi", "Read more: sauna", "\n: sauna"),
        ("ja", "老人ホームへのお問い合わせは", "老人ホームへの\nは"),
        ("zh", "阀门厂版权所有", "阀门厂\n"),
    ],
)
def test_only_web_wording_is_removed(code, text, left):
    assert phrase_remover(web_phrases(code))(text) == left


@pytest.mark.parametrize(
    ("code", "text", "verb"),
    [
        ("it", "Ripariamo biciclette elettriche.", "Ripariamo"),
        ("pl", "Szyjemy suknie ślubne.", "Szyjemy"),
        ("cs", "Šijeme svatební šaty.", "Šijeme"),
        ("ru", "Оформите заявку", "Оформите"),
        ("sv", "Vi renoverar gamla möbler.", "renoverar"),
        ("tr", "Düğün pastası hazırlıyoruz.", "hazırlıyoruz"),
        ("id", "Kami menyewakan mobil.", "menyewakan"),
        ("ja", "自転車を修理します。", "修理"),
        ("zh", "我们修理自行车。", "修理"),
    ],
)
def test_a_website_s_verbs_are_verbs(code, text, verb):
    assert words_that_are(pos_set(POS.VERB), text, code) == [verb]


@pytest.mark.parametrize(("code", "heading"), [("it", "Impianti Fotovoltaici"), ("pl", "USŁUGI KSIĘGOWE")])
def test_capitals_do_not_hide_an_adjective(code, heading):
    assert words_that_are(pos_set(POS.ADJECTIVE), heading, code) == heading.split()[1:]


@pytest.mark.parametrize(
    ("code", "text", "nouns"),
    [
        ("ja", "文化祭実行委員会がうどんを販売します。", ["文化祭", "実行", "委員会", "うどん"]),
        ("ja", "2020年に山田さんが新商品を開発しました。", ["山田", "新商品"]),
        ("zh", "我们提供二手自行车的保养课程。", ["二手", "自行车", "保养", "课程"]),
    ],
)
def test_affixes_stay_with_their_noun_and_verbs_and_particles_do_not(code, text, nouns):
    assert words_that_are(NOUNS, text, code) == nouns


def test_a_common_word_is_not_made_rare_by_its_suffix():
    vocabulary = Corpus.of([["委員会"]], load_language("ja")).vocabulary
    assert WordFeatures(vocabulary).zipf[vocabulary.words.index("委員会")] > 3


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [("tr", "IŞIK", "ışık"), ("tr", "İzmir'de", "izmir"), ("pl", "rowery", "rowerów"), ("cs", "školy", "školou")],
)
def test_forms_of_a_word_share_a_stem(code, one, other):
    assert stems_of(one, load_language(code)) == stems_of(other, load_language(code))
