from collections import Counter

import pytest

from crawler.lists import ListError, Selection
from crawler.lists.entry import ListRow

CATEGORIES = "url,category\na.org,Top/Arts/Folk_Music\nb.org,Top/Arts_and_Crafts\nc.org,Top/Arts\nd.org,Top/Sports\n"


@pytest.mark.parametrize(
    ("category", "urls"),
    [("Top/Arts", ["a.org", "c.org"]), ("arts/", ["a.org", "c.org"]), ("Arts > Folk Music", ["a.org"])],
)
def test_a_category_takes_whole_steps_of_the_path(read, category, urls):
    assert read(CATEGORIES, category=category).urls == urls


def test_an_unknown_category_shows_what_the_list_has(read):
    with pytest.raises(ListError, match="look like 'Top/Arts/Folk_Music'"):
        read(CATEGORIES, category="Art")


def test_the_limit_counts_within_the_category_and_stops_the_reading(read):
    reading = read(CATEGORIES + "http://[oops,Top/Sports\n", category="Sports", limit=1)
    assert (reading.urls, reading.bad) == (["d.org"], [])


def test_a_sample_repeats_with_its_seed_and_keeps_the_lists_order(read):
    text = "url,note\n" + "".join(f"s{number:03}.org,é\n" for number in range(200))
    first, again, other = (read(text, sample=10, seed=seed) for seed in (1, 1, 2))
    assert first.entries == again.entries != other.entries
    assert first.urls == sorted(set(first.urls)) and len(first.urls) == 10
    assert read(text, sample=999).entries == read(text).entries


def test_every_row_has_the_same_chance():
    rows = [ListRow(line, "a.org") for line in range(10)]
    counts = Counter(row.line for seed in range(3000) for row in Selection(sample=3, seed=seed).apply(rows))
    assert all(800 < counts[line] < 1000 for line in range(10))


@pytest.mark.parametrize("option", ["limit", "sample"])
def test_a_count_below_one_is_refused(option):
    with pytest.raises(ListError, match=option):
        Selection(**{option: 0})
