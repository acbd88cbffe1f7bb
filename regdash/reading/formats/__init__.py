"""Each kind of file, opened as cells that are not yet typed."""
