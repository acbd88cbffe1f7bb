"""The role of each column, and the rows that each model is scored on."""
