import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcrf.reading.layout import arrange
from tests.lettering import arch, straight


def texts(words):
    names = list(words)
    return [
        [" ".join(names[i] for i in row) for row in sign] for sign in arrange(list(words.values()))
    ]


@given(st.permutations(range(5)), st.floats(-35, 35), st.floats(-0.6, 0.6))
def test_reading_order_survives_roll_perspective_and_any_input_order(order, degrees, slope):
    boxes = [
        ("Emergency", 0, 0, 150), ("exit", 160, 0, 60),
        ("only", 20, 30, 60), ("at", 90, 30, 25), ("night", 125, 30, 70),
    ]  # fmt: skip
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    view = np.array([[1, slope], [0, 1]]) @ [[cos, sin], [-sin, cos]]
    words = {boxes[i][0]: straight(*boxes[i][1:], 20) @ view for i in order}
    assert texts(words) == [["Emergency exit", "only at night"]]


def test_distant_boards_are_separate_signs_from_left_to_right():
    words = {
        "Bank": straight(400, 0, 80, 20),
        "Cafe": straight(0, 5, 80, 20),
        "Taxi": straight(30, 200, 80, 20),
    }
    assert texts(words) == [["Cafe"], ["Taxi"], ["Bank"]]


def test_a_directory_reads_row_by_row():
    words = {
        "Directory": straight(0, 0, 300, 20),
        "12": straight(270, 30, 30, 20), "Dentist": straight(0, 31, 100, 20),
        "Lawyer": straight(0, 60, 100, 20), "14": straight(270, 61, 30, 20),
    }  # fmt: skip
    assert texts(words) == [["Directory", "Dentist 12", "Lawyer 14"]]


def test_words_along_an_arch_make_one_row():
    def turned(degrees):
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return arch(0, 0, 150, 25, 40) @ [[cos, sin], [-sin, cos]]

    assert texts({"INN": turned(46), "THE": turned(-46), "OLD": turned(0)}) == [["THE OLD INN"]]


@pytest.mark.parametrize(
    "qualifier",
    [straight(60, -50, 45, 24), straight(40, -200, 130, 90), straight(-290, 0, 130, 100)],
    ids=["small above", "well above", "well before"],
)
def test_a_qualifier_stays_on_its_sign(qualifier):
    (sign,) = texts({"EXIT": straight(0, 0, 240, 100), "NO": qualifier})
    assert " ".join(sign) == "NO EXIT"


def test_small_print_beside_huge_lettering_is_another_sign():
    words = {"SALE": straight(0, 0, 400, 120), "Toilets": straight(410, 50, 70, 14)}
    assert texts(words) == [["SALE"], ["Toilets"]]


@given(
    st.lists(
        st.tuples(*[st.integers(0, 300)] * 2, *[st.integers(1, 80)] * 2, st.integers(-90, 90)),
        max_size=25,
    )
)
def test_every_word_is_placed_exactly_once(boxes):
    signs = arrange([straight(*box) for box in boxes])
    assert sorted(i for sign in signs for row in sign for i in row) == list(range(len(boxes)))
