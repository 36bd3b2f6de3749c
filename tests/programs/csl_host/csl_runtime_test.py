"""`SdkRuntime`: what its commands do, their order, and how runs fail."""

import pytest

ADD = """
fn add(step: i32, rounds: u16) void {
  for (@range(u16, rounds)) |_| values[0] += step * values[1];
  host.unblock_cmd_stream();
}
"""
ADDER = {"size": (3, 2), "arrays": {"values": ("i32", 4), "halves": ("u16", 3)},
         "functions": {"add": "i32, u16"}}

DOUBLE = """
const from_host = @get_input_queue(2);
const to_host = @get_output_queue(2);
task double(word: i32) void {
  @mov32(@get_dsd(fabout_dsd, .{ .extent = 1, .output_queue = to_host }), factor[0] * word);
}
fn arm() void {
  factor[0] = 2;
  host.unblock_cmd_stream();
}
comptime {
  @initialize_queue(from_host, .{ .color = @get_color(3) });
  @initialize_queue(to_host, .{ .color = @get_color(4) });
  @bind_data_task(double, @get_data_task_id(from_host));
}
"""
DOUBLER = {"size": (2, 2), "arrays": {"factor": ("i32", 1)}, "functions": {"arm": ""},
           "streams": ".MEMCPYH2D_1 = 3, .MEMCPYD2H_1 = 4"}


def test_copies_follow_their_order_width_and_pattern(project):
    project.write(ADD, """
        from cerebras.sdk.sdk_utils import input_array_to_u32, memcpy_view
        runtime = start()
        values, halves = runtime.get_id("values"), runtime.get_id("halves")
        numbers = np.arange(24, dtype=np.int32)

        runtime.memcpy_h2d(values, numbers, 0, 0, 3, 2, 4, order=MemcpyOrder.COL_MAJOR)
        assert read(runtime, "values", 3, 2, 4)[1, 2].tolist() == [5, 11, 17, 23]
        runtime.memcpy_h2d_rowbcast(values, numbers[:2], 0, 0, 3, 2, 1)
        assert read(runtime, "values", 3, 2, 1).ravel().tolist() == [0, 0, 0, 1, 1, 1]
        runtime.memcpy_h2d_colbcast(values, numbers[:3], 0, 0, 3, 2, 1)
        runtime.memcpy_h2d_stride(values, numbers[8:10], 0, 1, 3, 1, 1, 2, 1)
        assert read(runtime, "values", 3, 2, 1).ravel().tolist() == [0, 1, 2, 8, 1, 9]

        sent = input_array_to_u32(np.array([-1, 2, 3], np.int16), 1, 2)
        assert sent.tolist() == [0xffff, 0x10002, 3]
        back = np.full(3, 0xeeeeeeee, np.uint32)
        runtime.memcpy_h2d(halves, sent, 1, 1, 1, 1, 3, data_type=MemcpyDataType.MEMCPY_16BIT)
        runtime.memcpy_d2h(back, halves, 1, 1, 1, 1, 3, data_type=MemcpyDataType.MEMCPY_16BIT)
        runtime.stop()
        assert back.tolist() == [0xffff, 2, 3]
        assert memcpy_view(back, np.int16).tolist() == [-1, 2, 3]
        """, **ADDER)
    assert project.run()["warnings"] == []


def test_queued_commands_keep_their_order_and_the_machine_lives_on(project):
    project.write(ADD, """
        from cerebras.sdk.debug.debug_util import debug_util
        runtime = start()
        values = runtime.get_id("values")
        early, late = np.zeros((2, 6), np.int32)
        runtime.memcpy_h2d(values, np.tile(np.int32([0, 1]), 6), 0, 0, 3, 2, 2, nonblock=True)
        runtime.launch("add", np.int32(-3), np.uint16(2), nonblock=True)
        first_read = runtime.memcpy_d2h(early, values, 0, 0, 3, 2, 1, nonblock=True)
        long_launch = runtime.call("add", [np.int64(1), np.uint64(20000)], nonblock=True)
        runtime.memcpy_d2h(late, values, 0, 0, 3, 2, 1, nonblock=True)
        runtime.task_wait(first_read)
        assert early.tolist() == [-6] * 6 and not runtime.is_task_done(long_launch)
        runtime.stop()
        assert late.tolist() == [19994] * 6
        assert debug_util("out").get_symbol(6, 2, "values", np.int32).tolist() == [19994, 1, 0, 0]
        """, **ADDER)
    assert project.run_on_all_engines()["metrics"] == {
        "launches": 2, "words_to_wafer": 12, "words_from_wafer": 12}


