"""Times `pendula fit` beside SciPy's least_squares over odeint, and on ten times the rows."""

import csv
import math
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import odeint
from scipy.optimize import least_squares

Array = NDArray[np.float64]

ROWS, RATE, NOISE, ROUNDS = 4200, 30.0, 0.003, 5
TRUTH = np.array([1.45, 0.0125, 0.27, 0.0])  # l, b, theta, theta_dot


class Run(NamedTuple):
    seconds: float
    kilobytes: int
    values: Array
    errors: Array


def slopes(state: Array, _: float, length: float, drag: float) -> tuple[float, float]:
    return state[1], -9.81 / length * math.sin(state[0]) - drag * state[1]


def swing(values: Array, times: Array) -> Array:
    """At pendula's tolerance. At odeint's own, the fit ends several standard errors astray."""
    parameters = float(values[0]), float(values[1])
    return odeint(slopes, values[2:], times, args=parameters, rtol=1e-10, atol=1e-10)[:, 0]


def write_data(path: Path, rows: int, rate: float) -> None:
    times = np.arange(rows) / rate
    angles = swing(TRUTH, times) + np.random.default_rng(1).normal(0, NOISE, rows)
    table = np.column_stack([times, TRUTH[0] * np.sin(angles), -TRUTH[0] * np.cos(angles)])
    np.savetxt(path, table, fmt="%.17g", delimiter="\t", header="t\tx\ty", comments="")


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fit_by_pendula(program: str, path: Path) -> Run:
    command = [program, "fit", "pendulum", str(path), "--match", "theta = atan2(x, -y)",
               "--free", "l,b,theta,theta_dot"]
    # A child of this process would count Python's memory as its own; one of GNU time does not.
    with tempfile.NamedTemporaryFile("r") as memory:
        start = children_seconds()
        output = subprocess.run(["time", "-f", "%M", "-o", memory.name, *command], text=True,
                                stdout=subprocess.PIPE, check=True).stdout
        seconds = children_seconds() - start
        kilobytes = int(memory.read())
    rows = list(csv.DictReader(output.splitlines()))[:-1]
    values, errors = (np.array([float(row[key]) for row in rows]) for key in ("value", "error"))
    return Run(seconds, kilobytes, values, errors)


def fit_by_scipy(path: Path) -> tuple[float, Array]:
    """From the same defaults. It needs the same lengthening spans, or it ends in a false minimum."""
    start = time.process_time()
    times, x, y = np.loadtxt(path, skiprows=1, unpack=True)
    angles = np.arctan2(x, -y)
    values = np.array([1.0, 0.0, angles[0], 0.0])
    for rows in (len(times) // 64, len(times) // 16, len(times) // 4, len(times)):
        values = least_squares(lambda v, n=rows: swing(v, times[:n]) - angles[:n], values,
                               x_scale="jac").x
    return time.process_time() - start, values


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.txt"), Path(folder, "large.txt")
        write_data(small, ROWS, RATE)
        write_data(large, 10 * ROWS, 10 * RATE)
        rounds = [(fit_by_pendula(program, small), fit_by_scipy(small),
                   fit_by_pendula(program, large)) for _ in range(ROUNDS)]
    own, peer, more = (min(runs, key=lambda run: run[0]) for runs in zip(*rounds))
    if np.any(np.abs(own.values - peer[1]) > 0.1 * own.errors):
        sys.exit(f"pendula found {own.values}, but SciPy {peer[1]}")
    ratio = peer[0] / own.seconds
    print(f"A fit of 4 names to {ROWS} rows: {own.seconds * 1e3:.1f} ms, SciPy "
          f"{peer[0] * 1e3:.0f} ms: {ratio:.1f} times as fast "
          f"(target: at least 10, {verdict(ratio >= 10)})")
    slower, larger = more.seconds / own.seconds, more.kilobytes / own.kilobytes
    print(f"  ten times the rows: {slower:.1f} times the time and {larger:.1f} times the memory "
          f"(target: at most 12, {verdict(max(slower, larger) <= 12)})")


if __name__ == "__main__":
    main(sys.argv[1])
