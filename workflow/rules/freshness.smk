# Rerun exactly what is stale.
#
# A job that succeeds leaves a receipt for each output under `provenance/`: its params, its code,
# and hashes of its inputs and of the output itself. The job is stale unless all of that still
# holds. Nothing here depends on what `.snakemake/` remembers, and a dry run changes no result.

import json
import time
from datetime import UTC, datetime
from functools import cache

from pokerbeliefs.core.project import commit
from pokerbeliefs.core.receipts import Order, Receipts
from pokerbeliefs.core.rule_code import plain, rule_digests

# These do not change what a job computes.
UNWATCHED_PARAMS = {"device", "processes", "caption"}

# These read no model, so another experiment under results/ may have their outputs already.
REUSABLE_RULES = {
    *("simulate", "import_hands", "thin_hands", "play_style", "encode"),
    *("probe_sets", "authors_inputs", "baseline", "history_network", "observe"),
}

RECEIPTS = Receipts(Path(OUT))
STALE_BECAUSE = {}


def code_of(step):
    return rule_digests(step, workflow.get_rule_source)


code_when_planned = cache(code_of)


def order_of(job):
    named = dict(job.params.items())
    unnamed = [value for value in job.params if all(value is not each for each in named.values())]
    watched = {key: value for key, value in named.items() if key not in UNWATCHED_PARAMS}
    watched |= {"unnamed": unnamed} if unnamed else {}
    inputs = [Path(file) for file in job.input if not file.is_ancient]
    return Order(job.name, plain(watched), code_when_planned(job.rule), inputs)


@staleness_test
def receipts_are_out_of_date(job):
    if job.rule.norun:
        return False
    order = order_of(job)
    reasons = (RECEIPTS.why_stale(Path(file), order) for file in job.output)
    STALE_BECAUSE[job] = next(filter(None, reasons), [])
    return bool(STALE_BECAUSE[job])


def leaving_receipts(step, run):
    def run_and_sign(inputs, output, params, wildcards, threads, resources, log, *rest):
        job = next(
            j for j in workflow.dag.jobs if j.rule is step and [*j.wildcards] == [*wildcards]
        )
        outputs, start = [Path(file) for file in output], time.monotonic()
        usage = Path(f"{log[0]}.usage") if log else None  # See scripts/job.py.
        order = order_of(job)
        # On a cluster the only sign of a forced job is that it was not stale.
        may_reuse = (
            step.name in REUSABLE_RULES
            and not is_forced_by_user(job)
            and any(RECEIPTS.why_stale(path, order) for path in outputs)
        )
        RECEIPTS.withdraw(outputs)
        if may_reuse and (receipt := RECEIPTS.borrow(outputs, order)):
            Path(log[0]).write_text(f"Copied from results/{receipt['reused_from']}\n")
            return RECEIPTS.issue(outputs, receipt)
        receipt = RECEIPTS.describe(order)
        run(inputs, output, params, wildcards, threads, resources, log, *rest)
        if usage and usage.exists():
            receipt |= json.loads(usage.read_text())
            usage.unlink()
        receipt |= {
            "job": " ".join([step.name, *wildcards]),
            "commit": commit(),
            "finished": datetime.now(UTC).isoformat(timespec="seconds"),
            "seconds": round(time.monotonic() - start, 1),
            "threads": threads,
        }
        # If its code was edited meanwhile, nobody knows which version ran.
        if code_of(step) == receipt["code"]:
            RECEIPTS.issue(outputs, receipt)

    run_and_sign.__wrapped__ = run
    return run_and_sign


@before_planning
def make_every_rule_leave_receipts():
    for step in workflow.rules:
        if not step.norun:
            step.run_func = leaving_receipts(step, step.run_func)


onsuccess:
    Path(OUT, "provenance").mkdir(parents=True, exist_ok=True)
    Path(OUT, "provenance", "config.json").write_text(settings.model_dump_json(indent=2))
