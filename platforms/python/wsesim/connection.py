"""The client's end of `wsesim serve`, whose protocol is in docs/serve.md.

Ctrl-C can raise an exception at any point of the main thread, which would leave half a message in a
pipe. So a thread of the connection's own makes each exchange, and always completes it. The caller
only waits for it, and asks the server to cut the request short if that wait is interrupted.
"""

import json
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedReader, BufferedWriter
from typing import Any

from .command import failure, find_command
from .errors import Error, Refusal
from .values import plain

PROTOCOL_VERSION = 1


@dataclass(frozen=True)
class Reply:
    header: dict[str, Any]
    payload: bytearray

    def or_raise(self) -> "Reply":
        if error := self.header.get("error"):
            raise Refusal(error["cause"], error.get("file"), error.get("line"), error.get("column"))
        return self


class Connection:
    """A running server. It ends with `close`, with this object, or with Python."""

    def __init__(self, arguments: Sequence[str], folder: str | None,
                 on_print: Callable[[str], object]) -> None:
        self._on_print = on_print
        self._write_lock = threading.Lock()
        self._server = _Server([find_command(), "serve", *arguments], folder)
        self._finalizer = weakref.finalize(self, self._server.end)
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="wsesim")
        try:
            # This starts the worker. Ctrl-C during that start makes the executor lose count of it,
            # and a later request would then get a second one.
            greeting = self._worker.submit(self._receive).result()
            if greeting.header.get("protocol") != PROTOCOL_VERSION:
                raise Error(f"{find_command()} speaks protocol {greeting.header.get('protocol')} "
                            f"and this package {PROTOCOL_VERSION}; use both of the same version")
            self.greeting = greeting.or_raise().header
        except BaseException:
            self.close()
            raise

    @property
    def is_open(self) -> bool:
        return self._finalizer.alive

    def close(self) -> None:
        self._finalizer()
        self._worker.shutdown()

    def request(self, name: str, fields: Mapping[str, object] = {}, payload: bytes = b"") -> Reply:
        """Fields that are None are left out."""
        if not self.is_open:
            raise Error("the wafer has been closed")
        given = {key: value for key, value in fields.items() if value is not None}
        header = json.dumps(plain({"request": name, **given, "bytes": len(payload)}),
                            ensure_ascii=False, allow_nan=False).encode()
        interrupt: Future[None] = Future()
        try:
            reply = self._worker.submit(self._exchange, header, payload, interrupt).result()
        except BaseException:
            interrupt.set_result(None)
            raise
        return reply.or_raise()

    def _exchange(self, header: bytes, payload: bytes, interrupt: "Future[None]") -> Reply:
        self._send(header + b"\n", payload)
        interrupt.add_done_callback(lambda _: self._send(b"\n"))
        failed_print = None
        while "print" in (reply := self._receive()).header:
            try:
                self._on_print(reply.header["print"])
            except Exception as error:
                # The rest must still be read, or it would be taken for the next reply.
                if failed_print is None:
                    failed_print = error
                    self._send(b"\n")
        if failed_print is not None:
            raise failed_print
        return reply

    def _send(self, *parts: bytes) -> None:
        # If the server has gone, the attempt to receive says why.
        with self._write_lock, suppress(BrokenPipeError, ValueError):
            self._server.input.writelines(parts)
            self._server.input.flush()

    def _receive(self) -> Reply:
        line = self._server.output.readline()
        if line.endswith(b"\n"):
            header = json.loads(line)
            payload = bytearray(header.pop("bytes", 0))
            if self._server.output.readinto(payload) == len(payload):
                return Reply(header, payload)
        raise self._server.cause_of_end()


class _Server:
    """The process, apart from the connection so that it can be ended when that is collected."""

    def __init__(self, command: Sequence[str], folder: str | None) -> None:
        self._errors = tempfile.TemporaryFile()
        # In a session of its own, it does not get the terminal's Ctrl-C.
        self._process = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE,
                                         stdout=subprocess.PIPE, stderr=self._errors,
                                         start_new_session=True)
        assert isinstance(self._process.stdin, BufferedWriter)
        assert isinstance(self._process.stdout, BufferedReader)
        self.input = self._process.stdin
        self.output = self._process.stdout

    def cause_of_end(self) -> Error:
        exit_status = self._process.wait()
        self._errors.seek(0)
        return failure(exit_status, self._errors.read())

    def end(self) -> None:
        # It holds nothing that must be saved. Closing its input would not do, since a fork of this
        # process may keep that pipe open.
        self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self.input.close()
        self.output.close()
        self._errors.close()
