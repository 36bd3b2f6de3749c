"""Measures the host speed and memory of both engines, and prints a Markdown table."""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

GROUPS = 21
QUADRANTS = 4
PROGRAMS = Path(__file__).parent / "programs"
EXIT_STATUSES_WITH_A_REPORT = (0, 3)
COLUMNS = ("Work", "Engine", "PEs", "Seconds", "M PE-cycles/s", "Native grinds a step", "MiB",
           "KiB a PE", "Main path")
OUT_COLUMNS = ("Work", "Seconds", "Times as long with `--out`")
PAIRS_OF_RUNS = 7
EDGE_COLUMNS = ("Edges", "Seconds", "Times as long as closed")
# The rows that are open, fed and drained, and the cycles before the host's first word.
EDGE_SETTINGS = {
    "Closed": (0, 0, 0, 0),
    "Open, and unused": (1, 0, 0, 0),
    "One row is fed": (1, 1, 0, 0),
    "One row is fed, after a wait of a million cycles": (1, 1, 0, 1_000_000),
    "One row is fed and drained": (1, 1, 1, 0),
    "Eight rows are fed and drained": (8, 8, 8, 0),
    "All 64 rows are fed": (64, 64, 0, 0),
    "All 64 rows are fed and drained": (64, 64, 64, 0),
}
RUNS_OF_A_SETTING = 3


@dataclass(frozen=True)
class Case:
    name: str
    engine: str
    arguments: list[str]
    # Grinds, or generations of a PE; 0 where the work has no such unit.
    steps: int = 0
    is_long: bool = False


def settings(values: dict[str, object]) -> list[str]:
    return [word for key, value in values.items() for word in ("--set", f"{key}={value}")]


def snap(engine: str, width: int, height: int, directions: int, tile: str = "1x1",
         is_long: bool = False) -> Case:
    """One sweep of the pipelined loop."""
    arguments = ["snap/s1m2"] + settings({
        "grid.width": width,
        "grid.height": height,
        "tile": tile,
        "program.directions": directions,
        "program.groups": GROUPS,
        "program.outer_iterations": 1,
        "program.inner_iterations": 1,
    })
    name = f"SNAP, {width} x {height} cells of {tile}, {directions} directions"
    return Case(name, engine, arguments, width * height * QUADRANTS * directions * GROUPS, is_long)


def life(engine: str, side: int, generations: int, folder: Path, style: str = "serial") -> Case:
    """A random soup, so that neighbours branch differently."""
    dice = random.Random(side)
    rows = ("".join(dice.choices("O.", weights=(2, 3), k=side)) for _ in range(side))
    pattern = folder / f"soup{side}.cells"
    pattern.write_text("\n".join(rows) + "\n")
    arguments = ["life/glider"] + settings({
        "grid.width": side,
        "grid.height": side,
        "program.pattern": pattern,
        "program.generations": generations,
        "program.style": style,
    })
    name = f"Life, {style}, {side} x {side}, {generations} generations"
    return Case(name, engine, arguments, side * side * generations)


def program(name: str, file: str) -> Case:
    return Case(name, "fast", [str(PROGRAMS / file)])


def start_of(case: Case, cycles: int) -> Case:
    """For a run that would take too long, where set-up and memory are what matters."""
    arguments = case.arguments + ["--max-cycles", str(cycles)]
    return Case(f"{case.name}, first {cycles:,} cycles", case.engine, arguments, 0, case.is_long)


def all_cases(folder: Path) -> list[Case]:
    jacobi = ["examples/jacobi"] + settings({"grid.width": 16, "grid.height": 16})
    wafer = Case("SNAP, the whole wafer", "fast", ["snap/wafer"], is_long=True)
    return [
        snap("modules", 32, 32, 4),
        start_of(snap("modules", 256, 256, 4), 200),
        snap("modules", 8, 8, 32, "2x2"),
        life("modules", 32, 50, folder),
        Case("Jacobi kernel, 16 x 16", "modules", jacobi),
        snap("fast", 128, 128, 64),
        snap("fast", 400, 410, 64, is_long=True),
        snap("fast", 64, 64, 256, "2x2"),
        life("fast", 192, 400, folder),
        life("fast", 96, 100, folder, "tasks"),
        program("A kernel that passes blocks round rings", "ring.yaml"),
        program("A kernel with a test for convergence", "convergence.yaml"),
        program("A kernel in FP16", "halves.yaml"),
        program("Microthreads beside a kernel", "microthreads.yaml"),
        program("Data tasks and FIFOs", "data-tasks.yaml"),
        Case("Jacobi kernel, 16 x 16", "fast", jacobi),
        Case("SNAP in 3D (snap/cube)", "fast", ["snap/cube"]),
        start_of(wafer, 2000),
    ]


