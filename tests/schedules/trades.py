"""Small sites, with texts written for these tests."""

BIKES = (
    "Harbour Cycles",
    "Harbour Cycles is a bike shop in Whitby. We repair road bikes, mountain bikes and electric bikes for riders.",
    "Our mechanics build wheels by hand and true bent rims. A full service covers brakes, gears, chains and tyres.",
    "We sell used bikes at cheap prices. Every used bike is checked in our workshop and has a guarantee of six months.",
    "We run evening courses for kids and adults. On a course you learn to mend a puncture and to adjust your brakes.",
    "Bike hire is open all summer. A helmet, a lock and a map of the coastal cycle route come with every hire.",
    "Our company collects broken bikes from your home. We bring them back within three days, ready for the road.",
)
BIKES_REWORDED = (
    "Harbour Cycles",
    "Harbour Cycles is a Whitby bicycle store. Cyclists have us fix their racing, off-road and electric bicycles.",
    "Wheels are handbuilt by our technicians, who straighten buckled rims. Complete servicing takes in tires, chains, "
    "gearing and braking.",
    "Second-hand bicycles are for sale at affordable rates. We inspect each second-hand bicycle, and give a warranty "
    "for half a year.",
    "Children and grown-ups can join our night classes. A class teaches you to patch a flat tire and tune the brakes.",
    "You can rent a bicycle throughout the summer. Each rental includes a helmet, a padlock and a map of the seaside "
    "cycling trail.",
    "The firm picks up damaged bicycles at your house, and returns them roadworthy in three days at most.",
)
KAYAKS = (
    "We now also offer sea kayaks. Guided kayak tours leave the slipway at dawn, and visit the seal colony.",
    "Our kayak instructors lend you a wetsuit and a paddle. Sea kayaks are stable, so kayak tours suit beginners.",
)
CASINO = (
    "Lucky Spin Casino",
    "Lucky Spin Casino has the best online slots and live roulette. Claim your welcome bonus and free spins today.",
    "Play blackjack and poker with live dealers. Our online casino pays out jackpots within the hour.",
    "Sports betting offers high odds on football and horse racing. Place your bets from any phone.",
    "Every deposit earns a casino bonus. Loyal players get cashback and free spins on new slot machines.",
    "Progressive jackpots grow with every spin. Last month one of our players won a million on the slots.",
    "Gamble responsibly. Set a deposit limit in your casino account, and never chase your losses at roulette.",
)


def page(name, text, links=()):
    menu = "".join(f'<a href="{link}">more</a> ' for link in links)
    return f"<html lang=en><title>{name}</title><body><nav>{menu}</nav><h1>{name}</h1><p>{text}</p>"


def routes(name, home, *others):
    inner = {f"/p{number}": page(name, text) for number, text in enumerate(others, 1)}
    return {"/": page(name, home, inner)} | inner
