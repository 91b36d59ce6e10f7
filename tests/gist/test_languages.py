import sys
from contextlib import closing

import pytest

from extraction.text import language as languages
from extraction.text.language import LanguageError
from tests.crawl.running import QUICK, run
from tests.crawl.web import Web
from tests.gist.sites import page, phrases_of, summary_of

# For each language: a bicycle workshop's introduction, and phrases in the language's own shape.
WORKSHOPS = {
    "en": (
        "Veldora is a bicycle workshop in the old town. We repair cargo bikes for families, and we sell used bicycles "
        "with a warranty. Our mechanics also give a course in bicycle maintenance every month.",
        ["bicycle workshop", "cargo bikes"],
    ),
    "de": (
        "Veldora ist eine Werkstatt für Fahrräder in der Altstadt. Wir reparieren Lastenräder und verkaufen gebrauchte "
        "Fahrräder mit Garantie. Unsere Mechaniker geben jeden Monat einen Kurs, und die Teilnahme ist kostenlos.",
        ["Werkstatt für Fahrräder", "Lastenräder"],
    ),
    "fr": (
        "Veldora est un atelier de réparation dans la vieille ville. Nous réparons les vélos électriques et nous "
        "vendons des vélos d’occasion. L’équipe donne aussi un cours de mécanique, qui est ouvert à tous chaque mois.",
        ["atelier de réparation", "vélos électriques", "vélos d’occasion"],
    ),
    "es": (
        "Veldora es un taller de bicicletas que está en el casco antiguo. Reparamos las bicicletas eléctricas y "
        "vendemos repuestos. Nuestros mecánicos también ofrecen un curso de mecánica, que es gratuito para todos.",
        ["taller de bicicletas", "bicicletas eléctricas"],
    ),
    "pt": (
        "A Veldora é uma oficina de bicicletas que fica no centro histórico. Nós consertamos as bicicletas elétricas "
        "e vendemos peças. Os nossos mecânicos também oferecem um curso de mecânica, que é gratuito para todos.",
        ["oficina de bicicletas", "bicicletas elétricas"],
    ),
    "nl": (
        "Veldora is een fietsenwerkplaats in de oude binnenstad. Wij repareren elektrische fietsen en wij verkopen "
        "ook bakfietsen. Onze monteurs geven elke maand een cursus, en die is voor iedereen gratis te volgen.",
        ["fietsenwerkplaats", "elektrische fietsen"],
    ),
    "it": (
        "Veldora è un’officina di biciclette nel centro storico. Ci occupiamo delle biciclette elettriche e dei "
        "ricambi. Ogni mese c’è anche un corso di meccanica, che è gratuito per tutti quelli che vogliono imparare.",
        ["officina di biciclette", "biciclette elettriche"],
    ),
    "sv": (
        "Veldora är en cykelverkstad i den gamla stadskärnan. Vi arbetar med elektriska cyklar och med reservdelar. "
        "Varje månad har vi också en kurs i cykelvård, och den är gratis för alla som vill vara med.",
        ["cykelvård", "elektriska cyklar"],
    ),
    "pl": (
        "Veldora to warsztat rowerowy na starym mieście. Naprawiamy rowery elektryczne i sprzedajemy części zamienne. "
        "Co miesiąc prowadzimy także kurs mechaniki, który jest bezpłatny dla wszystkich naszych klientów.",
        ["warsztat rowerowy", "rowery elektryczne", "kurs mechaniki"],
    ),
    "cs": (
        "Veldora je cyklistická dílna ve starém městě. Opravujeme elektrická kola a prodáváme náhradní díly. "
        "Každý měsíc také pořádáme kurz údržby, který je pro všechny naše zákazníky zdarma.",
        ["cyklistická dílna", "elektrická kola", "kurz údržby"],
    ),
    "ru": (
        "Veldora является велосипедной мастерской в старом городе. Мы выполняем ремонт горных велосипедов и продаём "
        "запасные части. Каждый месяц мы также проводим занятия, которые открыты для всех.",
        ["ремонт горных велосипедов", "запасные части"],
    ),
    "tr": (
        "Veldora, eski şehirde bulunan bir bisiklet atölyesidir. Elektrikli bisiklet tamiri yapıyoruz ve yedek parça "
        "satıyoruz. Ayrıca her ay herkes için bir bakım kursu düzenliyoruz.",
        ["bisiklet tamiri", "bakım kursu"],
    ),
    "id": (
        "Veldora adalah bengkel sepeda di kota tua. Kami memperbaiki sepeda listrik dan menjual suku cadang. "
        "Setiap bulan kami juga mengadakan kursus perawatan yang bisa diikuti oleh semua orang.",
        ["bengkel sepeda", "sepeda listrik"],
    ),
    "ja": (
        "ベルドラは旧市街にある自転車修理店です。私たちは電動自転車の修理と中古自転車の販売を行っています。"
        "毎月、初心者のために整備教室も開いていますので、どなたでもお気軽にご参加ください。",
        ["自転車修理", "電動自転車"],
    ),
    "zh": (
        "Veldora是老城区的一家自行车修理店。我们的主要业务是电动自行车和二手自行车，所有的车辆都有保修。"
        "我们的技师每个月还有免费的保养课程，欢迎大家来参加。",
        ["自行车修理店", "电动自行车"],
    ),
}
THAI = "เราเป็นร้านซ่อมจักรยานในเมืองเก่า เราซ่อมจักรยานไฟฟ้าและขายจักรยานมือสองพร้อมการรับประกัน ช่างของเราเปิดสอนทุกเดือน"


