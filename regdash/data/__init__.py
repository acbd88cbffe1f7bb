"""From bytes to a table, from a table to column roles, and from those to rows to score."""
