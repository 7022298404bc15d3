"""Times collisions: the blocks that count pi, a gas, and a bouncing ball beside SciPy."""

import resource
import subprocess
import sys
import time
from collections.abc import Sequence

from scipy.integrate import solve_ivp

ROUNDS = 5
HEIGHT, GRAVITY, RESTITUTION, SECONDS = 1.5, 9.81, 0.9995, 1500.0
BALL = f"coord y = {HEIGHT}\nL = y'^2/2 - {GRAVITY} y\ncontact N: y >= 0, bounce {RESTITUTION}"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def last_value(command: list[str], column: str, model: str = "") -> tuple[float, float]:
    """The least processor time of the whole process, and a column of its last row."""
    times = []
    for _ in range(ROUNDS):
        start = children_seconds()
        output = subprocess.run([*command, "--last", "--columns", column], input=model, text=True,
                                capture_output=True, check=True).stdout
        times.append(children_seconds() - start)
    return min(times), float(output.split()[-1])


def fall(_: float, state: Sequence[float]) -> tuple[float, float]:
    return state[1], -GRAVITY


class Floor:
    terminal, direction = True, -1

    def __call__(self, _: float, state: Sequence[float]) -> float:
        return state[0]


def bounce_by_scipy() -> tuple[float, float, int]:
    """The processor time, the last height and the number of bounces."""
    start = time.process_time()
    now, state, bounces = 0.0, (HEIGHT, 0.0), 0
    while True:
        flight = solve_ivp(fall, (now, SECONDS), state, events=Floor(), rtol=1e-10, atol=1e-10)
        if flight.status == 0:
            return time.process_time() - start, flight.y[0, -1], bounces
        now, state, bounces = flight.t[-1], (0.0, -RESTITUTION * flight.y[1, -1]), bounces + 1


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def main(program: str) -> None:
    seconds, count = last_value([program, "run", "pi-blocks", "ratio=1e8", "--time", "100"], "count")
    if count != 31415:
        sys.exit(f"the blocks collided {count} times")
    print(f"31,415 collisions: {seconds:.3f} s (target: under 1, {verdict(seconds < 1)})")

    share = last_value([program, "run", "gas", "--time", "20"], "energy")[0] / 20
    print(f"A gas of 30 disks in real time: {share:.1%} of a core "
          f"(target: under 20%, {verdict(share < 0.2)})")

    seconds, height = last_value([program, "run", "-", "--time", str(SECONDS)], "y", BALL)
    peer, peer_height, bounces = min(bounce_by_scipy() for _ in range(ROUNDS))
    if abs(height - peer_height) > 1e-6:
        sys.exit(f"pendula's ball ends at {height}, but SciPy's at {peer_height}")
    ratio = peer / seconds
    print(f"{bounces} bounces: {seconds * 1e3:.1f} ms, SciPy {peer * 1e3:.0f} ms: {ratio:.1f} times "
          f"as fast (target: at least 30, {verdict(ratio >= 30)})")


if __name__ == "__main__":
    main(sys.argv[1])
