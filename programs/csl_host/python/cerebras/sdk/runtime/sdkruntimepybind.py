"""`SdkRuntime`. docs/csl.md says how its commands are ordered and timed."""

import operator
import warnings
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._channel import Channel, Words
from .._exports import packed_argument
from .._program import Program, StrPath, read_global
from ..sdk_utils import cast_uint32
from ._platforms import (SdkCompileArtifacts, SdkExecutionPlatform, SdkTarget, SimfabConfig,
                         get_platform, get_simulator, get_system)
from ._transfers import (Block, MemcpyDataType, MemcpyOptions, MemcpyOrder, Shape, in_memory_order,
                         places_in)

__all__ = ["COL_MAJOR", "MEMCPY_16BIT", "MEMCPY_32BIT", "MemcpyDataType", "MemcpyOrder",
           "ROW_MAJOR", "SdkCompileArtifacts", "SdkExecutionPlatform", "SdkRuntime", "SdkTarget",
           "SimfabConfig", "Task", "WSE2", "WSE3", "get_platform", "get_simulator", "get_system"]

MEMCPY_32BIT, MEMCPY_16BIT = MemcpyDataType.MEMCPY_32BIT, MemcpyDataType.MEMCPY_16BIT
ROW_MAJOR, COL_MAJOR = MemcpyOrder.ROW_MAJOR, MemcpyOrder.COL_MAJOR
WSE2, WSE3 = SdkTarget.WSE2, SdkTarget.WSE3

# Of a symbol, or a color's number. A copy refuses the None that an unknown name gives.
Id = int | None

_MOST_COLORS = 32
_LAYOUT_NAMES = ("SdkLayout", "CodeRegion", "Color", "Edge", "EdgeRouteInfo", "FP16TYPE",
                 "PortHandle", "Route", "RoutingPosition", "get_edge_routing")


def __getattr__(name: str) -> NoReturn:
    if name in _LAYOUT_NAMES:
        raise ImportError(f"wsesim does not support SdkLayout, to which '{name}' belongs; "
                          "lay the program out in a CSL file")
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


@dataclass(frozen=True)
class Task:
    """A command that has been given."""

    id: int


