"""Times whole runs of the program: a typed chain beside SymPy, a stiff model beside SciPy, and
a map on all cores."""

import os
import subprocess
import sys
import time

import numpy
from scipy.integrate import solve_ivp
from sympy import cos, lambdify, sin, symbols
from sympy.physics.mechanics import LagrangesMethod, dynamicsymbols


# A mass on a spring, tied by a second spring to a dashpot's piston that weighs next to nothing.
STIFF_MODEL = """coord x = 1, y = 0
T = x'^2/2 + 1e-6 y'^2/2
V = x^2/2 + (x - y)^2/2
dissipation 5 y'^2"""
STIFF_MATRIX = numpy.array([[0, 0, 1, 0], [0, 0, 0, 1], [-2, 1, 0, 0], [1e6, -1e6, 0, -1e7]])


def typed_chain(links: int) -> str:
    """A chain as a student would type it, by the positions of its bobs."""
    numbers = range(1, links + 1)
    lines = ["param m = 1, l = 1, g = 9.81", "r0 = (0, 0)"]
    for i in numbers:
        lines += [f"coord a{i} = 1", f"r{i} = r{i - 1} + l (sin(a{i}), -cos(a{i}))"]
    lines.append("T = " + " + ".join(f"1/2 m |r{i}'|^2" for i in numbers))
    lines.append("V = " + " + ".join(f"m g r{i}.y" for i in numbers))
    return "\n".join(lines)


def best_seconds(command: list[str], text: str = "") -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run(command, input=text, text=True, stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def sympy_seconds(links: int) -> float:
    """Up to a function for the mass matrix and the forces; importing SymPy is not counted."""
    start = time.perf_counter()
    t, m, length, g = symbols("t m l g")
    angles = dynamicsymbols(f"a1:{links + 1}")
    x = y = lagrangian = 0
    for angle in angles:
        x, y = x + length * sin(angle), y - length * cos(angle)
        lagrangian += m * (x.diff(t) ** 2 + y.diff(t) ** 2) / 2 - m * g * y
    method = LagrangesMethod(lagrangian, angles)
    method.form_lagranges_equations()
    state = angles + [angle.diff(t) for angle in angles]
    lambdify([state, m, length, g], [method.mass_matrix, method.forcing], "math")
    return time.perf_counter() - start


def compare_stiff(program: str) -> None:
    """Both give 1,001 rows. SciPy is given the Jacobian, and its import is not counted."""
    command = [program, "run", "-", "--time", "10"]
    own = peer = float("inf")
    for _ in range(5):
        start = time.perf_counter()
        solution = solve_ivp(lambda _, y: STIFF_MATRIX @ y, (0, 10), [1, 0, 0, 0], "Radau",
                             numpy.linspace(0, 10, 1001), jac=STIFF_MATRIX, rtol=1e-8, atol=1e-10)
        peer = min(peer, time.perf_counter() - start)
        own = min(own, best_seconds(command, STIFF_MODEL))
    rows = subprocess.run(command, input=STIFF_MODEL, text=True, capture_output=True, check=True)
    positions = numpy.loadtxt(rows.stdout.splitlines(), delimiter=",", skiprows=1, usecols=1)
    if not numpy.allclose(positions, solution.y[0], rtol=0, atol=1e-8):
        sys.exit("bench: the stiff model's motion differs from SciPy's")
    verdict = "met" if peer / own >= 20 else "MISSED"
    print(f"A stiff model for 10 s: {own * 1e3:.1f} ms, SciPy's Radau {peer * 1e3:.0f} ms: "
          f"{peer / own:.0f} times as fast (target: at least 20, {verdict})")


def main(program: str) -> None:
    first_row = [program, "run", "-", "--time", "0"]
    own = best_seconds(first_row, typed_chain(10))
    peer = sympy_seconds(10)
    verdict = "met" if peer / own >= 100 else "MISSED"
    print(f"First row of a typed 10-link chain: {own * 1e3:.1f} ms, SymPy {peer:.1f} s: "
          f"{peer / own:.0f} times sooner (target: at least 100, {verdict})")
    print(f"  of 20 links: {best_seconds(first_row, typed_chain(20)) * 1e3:.1f} ms")

    compare_stiff(program)

    cores = len(os.sched_getaffinity(0))
    grid = [program, "escape", "double-pendulum", "--when", "abs(theta2) > pi", "--time", "10",
            "theta1=-3:3:200", "theta2=-3:3:200"]
    one, every = (best_seconds([*grid, "--dt", "0.005", f"--threads={n}"]) for n in (1, cores))
    print(f"A 200x200 flip-time map: {one:.2f} s on one thread, {every:.2f} s on {cores}: "
          f"{one / every:.2f} times as fast")
    print(f"  with its own steps instead of --dt: {best_seconds(grid):.2f} s")


if __name__ == "__main__":
    main(sys.argv[1])