def report_of(binary: Path, case: Case, threads: int, *flags: str) -> dict[str, Any]:
    command = [str(binary), "run", *case.arguments, "--engine", case.engine,
               "--threads", str(threads), "--no-check", "--json", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in EXIT_STATUSES_WITH_A_REPORT:
        raise SystemExit(f"{case.name}: {done.stderr.strip()}")
    report: dict[str, Any] = json.loads(done.stdout)
    return report


def cells_of(case: Case, report: dict[str, Any], native_seconds: float) -> tuple[str, ...]:
    host = report["host"]
    per_step = f"{host['seconds'] / case.steps / native_seconds:.1f}" if case.steps else ""
    paths: dict[str, float] = host.get("paths", {})
    return (
        case.name,
        case.engine,
        f"{report['pes']:,}",
        f"{host['seconds']:.1f}",
        f"{host['pe_cycles_per_second'] / 1e6:.1f}",
        per_step,
        f"{host['peak_rss_bytes'] / 2**20:,.0f}",
        f"{host['peak_rss_bytes'] / 2**10 / report['pes']:.0f}",
        max(paths, key=lambda path: paths[path], default=""),
    )


def print_row(cells: tuple[str, ...]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(columns: tuple[str, ...]) -> None:
    print_row(columns)
    print_row(("---",) * len(columns))


def print_speeds(build: Path, cases: list[Case], threads: int) -> None:
    native = subprocess.check_output([build / "native_grind"], text=True)
    native_nanoseconds = float(native.split()[0])
    print(f"A native grind takes {native_nanoseconds:.1f} ns on one thread.\n")
    print_header(COLUMNS)
    for case in cases:
        report = report_of(build / "wsesim", case, threads)
        print_row(cells_of(case, report, native_nanoseconds * 1e-9))


def print_costs_of_out(build: Path, cases: list[Case], threads: int, folder: Path) -> None:
    """The two kinds of run take turns, so that a machine's changing speed affects both alike."""

    def seconds_of(case: Case, *flags: str) -> float:
        start = time.perf_counter()
        report_of(build / "wsesim", case, threads, *flags)
        return time.perf_counter() - start

    print_header(OUT_COLUMNS)
    for case in cases:
        pairs = [(seconds_of(case), seconds_of(case, "--out", str(folder)))
                 for _ in range(PAIRS_OF_RUNS)]
        seconds = statistics.median(plain for plain, _ in pairs)
        ratio = statistics.median(with_out / plain for plain, with_out in pairs)
        print_row((case.name, f"{seconds:.1f}", f"{ratio:.2f}"))


def print_costs_of_edges(build: Path, threads: int) -> None:
    def least_seconds(setting: tuple[int, ...]) -> float:
        command = [str(word) for word in (build / "open_edges", *setting, threads)]
        environment = os.environ | {"SYSTEMC_DISABLE_COPYRIGHT_MESSAGE": "1"}
        return min(float(subprocess.check_output(command, env=environment))
                   for _ in range(RUNS_OF_A_SETTING))

    seconds = {name: least_seconds(setting) for name, setting in EDGE_SETTINGS.items()}
    print_header(EDGE_COLUMNS)
    for name, taken in seconds.items():
        print_row((name, f"{taken:.2f}", f"{taken / seconds['Closed']:.1f}"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--threads", type=int, default=2, help="for the fast engine (default: 2)")
    parser.add_argument("--long", action="store_true", help="also the runs that take minutes")
    parser.add_argument("--only", default="", metavar="TEXT", help="only work whose name has this")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--cost-of-out", action="store_true",
                         help="instead, how much longer the fast engine's runs take with --out")
    instead.add_argument("--cost-of-edges", action="store_true",
                         help="instead, how much longer a co-simulation takes with open edges")
    options = parser.parse_args()

    if options.cost_of_edges:
        print_costs_of_edges(options.build, options.threads)
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cases = [case for case in all_cases(folder)
                 if options.only in case.name and (options.long or not case.is_long)]
        if options.cost_of_out:
            fast_cases = [case for case in cases if case.engine == "fast"]
            print_costs_of_out(options.build, fast_cases, options.threads, folder / "out")
        else:
            print_speeds(options.build, cases, options.threads)


if __name__ == "__main__":
    main()
