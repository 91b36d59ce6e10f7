"""The harness catches what it is meant to."""

import os
import re
import sys

import pytest

if sys.platform != "linux":
    pytest.skip("needs Linux's limits on memory", allow_module_level=True)

from tests.fuzz.cases import make_case
from tests.fuzz.harness import MEMORY, Parser, fuzz

SAMPLE = b"key=value"


def refuses(file):
    if file.read_bytes() != SAMPLE:
        raise ValueError("a message for users")


def raises(file):
    return {SAMPLE: 1}[file.read_bytes()]


def crashes(file):
    if file.read_bytes() != SAMPLE:
        os._exit(1)


def hangs(file):
    if file.read_bytes() != SAMPLE:
        re.fullmatch("(a+)+", "a" * 100 + "b")


def hogs(file):
    return file.read_bytes() == SAMPLE or bytes(2 * MEMORY)


def faults(read, folder, seconds=5):
    return [finding.fault for finding in fuzz(Parser(read, [SAMPLE], (ValueError,)), folder, 0, 2, seconds)]


def test_a_refusal_is_no_fault(tmp_path):
    assert faults(refuses, tmp_path) == []


@pytest.mark.parametrize(("read", "fault"), [(raises, "KeyError"), (crashes, "crashed"), (hogs, "MemoryError")])
def test_a_fault_is_caught_and_the_run_goes_on(read, fault, tmp_path):
    assert [fault in found for found in faults(read, tmp_path)] == [True, True]


def test_a_hang_is_caught(tmp_path):
    assert ["0.1 s of CPU time" in found for found in faults(hangs, tmp_path, seconds=0.1)] == [True, True]


def test_cases_are_repeatable_and_some_are_grown():
    cases = [make_case([SAMPLE], seed) for seed in range(100)]
    assert cases == [make_case([SAMPLE], seed) for seed in range(100)]
    assert len(set(cases)) > 50
    assert max(map(len, cases)) > 200_000
