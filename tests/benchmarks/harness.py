"""What every benchmark shares: a clock, a memory gauge and a Markdown table."""

import subprocess
import sys
import time


def seconds(work, repeats=3):
    """The best wall-clock time of `work()`."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes(code):
    """The peak resident memory of a new Python process that runs `code` (Linux)."""
    probe = code + "\nprint(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    done = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True)
    return int(done.stdout.split()[-1]) / 1024


def print_table(columns, rows):
    for cells in [columns, ["---"] * len(columns), *rows]:
        print("| " + " | ".join(map(str, cells)) + " |")
    print()
