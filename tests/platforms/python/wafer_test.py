import contextlib
import gc
import itertools
import json
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import wsesim

SMALL_SNAP = {"grid": {"width": 2, "height": 2}, "program.directions": 2, "program.groups": 2,
              "program.outer_iterations": 1, "program.inner_iterations": 1}

# Prints once, and then counts until the host sets the flag.
UNTIL_FLAG = """
.array i32 flag[1]
        .print "started"
again:  ld r1, flag
        beq r1, r0, again
        halt
"""


def one_pe(source):
    platform = wsesim.Platform(1, 1)
    platform.place(source)
    return platform


def without_host(report):
    return {field: value for field, value in report.items() if field != "host"}


def children(parent=os.getpid()):
    found = set()
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            if f"\nPPid:\t{parent}\n".encode() in status.read_bytes():
                found.add(int(status.parent.name))
    return found


def test_a_run_gives_the_report_of_the_command(report_of_command):
    result = wsesim.run("examples/matvec", settings={"chip.hop_cycles": 3})
    expected = report_of_command("examples/matvec", "--set", "chip.hop_cycles=3", "--out", "out")
    assert without_host(result.report) == without_host(expected)
    assert (result.status, result.cycles) == ("ok", expected["cycles"])
    assert np.array_equal(result.outputs["y"], np.load("out/y.npy"))
    assert "matvec on" in result.summary


def test_a_table_is_a_structured_array():
    result = wsesim.run("snap/g5", SMALL_SNAP)
    header, first, *rest = result.files["flux.csv"].decode().splitlines()
    flux = result.outputs["flux"]
    assert flux.dtype.names == tuple(header.split(","))
    assert list(flux[0]) == [float(cell) for cell in first.split(",")]
    assert len(flux) == 1 + len(rest)


def test_inputs_are_written_before_the_run(counting):
    goals = np.arange(1, 7).reshape(2, 3)
    result = wsesim.run(counting, inputs={"goal": goals, ("goal", "right"): 9})
    assert result.outputs["x"].tolist() == [[[1], [2], [9]], [[4], [5], [9]]]
    assert result.report["provenance"]["written_arrays"] == ["goal"]


def test_steps_add_up_to_the_run(counting):
    whole = wsesim.run(counting)
    with wsesim.Wafer(counting) as wafer:
        assert (wafer.cycle, wafer.area) == (0, (0, 0, 3, 2))
        wafer.run(cycles=200)
        wafer.step()
        assert (wafer.cycle, wafer.status, wafer.ended) == (201, "paused", False)
        assert 0 < wafer.read("x")[1, 2, 0] < 100
        assert (wafer.report["cycles"], wafer.report["status"]) == (201, "interrupted")
        assert wafer.result().outputs == {}
        wafer.run()
        assert (wafer.cycle, wafer.status) == (whole.cycles, "ok")
        assert without_host(wafer.report) == without_host(whole.report)


def test_regions_are_those_of_a_platform(counting):
    with wsesim.Wafer(counting) as wafer:
        wafer.write("x", np.arange(6))
        assert wafer.read("x", "right").tolist() == [[[2]], [[5]]]
        assert wafer.read("x", wsesim.Region(x=(0, -2), y=np.int64(1))).tolist() == [[[3], [4]]]
        assert wafer.read("x", {"parity": "odd"}).tolist() == [[1], [3], [5]]
        wafer.write("x", [7, 8], {"y": 0, "step_x": 2})
        assert wafer.read("x").ravel().tolist() == [7, 1, 8, 3, 4, 5]


def test_negative_coordinates_are_themselves_where_the_grid_has_them():
    with wsesim.Wafer("snap/g5", SMALL_SNAP) as wafer:
        assert wafer.area[:2] == (-1, -1)
        with pytest.raises(wsesim.Refusal, match=r"no program is placed on PE \(-1, -1\)"):
            wafer.read("flux", {"x": -1, "y": -1})


def test_values_are_converted_and_bits_are_kept(counting):
    with wsesim.Wafer(counting) as wafer:
        matrix = np.arange(6).reshape(3, 2).T / 10
        wafer.write("real", matrix.astype(">f8"))
        assert np.array_equal(wafer.read("real")[1, 1], matrix.ravel().astype(np.float32))
        wafer.write("half", np.float32([0.1, 2]))
        assert wafer.read("half").dtype == np.float16
        assert wafer.read("half")[0, 0].tolist() == np.float16([0.1, 2]).tolist()
        nans = np.arange(0x7F800001, 0x7F800007, dtype=np.uint32)
        wafer.write("real", nans.view(np.float32))
        assert np.array_equal(wafer.read("real")[0, 2].view(np.uint32), nans)


