"""A first crawl that meets only a wall, a placeholder or an empty container says so, and small real sites stay."""

from tests.crawl.running import serving
from tests.crawl.web import page, prose, redirect

SCRIPT = '<script src="/app.js"></script>'
LEGAL_PAGES = {
    "/privacy": "<h1>Your information</h1><p>We keep the address on each order for six years, and show it to nobody.",
    "/p/2": "<h1>Cookie policy</h1><p>Small files in your browser remember your basket from one visit to the next.",
    "/p/3": "<h1>Small print</h1><p>Our liability ends with the price paid. Any dispute is governed by Scots law.",
    "/p/4": "<h1>Anbieter</h1><p>Weidenwerk GmbH, Uferweg 2, eingetragen beim Amtsgericht Ulm, Handelsregister B 12.",
}
LEGAL_LINKS = '<a href="/privacy">Privacy</a> <a href="/p/2">Cookies</a> <a href="/p/3">Notes</a> <a href="/p/4">Us</a>'
FOOTER = f"<footer>{LEGAL_LINKS}<p>© Osier Works, 2 Bank Lane</p></footer>"
MENU = "".join(f'<a href="/shop/{number}">Shelf {number}</a> ' for number in range(20))
HEADER = f"<header><p>Osier Works</p><nav>{MENU}</nav></header>"
ASKING = "<p>We and our partners use cookies to measure visits and to personalise advertising.</p>"
BANNER = f'<div class="cookie-notice">{ASKING}<button>Accept</button><button>Decline</button></div>'
UNNAMED_BANNER = BANNER.replace("cookie-notice", "bar")
AGE_OVERLAY = '<div role="dialog"><h2>Are you over 18?</h2><button>Yes</button><button>No</button></div>'


def home(body, title="Osier Works"):
    return {"/": f"<html><head><title>{title}</title></head><body>{body}</body></html>"}


def with_legal_pages(body, **options):
    return LEGAL_PAGES | home(body + FOOTER, **options)


def wall(question, *answers):
    buttons = "".join(f"<button>{answer}</button>" for answer in answers)
    return with_legal_pages(f"<main><h1>Osier Works</h1><p>{question}</p><form>{buttons}</form></main>")


def redirected(routes, path):
    return routes | {"/": redirect(path), path.partition("?")[0]: routes["/"]}


def wall_of_another_host(web):
    routes = with_legal_pages(f'{BANNER}<a href="/about">About</a>') | {"/about": page("the consent service")}
    return web.site({"/": redirect(web.site(routes).url + "?continue=shop")})


def assert_no_summary(site, status, reason):
    assert (site.status, site.phrases, site.text) == (status, [], "")
    assert reason in site.reason


@serving(
    with_legal_pages(BANNER + SCRIPT),
    with_legal_pages(f"<h1>Osier Works</h1>{ASKING}<form><input type=submit value='Agree'></form>"),
    with_legal_pages(
        f"<h1>A word first</h1>{UNNAMED_BANNER}<div>Or subscribe, and read on for two pounds a month.</div>"
    ),
    with_legal_pages('<div id="consent"><p>Χρειαζόμαστε τη συγκατάθεσή σας.</p><button>Αποδοχή</button></div>'),
    redirected(wall("May we store cookies on your device, as our vendors ask?", "Fine by me", "Never"), "/ask?to=/"),
    wall_of_another_host,
    wall("Wir und unsere Partner verarbeiten personenbezogene Daten.", "Zustimmen"),
    wall("Avec votre accord, nous déposons des traceurs.", "Tout accepter"),
    wall("Utilizamos cookies de terceros.", "Aceptar"),
    wall("Nós e os parceiros tratamos dados pessoais.", "Concordo"),
    wall("Usiamo cookie con il tuo consenso.", "Accetto"),
    wall("Wij plaatsen cookies.", "Akkoord"),
    wall("Vi använder kakor.", "Godkänn"),
    wall("Używamy ciasteczek.", "Zgadzam się"),
    wall("Zpracováváme osobní údaje.", "Souhlasím"),
    wall("Мы используем куки.", "Принять"),
    wall("Kami menggunakan kuki.", "Terima"),
    wall("当店はクッキーを使用します。", "同意する"),
    wall("我们使用Cookie。", "接受"),
    with_legal_pages(AGE_OVERLAY),
    with_legal_pages("<h1>Osier Gin</h1><form><p>Enter your date of birth</p><input><input><button>Go</button></form>"),
    with_legal_pages("<p>Bist du volljährig? <a href='#'>Ja</a> <a href='#'>Nein</a></p>"),
    redirected(wall("Vous devez être majeur.", "Entrer"), "/porte"),
    wall("Czy masz 18 lat?", "Tak", "Nie"),
    wall("20歳以上ですか？", "はい", "いいえ"),
)
def test_a_consent_wall_or_an_age_check(site):
    assert_no_summary(site, "blocked", "consent or an age check")