def workshop(code):
    return '<html lang="en">' + page("Veldora", WORKSHOPS[code][0])


@pytest.mark.parametrize("code", WORKSHOPS)
def test_a_language_is_found_from_the_text_and_keeps_its_own_phrases(code):
    summary = summary_of({"/": workshop(code)})
    phrases = [item.phrase for item in summary.lists["gist"]]
    assert summary.language == code
    assert all(any(wanted in phrase for phrase in phrases) for wanted in WORKSHOPS[code][1]), phrases
    assert WORKSHOPS[code][0].startswith(summary.sentences[0])
    edges = {word.lower() for phrase in phrases for word in (phrase.split()[0], phrase.split()[-1])}
    assert not edges & languages.load_language(code).stop_words


def test_translated_copies_do_not_mix_in():
    site = {"/": workshop("en"), "/de/": workshop("de")}
    assert phrases_of(site) == phrases_of({"/": workshop("en")})
    assert "other languages" in summary_of(site).notes[-1]
    assert "Lastenräder" in phrases_of(site, "de") and "cargo bikes" not in phrases_of(site, "de")


def test_a_lone_foreign_home_page_does_not_decide():
    site = {"/": workshop("en")} | {f"/{number}": workshop("de") + f"<p>{number}</p>" for number in range(9)}
    assert summary_of(site).language == "de"


def test_a_page_with_only_a_description_has_its_language():
    html = f'<title>Veldora</title><meta name="description" content="{WORKSHOPS["de"][0]}">'
    assert summary_of({"/": html}).language == "de"


def test_asking_for_a_language_that_the_site_lacks_names_those_it_has():
    with pytest.raises(LanguageError, match="none of its pages is in fr; they are in en"):
        summary_of({"/": workshop("en")}, "fr")


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "fugashi", None)
    monkeypatch.setattr(languages, "_load", languages._load.__wrapped__)
    with pytest.raises(LanguageError, match="Japanese: install the cjk extra"):
        summary_of({"/": workshop("ja")})


def test_an_unsupported_language_is_a_status_of_its_own(tmp_path):
    with closing(Web()) as web:
        site = run(tmp_path, web.site({"/": page("Veldora", THAI)}).url, *QUICK).site
    assert (site.status, site.language) == ("unsupported_language", "th")
    assert "Thai" in site.reason


def test_a_persian_word_keeps_its_half_space():
    word = "دوچرخه\u200cسازی"
    prose = f"کارگاه ما در شهر قدیمی است و کار اصلی آن {word} است. ما هر ماه کلاس {word} برای همه برگزار می\u200cکنیم."
    summary = summary_of({"/": page(word, prose)})
    assert summary.language == "fa"
    assert any(word in item.phrase for item in summary.lists["gist"])
