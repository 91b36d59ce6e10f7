"""The names of the topics. This module does not import NumPy, so that a command can check a name cheaply.

The top level is that of the DMOZ and Curlie directories.
"""

_SECOND_LEVELS = {
    "Arts": (
        "Music; Performing Arts; Visual Arts; Literature; Film and Television; Photography; Design and Architecture; "
        "Crafts"
    ),
    "Business": (
        "Accounting; Agriculture and Forestry; Automotive; Construction and Trades; Consulting; Employment; "
        "Energy and Environment; Events and Venues; Financial Services; Food and Drink; Home Services; "
        "Legal Services; Manufacturing; Marketing and Advertising; Office Services; Real Estate; Security; "
        "Telecommunications; Trade Associations; Transport and Logistics"
    ),
    "Computers": "Software; Programming; Hardware; Internet Services; IT Services; Computer Security; Data and AI",
    "Games": "Video Games; Board and Card Games; Gambling",
    "Health": (
        "Medicine; Dentistry; Mental Health; Alternative Medicine; Therapy; Fitness; Beauty; Care Services; "
        "Animal Health"
    ),
    "Home": "Cooking; Gardening; Family; Home Improvement; Personal Finance; Lifestyle",
    "Kids and Teens": "Childcare; Youth Groups",
    "News": "Newspapers; Broadcasting; Magazines; Weather",
    "Recreation": "Lodging; Travel; Restaurants and Bars; Outdoors; Pets and Animals; Hobbies; Attractions",
    "Reference": "Schools; Universities; Courses and Training; Libraries and Archives; Museums; Encyclopedias",
    "Science": (
        "Astronomy; Biology; Chemistry and Physics; Earth and Environment; Mathematics; Engineering; Social Sciences"
    ),
    "Shopping": (
        "Clothing; Food; Home and Garden; Health and Beauty; Electronics; Gifts and Flowers; Jewellery; "
        "Sports and Outdoors; Books and Media; Vehicles; Toys; General"
    ),
    "Society": "Charities; Campaigns; Community Groups; Government; Politics; Religion; History; Law; Relationships",
    "Sports": (
        "Team Sports; Racket Sports; Water Sports; Martial Arts; Running and Cycling; Motor Sports; Winter Sports; "
        "Equestrian; Golf; Other Sports"
    ),
}

TOP_LEVELS = tuple(_SECOND_LEVELS)
TOPICS = tuple(f"{top}/{second}" for top, seconds in _SECOND_LEVELS.items() for second in seconds.split("; "))