def test_a_refused_request_changes_nothing(counting):
    with wsesim.Wafer(counting) as wafer:
        for message, request in [
            ("did you mean 'goal'", lambda: wafer.read("gaol")),
            ("did you mean 'right'", lambda: wafer.read("x", "rihgt")),
            ("did you mean 'step_x'", lambda: wafer.read("x", {"stepx": 2})),
            ("cannot hold range", lambda: wafer.read("x", {"x": range(0, 3, 2)})),
            ("reaches outside the grid", lambda: wafer.read("x", {"x": (0, 3)})),
            (r"has the shape \(3, 2\)", lambda: wafer.write("x", np.ones((3, 2)))),
            (r"has the shape \(0,\)", lambda: wafer.write("x", [])),
            ("0.5 does not fit 'x'", lambda: wafer.write("x", [1, 2, 3, 4, 5, 0.5])),
            ("must be real numbers", lambda: wafer.write("x", 1j)),
            ("'cycles' must be a whole number", lambda: wafer.run(-1)),
        ]:
            with pytest.raises(wsesim.Refusal, match=message):
                request()
        assert wafer.cycle == 0 and not wafer.read("x").any()
    with pytest.raises(wsesim.Error, match="closed"):
        wafer.step()


def test_a_refused_platform_names_its_line():
    Path("-p.yaml").write_text("program:\n  name: snap\n  gruops: 2\n")
    with pytest.raises(wsesim.Refusal, match="^-p.yaml:3: unknown key 'gruops'") as caught:
        wsesim.run(Path("-p.yaml"))
    refusal = pickle.loads(pickle.dumps(caught.value))
    assert (refusal.file, refusal.line) == ("-p.yaml", 3)
    with pytest.raises(wsesim.Refusal, match="--threads"):
        wsesim.run("snap/g5", threads=0)


def test_a_run_that_goes_wrong_raises_with_its_result(counting):
    counting.output("goal", expect=5)
    with pytest.raises(wsesim.RunError, match=r"^mismatch: .*goal\[0\].* is 100, not 5") as caught:
        wsesim.run(counting)
    assert pickle.loads(pickle.dumps(caught.value)).result.outputs["x"].min() == 100
    assert wsesim.run(counting, check=False).report["check"] is None
    with pytest.raises(wsesim.RunError, match="^cycle_limit"):
        wsesim.run(counting, max_cycles=50)

    with wsesim.Wafer(one_pe(wsesim.kernel("array a: i32[2] = [7]\na[0] = 1 / a[1]"))) as wafer:
        with pytest.raises(wsesim.RunError, match="^fault: .*program.kernel:2"):
            wafer.run()
        assert (wafer.status, wafer.read("a")[0, 0, 0]) == ("fault", 7)


def test_warnings_are_those_of_python(counting):
    counting.output("real")
    with pytest.warns(wsesim.SimulationWarning, match="^the output 'real' holds 36 NaNs") as caught:
        wsesim.run(counting, inputs={"real": np.nan})
    assert [warning.filename for warning in caught] == [__file__]


def test_a_checkpoint_goes_between_wafers(counting):
    with wsesim.Wafer(counting) as wafer, wsesim.Wafer(counting) as other:
        wafer.write("goal", 70)
        wafer.run(100)
        wafer.save("early")
        wafer.run()
        digest = wafer.report["digest"]
        for each in wafer, other:
            each.restore("early")
            assert (each.cycle, each.status) == (100, "paused")
            each.run()
            assert each.report["digest"] == digest
            assert each.read("x").max() == 70


def test_a_checkpoint_goes_to_and_from_the_command(counting, report_of_command):
    path = counting.save("saved")
    report_of_command(path, "--max-cycles=60", "--save=by-command")
    with wsesim.Wafer(counting) as wafer:
        wafer.restore("by-command")
        wafer.run(40)
        wafer.save("by-python")
    report = report_of_command(path, "--restore=by-python")
    assert report["provenance"]["first_cycle"] == 100
    assert report["digest"] == wsesim.run(counting).report["digest"]


