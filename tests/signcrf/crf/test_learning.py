import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import logsumexp

from signcrf.crf import BACKGROUND, SIGN, UNKNOWN, Inference, Objective, Weights, predict
from signcrf.crf.lattice import Contrasts
from signcrf.crf.learning import BIAS_VARIANCE, Example, fit
from signcrf.crf.objectives import Case, curvature, log_likelihood
from signcrf.errors import SigncrfError
from tests.signcrf.crf import oracles

seeds = st.integers(0, 2**32 - 1)
sides = st.integers(1, 4)


def random_example(seed, rows, columns, **options):
    features, weights = oracles.random_model(seed, rows, columns, **options)
    labels = np.random.default_rng(seed).choice([0, 0, 1, 1, UNKNOWN], (rows, columns))
    return Example(features, labels), weights


def evaluate(example, vector, objective):
    contrasts = Contrasts(vector[:3], vector[3:].reshape(2, 3, 2))
    value, gradient = log_likelihood([Case.of(example, contrasts)], contrasts, objective)
    return value, np.append(*gradient)


def exact_log_likelihood(example, weights):
    every = oracles.labellings(example.labels != UNKNOWN)
    log_z = logsumexp(oracles.scores(example.features, weights, every))
    return oracles.scores(example.features, weights, [example.labels])[0] - log_z


def blobs(count, seed=0, noise_features=1):
    """Rectangles of sign in noise, on grids of several sizes."""
    rng = np.random.default_rng(seed)
    for i in range(count):
        labels = np.zeros((6 + i % 2, 8), int)
        top, left = rng.integers(0, 4, 2)
        labels[top : top + 3, left : left + 4] = SIGN
        features, _ = oracles.random_model(rng, *labels.shape, node_size=2 + noise_features)
        features.nodes[..., 0] += 1.5 * labels
        features.horizontal[..., -1] = features.vertical[..., -1] = 1
        yield Example(features, labels)


def errors(weights):
    return sum(
        (predict(features, weights, Inference.MPM).signs != labels).sum()
        for features, labels in blobs(30, seed=1)
    )


@given(seeds, st.integers(1, 9), st.booleans())
def test_trp_likelihood_is_exact_on_chains(seed, length, upright):
    example, weights = random_example(seed, *((length, 1) if upright else (1, length)), coupling=3)
    value, _ = evaluate(example, np.append(*weights.contrasts()), Objective.TRP)
    assert value == pytest.approx(exact_log_likelihood(example, weights), abs=1e-9)


@given(seeds)
def test_trp_likelihood_is_close_on_a_grid(seed):
    example, weights = random_example(seed, 3, 3)
    value, _ = evaluate(example, np.append(*weights.contrasts()), Objective.TRP)
    assert value == pytest.approx(exact_log_likelihood(example, weights), abs=0.02)


@given(seeds, sides, sides)
def test_pseudo_likelihood_sums_the_conditionals(seed, rows, columns):
    (features, labels), weights = random_example(seed, rows, columns, coupling=2)
    expected = sum(
        oracles.conditional(features, weights, labels, cell)[labels[cell]]
        for cell in zip(*np.nonzero(labels != UNKNOWN), strict=True)
    )
    value, _ = evaluate(Example(features, labels), np.append(*weights.contrasts()), Objective.PL)
    assert value == pytest.approx(expected, abs=1e-9)


@given(seeds, sides, sides, st.sampled_from([Objective.PL, Objective.TRP]))
def test_gradients_match_finite_differences(seed, rows, columns, objective):
    example, weights = random_example(seed, rows, columns)
    vector = np.append(*weights.contrasts())
    numeric = approx_fprime(vector, lambda v: evaluate(example, v, objective)[0], 1e-6)
    np.testing.assert_allclose(evaluate(example, vector, objective)[1], numeric, atol=1e-4)


def test_curvature_matches_finite_differences():
    example, weights = random_example(0, 4, 5)
    contrasts = weights.contrasts()
    numeric = approx_fprime(np.append(*contrasts), lambda v: -evaluate(example, v, Objective.PL)[1])
    actual = curvature([Case.of(example, contrasts)], contrasts)
    np.testing.assert_allclose(actual, numeric, atol=1e-4)


@given(seeds, st.sampled_from([Objective.PL, Objective.TRP]))
def test_unknown_cells_and_their_edges_count_for_nothing(seed, objective):
    example, weights = random_example(seed, 4, 4)
    vector = np.append(*weights.contrasts())
    value, gradient = evaluate(example, vector, objective)
    unknown = example.labels == UNKNOWN
    example.features.nodes[unknown] = 99
    example.features.horizontal[unknown[:, 1:] | unknown[:, :-1]] = 99
    example.features.vertical[unknown[1:] | unknown[:-1]] = 99
    after = evaluate(example, vector, objective)
    assert (value, gradient.tolist()) == (after[0], after[1].tolist())


def test_the_likelihood_keeps_falling_beyond_the_overflow_limits():
    example, weights = random_example(1, 3, 3, coupling=0)
    vector = 1e4 * np.append(*weights.contrasts())
    values = [
        evaluate(example, vector, objective)[0] for objective in (Objective.TRP, Objective.PL)
    ]
    assert values[0] == pytest.approx(values[1])


def test_the_fit_maximises_the_exact_posterior_of_the_full_tables():
    examples = [random_example(seed, 1, 6)[0] for seed in range(12)]
    weights = fit(examples, Objective.TRP, (0.5, 0.2)).weights
    variances = np.append([0.5, 0.5, BIAS_VARIANCE] * 2, [0.2] * 16)

    def posterior(vector):
        trial = Weights(vector[:6].reshape(2, 3), vector[6:].reshape(2, 2, 2, 2))
        likelihood = sum(exact_log_likelihood(example, trial) for example in examples)
        return likelihood - (vector**2 / variances).sum() / 2

    assert np.abs(approx_fprime(np.append(weights.lam, weights.mu), posterior)).max() < 0.15


@pytest.mark.parametrize(("objective", "ratio"), [(Objective.PL, 0.95), (Objective.TRP, 0.75)])
def test_edges_beat_maxent_where_signs_are_blobs(objective, ratio):
    examples = list(blobs(24))
    alone = fit(examples, Objective.MAXENT)
    assert (alone.edge_variance, alone.weights.mu.any()) == (0, False)
    assert errors(fit(examples, objective).weights) < ratio * errors(alone.weights)


def test_cross_validation_tightens_the_prior_against_useless_features():
    few, many = (fit(list(blobs(6, noise_features=n)), Objective.MAXENT) for n in (0, 150))
    assert many.node_variance < few.node_variance


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([], "no images"),
        ([[BACKGROUND, UNKNOWN]], "no cell as sign"),
        ([[SIGN, UNKNOWN]], "no cell as background"),
        ([[SIGN, BACKGROUND]], "at least 3"),
    ],
)
def test_labels_that_teach_nothing_are_refused(labels, message):
    features, _ = oracles.random_model(0, 1, 2)
    with pytest.raises(SigncrfError, match=message):
        fit([Example(features, np.array([row])) for row in labels], Objective.TRP)
