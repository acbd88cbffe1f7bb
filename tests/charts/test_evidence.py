import pytest

from regdash.charts import evidence
from regdash.findings import Finding
from tests.analysis.inputs import missing_by, model_of, noise

TITLES = {
    "predicted_vs_actual": "Predicted vs actual",
    "residuals": "Residuals vs predicted",
    "distribution": "Error distribution",
    "calibration": "Calibration",
    "spread": "Spread against prediction",
    "weak_segment": "Weak segments",
    "over_time": "Actual and predicted over time",
    "rolling": "Rolling error and bias",
    "autocorrelation": "Autocorrelation of the errors",
}


@pytest.fixture(scope="module")
def model():
    errors = noise(200) + [9, 0, 0, 0] * 50
    return model_of(missing_by(errors, t=range(200), shop=list("abcd") * 50), time="t")


@pytest.mark.parametrize("name", evidence.CHARTS)
def test_a_finding_gets_the_chart_that_it_names(name, model):
    assert evidence.chart_for(Finding("", "note", "", chart=name), model).title == TITLES[name]


def test_a_finding_may_have_no_chart(model):
    assert evidence.chart_for(Finding("", "note", ""), model) is None
