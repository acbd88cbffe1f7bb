"""The one description of each metric. Cards, help, reports and docs all draw on it."""

from dataclasses import dataclass
from typing import Literal

from regdash.formatting import NO_VALUE, number, percent, short_of
from regdash.metrics import formulas
from regdash.metrics.formulas import Formula

Unit = Literal["data units", "squared data units", "percent", "none"]
Range = Literal["[0, ∞)", "[0, 200%]", "(-∞, 1]", "[-1, 1]", "(-∞, ∞)"]


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    name: str
    formula: Formula
    latex: str
    unit: Unit
    range: Range
    ideal: float | None
    meaning: str
    strength: str
    weakness: str
    has_interval: bool = True

    def show(self, value: float | None, digits: int = 4) -> str:
        if value is None:
            return NO_VALUE
        if self.unit == "percent":
            return percent(value, digits, trim=False)
        return short_of(value, 1, digits) if self.ideal == 1 else number(value, digits)


_TABLE = (
    Metric(
        key="rmse",
        label="RMSE",
        name="Root mean squared error",
        formula=formulas.RMSE,
        latex=r"\sqrt{\frac{1}{n}\sum (y_i - \hat y_i)^2}",
        unit="data units",
        range="[0, ∞)",
        ideal=0,
        meaning="The size of a typical miss, with large misses counting extra.",
        strength="In the data's own units, and rewards predicting the mean.",
        weakness="A few outliers can decide it.",
    ),
    Metric(
        key="mae",
        label="MAE",
        name="Mean absolute error",
        formula=formulas.MAE,
        latex=r"\frac{1}{n}\sum \lvert y_i - \hat y_i \rvert",
        unit="data units",
        range="[0, ∞)",
        ideal=0,
        meaning="The size of the average miss, whichever way it goes.",
        strength="Easy to explain, and an outlier counts only in proportion to its size.",
        weakness="Rewards the median, so totals can come out low on skewed data.",
    ),
    Metric(
        key="mse",
        label="MSE",
        name="Mean squared error",
        formula=formulas.MSE,
        latex=r"\frac{1}{n}\sum (y_i - \hat y_i)^2",
        unit="squared data units",
        range="[0, ∞)",
        ideal=0,
        meaning="The average squared miss: one miss of 10 costs as much as a hundred of 1.",
        strength="Smooth to optimise, and splits exactly into bias, miscalibration and noise.",
        weakness="Squared units are hard to read, and outliers dominate it.",
    ),
    Metric(
        key="r2",
        label="R²",
        name="Coefficient of determination",
        formula=formulas.R2,
        latex=r"1 - \frac{\sum (y_i - \hat y_i)^2}{\sum (y_i - \bar y)^2}",
        unit="none",
        range="(-∞, 1]",
        ideal=1,
        meaning="The share of squared error saved against always predicting the mean. "
        "Below 0 is worse than the mean.",
        strength="Free of units, with a baseline built in.",
        weakness="Depends on how varied the rows are, so it does not compare across data sets.",
    ),
    Metric(
        key="mape",
        label="MAPE",
        name="Mean absolute percentage error",
        formula=formulas.MAPE,
        latex=r"\frac{1}{n}\sum \left\lvert \frac{y_i - \hat y_i}{y_i} \right\rvert",
        unit="percent",
        range="[0, ∞)",
        ideal=0,
        meaning="The average miss as a percentage of the actual value.",
        strength="Familiar, and comparable across scales.",
        weakness="Explodes near zero, cannot use zero actuals, and rewards low forecasts.",
    ),
    Metric(
        key="rmsle",
        label="RMSLE",
        name="Root mean squared logarithmic error",
        formula=formulas.RMSLE,
        latex=r"\sqrt{\frac{1}{n}\sum \big(\ln(1 + y_i) - \ln(1 + \hat y_i)\big)^2}",
        unit="none",
        range="[0, ∞)",
        ideal=0,
        meaning="The typical miss as a ratio: 0.1 is about 10% off, for values well above 1.",
        strength="Treats small and large values alike, and allows zeros.",
        weakness="The added 1 makes it depend on the units. Needs values above -1.",
    ),
    Metric(
        key="adjusted_r2",
        label="Adjusted R²",
        name="Adjusted coefficient of determination",
        formula=formulas.ADJUSTED_R2,
        latex=r"1 - (1 - R^2)\,\frac{n - 1}{n - k - 1}",
        unit="none",
        range="(-∞, 1]",
        ideal=1,
        meaning="R² less what k predictors would gain by luck alone.",
        strength="Does not creep up as useless predictors are added.",
        weakness="Meant for a fit scored on its own rows; held-out rows need no adjusting.",
    ),
    Metric(
        key="bias",
        label="Bias",
        name="Mean error",
        formula=formulas.BIAS,
        latex=r"\frac{1}{n}\sum (y_i - \hat y_i)",
        unit="data units",
        range="(-∞, ∞)",
        ideal=0,
        meaning="The average of actual minus predicted. Positive means predictions run too low.",
        strength="Shows the direction of the errors, and whether totals will be right.",
        weakness="Opposite misses cancel, so zero does not mean accurate.",
    ),
    Metric(
        key="total_bias",
        label="Total bias",
        name="Relative error of the total",
        formula=formulas.TOTAL_BIAS,
        latex=r"\frac{\sum \hat y_i}{\sum y_i} - 1",
        unit="percent",
        range="(-∞, ∞)",
        ideal=0,
        meaning="How far the predictions' total is from the actual total. Negative means too "
        "little.",
        strength="Shows a wrong total even where noise makes up nearly all of the MSE.",
        weakness="Opposite misses cancel, and it needs actual values of 0 or more.",
    ),
    Metric(
        key="median_ae",
        label="Median AE",
        name="Median absolute error",
        formula=formulas.MEDIAN_AE,
        latex=r"\operatorname{median}\,\lvert y_i - \hat y_i \rvert",
        unit="data units",
        range="[0, ∞)",
        ideal=0,
        meaning="Half of the misses are smaller than this.",
        strength="Outliers do not move it.",
        weakness="Blind to how bad the worse half is.",
    ),
    Metric(
        key="max_error",
        label="Max error",
        name="Largest absolute error",
        formula=formulas.MAX_ERROR,
        latex=r"\max \lvert y_i - \hat y_i \rvert",
        unit="data units",
        range="[0, ∞)",
        ideal=0,
        meaning="The worst single miss.",
        strength="The one to watch when any large miss is unacceptable.",
        weakness="Rests on one row, and grows as rows are added.",
        has_interval=False,
    ),
    Metric(
        key="wape",
        label="WAPE",
        name="Weighted absolute percentage error",
        formula=formulas.WAPE,
        latex=r"\frac{\sum \lvert y_i - \hat y_i \rvert}{\sum \lvert y_i \rvert}",
        unit="percent",
        range="[0, ∞)",
        ideal=0,
        meaning="All the misses as a percentage of all the actual values.",
        strength="A percentage that copes with zeros and small values.",
        weakness="The largest rows count for most of it.",
    ),
    Metric(
        key="smape",
        label="sMAPE",
        name="Symmetric mean absolute percentage error",
        formula=formulas.SMAPE,
        latex=r"\frac{1}{n}\sum \frac{2\,\lvert y_i - \hat y_i \rvert}"
        r"{\lvert y_i \rvert + \lvert \hat y_i \rvert}",
        unit="percent",
        range="[0, 200%]",
        ideal=0,
        meaning="The average miss as a percentage of the mean size of actual and predicted.",
        strength="Bounded, so no row can blow it up.",
        weakness="Any miss of a zero scores the full 200%.",
    ),
    Metric(
        key="rmsle_plain",
        label="Plain RMSLE",
        name="Root mean squared logarithmic error, without the added 1",
        formula=formulas.RMSLE_PLAIN,
        latex=r"\sqrt{\frac{1}{n}\sum (\ln y_i - \ln \hat y_i)^2}",
        unit="none",
        range="[0, ∞)",
        ideal=0,
        meaning="The typical miss as a ratio: 0.69 is a factor of two, either way.",
        strength="The same in any units.",
        weakness="Needs values above 0.",
    ),
    Metric(
        key="explained_variance",
        label="Explained variance",
        name="Explained variance score",
        formula=formulas.EXPLAINED_VARIANCE,
        latex=r"1 - \frac{\operatorname{Var}(y - \hat y)}{\operatorname{Var}(y)}",
        unit="none",
        range="(-∞, 1]",
        ideal=1,
        meaning="What R² would be with the bias removed.",
        strength="Its gap to R² is the cost of the bias.",
        weakness="Forgives any constant offset, however large.",
    ),
    Metric(
        key="correlation",
        label="Correlation",
        name="Pearson correlation",
        formula=formulas.CORRELATION,
        latex=r"\frac{\operatorname{Cov}(y, \hat y)}{\sigma_y\,\sigma_{\hat y}}",
        unit="none",
        range="[-1, 1]",
        ideal=1,
        meaning="How closely actual and predicted follow some straight line.",
        strength="Shows signal even when the scale is wrong.",
        weakness="Predictions ten times too large can score a perfect 1.",
    ),
    Metric(
        key="r2_within",
        label="R² within series",
        name="Coefficient of determination within series",
        formula=formulas.R2_WITHIN,
        latex=r"1 - \frac{\sum (y_i - \hat y_i)^2}{\sum (y_i - \bar y_{\text{series}})^2}",
        unit="none",
        range="(-∞, 1]",
        ideal=1,
        meaning="The share of squared error saved against predicting each series' own mean.",
        strength="Gives no credit for knowing that some series are larger than others.",
        weakness="The means are those of these rows, which a forecast could not have known.",
    ),
    Metric(
        key="mase",
        label="MASE",
        name="Mean absolute scaled error",
        formula=formulas.MASE,
        latex=r"\frac{\sum \lvert y_t - \hat y_t \rvert}"
        r"{\sum \lvert y_t - y_{\text{last known}} \rvert}",
        unit="none",
        range="[0, ∞)",
        ideal=0,
        meaning="MAE against that of repeating the last known value, on the same rows. Below 1 "
        "beats it.",
        strength="Comparable across series, and copes with zeros.",
        weakness="Needs a time order, and without a cutoff is hard on forecasts made far ahead.",
    ),
    Metric(
        key="rss",
        label="RSS",
        name="Residual sum of squares",
        formula=formulas.RSS,
        latex=r"\sum (y_i - \hat y_i)^2",
        unit="squared data units",
        range="[0, ∞)",
        ideal=0,
        meaning="The model's total squared error.",
        strength="What least squares minimises.",
        weakness="Grows with the number of rows.",
        has_interval=False,
    ),
    Metric(
        key="tss",
        label="TSS",
        name="Total sum of squares",
        formula=formulas.TSS,
        latex=r"\sum (y_i - \bar y)^2",
        unit="squared data units",
        range="[0, ∞)",
        ideal=None,
        meaning="The total squared error of always predicting the mean.",
        strength="The baseline inside R².",
        weakness="Describes the data, not the model.",
        has_interval=False,
    ),
)

METRICS = {metric.key: metric for metric in _TABLE}
