"""Regenerates references.npz with pyrtools and plenoptic. It does not import signcrf.

They need packages that the project does not, so docs/paper-features.md gives the commands.
"""

from itertools import combinations, product
from pathlib import Path

import numpy as np
import plenoptic
import pyrtools
import torch

SIDE, SCALES, ORIENTATIONS, REACH = 128, 4, 4, 3
BAND_SAMPLES = 128


def draw_patches():
    """White noise, clouds, and overlapping slanted bars, which have the sharp edges of print."""
    random = np.random.default_rng(0)
    noise = random.random((SIDE, SIDE))
    frequencies = np.fft.fftfreq(SIDE)
    radius = np.hypot(frequencies[:, None], frequencies) + 1 / SIDE
    clouds = np.fft.ifft2(np.fft.fft2(random.normal(size=(SIDE, SIDE))) / radius**1.5).real
    bars = np.zeros((SIDE, SIDE))
    y, x = np.mgrid[:SIDE, :SIDE]
    for _ in range(60):
        left, top, slant = *random.uniform(0, SIDE, 2), random.normal(0.2, 0.3)
        inside = abs(x - left - slant * (y - top)) < random.uniform(1, 5)
        bars[inside & (abs(y - top) < random.uniform(3, 20))] = random.random()
    return np.array([255 * (p - p.min()) / np.ptp(p) for p in (noise, clouds, bars)], np.uint8)


def pyramid_references(grey):
    """A fixed scatter of each band's samples keeps the file small."""
    pyramid = pyrtools.pyramids.SteerablePyramidFreq(
        grey, SCALES, ORIENTATIONS - 1, is_complex=True
    )
    coefficients = pyramid.pyr_coeffs
    random = np.random.default_rng(0)
    places, samples = [], []
    for scale in range(SCALES):
        bands = np.array([coefficients[scale, k].ravel() for k in range(ORIENTATIONS)])
        places.append(random.choice(bands.shape[1], BAND_SAMPLES, replace=False))
        samples.append(bands[:, places[-1]])
    return {
        "band_places": np.array(places),
        "band_samples": np.array(samples, np.complex64),
        "highpass_variance": coefficients["residual_highpass"].var(),
    }


def texture_references(grey):
    """plenoptic's statistics under signcrf's names."""
    model = plenoptic.models.PortillaSimoncelli((SIDE, SIDE), SCALES, ORIENTATIONS, 2 * REACH + 1)
    groups = model.convert_to_dict(model(torch.from_numpy(grey)[None, None]))
    groups = {name: values[0, 0].numpy() for name, values in groups.items()}
    pixel_names = ("mean", "variance", "skew", "kurtosis", "min", "max")
    named = {f"pixel.{n}": v for n, v in zip(pixel_names, groups["pixel_statistics"], strict=True)}
    named["highpass.variance"] = groups["var_highpass_residual"].item()
    for s in range(SCALES + 1):
        named[f"low{s}.skew"] = groups["skew_reconstructed"][s]
        named[f"low{s}.kurtosis"] = groups["kurtosis_reconstructed"][s]
        named[f"low{s}.deviation"] = groups["std_reconstructed"][s]
        named |= name_lags(f"low{s}", groups["auto_correlation_reconstructed"][..., s])
    for s, k in product(range(SCALES), range(ORIENTATIONS)):
        magnitude = f"band{s}.magnitude{k}"
        named[f"{magnitude}.deviation"] = groups["magnitude_std"][k, s]
        named |= name_lags(magnitude, groups["auto_correlation_magnitude"][..., k, s])
    within = groups["cross_orientation_correlation_magnitude"]
    for s, (j, k) in product(range(SCALES), combinations(range(ORIENTATIONS), 2)):
        named[f"band{s}.magnitude{j}*magnitude{k}"] = np.fmax(within[j, k, s], within[k, j, s])
    magnitudes = groups["cross_scale_correlation_magnitude"]
    reals = groups["cross_scale_correlation_real"]
    for s, j, k in product(range(SCALES - 1), range(ORIENTATIONS), range(ORIENTATIONS)):
        named[f"band{s}.magnitude{j}*parent.magnitude{k}"] = magnitudes[j, k, s]
        named[f"band{s}.real{j}*parent.real{k}"] = reals[j, k, s]
        named[f"band{s}.real{j}*parent.imaginary{k}"] = reals[j, ORIENTATIONS + k, s]
    return named


def name_lags(prefix, window):
    """plenoptic leaves one lag of each opposite pair as NaN, which fmax passes over."""
    whole = np.fmax(window, window[::-1, ::-1])
    lags = [lag for lag in product(range(-REACH, REACH + 1), repeat=2) if lag > (0, 0)]
    return {f"{prefix}.lag({y},{x})": whole[REACH + y, REACH + x] for y, x in lags}


def main():
    patches = draw_patches()
    textures = [texture_references(patch / 255) for patch in patches]
    np.savez_compressed(
        Path(__file__).with_name("references.npz"),
        patches=patches,
        names=list(textures[0]),
        statistics=np.array([list(texture.values()) for texture in textures], np.float32),
        **pyramid_references(patches[-1] / 255),
    )


if __name__ == "__main__":
    main()