class SdkRuntime:
    def __init__(self, bindir: StrPath, platform: SdkExecutionPlatform | str | None = None, *,
                 cmaddr: str | None = None, **simulator_options: object) -> None:
        """Options for the vendor's simulator, such as `simfab_numthreads`, have no effect."""
        get_platform(platform if isinstance(platform, str) else cmaddr)
        self._program = Program(bindir)
        self._channel: Channel | None = None
        self._is_running = False
        # For each unfinished read, the caller's array and the place in it of each word.
        self._reads: dict[int, tuple[NDArray[Any], NDArray[np.intp]]] = {}

    def load(self) -> None:
        self._channel = self._program.load()
        self._is_running = False
        self._reads = {}

    def run(self) -> None:
        self._loaded()
        self._is_running = True

    def stop(self) -> None:
        if self._is_running:
            self._is_running = False
            self._await("stop")

    def get_id(self, symbol: str) -> Id:
        """None if the layout does not export the name."""
        return self._program.exports.get(symbol, {}).get("id")

    def coord_logical_to_physical(self, logical_coords: tuple[int, int]) -> tuple[int, int]:
        x, y = logical_coords
        return self._program.offset_x + x, self._program.offset_y + y

    def read_symbol(self, x: int, y: int, symbol_name: str,
                    dtype: DTypeLike = "uint8") -> NDArray[Any]:
        return read_global(self._loaded(), x, y, symbol_name).view(dtype)

    def memcpy_h2d(self, dest: Id, src: NDArray[Any], px: int, py: int, w: int, h: int,
                   elem_per_pe: int, *options: Any, **keywords: Any) -> Task:
        block = self._block(px, py, w, h, elem_per_pe)
        return self._write(dest, src, block.shape, block, MemcpyOptions(*options, **keywords))

    def memcpy_h2d_rowbcast(self, dest: Id, src: NDArray[Any], px: int, py: int, w: int, h: int,
                            elem_per_pe: int, *options: Any, **keywords: Any) -> Task:
        """The array holds one column of PEs, and each row gets its entry."""
        block = self._block(px, py, w, h, elem_per_pe)
        shape = (len(block.rows), 1, block.count)
        return self._write(dest, src, shape, block, MemcpyOptions(*options, **keywords))

    def memcpy_h2d_colbcast(self, dest: Id, src: NDArray[Any], px: int, py: int, w: int, h: int,
                            elem_per_pe: int, *options: Any, **keywords: Any) -> Task:
        """The array holds one row of PEs, and each column gets its entry."""
        block = self._block(px, py, w, h, elem_per_pe)
        shape = (1, len(block.columns), block.count)
        return self._write(dest, src, shape, block, MemcpyOptions(*options, **keywords))

    def memcpy_h2d_stride(self, dest: Id, src: NDArray[Any], px: int, py: int, w: int, h: int,
                          elem_per_pe: int, row_stride: int, col_stride: int, *options: Any,
                          **keywords: Any) -> Task:
        """`row_stride` is the step along a row, and `col_stride` that along a column."""
        if row_stride < 1 or col_stride < 1:
            raise RuntimeError(f"the strides must be at least 1, not {row_stride} and {col_stride}")
        whole = self._block(px, py, w, h, elem_per_pe)
        block = Block(whole.rows[::col_stride], whole.columns[::row_stride], whole.count)
        return self._write(dest, src, block.shape, block, MemcpyOptions(*options, **keywords))

    def memcpy_d2h(self, dest: NDArray[Any], src: Id, px: int, py: int, w: int, h: int,
                   elem_per_pe: int, *options: Any, **keywords: Any) -> Task:
        block, chosen = self._block(px, py, w, h, elem_per_pe), MemcpyOptions(*options, **keywords)
        places = places_in(dest, block.shape, chosen.order)
        if not dest.flags.writeable:
            raise RuntimeError("the array to be filled is read-only")
        task = self._transfer("receive" if chosen.streaming else "read", src, block, chosen)
        self._reads[task.id] = in_memory_order(dest), places.ravel()
        return self._finish(task, chosen.nonblock)

    def launch(self, symbol: str, *arguments: Any, nonblock: bool = False) -> Task:
        types = self._parameter_types(symbol)
        if len(arguments) != len(types):
            raise RuntimeError(f"'{symbol}' has {len(types)} parameters, not {len(arguments)}")
        packed = b"".join(map(packed_argument, arguments, types))
        return self.call(symbol, np.frombuffer(packed, np.uint32), nonblock)

    def call(self, symbol: str, params: ArrayLike, nonblock: bool = False) -> Task:
        """Takes each argument as its bits in a word."""
        # One by one, since NumPy would give all of a list the same type.
        given = params if isinstance(params, (list, tuple)) else np.ravel(params)
        words = np.array([cast_uint32(each) for each in given], np.uint32).ravel()
        wanted = sum(len(packed_argument(0, kind)) // 4 for kind in self._parameter_types(symbol))
        if words.size != wanted:
            raise RuntimeError(f"the arguments of '{symbol}' take {wanted} words, not {words.size}")
        return self._finish(self._command("launch", words, name=symbol), nonblock)

    def task_wait(self, task_handle: Task) -> None:
        if self._is_running:
            self._await("wait", id=task_handle.id)

    def is_task_done(self, task_handle: Task) -> bool:
        return not self._is_running or self._await("poll", id=task_handle.id)

    def dump_core(self, corefile: StrPath) -> None:
        """The script goes on, since few read the file that they ask for."""
        warnings.warn(f"wsesim writes no core file such as '{corefile}'; use debug_util, or "
                      "'wsesim debug'", stacklevel=2)

    dump_elf_core = dump_core

    def _loaded(self) -> Channel:
        if self._channel is None:
            raise RuntimeError("call load() first")
        return self._channel

    def _block(self, x: int, y: int, width: int, height: int, count: int) -> Block:
        x, y, width, height, count = map(operator.index, (x, y, width, height, count))
        program = self._program
        if not (0 <= x < x + width <= program.width and 0 <= y < y + height <= program.height):
            raise RuntimeError(f"{width} x {height} PEs from ({x}, {y}) are no part of the "
                               f"program's {program.width} x {program.height}")
        if count < 0:
            raise RuntimeError(f"a PE cannot have {count} elements")
        return Block(range(y, y + height), range(x, x + width), count)

    def _parameter_types(self, symbol: str) -> list[str]:
        export = self._program.export_named(symbol)
        types = [given["type"] for given in export["inputs"]]
        if export["kind"] != "Func" or None in types:
            raise RuntimeError(f"'{symbol}' has the type {export['type']}, and the host can call "
                               "only a function of numbers")
        return types

    def _write(self, target: Id, array: NDArray[Any], shape: Shape, block: Block,
               options: MemcpyOptions) -> Task:
        array = np.asarray(array)
        places = np.broadcast_to(places_in(array, shape, options.order), block.shape)
        words = in_memory_order(array).flat[places.ravel()].view(np.uint32)
        kind = "send" if options.streaming else "write"
        return self._finish(self._transfer(kind, target, block, options, words), options.nonblock)

    def _transfer(self, kind: str, target: Id, block: Block, options: MemcpyOptions,
                  words: Words | None = None) -> Task:
        if not options.streaming:
            name, color = self._program.name_of(target), 0
        elif target is not None and target in range(_MOST_COLORS):
            name, color = "", int(target)
        else:
            raise RuntimeError(f"{target!r} is no color")
        return self._command(kind, words, name=name, color=color, rows=list(block.rows),
                             columns=list(block.columns), count=block.count,
                             element_bytes=options.element_bytes)

    def _command(self, kind: str, words: Words | None, **fields: object) -> Task:
        if not self._is_running:
            raise RuntimeError("commands can be given only between run() and stop()")
        reply, _ = self._loaded().request("command", words, kind=kind, **fields)
        return Task(reply["id"])

    def _finish(self, task: Task, nonblock: bool) -> Task:
        if not nonblock:
            self.task_wait(task)
        return task

    def _await(self, request: str, **fields: object) -> bool:
        reply, words = self._loaded().request(request, **fields)
        for read in reply["reads"]:
            array, places = self._reads.pop(read)
            array.flat[places] = words[:places.size].view(array.dtype)
            words = words[places.size:]
        return bool(reply["finished"])
