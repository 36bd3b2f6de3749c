"""The client's end of `wsesim serve`, whose protocol is in docs/serve.md.

Ctrl-C can raise an exception at any point of the main thread, which would leave half a message in a
pipe. So a thread of the connection's own makes each exchange, and always completes it. The caller
only waits for it, and asks the server to cut the request short if that wait is interrupted.

Requests and replies pass between the two threads in `SimpleQueue`s, since Ctrl-C can leave the
locks of `concurrent.futures` and of `threading.Condition` held.
"""

import json
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from io import BufferedReader, BufferedWriter
from queue import Empty, SimpleQueue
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


@dataclass
class _Exchange:
    header: bytes
    payload: bytes
    on_print: Callable[[str], object]
    outcome: "SimpleQueue[Reply | BaseException]" = field(default_factory=SimpleQueue)
    # An interrupt must follow its request, so the thread that sets the later of these sends it.
    is_sent: bool = False
    is_interrupted: bool = False


class Connection:
    """A running server. It ends with `close`, with this object, or with Python."""

    def __init__(self, arguments: Sequence[str], folder: str | None,
                 on_print: Callable[[str], object]) -> None:
        self._on_print = on_print
        self._server = _Server([find_command(), "serve", *arguments], folder)
        self._finalizer = weakref.finalize(self, self._server.end)
        try:
            greeting = self._server.receive()
            if greeting.header.get("protocol") != PROTOCOL_VERSION:
                raise Error(f"{find_command()} speaks protocol {greeting.header.get('protocol')} "
                            f"and this package {PROTOCOL_VERSION}; use both of the same version")
            self.greeting = greeting.or_raise().header
            threading.Thread(target=self._server.make_exchanges, name="wsesim", daemon=True).start()
        except BaseException:
            self.close()
            raise

    @property
    def is_open(self) -> bool:
        return self._finalizer.alive

    def close(self) -> None:
        self._finalizer()

    def request(self, name: str, fields: Mapping[str, object] = {}, payload: bytes = b"") -> Reply:
        """Fields that are None are left out."""
        given = {key: value for key, value in fields.items() if value is not None}
        header = json.dumps(plain({"request": name, **given, "bytes": len(payload)}),
                            ensure_ascii=False, allow_nan=False).encode()
        outcome = self._outcome_of(_Exchange(header, payload, self._on_print))
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome.or_raise()

    def _outcome_of(self, exchange: _Exchange) -> Reply | BaseException:
        try:
            if self.is_open:
                self._server.exchanges.put(exchange)
            while self.is_open:
                # Python notices a Ctrl-C that comes just as a wait begins only when it ends.
                with suppress(Empty):
                    return exchange.outcome.get(timeout=0.1)
        except BaseException:
            exchange.is_interrupted = True
            if exchange.is_sent:
                self._server.interrupt()
            raise
        return Error("the wafer has been closed")


class _Server:
    """The process, apart from the connection so that it can be ended when that is collected."""

    def __init__(self, command: Sequence[str], folder: str | None) -> None:
        self.exchanges: SimpleQueue[_Exchange | None] = SimpleQueue()
        self._write_lock = threading.Lock()
        self._errors = tempfile.TemporaryFile()
        # In a session of its own, it does not get the terminal's Ctrl-C.
        self._process = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE,
                                         stdout=subprocess.PIPE, stderr=self._errors,
                                         start_new_session=True)
        assert isinstance(self._process.stdin, BufferedWriter)
        assert isinstance(self._process.stdout, BufferedReader)
        self._input = self._process.stdin
        self._output = self._process.stdout

    def make_exchanges(self) -> None:
        """Until `end`."""
        while exchange := self.exchanges.get():
            try:
                exchange.outcome.put(self._reply_to(exchange))
            except BaseException as error:
                exchange.outcome.put(error)
            # Its `on_print` may refer to the wafer, which could then never be collected.
            del exchange

    def interrupt(self) -> None:
        self._send(b"\n")

    def receive(self) -> Reply:
        line = self._output.readline()
        if line.endswith(b"\n"):
            header = json.loads(line)
            payload = bytearray(header.pop("bytes", 0))
            if self._output.readinto(payload) == len(payload):
                return Reply(header, payload)
        raise self._cause_of_end()

    def end(self) -> None:
        self.exchanges.put(None)
        # It holds nothing that must be saved. Closing its input would not do, since a fork of this
        # process may keep that pipe open.
        self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._input.close()
        self._output.close()
        self._errors.close()

    def _reply_to(self, exchange: _Exchange) -> Reply:
        self._send(exchange.header + b"\n", exchange.payload)
        exchange.is_sent = True
        if exchange.is_interrupted:
            self.interrupt()
        failed_print = None
        while "print" in (reply := self.receive()).header:
            try:
                exchange.on_print(reply.header["print"])
            except Exception as error:
                # The rest must still be read, or it would be taken for the next reply.
                if failed_print is None:
                    failed_print = error
                    self.interrupt()
        if failed_print is not None:
            raise failed_print
        return reply

    def _send(self, *parts: bytes) -> None:
        # If the server has gone, the attempt to receive says why.
        with self._write_lock, suppress(BrokenPipeError, ValueError):
            self._input.writelines(parts)
            self._input.flush()

    def _cause_of_end(self) -> Error:
        exit_status = self._process.wait()
        self._errors.seek(0)
        return failure(exit_status, self._errors.read())
