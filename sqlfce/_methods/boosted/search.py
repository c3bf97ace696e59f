"""Chooses one round's conditions, for all the bags at once, from histograms that the engine sums."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sqlfce._engines import Run
from sqlfce._methods.boosted.arrays import Flags, Floats, fetch
from sqlfce._methods.boosted.scales import Column, Scale
from sqlfce._methods.boosted.settings import BAGS, ROW, Settings
from sqlfce._sql import Table, query, step

_LEAST_GAIN = 1e-6 * ROW  # more than rounding leaves of a cut that splits nothing


class Split:
    """The condition that a scale's level is at least `cut`, as a test of the sample's cells."""

    def __init__(self, column: Column, scale: Scale, cut: int) -> None:
        self.column, self.scale, self.cut = column, scale, cut
        answers = scale.cell_levels >= cut
        self.is_usually_yes = bool(answers[column.commonest])
        is_rare = answers != self.is_usually_yes
        self.is_rare: list[int] = is_rare.astype(int).tolist()
        self.rare_cells: list[int] = (column.first + np.flatnonzero(is_rare)).tolist()
        self.is_upper = bool(is_rare[-len(self.rare_cells) :].all())
        self.is_lower = bool(is_rare[: len(self.rare_cells)].all())


@dataclass
class _Bag:
    id: int
    splits: list[Split] = field(default_factory=list)
    reads_yes: bool = True  # which side of the newest condition is the smaller
    sums: Floats = field(default_factory=lambda: np.empty(0))  # by cell, (h, g1..gk) and granule


class Search:
    """Over some columns. Their cells are numbered from 1 here, and cell 0 holds a granule's total."""

    def __init__(self, columns: Sequence[Column], settings: Settings) -> None:
        self.columns, self._settings = columns, settings
        sizes = np.array([column.size for column in columns])
        self._starts = 1 + np.cumsum(sizes) - sizes
        self._commonest = self._starts + [column.commonest for column in columns]
        self._cells = np.zeros(columns[-1].first + columns[-1].size, np.int64)
        self._size = 1 + int(sizes.sum())
        self._cells[np.concatenate([c.first + np.arange(c.size) for c in columns])] = np.arange(1, self._size)

        # Every scale's cells in the order of their levels, end to end. A cut may follow a cell.
        self._scales = [(column, scale) for column in columns for scale in column.scales]
        orders = [np.argsort(scale.cell_levels, kind="stable") for _, scale in self._scales]
        levels = [scale.cell_levels[order] for (_, scale), order in zip(self._scales, orders, strict=True)]
        self._order = np.concatenate(
            [self._cells[c.first + order] for (c, _), order in zip(self._scales, orders, strict=True)]
        )
        self._scale_of = np.repeat(np.arange(len(orders)), [len(order) for order in orders])
        self._next_level = np.concatenate([np.append(found[1:], -1) for found in levels])
        self._can_cut = self._next_level > np.concatenate(levels)
        self.gains = np.zeros(len(self._scales))  # the best that each scale has offered

    def column_gains(self) -> Floats:
        counts = np.array([len(column.scales) for column in self.columns])
        return np.maximum.reduceat(self.gains, np.cumsum(counts) - counts)

    def conditions(
        self, run: Run, searched: Table, directions: int, rng: np.random.Generator
    ) -> list[list[Split]]:
        bags = growing = [_Bag(number) for number in range(BAGS)]
        for depth in range(self._settings.depth):
            self._add_histograms(run, searched, growing, depth, directions)
            growing = [bag for bag in growing if self._grow(bag, rng)]
            if not growing:
                break
        return [bag.splits for bag in bags]

    def _add_histograms(
        self, run: Run, searched: Table, bags: list[_Bag], depth: int, directions: int
    ) -> None:
        summing = step(
            "boosted/fit/histogram",
            columns=self.columns,
            cell_count=len(self._cells),
            directions=range(1, directions + 1),
            bags=bags,
            bag_count=BAGS,
            depth=depth,
        )
        places, *found = fetch(run, query(summing, searched=searched))
        slots, cells = np.divmod(places, len(self._cells))
        granules, bag_ids = np.divmod(slots, BAGS)
        width = 2 ** max(0, depth - 1)
        read = np.zeros((BAGS, self._size, len(found), width))
        at = (bag_ids * self._size + self._cells[cells]) * (len(found) * width) + granules
        for channel, sums in enumerate(found):
            read.ravel()[at + channel * width] = sums
        read[:, self._commonest] = read[:, :1] - np.add.reduceat(read, self._starts, axis=1)
        for bag in bags:
            side = read[bag.id]
            if depth:
                sides = (bag.sums - side, side) if bag.reads_yes else (side, bag.sums - side)
                side = np.concatenate(sides, axis=2)
            bag.sums = side

    def _grow(self, bag: _Bag, rng: np.random.Generator) -> bool:
        count = len(self._scales)
        is_offered = rng.permutation(count) < max(1, round(count * self._settings.offered))
        return self._cut(bag, is_offered) or (not is_offered.all() and self._cut(bag, ~is_offered))

    def _cut(self, bag: _Bag, is_offered: Flags) -> bool:
        """Add the condition with the largest sum of G² / (H + damping) over the granules, if any gains."""
        offered = np.flatnonzero(is_offered[self._scale_of])
        total, below = bag.sums[0], bag.sums[self._order[offered]]
        # Taking the total off at each scale's end starts the running sum afresh for the next.
        below[self._next_level[offered] < 0] -= total
        np.cumsum(below, axis=0, out=below)
        gains = self._worth(below) + self._worth(total - below) - self._worth(total[None])
        gains[~self._can_cut[offered]] = 0
        np.maximum.at(self.gains, self._scale_of[offered], gains)
        best = int(gains.argmax())
        if gains[best] <= _LEAST_GAIN:
            return False
        column, scale = self._scales[self._scale_of[offered[best]]]
        bag.splits.append(Split(column, scale, int(self._next_level[offered[best]])))
        bag.reads_yes = bool(2 * below[best, 0].sum() > total[0].sum())
        return True

    def _worth(self, sums: Floats) -> Floats:
        squares = np.square(sums[:, 1])
        for direction in range(2, sums.shape[1]):
            squares += np.square(sums[:, direction])
        squares /= sums[:, 0] + self._settings.search_damping * ROW
        worth: Floats = squares.sum(axis=1)
        return worth
