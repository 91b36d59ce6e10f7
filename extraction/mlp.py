"""Inference for a multi-layer perceptron, so that the shipped models need only NumPy."""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats


class MLP(NamedTuple):
    """The weights of a network with one hidden ReLU layer."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def log_odds(self, features: Floats) -> Floats:
        """The raw outputs. `features` has a row for each feature and a column for each sample."""
        units = self.hidden @ features
        units += self.hidden_bias[:, None]
        odds: Floats = self.output @ np.maximum(units, 0, out=units) + self.output_bias[:, None]
        return odds