def test_a_bad_checkpoint_loses_nothing(counting):
    Path("notes").write_text("mine")
    with wsesim.Wafer(counting, {"chip.hop_cycles": 5}) as other:
        other.save("other")
    with wsesim.Wafer(counting) as wafer:
        wafer.run(10)
        for request, file in (wafer.save, "notes"), (wafer.restore, "notes"), \
                (wafer.restore, "other"):
            with pytest.raises(wsesim.Refusal, match=file):
                request(file)
        assert (wafer.cycle, Path("notes").read_text()) == (10, "mine")


def test_out_gets_the_files_of_the_command(counting):
    result = wsesim.run(counting, inputs={"goal": 3}, out="out")
    assert without_host(json.loads(Path("out/report.json").read_text())) \
        == without_host(result.report)
    assert np.load("out/x.npy").max() == 3 and Path("out/report.html").exists()
    with pytest.raises(wsesim.Refusal):
        wsesim.run(counting, inputs={"gaol": 3}, out="out")
    assert np.load("out/x.npy").max() == 3
    with pytest.raises(wsesim.RunError):
        wsesim.run(counting, max_cycles=5, out="out")
    assert not Path("out/x.npy").exists()


# A signal to the thread that prints does not wake the one that waits.
@pytest.mark.parametrize("wakes_the_caller", [True, False])
def test_ctrl_c_pauses_a_run_which_can_then_go_on(wakes_the_caller):
    def press_ctrl_c(_line):
        thread = threading.main_thread() if wakes_the_caller else threading.current_thread()
        signal.pthread_kill(thread.ident, signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with wsesim.Wafer(one_pe(wsesim.assembly(UNTIL_FLAG)), on_print=press_ctrl_c) as wafer:
        with pytest.raises(KeyboardInterrupt):
            wafer.run()
        signal.signal(signal.SIGINT, before)
        paused_at = wafer.cycle
        assert paused_at > 0 and wafer.status == "paused"
        wafer.run(5000)
        assert wafer.cycle == paused_at + 5000
        wafer.write("flag", 1)
        wafer.run()
        assert wafer.status == "ok"


def test_ctrl_c_at_any_call_within_a_request_leaves_the_wafer_usable():
    def step_with_ctrl_c(wafer, at_event):
        events = itertools.count()

        def press_ctrl_c(_frame, event, _argument):
            if event in ("call", "c_return") and next(events) == at_event:
                raise KeyboardInterrupt

        try:
            sys.setprofile(press_ctrl_c)
            wafer.step()
        finally:
            sys.setprofile(None)

    with wsesim.Wafer(one_pe(wsesim.assembly(UNTIL_FLAG)), on_print=len) as wafer:
        for at_event in itertools.count():
            with contextlib.suppress(KeyboardInterrupt):
                step_with_ctrl_c(wafer, at_event)
                break
            cycle = wafer.cycle
            wafer.step()
            assert wafer.cycle == cycle + 1
        assert at_event > 0


def test_an_exception_in_on_print_pauses_the_run():
    def fail(line):
        raise ValueError(line)

    with wsesim.Wafer(one_pe(wsesim.assembly(UNTIL_FLAG)), on_print=fail) as wafer:
        with pytest.raises(ValueError, match=r"PE \(0, 0\): started"):
            wafer.run()
        assert wafer.status == "paused"


def test_the_process_ends_with_its_wafer(counting):
    before = children()
    wafer = wsesim.Wafer(counting)
    wafer.step()
    assert len(children() - before) == 1
    del wafer
    gc.collect()
    assert children() == before


def test_a_process_that_was_killed_is_an_error(counting):
    before = children()
    with wsesim.Wafer(counting) as wafer:
        os.kill((children() - before).pop(), signal.SIGKILL)
        with pytest.raises(wsesim.Error, match="ended by signal 9"):
            wafer.step()


def test_a_running_process_ends_when_python_is_killed():
    path = one_pe(wsesim.assembly(UNTIL_FLAG)).save("endless")
    script = f"import wsesim; wsesim.run({str(path)!r})"
    with subprocess.Popen([sys.executable, "-u", "-c", script], stdout=subprocess.PIPE) as python:
        assert b"started" in python.stdout.readline()
        server = os.pidfd_open(children(python.pid).pop())
        python.kill()
    assert select.select([server], [], [], 120)[0] == [server]
    os.close(server)


def test_a_missing_command_is_named(monkeypatch):
    monkeypatch.setenv("PATH", os.getcwd())
    with pytest.raises(wsesim.Error, match="no 'wsesim' command on the PATH"):
        wsesim.run("snap/g5")