PASSWORD = "<form><input type=password><button>OK</button></form>"
MAILING_LIST = "<p>Leave your address, and hear before anyone else when the first baskets are ready to order.</p>"


@serving(
    home(f"<h1>Osier Works</h1>{PASSWORD}"),
    with_legal_pages(f"<h1>Opening soon</h1>{MAILING_LIST}<form><input type=email></form>{PASSWORD}"),
    redirected(with_legal_pages(f"<h1>Korgar</h1>{MAILING_LIST}{PASSWORD}"), "/password"),
)
def test_a_password_page(site):
    assert_no_summary(site, "blocked", "password")


@serving(
    with_legal_pages("<h1>We’ll be back soon</h1><p>Thank you for waiting.</p>" + BANNER),
    home("<h1>Osier Works</h1><p>Sorry, we are upgrading the shop. Try again at noon.</p>"),
    {"*": home(f"{HEADER}<main><h1>Wir sind bald wieder da</h1></main>{FOOTER}")["/"]},
    home("<h1>Ведутся технические работы</h1>"),
)
def test_a_notice_of_maintenance(site):
    assert_no_summary(site, "soft_404", "maintenance")


@serving(
    redirected(home("<p>Choose a language</p><form><select></select></form>", "Installation"), "/admin/install.php"),
    home("<h1>Datenbank einrichten</h1><form><input name=db_host><input name=db_user></form>"),
    redirected(home("<h1>Setup wizard</h1><p>PHP and MySQL are ready.</p><a href='?step=2'>Next</a>"), "/install/"),
)
def test_an_installer(site):
    assert_no_summary(site, "parked", "installer")


def searches(heading, address):
    links = "".join(f'<p><a href="{address}{text}">{text}</a>' for text in ("Loans", "Hotels", "Insurance", "Flights"))
    return with_legal_pages(f"<h1>osier.test</h1><h2>{heading}</h2>{links}") | {"*": page("advertisements")}


@serving(searches("Related searches", "/topic/"), searches("相关搜索", "/go/"), searches("Ανακαλύψτε", "/?query="))
def test_a_parking_page_of_searches(site):
    assert_no_summary(site, "parked", "parked")


def shell(container, banner=BANNER, **options):
    routes = with_legal_pages(f"{HEADER}{container}{banner}{SCRIPT}", **options)
    return routes | {"*": routes["/"]}


@serving(
    shell("<main></main>"),
    shell("<main></main>", UNNAMED_BANNER),
    shell('<main><div class="skeleton"><img src="spinner.gif"></div></main>', ""),
    shell('<div id="root"><p>Wird geladen, bitte warten</p></div>'),
    shell("<app-root></app-root>"),
    shell('<h1>Baskets</h1><div id="shelves"></div>'),
    shell('<header><a href="/de/">Deutsch</a> <a href="/en/">English</a></header><main></main>'),
)
def test_a_menu_around_an_empty_container(site):
    assert_no_summary(site, "needs_scripts", "--render")


@serving(shell("<main></main>", title="Osier Works: willow baskets, rush seats and hazel hurdles woven by the river"))
def test_a_shell_with_a_description_is_summarised_without_its_legal_pages(site):
    assert site.status == "ok"
    assert "only the title and description" in site.reason
    assert "liability" not in site.text


