"""Inference for a multi-layer perceptron, so that the shipped models need only NumPy."""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats

# Weight decay leaves weights so near zero that their products are subnormal, which processors are very slow at.
_NEGLIGIBLE = 1e-15


class MLP(NamedTuple):
    """The weights of a network with one hidden ReLU layer."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def log_odds(self, features: Floats) -> Floats:
        """The raw outputs. `features` has a row for each feature and a column for each sample."""
        hidden, hidden_bias, output, output_bias = (np.where(np.abs(each) < _NEGLIGIBLE, 0, each) for each in self)
        units = hidden @ features
        units += hidden_bias[:, None]
        odds: Floats = output @ np.maximum(units, 0, out=units) + output_bias[:, None]
        return odds
