"""The least that a Streamlit app must do: read_csv, one card and three binned charts."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

upload = st.file_uploader("File")
if upload is None:
    frame = pd.DataFrame({"actual": [1.0, 2, 3], "predicted": [1.5, 2, 2]})
else:
    frame = pd.read_csv(upload)
actual, predicted = frame["actual"].to_numpy(), frame["predicted"].to_numpy()
residual = actual - predicted
st.metric("RMSE", f"{np.sqrt(np.mean(residual**2)):.4g}")
counts, edges = np.histogram(residual, 60)
traces = [go.Heatmap(z=np.histogram2d(y, predicted, 80)[0]) for y in (actual, residual)]
for column, trace in zip(st.columns(3), [*traces, go.Bar(x=edges, y=counts)], strict=True):
    column.plotly_chart(go.Figure(trace))
