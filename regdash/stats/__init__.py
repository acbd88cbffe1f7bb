"""Statistics on rows of actual and predicted values. Nothing here draws or writes prose."""
