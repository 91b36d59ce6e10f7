import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import ThreadpoolController

import sitegist
from extraction.blas import ONE_THREAD, one_thread

THREADS_AFTER_A_COMMAND = """
import os
from sitegist.cli.main import main
main(["--version"], standalone_mode=False)
print(os.environ.get("OPENBLAS_NUM_THREADS"))
"""


def test_calls_from_many_threads_leave_the_programs_own_setting():
    sitegist.paragraphs("<p>Osier")
    blas = ThreadpoolController().select(user_api="blas")
    if not blas.info():
        pytest.skip("this NumPy has no BLAS whose threads can be set")
    with blas.limit(limits=2):
        before = blas.info()
        with one_thread():
            assert 1 in [each["num_threads"] for each in blas.info()]
        with ThreadPoolExecutor(4) as threads:
            assert all(threads.map(sitegist.paragraphs, ["<p>We weave baskets of osier."] * 40))
        assert blas.info() == before


@pytest.mark.parametrize(("given", "expected"), [({}, "1"), ({"OMP_NUM_THREADS": "2"}, "None")])
def test_a_command_uses_one_thread_unless_told_otherwise(given, expected):
    environment = {name: value for name, value in os.environ.items() if name not in ONE_THREAD} | given
    output = subprocess.check_output([sys.executable, "-c", THREADS_AFTER_A_COMMAND], env=environment, text=True)
    assert output.split()[-1] == expected
