from pokerbeliefs.report.assets_folder import assets_fingerprint

# The observer's odds are the true ones only for a model that learned from the agents.
WITH_PAGES = WITH_BELIEFS and settings.pages.examples > 0
WHERE_JOBS_RUN = {"device", "slurm", "training_processes"}


rule hand_pages:
    input:
        hands=simulated_files("test", 1),
        trained=f"{OUT}/models/{LEAD}/trained",
    output:
        directory(f"{OUT}/hand_pages"),
    log:
        f"{OUT}/logs/hand_pages.log",
    conda:
        ENV
    resources:
        **request(
            model_mb() + 2 * stream_mb(12 * settings.pages.hands.fit),
            reading_minutes(6 * settings.pages.hands.fit),
            GPUS,
        ),
    params:
        recipe=settings.reader_recipe(),
        examples=settings.pages.examples,
        model=f"the model {LEAD}",
        assets=assets_fingerprint("page.*", "hand.*"),
        device=settings.device,
    script:
        "../scripts/hand_pages.py"


rule report_page:
    input:
        metrics=f"{OUT}/metrics.csv",
        figures=expand(f"{OUT}/figures/{{name}}.png", name=FIGURES),
        pages=[f"{OUT}/hand_pages"] if WITH_PAGES else [],
        model=[f"{OUT}/models/{LEAD}/trained"] if settings.studies.poker else [],
    output:
        report(f"{OUT}/report.html", category="Claims", labels={"page": "report"}),
    log:
        f"{OUT}/logs/report_page.log",
    localrule: True
    conda:
        ENV
    params:
        settings=settings.model_dump(mode="json", exclude=WHERE_JOBS_RUN),
        model=RUNS[LEAD][0],
        left_out=LEFT_OUT,
        assets=assets_fingerprint("page.*", "report.*", "*.yaml"),
        pluribus=digest(Path(workflow.basedir, "resources", "pluribus_play.csv").read_text()),
    script:
        "../scripts/report_page.py"
