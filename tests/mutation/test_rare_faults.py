"""`make mutants` is seldom run, so a change to the engine must not leave it without a place for a fault."""

from tests.mutation.rare_faults import RARE_FAULTS


def test_each_rare_fault_has_one_place_in_the_engine():
    assert [str(fault) for fault in RARE_FAULTS if fault.path.read_text().count(fault.old) != 1] == []
