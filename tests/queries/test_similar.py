import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer

from sitegist.queries.similar import Neighbours, tfidf


def test_weights_are_those_of_scikit_learn():
    counts = csr_array(np.random.default_rng(0).poisson(0.5, (30, 50)).astype(float))
    weigher = TfidfTransformer(sublinear_tf=True)
    vectors, rarity = tfidf(counts)
    assert np.allclose(vectors.toarray(), weigher.fit_transform(counts).toarray())
    assert np.allclose(rarity, weigher.idf_)


def test_joints_and_numbers_do_not_make_sites_similar():
    assert Neighbours([(1, ["school for dogs", "route 66"]), (2, ["66 beds for sale"])]).of_all() == {1: [], 2: []}


def test_equally_near_sites_keep_their_order():
    neighbours = Neighbours((site, ["rye flour"]) for site in range(1, 9))
    assert [(near.site, near.score) for near in neighbours.of(2, top=3)] == [(1, 1), (3, 1), (4, 1)]


def test_no_sites_have_no_neighbours():
    assert (Neighbours([]).of_all(), Neighbours([]).of(1)) == ({}, [])
