import numpy as np
import pytest

from signcrf.features.paper import COLUMNS, FEATURE_NAMES, ROWS, Scaling, patch_statistics

SHAPE = ROWS, COLUMNS, len(FEATURE_NAMES)


@pytest.fixture(scope="module")
def training():
    return np.random.default_rng(0).lognormal(size=(5, *SHAPE)).astype(np.float32)


@pytest.fixture(scope="module")
def scaling(training):
    return Scaling.fit(training)


def test_every_statistic_has_its_own_name():
    assert len(set(FEATURE_NAMES)) == len(FEATURE_NAMES) == 735


@pytest.mark.parametrize("size", [(1, 1), (1, 3000), (3000, 1), (37, 53), (1601, 2203)])
def test_any_size_gives_the_same_grid(size):
    statistics = patch_statistics(np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8))
    assert (statistics.shape, statistics.dtype) == (SHAPE, np.float32)
    assert np.isfinite(statistics).all()


@pytest.mark.parametrize("colour", [(0, 0, 0), (90, 90, 90), (255, 255, 255), (0, 0, 255)])
def test_flat_frames_stay_finite_even_as_the_only_training_image(colour, scaling):
    statistics = patch_statistics(np.full((720, 1280, 3), colour, np.uint8))
    for fitted in scaling, Scaling.fit(statistics[None]):
        assert all(np.isfinite(features).all() for features in fitted.lattice(statistics))


def test_a_read_only_view_gives_the_same_as_its_copy():
    view = np.random.default_rng(0).integers(0, 256, (768, 1040, 4), np.uint8)[:, :1024, :3]
    view.flags.writeable = False
    np.testing.assert_array_equal(patch_statistics(view), patch_statistics(view.copy()))


@pytest.mark.parametrize(
    "name", ["pixel.variance", "band1.magnitude0.deviation", "grating.mean", "hue.120"]
)
def test_green_bars_show_in_their_own_patch(name):
    image = np.zeros((384, 512, 3), np.uint8)
    image[2 * 64 + 28 : 2 * 64 + 36, 5 * 64 + 8 : 6 * 64 - 8 : 4] = 0, 255, 0
    values = patch_statistics(image)[..., FEATURE_NAMES.index(name)]
    assert np.argwhere(values > 0.01 * values.max()).tolist() == [[2, 5]]


def test_training_features_come_out_standardised_with_the_bias_last(training, scaling):
    nodes, horizontal, vertical = map(np.array, zip(*map(scaling.lattice, training), strict=True))
    assert (nodes.shape, horizontal.shape, vertical.shape) == (
        (5, 6, 8, 736),
        (5, 6, 7, 4),
        (5, 5, 8, 4),
    )
    edges = np.concatenate([horizontal.reshape(-1, 4), vertical.reshape(-1, 4)])
    assert np.all(nodes[..., -1] == 1) and np.all(edges[:, -1] == 1)
    np.testing.assert_allclose(nodes[..., :-1].mean(axis=(0, 1, 2)), 0, atol=1e-5)
    np.testing.assert_allclose(nodes[..., :-1].std(axis=(0, 1, 2)), 1, atol=1e-5)
    np.testing.assert_allclose(edges.mean(axis=0), 1, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "distances"),
    [("low2.skew", [0]), ("hue.30", [1]), ("saturation.7", [2]), ("grating.max", [])],
)
def test_an_odd_patch_stretches_its_own_edges_in_its_own_distance(scaling, name, distances):
    statistics = np.ones(SHAPE, np.float32)
    statistics[2, 5, FEATURE_NAMES.index(name)] = 2
    _, horizontal, vertical = (features[..., :-1] for features in scaling.lattice(statistics))
    assert np.argwhere(horizontal).tolist() == [[2, x, d] for x in (4, 5) for d in distances]
    assert np.argwhere(vertical).tolist() == [[y, 5, d] for y in (1, 2) for d in distances]


def test_heavy_tails_keep_their_order_but_not_their_size(scaling):
    index = FEATURE_NAMES.index("grating.kurtosis")
    statistics = np.ones(SHAPE, np.float32)
    statistics[0, :, index] = np.logspace(-3, 4, COLUMNS)
    scaled = scaling.lattice(statistics).nodes[0, :, index]
    assert np.all(np.diff(scaled) > 0) and scaled[-1] < 20


def test_a_scaling_survives_its_arrays(training, scaling):
    restored = Scaling.from_arrays(scaling.arrays())
    np.testing.assert_equal(restored.lattice(training[0]), scaling.lattice(training[0]))


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("means", np.zeros(3)),
        ("means", np.full(735, np.nan)),
        ("deviations", np.zeros(735)),
        ("mean_distances", np.full(3, np.inf)),
    ],
)
def test_damaged_or_missing_arrays_are_refused_by_name(scaling, name, damage):
    others = {key: values for key, values in scaling.arrays().items() if key != name}
    for arrays in others, {**others, name: damage}:
        with pytest.raises(ValueError, match=name):
            Scaling.from_arrays(arrays)
