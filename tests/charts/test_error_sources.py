import numpy as np
import pytest

import regdash
from benchmarks import simulations
from regdash.charts import error_sources


def test_the_bar_has_a_part_for_each_cause_and_one_for_the_rest():
    frame = simulations.table(np.random.default_rng(0), 2000)
    assert error_sources.error_sources(regdash.analyze(frame).models[0]) is None
    chart = error_sources.error_sources(
        regdash.analyze(frame.assign(actual=frame.actual + 2)).models[0]
    )
    parts = chart.figure["data"]
    assert [part["x"][0] for part in parts] == pytest.approx([0.8, 0.2], abs=0.02)
    assert [part["text"][0].split(":")[0] for part in parts] == ["Bias", "Unexplained"]
    assert chart.caption.startswith("Shares of the squared error: Bias, ")
