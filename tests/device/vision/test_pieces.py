from device.vision.pieces import Piece, vote_on_pieces
from device.vision.sightings import Certainty
from device.vision.votes import Reading


def agreed(*history):
    """Each reading is a dict of words and scores, spread evenly along the outline."""
    readings = [
        [
            Piece(Reading(text, score, 1.0), index / len(words), (index + 1) / len(words))
            for index, (text, score) in enumerate(words.items())
        ]
        for words in history
    ]
    verdicts = (verdict for _, verdict in vote_on_pieces(readings))
    return [verdict.text for verdict in verdicts if verdict.certainty is Certainty.AGREED]


def test_a_smudged_word_does_not_silence_its_neighbour():
    assert agreed({"BAKERY": 0.9, "Xl": 0.1}, {"BAKERY": 0.9, "K1": 0.1}) == ["BAKERY"]


def test_lost_spaces_between_letters_do_not_matter():
    assert agreed({"WAYOUT": 0.8}, {"WAY": 0.9, "OUT": 0.9}) == ["WAY", "OUT"]
    assert agreed({"WAY": 0.9, "OUT": 0.9}, {"WAYOUT": 0.8}) == ["WAYOUT"]


def test_a_number_that_is_sometimes_split_is_not_spoken_in_halves():
    assert agreed({"2140": 0.9}, {"21": 0.9, "40": 0.9}, {"21": 0.9, "40": 0.9}) == []


def test_one_hopeless_frame_does_not_undo_agreement():
    assert agreed(*[{"BUS": 0.9, "STOP": 0.9}] * 2, {"": 0.0}) == ["BUS", "STOP"]
