"""Runs a platform, all at once or a while at a time."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import DTYPES, Array, as_numbers
from .builder import PlatformLike, on_disk
from .command import Settings, StrPath, flags_for
from .connection import Connection
from .errors import warn
from .regions import Area, RegionLike
from .results import Result, RunError


class Wafer:
    """A platform's wafer, which stands at cycle 0 until it is run.

    Each is a process of its own, which ends with `close` or with the `with` block. `settings` are
    those of `--set`, and `on_print` gets each line of a `.print`. The other options are the flags
    of `wsesim run`.
    """

    def __init__(self, platform: PlatformLike, settings: Settings | None = None, *,
                 threads: int | None = None, max_cycles: int | None = None, check: bool = True,
                 out: StrPath | None = None, on_print: Callable[[str], object] = print) -> None:
        self._has_out = out is not None
        self._warned: set[str] = set()
        flags = flags_for(settings, check, threads=threads, max_cycles=max_cycles,
                          out=None if out is None else os.path.abspath(out))
        with on_disk(platform) as (name, folder):
            self._connection = Connection([*flags, "--", name], folder, on_print)
        self.area = Area(**self._connection.greeting["area"])
        self._warn(self._connection.greeting["warnings"])

    def __enter__(self) -> "Wafer":
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        # A mistake before the run must not replace the files of an earlier one.
        if failure is not None and self._has_out and self._connection.is_open and self.cycle == 0:
            self._has_out = False
        self.close()

    def close(self) -> None:
        """Writes the files of `out`, if it was given, and ends the process."""
        try:
            if self._has_out and self._connection.is_open:
                self._connection.request("write_out")
        finally:
            self._connection.close()

    @property
    def cycle(self) -> int:
        """How many cycles have been simulated."""
        return int(self._connection.request("position").header["cycle"])

    @property
    def ended(self) -> bool:
        return self._connection.request("position").header["ending"] is not None

    @property
    def status(self) -> str:
        """'paused' while the run can go on, and then the report's status."""
        return str(self.report["status"]) if self.ended else "paused"

    @property
    def report(self) -> dict[str, Any]:
        """Of the run so far. That of a paused run has the status 'interrupted'."""
        return self._report()[0]

    def result(self) -> Result:
        """The report, and the outputs if the run has finished. It raises no `RunError`."""
        report, summary = self._report()
        files = {name: bytes(self._connection.request("output", {"name": name}).payload)
                 for name in report["outputs"]}
        return Result(report, summary, files)

    def run(self, cycles: int | None = None) -> None:
        """Runs for so many more cycles, or to the end if that comes first.

        Raises `RunError` at a deadlock, a fault or the cycle limit. After that, and after Ctrl-C,
        the wafer can still be used.
        """
        ending = self._connection.request("run", {"cycles": cycles}).header["ending"]
        if ending not in (None, "finished"):
            raise RunError(self.result())

    def step(self, cycles: int = 1) -> None:
        self.run(cycles)

    def read(self, array: str, region: RegionLike | None = None) -> Array:
        """A copy of the array in each PE, shaped (rows, columns, elements), southern row first.

        The default region is the smallest rectangle with all PEs that have the array.
        """
        reply = self._connection.request("read", {"array": array, "region": region})
        elements = np.frombuffer(reply.payload, DTYPES[reply.header["type"]])
        return elements.reshape(reply.header["shape"])

    def write(self, array: str, values: ArrayLike, region: RegionLike | None = None) -> None:
        """Takes the shapes and values that a platform's input does. It takes no simulated time."""
        numbers = as_numbers(values, array)
        little_endian = numbers.dtype.newbyteorder("<")
        sent_as = next((name for name, dtype in DTYPES.items() if little_endian == dtype), "f64")
        self._connection.request(
            "write", {"array": array, "region": region, "type": sent_as, "shape": numbers.shape},
            numbers.astype(DTYPES[sent_as], copy=False).tobytes())

    def save(self, file: StrPath) -> None:
        """Writes a checkpoint, as `wsesim run --save` does."""
        self._connection.request("save", {"file": os.path.abspath(file)})

    def restore(self, file: StrPath) -> None:
        """Goes back or forward to a checkpoint of the same platform."""
        reply = self._connection.request("restore", {"file": os.path.abspath(file)})
        self._warn(reply.header["warnings"])

    def _report(self) -> tuple[dict[str, Any], str]:
        header = self._connection.request("report").header
        self._warn(header["report"]["warnings"])
        return header["report"], header["summary"]

    def _warn(self, messages: Iterable[str]) -> None:
        for message in messages:
            if message not in self._warned:
                self._warned.add(message)
                warn(message)


def run(platform: PlatformLike, settings: Settings | None = None, *,
        inputs: Mapping[Any, ArrayLike] = {},
        threads: int | None = None, max_cycles: int | None = None, check: bool = True,
        out: StrPath | None = None, on_print: Callable[[str], object] = print) -> Result:
    """Runs a platform to its end, and raises `RunError` unless the status is 'ok'.

    `inputs` are written before the run. Each key is an array's name, or that and a region's name.
    """
    with Wafer(platform, settings, threads=threads, max_cycles=max_cycles, check=check, out=out,
               on_print=on_print) as wafer:
        for key, values in inputs.items():
            array, region = (key, None) if isinstance(key, str) else key
            wafer.write(array, values, region)
        wafer.run()
        result = wafer.result()
    if result.status != "ok":
        raise RunError(result)
    return result
