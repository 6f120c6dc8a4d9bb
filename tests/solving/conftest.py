import pytest

from ndttt.solving import _bitboard


@pytest.fixture
def unlisted():
    """Sends small boards, where the truth is known, down the path for huge ones.

    It gives a function that ends this before the test does.
    """

    def restore():
        patch.undo()
        _bitboard.board_of.cache_clear()

    patch = pytest.MonkeyPatch()
    patch.setattr(_bitboard, "MAX_CELLS", 0)
    _bitboard.board_of.cache_clear()
    yield restore
    restore()
