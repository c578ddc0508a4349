"""The search for rows that can win gives what trying every point gives."""

import random
from itertools import product

import pytest

from tileconf._base import box_masks
from tileconf._base.boxes import Extent, overlap
from tileconf._base.first_match import BoxList, find_losers, meeting, uncovered_point, winning_point


def draw_boxes(draw, count, axes):
    side = {1: 60, 2: 24, 3: 8}[axes]

    def extent():
        low = draw.choice([0, 0, 1, draw.randrange(side)])
        high = draw.choice([side, side, low, draw.randrange(side), low + 3])
        return Extent(low, high, draw.choice([1, 1, 1, 2, 3, 4, 6]))

    return [tuple(extent() for _ in range(axes)) for _ in range(count)]


def points_of(box):
    return set(product(*([x for x in range(low, high + 1) if x % step == 0] for low, high, step in box)))


@pytest.fixture(params=range(40))
def case(request, monkeypatch):
    draw = random.Random(request.param)
    monkeypatch.setattr(box_masks, "MOST_EXACT", draw.choice([4, 7, 100]))
    axes = draw.choice([1, 2, 3])
    return draw_boxes(draw, draw.choice([5, 15, 60]), axes), draw_boxes(draw, 8, axes)


def test_losers_and_their_blame(case):
    boxes, _ = case
    points = list(map(points_of, boxes))
    expected, taken = {}, set()
    for at, own in enumerate(points):
        if own <= taken:
            rivals = [other for other in range(at) if other not in expected and own & points[other]]
            expected[at] = [other for other in rivals if own <= points[other]][:1] or rivals
        taken |= own
    assert find_losers(boxes) == expected


def test_holes_overlaps_and_won_points_as_a_list_grows(case):
    boxes, asked = case
    growing, taken = BoxList(boxes[:3]), set().union(*map(points_of, boxes[:3]))
    for count, box in enumerate(boxes[3:], 4):
        growing.append(box)
        taken |= points_of(box)
        question = asked[count % len(asked)]
        free = points_of(question) - taken
        assert winning_point(question, growing.whole()) in (free or {None})
        assert uncovered_point(question, *boxes[:count]) == min(free, default=None)
    for question in asked:
        met = [at for at, box in enumerate(boxes) if points_of(box) & points_of(question)]
        assert list(meeting(question, growing.whole())) == met
        assert [at for at, box in enumerate(boxes) if overlap(box, question)] == met