def test_streams_wait_for_a_launch_and_feel_back_pressure(project):
    project.write(DOUBLE, """
        runtime = start()
        sent, received = np.arange(400, dtype=np.int32), np.zeros(400, np.int32)
        runtime.launch("arm", nonblock=True)
        runtime.memcpy_h2d(3, sent, 0, 0, 2, 2, 100, streaming=True)
        runtime.memcpy_d2h(received, 4, 0, 0, 2, 2, 100, streaming=True)
        runtime.stop()
        assert (received == 2 * sent).all()
        """, **DOUBLER)
    assert project.run_on_all_engines()["counters"]["wavelets_received"] == 400


def test_what_a_command_sets_off_arrives_before_the_next_command(project):
    project.write("""
        const is_sender = !is_receiver;
        param is_receiver: bool;
        const link = @get_color(0);
        const incoming = @get_input_queue(2);
        const outgoing = @get_output_queue(2);
        task take(word: i32) void {
          total[0] += word;
          if (is_sender) {
            @mov32(@get_dsd(fabout_dsd, .{ .extent = 1, .output_queue = outgoing }), word);
          }
        }
        comptime {
          @set_local_color_config(link, .{
            .routes = if (is_sender) .{ .rx = RAMP, .tx = NORTH } else .{ .rx = SOUTH, .tx = RAMP },
          });
          @initialize_queue(incoming, .{ .color = if (is_sender) @get_color(3) else link });
          @initialize_queue(outgoing, .{ .color = link });
          @bind_data_task(take, @get_data_task_id(incoming));
        }
        """, """
        runtime = start()
        runtime.memcpy_h2d(3, np.int32([1, 2, 3]), 0, 1, 1, 1, 3, streaming=True, nonblock=True)
        assert read(runtime, "total", 1, 2, 1).ravel().tolist() == [6, 6]
        runtime.stop()
        """, size=(1, 2), arrays={"total": ("i32", 1)}, params=".is_receiver = y == 0",
                  streams=".MEMCPYH2D_1 = 3")
    project.run_on_all_engines()


def test_a_script_compiles_and_holds_several_programs(project):
    project.write(ADD, """
        import os, subprocess
        from cerebras.sdk.debug.debug_util import debug_util
        subprocess.run("cslc layout.csl --arch=wse2 --memcpy -o other".split(), check=True)
        runtimes = [SdkRuntime("out", cmaddr=None, suppress_simfab_trace=True),
                    SdkRuntime(SdkCompileArtifacts("other"), get_simulator(SimfabConfig(), WSE2))]
        for step, runtime in enumerate(runtimes, 1):
            runtime.load()
            runtime.run()
            runtime.memcpy_h2d(runtime.get_id("values"), np.int32([0, step]), 0, 0, 1, 1, 2,
                               False, MEMCPY_32BIT, COL_MAJOR, True)
        for runtime in runtimes:
            runtime.launch("add", 5, 2)
            runtime.dump_core("core")
            runtime.stop()
        assert runtimes[0].read_symbol(0, 0, "values", dtype="int32")[0] == 10
        assert debug_util("other").get_symbol_rect(((0, 0), (3, 2)), "values", "i4")[0, 0, 0] == 20
        os.remove("sim.log")
        """, **ADDER)
    assert "only the first run is reported" in project.run()["warnings"][0]
    assert "writes no core file" in project.done.stderr


def test_sdk_utils(project):
    project.write(ADD, """
        from cerebras.sdk.sdk_utils import *
        words = np.arange(6, dtype=np.uint32).reshape(2, 3) + 0x10000
        memcpy_view(words.T, dtype=np.int16)[2, 0] = -1
        assert words.tolist() == [[0x10000, 0x10001, 0x1ffff], [0x10003, 0x10004, 0x10005]]
        assert input_array_to_u32(np_arr=np.float16([[1], [2]]), sentinel=None,
                                  fast_dim_sz=1).tolist() == [0x3c00, 0x4000]
        assert [cast_uint32(x) for x in (1.0, -1, np.float16(1), np.int16(-1), True)] == [
            0x3f800000, 0xffffffff, 0x3c00, 0xffff, 1]
        assert float_to_hex(-2.0) == "0xc0000000"

        # The first two halves are a signalling NaN.
        stamps = np.uint16([1, 0x7f80, 2, 0, 0x7f81, 3])
        assert make_u48(stamps) == 0x2_7f80_0001
        assert sub_ts(stamps) == calculate_cycles(stamps.view(np.float32)) == 0x1_0000_ffff

        functions = get_api_info_dict("out")
        assert list(functions) == ["add"] and functions["add"][1] == ["i32", "u16"]
        assert [check_rpc_api("add", given, functions) for given in ([1, 2], [1], [1, 2.5])] == [
            True, False, False]
        assert is_valid_primitive_type("f16") and not is_valid_primitive_type("[*]f32")
        assert getOutputNameFromCompileOptions(["a.csl", "--memcpy", "-o", "there"]) == "there"
        """, **ADDER)
    project.wsesim("csl", "--", "sh", "commands.sh")


