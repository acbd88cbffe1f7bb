import pytest

import regdash

TRUTH = b"ID,actual\nk1,10\nk2,20\nk3,30\n"


def test_the_key_is_found_in_any_case_and_strays_are_named_on_both_sides():
    analysis = regdash.analyze(TRUTH, predictions=b"id,pred\nk2,21\nk1,12\nk9,0\n")
    assert analysis.models[0].pairs.residual.tolist() == [-2, -1]
    assert [doubt.rpartition(": ")[2] for doubt in analysis.doubts] == ["ID k3.", "id k9."]


def test_keys_that_differ_in_leading_zeros_say_so():
    truth = b"id,actual\n0001,1\n0002,2\n1000,3\n"
    with pytest.raises(regdash.InputError, match="“0001” and “1” differ only in leading zeros"):
        regdash.analyze(truth, predictions=b"id,pred\n1,1\n2,2\n")
    assert (
        "leading zeros" in regdash.analyze(truth, predictions=b"id,pred\n1,1\n1000,2\n").doubts[-1]
    )


def test_a_column_of_the_same_name_is_kept():
    table = regdash.analyze(TRUTH, predictions=b"id,actual,pred\nk1,10,1\nk2,20,2\nk3,30,4\n").table
    assert table.columns == ["ID", "actual", "actual (the second table)", "pred"]
    both = b"id,actual,pred\nk1,10,1\nk2,20,2\n"
    assert regdash.analyze(both, "actual", "pred (the second table)", predictions=both).models


def test_reading_options_hold_for_the_second_file():
    analysis = regdash.analyze(
        b"id;actual\n1;1.200\n2;2.300\n",
        predictions=b"id,pred\n1,1.100\n2,2.350\n",
        decimal="comma",
    )
    assert analysis.models[0].pairs.residual.tolist() == [100, -50]
