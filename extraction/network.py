"""A small neural network as plain arrays."""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats


class Network(NamedTuple):
    """One layer of rectified units."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def log_odds(self, features: Floats) -> Floats:
        units = self.hidden @ features
        units += self.hidden_bias[:, None]
        odds: Floats = self.output @ np.maximum(units, 0, out=units) + self.output_bias[:, None]
        return odds