def test_the_host_reaches_a_wafer_that_never_rests(project):
    project.write("""
        const spin_id = @get_local_task_id(20);
        task spin() void {
          count[0] += 1;
          @activate(spin_id);
        }
        comptime {
          @bind_local_task(spin, spin_id);
          @activate(spin_id);
        }
        """, """
        runtime = start()
        assert read(runtime, "count", 1, 1, 1) > 100
        runtime.stop()
        """, arrays={"count": ("i32", 1)})
    assert project.run_on_all_engines()["cycles"] % 10_007 == 0


def test_a_launch_that_never_unblocks_is_a_deadlock(project):
    project.write("""
        const position = @import_module("<layout>");
        fn go() void {
          if (position.get_y_coord() == 0) host.unblock_cmd_stream();
        }
        """, """
        runtime = start()
        runtime.launch("go")
        runtime.stop()
        """, size=(1, 3), functions={"go": ""})
    report = project.run_on_all_engines(status=1)
    assert report["status"] == "deadlock"
    assert "the host waits for 2 PEs" in report["explanation"][0]
    assert "has not called unblock_cmd_stream() since 'go'" in report["explanation"][1]


def test_a_stream_that_never_comes_is_a_deadlock(project):
    project.write(DOUBLE, """
        start().memcpy_d2h(np.zeros(5, np.int32), 4, 1, 1, 1, 1, 5, streaming=True)
        """, **DOUBLER)
    report = project.run(status=1)
    assert "has not sent all 5 words of a stream on color 4" in report["explanation"][1]


def test_a_fault_names_its_line(project):
    project.write("""
        fn go(divisor: i32) void {
          values[0] = 7 / divisor;
          host.unblock_cmd_stream();
        }
        """, 'start().launch("go", 0)', arrays={"values": ("i32", 1)}, functions={"go": "i32"})
    report = project.run(status=1)
    assert report["status"] == "fault"
    assert "pe.csl:2" in report["explanation"][0]


def test_bad_requests_are_refused_and_change_nothing(project):
    project.write(ADD, """
        import pytest
        runtime = start()
        values, words = runtime.get_id("values"), np.ones(24, np.int32)
        for request, cause in [
            (lambda: runtime.launch("adde"), "did you mean 'add'"),
            (lambda: read(runtime, "valeus", 1, 1, 1), "None is no id .* exports values, halves"),
            (lambda: runtime.memcpy_h2d(values, words, 1, 0, 3, 2, 4), "no part of"),
            (lambda: runtime.memcpy_h2d(values, words[:5], 0, 0, 3, 2, 4), "array has 5"),
            (lambda: runtime.memcpy_h2d(values, np.ones(24), 0, 0, 3, 2, 4), "not float64"),
            (lambda: runtime.memcpy_h2d(5, words, 0, 0, 1, 1, 4, streaming=True), "no stream"),
            (lambda: runtime.memcpy_h2d(runtime.get_id("add"), words, 0, 0, 1, 1, 4), "no var"),
            (lambda: runtime.launch("add", 1), "2 parameters, not 1"),
            (lambda: runtime.launch("add", 1.5, 1), "cannot be passed"),
            (lambda: runtime.launch("add", 1, 70000), "does not fit"),
            (lambda: SdkRuntime("out", cmaddr="machine"), "only simulates"),
        ]:
            with pytest.raises(RuntimeError, match=cause):
                request()
        for line, feature in [
            ("from cerebras.sdk.runtime.sdkruntimepybind import SdkLayout", "SdkLayout"),
            ("from cerebras.geometry.geometry import IntVector", "SdkLayout"),
            ("from cerebras.sdk.client import SdkCompiler", "appliance mode"),
            ("from cerebras.sdk.runtime import runtime_utils", "the SDKs before 1.1"),
        ]:
            with pytest.raises(ImportError, match=f"does not support {feature}"):
                exec(line)
        assert not read(runtime, "values", 3, 2, 4).any()
        runtime.stop()
        """, **ADDER)
    assert project.run()["metrics"]["launches"] == 0


@pytest.mark.parametrize("script, warning", [
    ('runtime = start(); read(runtime, "values", 1, 1, 5); runtime.stop()', "past the end"),
    ("start()", "did not call stop()"),
])
def test_warnings(project, script, warning):
    project.write(ADD, script, **ADDER)
    assert [warning in line for line in project.run()["warnings"]] == [True]
