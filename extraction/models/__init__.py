"""The shipped models: plain arrays and JSON, each rebuilt by a script in training/."""

from pathlib import Path

MODELS = Path(__file__).parent
