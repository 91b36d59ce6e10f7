import sys

import pytest

if sys.platform != "linux":
    pytest.skip("needs Linux's limits on memory", allow_module_level=True)

from tests.fuzz.harness import fuzz
from tests.fuzz.parsers import PARSERS


@pytest.mark.parametrize("name", PARSERS)
def test_any_input_ends_in_a_result_or_a_refusal(name, tmp_path):
    count = 5 if name == "workbook" else 40  # each workbook takes a process of its own
    assert not list(fuzz(PARSERS[name], tmp_path, seed=0, count=count))
