"""An Analysis as one Document, and a small writer for each medium."""
