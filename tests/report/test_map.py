from itertools import combinations
from math import dist

import numpy as np
import pytest

from extraction.meaning.site_vector import load_centroids
from extraction.meaning.topic_names import TOPICS
from extraction.meaning.vectors import pack_vector
from extraction.results import Topic
from sitegist.queries.site_vectors import site_vectors
from sitegist.report.site_map import draw_map
from storage.records import Filter
from tests.storage.sample import begin, good_result, listing


def map_of(store, topics, noise=0.02):
    chance = np.random.default_rng(0)
    run, sites = begin(store, *(listing(number, f"s{number}.example.org") for number in range(len(topics))))
    for site, topic in zip(sites, topics, strict=True):
        result = good_result("s.example.org", [topic.partition("/")[2].lower(), "opening hours"])
        centroid = load_centroids()[TOPICS.index(topic)]
        result.summary.vector = pack_vector(centroid + chance.normal(0, noise, len(centroid)))
        result.summary.topics = [Topic(topic, 0.9)]
        store.crawls.finish(run, site, result)
    return draw_map(store, Filter(), site_vectors(store, Filter()))


def test_regions_are_named_by_topic_and_related_ones_are_neighbours(store):
    pairs = [("Health/Dentistry", "Health/Medicine"), ("Computers/Software", "Computers/Programming")]
    others = ["Sports/Golf", "Society/Religion", "Home/Gardening", "Arts/Music"]
    regions, _ = map_of(store, [*pairs[0], *pairs[1], *others] * 6)
    at = {region.label: (region.x, region.y) for region in regions}
    assert len(at) == 8
    assert dist(at["Dentistry"], at["Medicine"]) < dist(at["Dentistry"], at["Programming"])
    assert dist(at["Software"], at["Programming"]) < dist(at["Software"], at["Medicine"])


@pytest.mark.parametrize(("topics", "noise"), [(TOPICS, 0.05), (TOPICS[:1] * 7, 0), (TOPICS[:1] * 40 + TOPICS[-1:], 0)])
def test_no_regions_overlap_and_each_site_has_a_point_of_its_own_in_its_region(store, topics, noise):
    regions, places = map_of(store, topics, noise)
    for a, b in combinations(regions, 2):
        assert dist((a.x, a.y), (b.x, b.y)) > a.radius + b.radius + 30
    assert len({point for _, point in places.values()}) == len(topics)
    for group, point in places.values():
        assert any(each.group == group and dist(point, (each.x, each.y)) <= each.radius + 0.2 for each in regions)
