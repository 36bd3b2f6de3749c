"""`wsesim csl`, `cslc`, and a CSL program as a platform, mostly on the shipped example."""

import csv
import json
import shutil
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[3] / "platforms/examples/csl"
SMALL = ["--set=program.params.width=3", "--set=program.params.piece=10"]


@pytest.fixture
def example(project):
    # Whoever has tried the example has left its outputs there.
    shutil.copytree(EXAMPLE, ".", dirs_exist_ok=True,
                    ignore=shutil.ignore_patterns("out", "sim.log"))
    return project


def line_of(text):
    return Path("pe.csl").read_text().partition(text)[0].count("\n") + 1


def test_the_command_gets_its_words_and_gives_its_exit_status(project):
    done = project.wsesim("csl", "--", "sh", "-c", 'echo "$1"; exit 7', "sh", "a; $b [c,d]",
                          status=7)
    assert done.stdout == "a; $b [c,d]\n"


def test_cs_python_passes_over_a_python_without_numpy(project):
    Path("python3").write_text(f'#!/bin/sh\nexec {sys.executable} -S -I "$@"')
    Path("python3").chmod(0o755)
    script = "import numpy, sys; print(sys.argv[1:], input())"
    done = project.wsesim("csl", "--", "sh", "-c", 'PATH="$PWD:$PATH" cs_python -c "$0" "a: b"',
                          script, stdin="typed")
    assert done.stdout == "['a: b'] typed\n"


@pytest.mark.parametrize("flags, message", [
    (["--parms=a:1"], "did you mean '--params'"),
    (["--params", "width"], "expected NAME:VALUE"),
    (["--fabric-dims=9"], "two numbers"),
    (["--arch=wse4"], "wse2, wse3"),
    (["-o"], "expected DIR"),
    (["--params=width:2"], "'piece'"),
])
def test_cslc_refuses_at_once(example, flags, message):
    assert message in example.wsesim("csl", "--", "cslc", "layout.csl", *flags, status=2).stderr
    assert not Path("out").exists()


def test_cslc_takes_the_spellings_of_the_vendors(example):
    example.wsesim("csl", "--", "cslc", "-arch=wse3", "--param", "width:2,", "--params=piece:5",
                   "layout.csl", "--channel", "1", "--memcpy", "-o=built")
    assert json.loads(Path("built/out.json").read_text())["params"] == {"width": "2", "piece": "5"}


def test_libraries_are_found_on_the_import_path(project, monkeypatch):
    Path("shared").mkdir()
    Path("shared/answer.csl").write_text("const value = 42;")
    monkeypatch.setenv("CSL_IMPORT_PATH", f"nowhere:{Path('shared').resolve()}")
    project.write('comptime { @comptime_print(@import_module("<answer>").value); }',
                  "start().stop()")
    project.run()
    assert project.done.stdout == "42\n"


def test_the_output_folder_needs_no_sources_and_can_be_moved(example):
    with open("pe.csl", "ab") as source:
        source.write("// d\u00e9j\u00e0 vu\n".encode("latin-1"))
    first = example.run(*SMALL)
    Path("pe.csl").unlink()
    Path("layout.csl").write_text("no longer CSL")
    shutil.move("out", "elsewhere/out")
    Path("commands.sh").write_text("cd elsewhere && cs_python ../run.py")
    assert example.run()["digest"] == first["digest"]

    Path("elsewhere/out/bin/program.cbor").write_bytes(b"damaged")
    assert "compile again" in example.wsesim("csl", "--", "sh", "commands.sh", status=2).stderr


def test_settings_change_the_time_but_not_the_result(example):
    usual = example.run(*SMALL)
    slower = example.run(*SMALL, "--set=chip.hop_cycles=30")
    assert slower["cycles"] > usual["cycles"]
    assert slower["result_digest"] == usual["result_digest"]
    assert usual["pes"] == 3 and "pe.csl" in usual["provenance"]["inputs"]
    assert "sum += a[i] * b[i]" in Path("results/report.html").read_text()
    assert f"pe.csl,{line_of('sum +=')}," in Path("results/profile.csv").read_text()


@pytest.mark.parametrize("flag, message", [
    ("--set=program.params.widht=3", "program.params: layout.csl has no param 'widht'"),
    ("--set=grid.width=3", "a key starts with one of 'chip', "),
    ("--check-memory", "cannot tell what memory has been written"),
])
def test_flags_that_would_mislead_are_refused(example, flag, message):
    assert message in example.wsesim("csl", flag, "--", "sh", "commands.sh", status=2).stderr


