import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.encodings import bits
from engine.encodings.binary import BinaryNumbers
from tests.helpers import genes, make, setup_of


@given(st.integers(1, 600), st.integers(1, 200), st.sampled_from([0.5, 1.0]))
def test_packed_strings_agree_with_plain_digits(count, length, share):
    digits = (np.random.default_rng(count).random((2, count, length)) < share).astype(int)
    words = bits.pack(digits)
    assert np.array_equal(bits.unpack(words, length), digits)
    assert np.array_equal(bits.ones_per_string(words), digits.sum(axis=2))
    assert np.array_equal(bits.ones_per_locus(words, length), digits.sum(axis=1))


@given(st.lists(st.text("01", min_size=1, max_size=64), min_size=1, max_size=6), st.booleans())
def test_fields_are_read_as_python_reads_them(pieces, gray):
    def value(piece):
        if gray:
            piece = "".join(str(piece[: end + 1].count("1") % 2) for end in range(len(piece)))
        return int(piece, 2)

    fields = bits.Fields(np.array([len(piece) for piece in pieces]), gray)
    assert fields.read(genes("".join(pieces)))[0, 0].tolist() == [value(piece) for piece in pieces]


def test_gray_code_counts_in_the_published_order():
    genome = BinaryNumbers({"x": (0, 7)}, [3], gray=True)
    order = genes("000", "001", "011", "010", "110", "111", "101", "100")
    assert genome.decode(order).ravel().tolist() == list(range(8))


@given(st.sampled_from([1, 7, 53, 54, 64]), st.floats(-1e300, 1e300), st.floats(-1e300, 1e300))
def test_the_ends_decode_to_the_bounds_exactly(size, one, other):
    low, high = sorted((one, other))
    genome = BinaryNumbers({"x": (low, high)}, [size], gray=False)
    assert genome.decode(genes("0" * size, "1" * size)).ravel().tolist() == [low, high]


def test_equal_bounds_make_a_constant():
    genome = BinaryNumbers({"x": (0.1, 0.1)}, [4], gray=False)
    assert set(genome.decode(genes("0000", "0110", "1111")).ravel()) == {0.1}


@pytest.mark.parametrize(("size", "note"), [(10, "Resolution 0.00978"), (1, "Resolution 10")])
def test_the_resolution_is_stated(size, note):
    settings = make(encoding__bits=size)
    assert settings.encoding.note(setup_of(settings)) == note
