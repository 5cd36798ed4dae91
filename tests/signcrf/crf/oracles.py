"""Slow, direct versions of the model's formulas, on the full tables."""

import itertools

import numpy as np
from scipy.special import logsumexp

from signcrf.crf import UNKNOWN, LatticeFeatures, Weights


def random_model(seed, rows, columns, coupling=0.5, node_size=3, edge_size=2):
    rng = np.random.default_rng(seed)
    nodes = rng.normal(size=(rows, columns, node_size))
    nodes[..., -1] = 1
    features = LatticeFeatures(
        nodes,
        rng.random((rows, columns - 1, edge_size)),
        rng.random((rows - 1, columns, edge_size)),
    )
    lam, mu = rng.normal(size=(2, node_size)), rng.normal(size=(2, 2, 2, edge_size))
    return features, Weights(lam, coupling * mu)


def tables(features, weights):
    """a (rows, columns, 2), then b (..., 2, 2) for each direction."""
    horizontal, vertical = (
        np.einsum("rcj,xyj->rcxy", features[1 + d], weights.mu[d]) for d in range(2)
    )
    return features.nodes @ weights.lam.T, horizontal, vertical


def scores(features, weights, labellings):
    """The score of each (rows, columns) labelling, without its unknown cells and their edges."""
    y = (np.asarray(labellings)[..., None] == (0, 1)).astype(float)
    a, horizontal, vertical = tables(features, weights)
    return (
        np.einsum("rcx,nrcx->n", a, y)
        + np.einsum("rcxy,nrcx,nrcy->n", horizontal, y[:, :, :-1], y[:, :, 1:])
        + np.einsum("rcxy,nrcx,nrcy->n", vertical, y[:, :-1], y[:, 1:])
    )


def labellings(known):
    every = np.full((2 ** known.sum(), *known.shape), UNKNOWN)
    every[:, known] = list(itertools.product((0, 1), repeat=known.sum()))
    return every


def enumerated(features, weights):
    """The marginals and the likeliest labelling."""
    every = labellings(np.ones(features.nodes.shape[:2], bool))
    score = scores(features, weights, every)
    return np.tensordot(np.exp(score - logsumexp(score)), every, 1), every[score.argmax()]


def column_chain(features, weights):
    """Exact marginals and the best score, treating each column as one variable of a chain."""
    a, horizontal, vertical = tables(features, weights)
    states = np.array(list(itertools.product((0, 1), repeat=len(a))))
    y = np.eye(2)[states]
    own = np.einsum("rcx,srx->cs", a, y) + np.einsum(
        "rcxy,srx,sry->cs", vertical, y[:, :-1], y[:, 1:]
    )
    links = np.einsum("rcxy,srx,try->cst", horizontal, y, y)
    forward, backward, best = own.copy(), np.zeros_like(own), own[0]
    for c, link in enumerate(links):
        forward[c + 1] += logsumexp(forward[c][:, None] + link, axis=0)
        best = own[c + 1] + (best[:, None] + link).max(axis=0)
    for c in reversed(range(len(links))):
        backward[c] = logsumexp(links[c] + own[c + 1] + backward[c + 1], axis=1)
    return (np.exp(forward + backward - logsumexp(forward[-1])) @ states).T, best.max()


def reparameterised(features, weights, rounds=60):
    """Marginals by TRP as published: rewriting log tables on each comb in turn."""
    a, horizontal, vertical = tables(features, weights)
    n = {v: a[v] for v in np.ndindex(a.shape[:2])}
    across = {((r, c), (r, c + 1)): horizontal[r, c] for r, c in np.ndindex(horizontal.shape[:2])}
    down = {((r, c), (r + 1, c)): vertical[r, c] for r, c in np.ndindex(vertical.shape[:2])}
    e = across | down
    combs = (
        [edge for edge in down if edge[0][1] == 0] + list(across),
        [edge for edge in across if edge[0][0] == 0] + list(down),
    )
    for tree in combs * rounds:
        belief, up = dict(n), {}
        for u, v in reversed(tree):
            up[v] = np.logaddexp.reduce(e[u, v] + belief[v], axis=1)
            belief[u] = belief[u] + up[v]
        for u, v in tree:
            pair = e[u, v] + (belief[u] - up[v])[:, None] + belief[v]
            pair -= np.logaddexp.reduce(pair, axis=None)
            belief[v] = np.logaddexp.reduce(pair, axis=0)
            e[u, v] = pair - np.logaddexp.reduce(pair, axis=1)[:, None] - belief[v]
        n = {v: table - np.logaddexp(*table) for v, table in belief.items()}
    return np.exp([table[1] for table in n.values()]).reshape(a.shape[:2])


def conditional(features, weights, labels, cell):
    """log p(label | all the other labels) at one cell, for both labels."""
    both = np.array([labels, labels], int)
    both[:, cell[0], cell[1]] = 0, 1
    score = scores(features, weights, both)
    return score - logsumexp(score)
