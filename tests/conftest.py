"""No test may use a proxy that the machine has set."""

import os

for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]
