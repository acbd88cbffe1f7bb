"""Rows inside a table that are not data."""
