from pokerbeliefs.core.project import PROJECT
from pokerbeliefs.report.assets_folder import assets_fingerprint

# The observer's odds are the true ones only for a model that learned from the agents.
WITH_PAGES = WITH_BELIEFS and settings.pages.examples > 0
UNREPORTED = dict.fromkeys(["device", "slurm", "training_processes"], True)
if settings.trained_model is not None:  # Its recipe is in its own record, if anywhere.
    UNREPORTED |= dict.fromkeys(["model", "examples", "training", "seeds"], True)
    UNREPORTED |= {"hands": {"model"}}

# What the claims may ask for: each study that is on, and each of its targets.
RAN = list(INTERPRETED)
if settings.studies.poker:
    RAN += ["evaluation", *(f"probes {site} {target}" for site, target in EXPERIMENTS)]
if WITH_BELIEFS:
    RAN += ["beliefs", *(f"beliefs {target}" for target in settings.beliefs.targets)]
RAN += [f"{study} {t}" for study in EDIT_STUDIES for t in EDIT_TARGETS if study in INTERPRETED]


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
        settings=settings.model_dump(mode="json", exclude=UNREPORTED),
        model=RUNS[LEAD][0],
        left_out=LEFT_OUT,
        cautions=cautions(settings),
        ran=RAN,
        assets=assets_fingerprint("page.*", "report.*", "*.yaml"),
        pluribus=digest((PROJECT / "resources" / "pluribus_play.csv").read_text()),
    script:
        "../scripts/report_page.py"
