import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcrf.crf import Inference, LatticeFeatures, Weights, predict, trp
from signcrf.crf.potentials import Potentials
from tests.signcrf.crf import oracles

seeds = st.integers(0, 2**32 - 1)
sides = st.integers(1, 4)


def ising(field, coupling):
    """Features and weights that give each cell its field and reward every agreeing pair."""
    rows, columns = np.shape(field)
    features = LatticeFeatures(
        np.array(field, float)[..., None],
        np.ones((rows, columns - 1, 1)),
        np.ones((rows - 1, columns, 1)),
    )
    mu = np.broadcast_to(coupling * np.eye(2)[..., None], (2, 2, 2, 1))
    return features, Weights(np.array([[0.0], [1.0]]), mu)


@given(seeds, st.integers(1, 9), st.booleans())
def test_trp_is_exact_on_a_single_row_or_column(seed, length, upright):
    model = oracles.random_model(seed, *((length, 1) if upright else (1, length)), coupling=3)
    marginals, best = oracles.enumerated(*model)
    np.testing.assert_allclose(predict(*model, Inference.MPM).probabilities, marginals, atol=1e-9)
    assert (predict(*model, Inference.MAP).signs == best).all()


@pytest.mark.parametrize("seed", range(3))
def test_messages_reach_the_same_point_as_rewriting_tables(seed):
    model = oracles.random_model(seed, 3, 4, coupling=1)
    prediction = predict(*model, Inference.MPM)
    assert prediction.converged
    np.testing.assert_allclose(prediction.probabilities, oracles.reparameterised(*model), atol=1e-6)


def test_the_column_chain_agrees_with_enumeration():
    model = oracles.random_model(0, 3, 4, coupling=2)
    marginals, best = oracles.enumerated(*model)
    chained, top = oracles.column_chain(*model)
    np.testing.assert_allclose(chained, marginals)
    assert top == pytest.approx(oracles.scores(*model, [best])[0])


def test_the_papers_grid_is_close_to_exact():
    optimal = 0
    for seed in range(20):
        model = oracles.random_model(seed, 6, 8)
        marginals, top = oracles.column_chain(*model)
        assert np.abs(predict(*model, Inference.MPM).probabilities - marginals).max() < 0.03
        score = oracles.scores(*model, [predict(*model, Inference.MAP).signs])[0]
        optimal += score == pytest.approx(top)
    assert optimal >= 19


@given(seeds, sides, sides, st.sampled_from([Inference.ICM, Inference.MAP]))
def test_no_single_flip_improves_a_labelling(seed, rows, columns, inference):
    model = oracles.random_model(seed, rows, columns, coupling=3)
    signs, probabilities, _ = predict(*model, inference)
    for cell in np.ndindex(rows, columns):
        chances = np.exp(oracles.conditional(*model, signs, cell))
        assert chances[int(signs[cell])] >= 0.5
        assert probabilities[cell] == pytest.approx(chances[1], abs=1e-9)


@given(seeds, sides, sides, st.sampled_from(Inference))
def test_without_edges_every_inference_is_logistic_regression(seed, rows, columns, inference):
    features, weights = oracles.random_model(seed, rows, columns, coupling=0)
    log_odds = features.nodes @ (weights.lam[1] - weights.lam[0]) + 0.7
    signs, probabilities, _ = predict(features, weights.shifted(0.7), inference)
    np.testing.assert_allclose(probabilities, 1 / (1 + np.exp(-log_odds)), atol=1e-9)
    assert (signs == (log_odds > 0)).all()


def test_icm_does_not_cycle_where_simultaneous_updates_would():
    signs, _, converged = predict(*ising([[1, -1], [-1, 1]], 5), Inference.ICM)
    assert converged
    assert signs.all() or not signs.any()


def test_icm_keeps_a_label_on_a_tie():
    assert predict(*ising([[1, -3]], 1), Inference.ICM).signs.tolist() == [[True, False]]


def test_map_resolves_ties_consistently():
    """Both chequerboards are best, so every max-marginal is tied."""
    features, weights = ising(np.zeros((4, 5)), -1)
    model = Potentials(np.zeros((4, 5)), -np.ones((4, 4)), -np.ones((3, 5)))
    chequerboard = np.indices((4, 5)).sum(axis=0) % 2
    assert (trp.backtrack(trp.propagate(model, maximise=True)) == chequerboard).all()
    assert (predict(features, weights, Inference.MAP).signs == chequerboard).all()


def test_a_frustrated_lattice_reports_that_it_did_not_converge():
    rng = np.random.default_rng(0)
    model = Potentials(
        *(rng.normal(0, s, shape) for s, shape in [(0.1, (9, 9)), (9, (9, 8)), (9, (8, 9))])
    )
    beliefs = trp.propagate(model)
    assert not beliefs.converged
    assert np.isfinite(beliefs.probabilities).all()


@given(seeds, st.sampled_from(Inference))
def test_enormous_weights_still_give_probabilities(seed, inference):
    features, weights = oracles.random_model(seed, 4, 4)
    with np.errstate(all="raise"):
        prediction = predict(features, Weights(weights.lam * 1e6, weights.mu * 1e6), inference)
    assert ((prediction.probabilities >= 0) & (prediction.probabilities <= 1)).all()


def test_memory_layout_and_precision_do_not_matter():
    features, weights = oracles.random_model(0, 4, 5)
    awkward = LatticeFeatures(*(np.asfortranarray(array, np.float32) for array in features))
    np.testing.assert_allclose(
        predict(awkward, weights, Inference.MPM).probabilities,
        predict(features, weights, Inference.MPM).probabilities,
        atol=1e-5,
    )


def test_features_that_do_not_fit_the_weights_are_refused():
    features, _ = oracles.random_model(0, 2, 2, node_size=4)
    with pytest.raises(ValueError, match="the weights need"):
        predict(features, oracles.random_model(0, 2, 2)[1], Inference.MPM)


def test_prediction_does_not_load_the_optimiser():
    script = "import sys, signcrf.regions; print('scipy.optimize' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
