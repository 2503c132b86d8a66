"""A small neural network that corrects given log-odds. The less it has to go by, the less it changes them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from tagging.methods.learning.arrays import Array

HIDDEN = 48
STEPS = 1000
BATCH = 512
RATE = 0.006
DROPPED = 0.2  # share of the hidden units, in each step
STIFFNESS = 15.0  # the penalty on weights, against the loss of all rows together


@dataclass(frozen=True)
class Network:
    inner: Array  # by feature and hidden unit
    inner_bias: Array
    outer: Array
    direct: Array  # by feature
    bias: Array

    def __call__(self, features: Array) -> Array:
        hidden = np.maximum(features @ self.inner + self.inner_bias, 0)
        correction: Array = hidden @ self.outer + features @ self.direct + self.bias
        return correction


def fit_network(features_of: Callable[[Array], Array], odds: Array, truth: Array, weights: Array, seed: int) -> Network:
    """By Adam. Rows are drawn so that a quarter are true, and weighed so that the result is still a probability."""
    random, width = np.random.default_rng(seed), features_of(np.arange(1)).shape[1]
    start = random.normal(0, width**-0.5, (width, HIDDEN)), np.zeros(HIDDEN), random.normal(0, 0.1, HIDDEN)
    values = [it.astype(np.float32) for it in (*start, np.zeros(width), np.zeros(1))]
    network = Network(*values)
    means, squares = ([np.zeros_like(it) for it in values] for _ in range(2))
    chances = weights * np.where(truth, 1 / max(weights[truth].sum(), 1), 3 / max(weights[~truth].sum(), 1))
    chances = chances.astype(float) / chances.sum(dtype=float)
    scales = (weights / weights.sum() / chances.clip(1e-30) / BATCH).astype(np.float32)
    decay = float(STIFFNESS / weights.sum())
    for step, rows in enumerate(random.choice(len(truth), (STEPS, BATCH), p=chances), 1):
        given = features_of(rows)
        hidden = given @ network.inner + network.inner_bias
        active = ((hidden > 0) & (random.random(hidden.shape, np.float32) > DROPPED)) / np.float32(1 - DROPPED)
        hidden *= active
        guess = expit(odds[rows] + hidden @ network.outer + given @ network.direct + network.bias)
        error = ((guess - truth[rows]) * scales[rows]).astype(np.float32)
        back = error[:, None] * network.outer * active
        slopes = (
            given.T @ back + decay * network.inner,
            back.sum(axis=0),
            error @ hidden + decay * network.outer,
            error @ given + decay * network.direct,
            error.sum(),
        )
        rate = RATE * (1 - step / STEPS) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for value, slope, mean, square in zip(values, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            value -= rate * mean / (np.sqrt(square) + 1e-8)
            value[np.abs(value) < 1e-12] = 0  # arithmetic on numbers that are nearly too small to hold is slow
    return network
