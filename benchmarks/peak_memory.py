"""Run a command and print its peak memory in MB.

This is a process of its own because a child's peak starts out at the size of its parent.
"""

import resource
import subprocess
import sys

subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak // (2**20 if sys.platform == "darwin" else 2**10))
