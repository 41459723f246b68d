# Rerun exactly what is stale.
#
# A job's fingerprint is a hash of its params, its list of inputs, and its script with the library
# code that the script reaches. A job that succeeds leaves its fingerprint under `provenance/`. If
# that differs from the present one, the job gets an extra input that is newer than any output.
# Nothing here depends on what `.snakemake/` remembers, and a dry run changes no result.

import json
import time

from pydantic_core import to_jsonable_python

from pokerbeliefs.core.fingerprint import code_fingerprint, digest

# These do not change what a job computes.
UNWATCHED_PARAMS = {"device", "processes", "caption"}

NOW = Path(f".snakemake/now/{settings.name}")
if workflow.is_main_process:
    NOW.parent.mkdir(parents=True, exist_ok=True)
    NOW.write_text(str(time.time_ns()))


def watch(step):
    inputs, params = list(step.input), dict(step.params.items())
    code = code_fingerprint(Path(str(step.basedir)) / step.script)

    def receipt(wildcards):
        def resolved(item):
            return item(wildcards) if callable(item) else item

        watched = {k: resolved(v) for k, v in params.items() if k not in UNWATCHED_PARAMS}
        # Paths are cut to the results tree, so that it can be renamed or moved.
        files = json.dumps([resolved(item) for item in inputs]).replace(f"{OUT}/", "")
        facts = {"settings": to_jsonable_python(watched), "code": code}
        job = "-".join([step.name, *(value for _, value in sorted(wildcards.items()))])
        fingerprint = digest(json.dumps(facts, sort_keys=True) + files)
        return {"file": f"{OUT}/provenance/{job}.json", "fingerprint": fingerprint} | facts

    def now_if_stale(wildcards):
        wanted = receipt(wildcards)
        kept = Path(wanted["file"])
        if kept.exists() and json.loads(kept.read_text())["fingerprint"] == wanted["fingerprint"]:
            return []
        return str(NOW)

    step.set_input(now=now_if_stale)
    step.set_params(receipt=receipt)


for scripted in workflow.rules:
    if scripted.script:
        watch(scripted)


onsuccess:
    Path(OUT, "provenance").mkdir(parents=True, exist_ok=True)
    Path(OUT, "provenance", "config.json").write_text(settings.model_dump_json(indent=2))
