"""The line counts of the n^d cube, in exact integers."""

from math import comb, log10

from ndttt._errors import whole_number
from ndttt.rules import MAX_DIMENSIONS


def closed_form(n: int, d: int) -> int:
    """The number of lines of n^d, which is ((n + 2)^d - n^d) / 2.

    For n < 2 the formula still has a value, but it does not count distinct lines.
    """
    return unchecked_closed_form(_side(n), _dimensions(d))


def unchecked_closed_form(n: int, d: int) -> int:
    """The same formula for any whole n, since other people's tables may start at n = -1."""
    return int((n + 2) ** d - n**d) // 2


def facet_count(d: int, i: int) -> int:
    """How many facets of dimension i the d-dimensional cube has.

    A facet here is a face of any dimension: a corner for i = 0, an edge for i = 1, and so on.
    """
    d, i = _dimensions(d), whole_number(i, "i, the dimension of a facet,", 0)
    return comb(d, i) << max(d - i, 0)


def facet_sum(n: int, d: int) -> int:
    """The lines of n^d, counted by the pairs of opposite facets that they join."""
    n, d = _side(n), _dimensions(d)
    total, term = 0, 2**d // 2
    for i in range(d):  # each term from the last, as fresh binomials are slow for large d
        total, term = total + term, term * n * (d - i) // (2 * (i + 1))
    return total


def facet_lines(n: int, d: int, i: int) -> int:
    """The lines that join opposite i-facets: n^i for each pair."""
    return int(facet_count(d, i) // 2 * n**i) if i < d else 0


def pairing_threshold(d: int) -> int:
    """The smallest n for which n^d has at least two cells for each line, as a pairing needs."""
    d = _dimensions(d)
    n = max(1, d * 288_539 // 100_000 - 1)  # just short of it: it is above 2 d / ln 2 - 1
    while n**d < 2 * closed_form(n, d):
        n += 1
    return n


def digits_at_most(n: int, d: int) -> int:
    """A bound on the length of any count for n^d, found without computing one."""
    return int(d * log10(n + 2)) + 1


def _side(n: int) -> int:
    return whole_number(n, "n, the side of a cube,", 0)


def _dimensions(d: int) -> int:
    return whole_number(d, "d, the number of dimensions,", 0, MAX_DIMENSIONS)
