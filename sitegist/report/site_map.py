"""The map of sites by meaning. Each group is a disc of dots, and alike groups, like alike sites, lie together."""

from collections import Counter
from math import isqrt, pi, sqrt
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import pdist, squareform

from extraction.arrays import Floats, Ints, unit_vectors
from sitegist.queries.groups import Group, find_groups
from sitegist.queries.near_topics import towards_topics
from sitegist.queries.site_vectors import SiteVectors
from sitegist.queries.wording import stems
from storage import Store
from storage.records import Filter

# Lengths are in pixels of a map that is about 800 wide.
_DOT_AREA, _ALL_DOTS_AREA = 330, 150_000  # the most that one site, and all sites, may cover
_LABEL_HEIGHT, _LEAST_ROOM, _GAP = 38, 58, 6  # a region's room is the radius that holds its disc and label
_OVERLAP_COST = 60
_GOLDEN_ANGLE = pi * (3 - sqrt(5))

Place = tuple[str, tuple[float, float]]  # a site's group and point


class Region(NamedTuple):
    group: str
    label: str
    detail: str  # shown under the label
    x: float
    y: float
    radius: float


def draw_map(store: Store, where: Filter, sites: SiteVectors) -> tuple[list[Region], dict[int, Place]]:
    """A region for each group, and the place of each site."""
    vector_of = dict(zip(sites.sites.tolist(), towards_topics(sites.matrix), strict=True))
    groups = [group for group in find_groups(store, None, where) if any(row.site in vector_of for row in group.rows)]
    members = [list({row.site: None for row in group.rows if row.site in vector_of}) for group in groups]
    vectors = [np.array([vector_of[site] for site in own]) for own in members]
    radii = np.sqrt(min(_DOT_AREA, _ALL_DOTS_AREA / len(vector_of)) * np.array(list(map(len, members))) / pi)
    centroids = unit_vectors(np.array([own.mean(axis=0) for own in vectors]))
    centres = _arrange(centroids, np.maximum(radii + _LABEL_HEIGHT / 2, _LEAST_ROOM) + _GAP)
    regions, places = [], dict[int, Place]()
    for group, own, own_vectors, centre, radius in zip(groups, members, vectors, centres, radii, strict=True):
        points = (centre + radius * _fill_disc(own_vectors)).round(1).tolist()
        places |= {site: (group.name, (x, y)) for site, (x, y) in zip(own, points, strict=True) if site}
        x, y, radius = np.round([*centre, radius], 1).tolist()
        regions.append(Region(group.name, *_label(group), x, y, radius))
    return regions, places


def _label(group: Group) -> tuple[str, str]:
    """Its commonest topic with a phrase or, if fewer than half of its sites have that topic, with the next one."""
    topics = Counter(row.topics[0].topic.rpartition("/")[2] for row in group.rows if row.topics)
    names = [name for name, rows in topics.most_common(2) if rows > 1]
    if names and 2 * topics[names[0]] >= len(group.rows):
        del names[1:]
    taken = set(stems(" ".join([*names, *(row.town or "" for row in group.rows)])))
    names += [phrase for phrase in group.phrases if taken.isdisjoint(stems(phrase))] or group.phrases
    first, second, *_ = *names, "", ""
    return first[:1].upper() + first[1:], second


def _arrange(centroids: Floats, rooms: Floats) -> Floats:
    """Centres for circles of these radii that do not overlap, and whose distances follow those of the centroids."""
    if len(centroids) < 2:
        return np.zeros((len(centroids), 2))
    unit = rooms.mean()
    least = (rooms[:, None] + rooms) / unit
    # By rank, since most groups are about equally unlike. In a packed map, distance grows as the root of the rank.
    ranks = squareform(pdist(centroids).round(5)).argsort(axis=1, kind="stable").argsort(axis=1)
    wanted = least + np.sqrt(np.maximum((ranks + ranks.T) / 2 - 3, 0))
    weights = (1 - np.eye(len(rooms))) / (np.minimum(ranks, ranks.T) + 1)

    def stress(flat: Floats, overlap_cost: float) -> tuple[float, Floats]:
        offsets = flat.reshape(-1, 1, 2) - flat.reshape(1, -1, 2)
        distances = np.linalg.norm(offsets, axis=2) + 1e-9
        errors, overlaps = distances - wanted, np.minimum(distances - least, 0) * (weights > 0)
        slopes = (weights * errors + overlap_cost * overlaps) / distances
        cost = (weights * errors**2 + overlap_cost * overlaps**2).sum()
        return float(cost), 4 * (slopes[:, :, None] * offsets).sum(axis=1).ravel()

    points = _main_axes(centroids) * len(rooms) + _spiral(len(rooms)) / 10  # no two start at one point
    for overlap_cost in (0, _OVERLAP_COST):
        points = minimize(stress, points.ravel(), args=(overlap_cost,), jac=True, method="L-BFGS-B").x
    centres: Floats = _main_axes(points.reshape(-1, 2)) * unit
    return centres


def _fill_disc(vectors: Floats) -> Floats:
    """Evenly spread points of the unit disc, one for each vector, in the vectors' order along their two main axes."""
    spiral, points = _spiral(len(vectors)), np.zeros((len(vectors), 2))
    points[_in_strips(_main_axes(vectors))] = spiral[_in_strips(spiral)]
    return points


def _spiral(count: int) -> Floats:
    steps = np.arange(count)
    directions = np.column_stack([np.cos(steps * _GOLDEN_ANGLE), np.sin(steps * _GOLDEN_ANGLE)])
    points: Floats = directions * np.sqrt((steps + 0.5 * (count > 1)) / count)[:, None]
    return points


def _in_strips(points: Floats) -> Ints:
    """The points' order by upright strips of equal size, and within each from the top."""
    strips = points[:, 0].argsort(kind="stable").argsort() // isqrt(len(points))
    return np.lexsort((points[:, 1], strips))


def _main_axes(vectors: Floats) -> Floats:
    """The vectors' first two principal components."""
    centred = vectors.astype(float) - vectors.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=len(centred) < 2).Vh[:2]
    components: Floats = (centred @ axes.T).round(6)
    return components
