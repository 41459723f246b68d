from pokerbeliefs.report.cautions import cautions

TOY_METRICS = [f"{OUT}/toy/{process}.parquet" for process in TOY_PROCESSES]
ANALYSES = []
LEFT_OUT = []
if settings.studies.poker:
    for counts in ("counts", "test-counts"):
        ANALYSES += [f"{OUT}/hands/{name}/{counts}.parquet" for name in settings.real_hands]
    ANALYSES += [f"{OUT}/hands/{name}/play.parquet" for name in DATASETS]
    ANALYSES += evaluations(SUBJECTS) + probe_metrics(SUBJECTS, EXPERIMENTS)
    if settings.real_hands:
        LEFT_OUT.append("The card gap and beliefs on real hands: both need the players' policy.")
    if settings.studies.beliefs and not WITH_BELIEFS:
        LEFT_OUT.append("Beliefs: the model did not learn from the policy that the observer knows.")
if WITH_BELIEFS:
    for subject in SUBJECTS:
        ANALYSES += [belief_file(subject, name) for name in ("behaviour", "additivity")]
        ANALYSES += decodings(subject)
ANALYSES += [interpret_file(run, study) for run in RUNS for study in INTERPRETED]
if settings.studies.poker and not LEARNED_THE_POLICY:
    if settings.studies.steering or settings.studies.erasure:
        LEFT_OUT.append("Steering and erasure: they too are scored against the agents' policy.")
if settings.studies.toy:
    ANALYSES += TOY_METRICS


rule metrics:
    input:
        tables=ANALYSES,
    output:
        table=report(f"{OUT}/metrics.csv", category="Claims", labels={"page": "every number"}),
        summary=f"{OUT}/summary.txt",
    log:
        f"{OUT}/logs/metrics.log",
    localrule: True
    conda:
        ENV
    params:
        left_out=LEFT_OUT,
        cautions=cautions(settings),
    script:
        "../scripts/metrics.py"
