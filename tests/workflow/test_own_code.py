"""A user's targets, and the rules that a fork adds."""

import re
import shutil

import pytest
from support import ROOT
from support.workflow import planned_jobs

FORK = """
include: "{root}/Snakefile"

from my_helpers import greeting

FAREWELL = "bye"


def shout(text):
    return text.upper()


rule by_shell:
    input: f"{{OUT}}/summary.txt"
    output: f"{{OUT}}/shell.txt"
    params: word="one"
    shell: "echo {{params.word}} {{FAREWELL}} {{input}} $(sh tool.sh) {{threads}} > {{output}}"


rule by_run:
    output: "run.txt"
    run:
        Path(output[0]).write_text(shout(greeting()) + str(settings.game.players))
"""
BOTH = "results/tiny/shell.txt run.txt"


def with_targets(*entries):
    sets = " ".join(
        f"results/tiny/probes/sets/simulated/decision/{e.split(':')[-1]}.parquet" for e in entries
    )
    listed = ", ".join(f'"{entry}"' for entry in entries)
    return f"{sets} --config 'probes={{targets: {{decision: [{listed}]}}}}'"


@pytest.mark.parametrize(
    ("entry", "helper"),
    [
        ("t3.py:t", "pkg/__init__.py"),
        ("sub/t4.py:t", "helper.py"),
        ("sub/t2.py:t", "sub/beside.py"),
    ],
)
def test_a_target_imports_its_helpers_and_is_stale_once_they_change(desk, entry, helper):
    shutil.copytree(desk.folder / "helpers", desk.folder, dirs_exist_ok=True)
    desk.run(with_targets(entry))
    assert desk.stale(with_targets(entry)) == {}
    (desk.folder / helper).write_text((desk.folder / helper).read_text().replace("1", "2"))
    assert desk.stale(with_targets(entry)) == {"probe_sets": 1}


def test_a_new_target_is_computed_alone(lab):
    targets = ["hand_rank_4", "action", "equity_postflop", "equity_preflop"]
    jobs = lab.stale(probes={"targets": {"decision": targets}})
    others = {name: count for name, count in jobs.items() if not name.startswith("figure_")}
    assert others == {"probe_sets": 2, "activations": 1, "probe": 1, "metrics": 1, "report_page": 1}


def test_rules_that_a_fork_adds_rerun_when_they_should(desk):
    files = {
        "Snakefile": FORK.format(root=ROOT),
        "my_helpers.py": "def greeting(): return 'hello'",
        "tool.sh": "echo tool",
    }
    for name, text in files.items():
        (desk.folder / name).write_text(text)

    def run(words=""):
        return desk.run(
            f"{BOTH} --snakefile Snakefile {words} --config 'model={{pretrained: null}}'"
        )

    assert planned_jobs(run()) == {"by_shell": 1, "by_run": 1}
    assert desk.read("results/tiny/shell.txt") == b"one bye results/tiny/summary.txt tool 1\n"
    assert desk.read("run.txt") == b"HELLO6"
    assert "Nothing to be done" in run("--cores 1")
    for name, old, rule in [
        ("Snakefile", '"one"', "by_shell"),
        ("Snakefile", '"bye"', "by_shell"),
        ("Snakefile", "echo ", "by_shell"),
        ("tool.sh", "tool", "by_shell"),
        ("Snakefile", "upper()", "by_run"),
        ("Snakefile", "game.players", "by_run"),
        ("my_helpers.py", "'hello'", "by_run"),
    ]:
        (desk.folder / name).write_text(files[name].replace(old, f"{old} + 'x'"))
        assert planned_jobs(run("-n")) == {rule: 1}, old
        (desk.folder / name).write_text(files[name])


def test_a_target_may_follow_the_overlays(desk):
    (figure := desk.folder / "results/tiny/figures/training_curves.pdf").unlink()
    desk.run("results/tiny/figures/training_curves.pdf")
    assert figure.exists()


def test_a_local_run_takes_one_job_at_a_time_on_each_gpu_and_never_falls_back_to_the_cpu(desk):
    (desk.folder / "results/tiny/evaluation/main-seed0.parquet").unlink()
    shown = desk.run(
        "results/tiny/evaluation/main-seed0.parquet", succeeds=False, CUDA_VISIBLE_DEVICES="98,99"
    )
    assert re.search(r"Provided resources: gpu=\D*2", shown)
    assert "granted a GPU, but torch sees no GPU" in shown
