"""Use several cores. NumPy, pandas and Arrow let other threads run while they work."""

import os
from concurrent.futures import ThreadPoolExecutor

# Few enough that one visitor's large file cannot take over a shared server.
WORKERS = min(4, os.cpu_count() or 1)


def threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(WORKERS)