STORY = {"/story": page("story")}
ADVICE = {"/shop/1": f"<h1>Privacy audits</h1><p>Consent, cookies and personal data, explained.<p>{prose('story')}"}


@serving(
    with_legal_pages(f'{AGE_OVERLAY}<a href="/story">Enter</a>') | STORY,
    with_legal_pages('<h1>We will be back soon</h1><a href="/story">Story</a>') | STORY,
    with_legal_pages(BANNER) | STORY | {"/sitemap.xml": "<urlset><url><loc>/story</loc></url></urlset>"},
    shell("<main></main>") | ADVICE,
)
def test_pages_of_its_own_behind_a_wall_or_a_shell_are_summarised(site):
    assert site.status == "ok"
    assert prose("story") in site.text
    assert "/" not in site.kept


SMALL_SITES = [
    "<h1>Hale Joinery</h1><p>Staircases and sash windows, made to measure in Saltby.</p>",
    "<header><h1>Hale Joinery</h1><p>Staircases and sash windows, made to measure in Saltby.</p></header>"
    + "<div id=app></div>",
    "<h1>Crumb Cookies</h1><p>We accept orders for cookies, shortbread and birthday cakes.</p><button>Order</button>",
    "<h1>Clear Privacy</h1><p>We help charities to process personal data with consent.</p><button>Continue</button>",
    "<main><h1>Otter Brewery</h1><p>Pale ales and stouts from a railway arch. Visitors must be over 18.</p></main>",
    "<h1>Related links</h1>" + "".join(f'<p><a href="//{n}.test/">Saltby rowing club {n}</a>' for n in range(5)),
    "<header><h1>Ines Roe wedding photographs</h1></header><main><img src=a.jpg><img src=b.jpg></main>",
    "<h1>Ines Roe wedding photographs</h1><main>" + '<div style="background: url(a.jpg)"></div>' * 5 + "</main>",
]


@serving(
    *(home(f"{body}{over}{SCRIPT}") for body in SMALL_SITES for over in ("", BANNER, UNNAMED_BANNER, AGE_OVERLAY)),
    home("<h1>Scheduled maintenance</h1><p>Servicing and brake repairs for all makes of van.</p>"),
    home(f"<h1>Back soon</h1><p>{prose('home')}</p>"),
    home("<h1>Hale Lifts</h1><p>We are carrying out lift maintenance across the county.</p>"),
    home("<h1>Specialist in onderhoud van ketels</h1><p>Wij werken in Gouda en omgeving.</p>"),
    home("<h1>Back in Action</h1><p>Sports massage in Saltby.</p>"),
    home("<h1>Pain Doré</h1><p>Boulangerie au levain, rue Carnot.</p><p>Nous revenons bientôt.</p>"),
    home("<h1>Your privacy matters</h1><p>Burrow blocks trackers and ads on your device.</p><p>Made in Saltby.</p>"),
    home("<h1>Tern House</h1><p>Three rooms above the estuary. Adults only.</p><a href='#rooms'>Rooms</a>"),
    home(f"<h1>Osier Club</h1><p>{prose('home')}</p><p>Minutes are password protected.</p>{PASSWORD}"),
    home("<h1>knots.test</h1><p>Sixty sailing knots.</p><h2>Popular topics</h2>" + MENU[: MENU.index("Shelf 4")]),
    home(f"<p>It needs PHP and MySQL. {prose('a')} {prose('b')}<a href=/install/>Guide</a>", "Install Tinyboard"),
    home(f"{HEADER}<div id=main></div><h2>Sea kayak tours</h2><p>{prose('home')}</p>{SCRIPT}"),
    home("<h1>Stove installation</h1><p>Flue requirements explained.</p><form><input name=mail></form>"),
    home(f"<h1>Ines Roe</h1><p>{prose('home')}</p>{PASSWORD}"),
    home("<h1>Saltby dental surgery</h1><form><p>Enter your date of birth</p><input><input type=tel></form>"),
)
def test_a_small_real_site_is_summarised(site):
    assert (site.status, site.kept[0]) == ("ok", "/")
