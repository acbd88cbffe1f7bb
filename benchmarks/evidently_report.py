"""The peer's run: CSV to HTML. Needs an environment of its own; see docs/performance.md."""

import sys

import pandas as pd
from evidently import DataDefinition, Dataset, Regression, Report
from evidently.presets import RegressionPreset

source, output = sys.argv[1:]
definition = DataDefinition(regression=[Regression(target="actual", prediction="predicted")])
dataset = Dataset.from_pandas(pd.read_csv(source), data_definition=definition)
Report([RegressionPreset()]).run(dataset).save_html(output)
