"""The recipe's figures. They depend on the size of the table alone."""

from dataclasses import dataclass

BAGS = 5
UNIT = 4096  # a value of 1, in the whole numbers that a model stores
ROW = 2.0**20  # a weight of 1, in the whole numbers that training sums

_MOST_ROWS = 200_000
_MOST_BELIEFS = 50_000_000  # rows × bags × classes
_MOST_VALUES = 8_000_000  # granules × classes
_MOST_EDGES = 8000


@dataclass(frozen=True)
class Settings:
    depth: int = 7  # the conditions of a granulation; a granule's number must fit a byte
    rate: float = 0.6
    rounds: int = 100
    patience: int = 6
    bins: int = 127
    offered: float = 0.5  # the share of the scales that a condition is chosen from
    searched_rows: int = 10_000  # for each bag, about
    searched_columns: int = 100
    directions: int = 3
    search_damping: float = 6.0
    shrinkage: float = 10.0  # how much curvature the parent granule's value counts for
    longest_step: float = 4.0
    least_gain: float = 1e-4  # in the held-out log loss, to count as progress


def most_rows(class_count: int) -> int:
    return min(_MOST_ROWS, _MOST_BELIEFS // (BAGS * class_count))


def settings_for(rows: int, numeric_count: int, class_count: int) -> Settings:
    usual = Settings()
    depth = usual.depth if rows < 10_000 or class_count > 100 else 8
    return Settings(
        depth=depth,
        # Few rows are fitted in few rounds, and smaller steps then average more granulations.
        rate=0.35 if rows < 2500 else 0.45 if rows < 10_000 else usual.rate,
        rounds=min(usual.rounds, _MOST_VALUES // (BAGS * 2**depth * class_count)),
        bins=max(15, min(usual.bins, _MOST_EDGES // max(1, numeric_count))),
    )
