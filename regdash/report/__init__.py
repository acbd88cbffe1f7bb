"""Results as strings: the cards and tables that all front ends share, and the written reports."""
