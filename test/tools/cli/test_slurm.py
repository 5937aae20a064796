"""--slurm, on a real one-node cluster, and with stand-ins that record what they are asked."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]


def stand_ins(tosim, sbatch, most_tasks=1001):
    """The environment in which Slurm's programs are these scripts."""
    scripts = {"sbatch": sbatch, "scancel": "", "scontrol": f"echo 'MaxArraySize = {most_tasks}'"}
    (tosim.folder / "bin").mkdir()
    for name, body in scripts.items():
        tosim.write(f"bin/{name}", f'#!/bin/sh\necho "$@" > {name}.words\n{body}\n')
        (tosim.folder / "bin" / name).chmod(0o755)
    return {**os.environ, "PATH": f"{tosim.folder / 'bin'}:{os.environ['PATH']}"}


def sweep_words(tosim, tasks):
    return "sweep", tosim.samples / "sweep-v1.yaml", "-o", "out", "--slurm", tasks


@pytest.mark.parametrize(("allowed", "array"), [(1001, "--array=0-7"), (3, "--array=0-2")])
def test_a_job_has_its_cores_and_only_tasks_with_work_that_the_cluster_allows(
    tosim, allowed, array
):
    environment = stand_ins(tosim, "echo 'sbatch: warning: 5 GB'; echo '77;cluster'", allowed)
    said = tosim(*sweep_words(tosim, 2000), "-j", 3, env=environment).stderr
    words = tosim.folder / "sbatch.words"
    assert {array, "--cpus-per-task=3"} <= set(words.read_text().split())
    assert "Submitted Slurm job 77 " in said

    words.unlink()
    tosim(*sweep_words(tosim, 2000), env=environment)
    assert not words.exists()  # Nothing was left to do.


@pytest.mark.parametrize(
    ("sbatch", "message"),
    [
        ("echo 'Invalid partition' >&2", "Slurm did not take the job: Invalid partition"),
        ("echo 77", "job 77 failed or was cancelled, and it left no log"),
        ("echo 77; touch out/slurm/slurm-77_0.out", "its logs are in"),
    ],
)
def test_a_failed_job_points_only_to_logs_that_exist(tosim, sbatch, message):
    environment = stand_ins(tosim, f"{sbatch}; exit 1")
    assert message in tosim(*sweep_words(tosim, 2), code=4, env=environment).stderr


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_cancels_the_job(tosim, interrupt):
    with tosim.start(
        [tosim.program, *sweep_words(tosim, "2")],
        env=stand_ins(tosim, "echo 77; exec sleep 60"),
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert "job 77" in process.stderr.readline()
        process.send_signal(interrupt)
        assert "cancelled Slurm job 77" in process.stderr.read()
    assert process.returncode == -interrupt
    assert (tosim.folder / "scancel.words").read_text() == "77\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="starting Slurm needs root")
def test_slurm_gives_the_same_results_for_a_grid_and_for_a_search(tosim):
    vary = {"tiles": [1, 2, 4], "vector.lanes": {"from": 1, "to": 20}}
    search = {"models": "builtin:gemm,m=16,k=32,n=16", "vary": vary, "search": {"points": 16}}
    plans = [tosim.samples / "sweep-v1.yaml", tosim.write("search.yaml", json.dumps(search))]
    script = """
        "$0" sweep "$1" -o "on slurm/0" --slurm 3 &
        "$0" sweep "$2" -o "on slurm/1" --slurm 2
        wait
    """
    command = [ROOT / "scripts/slurm", "sh", "-c", script, tosim.program, *plans]
    run = subprocess.run(command, cwd=tosim.folder, capture_output=True, text=True, timeout=400)
    assert run.stderr.count("Submitted Slurm job") == 2, run.stderr
    for number, (plan, points) in enumerate(zip(plans, (8, 16), strict=True)):
        assert f"0 points simulated with 0 compilations, {points} reused" in run.stdout, run.stderr
        tosim("sweep", plan, "-o", "out")
        there = tosim.folder / f"on slurm/{number}/results.csv"
        assert there.read_text() == (tosim.folder / "out/results.csv").read_text()