def test_the_chip_is_that_of_the_architecture(project):
    project.write("", "start().stop()", arch="wse2")
    assert project.run()["provenance"]["settings"]["chip"]["name"] == "wse2"


def test_a_late_trace_changes_nothing(example):
    plain = example.run(*SMALL)
    traced = example.run(*SMALL, "--trace=trace.json", f"--cycles={plain['cycles'] // 3}..")
    assert traced["digest"] == plain["digest"]
    assert "pe.csl" in Path("trace.json").read_text()


def test_sweep_and_regress_take_a_platform(example):
    example.wsesim("sweep", "platform.yaml", "--vary=program.params.width=2,3", "--out=sweep")
    with open("sweep/results.csv") as table:
        assert [(row["status"], row["pes"]) for row in csv.DictReader(table)] == [
            ("ok", "2"), ("ok", "3")]

    example.wsesim("regress", "platform.yaml", *SMALL, "--baseline=baseline.json", "--update")
    example.wsesim("regress", "--baseline=baseline.json")
    source = Path("pe.csl")
    source.write_text(source.read_text().replace("sum += ", "sum -= "))
    example.wsesim("regress", "--baseline=baseline.json", status=1)


def test_a_platform_reports_its_command(example):
    done = example.wsesim("run", "platform.yaml", *SMALL, "--json")
    report = json.loads(done.stdout)
    assert report["check"] == {"matches": True, "detail": "the command exited with 0"}
    assert {"pe.csl", "run.py"} < set(report["provenance"]["inputs"])
    assert "The wafer gives" in done.stderr

    refused = example.wsesim("run", "platform.yaml", "--set=program.command=exit 4", status=2)
    assert "exited with 4 before" in refused.stderr
    assert "checkpoints" in example.wsesim("run", "platform.yaml", "--save=state", status=2).stderr


def test_the_debugger_goes_back_over_the_hosts_commands(example):
    commands = [f"break pe.csl:{line_of('part[0] = sum')} pe 1 0", "continue", "print a",
                "delete", "continue", "goto 0", "print a", "continue"]
    shown = example.wsesim("debug", "platform.yaml", *SMALL, stdin="\n".join(commands)).stdout
    filled, empty = [line for line in shown.splitlines() if line.startswith("a")]
    assert any(digit in filled.partition("=")[2] for digit in "123456789")
    assert not any(digit in empty.partition("=")[2] for digit in "123456789")
    assert shown.count("the command exited with 0") == 2


def test_the_debugger_knows_functions_params_and_unsigned_numbers(example):
    source = Path("pe.csl")
    source.write_text(source.read_text().replace(
        "fn dot() void {", "var calls: u16 = 40000;\nfn dot() void {\n  calls += 1;"))
    commands = ["break finish pe 1 0", "continue", "print piece", "print calls"]
    shown = example.wsesim("debug", "platform.yaml", *SMALL, stdin="\n".join(commands)).stdout
    values = [line.rpartition(" = ")[2] for line in shown.splitlines() if " = " in line]
    assert values[-2:] == ["10", "40001"]


def test_a_param_is_refused_if_the_command_does_not_compile(example):
    example.wsesim("csl", *SMALL, "--", "bash", "commands.sh")
    example.wsesim("csl", *SMALL, "--", "cs_python", "run.py")
    done = example.wsesim("csl", "--set=program.params.width=5", "--", "cs_python", "run.py",
                          status=2)
    assert "was not compiled with width = 5" in done.stderr


def test_the_floorplan_reaches_the_compiler_and_the_run(example):
    def report_with(*settings):
        example.wsesim("csl", *SMALL, *settings, "--out=results", "--", "bash", "commands.sh")
        return json.loads(Path("results/report.json").read_text())

    plain = report_with()
    uneven = report_with("--set=zones=[{region: {x: 1}, chip: {memory_bytes: 32768}}]",
                         "--set=defects={pes: [[2, 0]], detour_cycles: 50}")
    assert [kind["pes"] for kind in uneven["usage"]] == [2, 1]
    assert uneven["cycles"] > plain["cycles"]

    # cslc is another process, and only the zone makes it refuse.
    tiny = "--set=zones=[{region: {x: 1}, chip: {memory_bytes: 1024}}]"
    done = example.wsesim("csl", tiny, "--", "bash", "commands.sh", status=2)
    assert "1024" in done.stderr and not done.stdout
