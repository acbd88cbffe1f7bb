"""The dashboard's entry script: `streamlit run app.py`."""

from regdash.ui.shell import run

run()
