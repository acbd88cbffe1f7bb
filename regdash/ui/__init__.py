"""The dashboard. Nothing else imports Streamlit."""
