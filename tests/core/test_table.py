"""What a transposition table costs in memory."""

import subprocess
import sys

import psutil
import pytest

import moveorder as mo
from moveorder.search.building import BuiltInSearcher
from moveorder.search.subject import Limits, Subject
from support import playout

POSITIONS = playout(mo.game("othello"), 1)[20:26]


def searcher(algorithm):
    return BuiltInSearcher(Subject(algorithm=algorithm, ordering="tt+killer"), POSITIONS[0].game)


@pytest.mark.parametrize("bits", [16, 17, 20, 23])
def test_a_table_answers_alike_before_during_and_after_unpacking(bits):
    packed, spread = (searcher(f"mtd(deepening=true, table_bits={bits})") for _ in range(2))
    spread.warm_up()
    largest = 0
    for position, depth in zip(POSITIONS, [4, 5, 6, 10, 8, 4], strict=True):
        first, second = (each.search(position, Limits(depth, 0, 0)) for each in (packed, spread))
        assert (first.value, first.move, first.nodes) == (second.value, second.move, second.nodes)
        if depth == 5:
            packed.reset()
            spread.reset()
        largest = max(largest, first.nodes)
    assert largest > 500_000  # enough to outgrow the packed buckets


@pytest.mark.slow  # the sanitizers touch memory of their own
@pytest.mark.parametrize("bits", [20, 22])
def test_small_searches_leave_a_large_table_out_of_memory(bits):
    def resident():
        return psutil.Process().memory_info().rss

    for _ in range(3):  # the allocator treats a size differently once it has been freed
        searcher(f"pvs(deepening=true, table_bits={bits})")
    before, kept = resident(), []
    for _ in range(10):
        kept.append(searcher(f"pvs(deepening=true, table_bits={bits})"))
        kept[-1].search(POSITIONS[0], Limits(6, 0, 0))
    assert resident() - before < 10 * 2**20


CAPPED = """
import resource, psutil, moveorder as mo
start = mo.game("othello").start()
mo.search(start, 1)
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 10**8,) * 2)
mo.search(start, 1, {})
"""


@pytest.mark.slow  # the sanitizers cannot run under a cap
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("algorithm='mtd(table_bits=30)'", "17,180 MB table of table_bits=30"),
        ("ordering='continuation(table_bits=24)'", "218 MB table of continuation(table_bits=24)"),
    ],
)
def test_a_table_too_large_for_the_memory_is_named(keys, message):
    done = subprocess.run([sys.executable, "-c", CAPPED.format(keys)], capture_output=True)
    assert f"MemoryError: no memory for the {message}" in done.stderr.decode().splitlines()[-1]


@pytest.mark.slow  # the sanitizers touch memory of their own
def test_a_full_table_takes_its_stated_size():
    fast = BuiltInSearcher(Subject(preset="fast"), POSITIONS[0].game)
    before = psutil.Process().memory_info().rss
    assert fast.search(POSITIONS[0], Limits(64, 10**7, 0)).status == "node-limit"
    entries, packed_start, stack_and_code = 16 * 2**18, 2.25 * 2**20, 2**20
    assert entries < psutil.Process().memory_info().rss - before
    assert psutil.Process().memory_info().rss - before < entries + packed_start + stack_and_code
