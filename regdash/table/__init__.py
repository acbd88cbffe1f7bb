"""A table and what is asked of it: plain values, with no guessing."""
