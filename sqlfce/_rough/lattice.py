"""Every reduct, from a search of the lattice of subsets that measures as few of them as it can.

Subset s of n attributes is bit s of an integer of 2^n bits. A family of subsets is then one integer, and
all that a measurement implies for other subsets takes n shifts.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

_PROBES_A_ROUND = 256


class Lattice:
    def __init__(self, size: int) -> None:
        self.size = size
        self._lacking: list[int] = []  # for each attribute, the subsets without it
        self._levels = [1]  # the subsets of each size
        for attribute in range(size):
            half = 1 << attribute
            self._lacking = [*(family | family << half for family in self._lacking), (1 << half) - 1]
            pairs = zip([*self._levels, 0], [0, *self._levels], strict=True)
            self._levels = [same | smaller << half for same, smaller in pairs]

    def minimal(self, suffice: Callable[[list[int]], Sequence[bool]], is_monotone: bool) -> list[int]:
        """The subsets that suffice and have no proper subset that does."""
        unknown, enough = (1 << (1 << self.size)) - 1, 0
        while unknown:
            probes = self._probes(unknown, is_monotone)
            verdicts = list(zip(probes, suffice(probes), strict=True))
            enough |= self._with_supersets(self._family(s for s, suffices in verdicts if suffices))
            short = self._family(s for s, suffices in verdicts if not suffices)
            unknown &= ~(enough | (self._with_subsets(short) if is_monotone else short))
        larger = 0
        for attribute, lacking in enumerate(self._lacking):
            larger |= (enough & lacking) << (1 << attribute)
        return self._members(enough & ~larger)

    def _probes(self, unknown: int, is_monotone: bool) -> list[int]:
        levels = [open_part for level in self._levels if (open_part := level & unknown)]
        if not is_monotone:
            return self._members(levels[0])
        # Probes of every size: a small one that suffices, or a large one that does not, settles most.
        return [probe for level in levels for probe in self._members(level, _PROBES_A_ROUND // len(levels))]

    def _with_supersets(self, family: int) -> int:
        for attribute, lacking in enumerate(self._lacking):
            family |= (family & lacking) << (1 << attribute)
        return family

    def _with_subsets(self, family: int) -> int:
        for attribute, lacking in enumerate(self._lacking):
            family |= family >> (1 << attribute) & lacking
        return family

    def _family(self, subsets: Iterable[int]) -> int:
        bits = bytearray((1 << self.size) // 8 + 1)
        for subset in subsets:
            bits[subset >> 3] |= 1 << (subset & 7)
        return int.from_bytes(bits, "little")

    def _members(self, family: int, most: int | None = None) -> list[int]:
        """All of them, or `most` spread evenly."""
        octets = np.frombuffer(family.to_bytes(family.bit_length() // 8 + 1, "little"), np.uint8)
        filled = np.flatnonzero(octets)
        bits = np.flatnonzero(np.unpackbits(octets[filled], bitorder="little"))
        members = filled[bits >> 3] * 8 + (bits & 7)
        if most is not None and len(members) > most:
            members = members[np.arange(most) * len(members) // most]
        return [int(member) for member in members]
