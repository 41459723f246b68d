# All that the studies declared, collected as metrics.csv, figures and the report.

from pokerbeliefs.core.project import STUDIES
from pokerbeliefs.report.catalogue import assets_fingerprint, catalogue
from pokerbeliefs.report.cautions import cautions

FIGURE_FILES = expand(f"{OUT}/figures/{{name}}.{{ending}}", name=FIGURES, ending=["png", "pdf"])

UNREPORTED = dict.fromkeys(["device", "slurm", "training_processes"], True)
if settings.trained_model is not None:  # Its recipe is in its own record, if anywhere.
    UNREPORTED |= dict.fromkeys(["model", "examples", "training", "seeds"], True)
    UNREPORTED |= {"hands": {"model"}}

SWEPT = settings.swept_values()


rule headline:
    input:
        tables=EARLY_TABLES,
    output:
        f"{OUT}/headline.txt",
    localrule: True
    params:
        headlines=catalogue().headlines,
        cautions=cautions(settings),
    script:
        "../scripts/headline.py"


make_first(rules.headline.output[0])


rule metrics:
    input:
        tables=TABLES,
    output:
        table=report(f"{OUT}/metrics.csv", category="Claims", labels={"page": "our scores"}),
        summary=f"{OUT}/summary.txt",
        with_draws=f"{OUT}/metrics.parquet",
    localrule: True
    params:
        swept={
            subject_key(name)["model"]: SWEPT[RUNS[run][0]] for name, (run, _) in SUBJECTS.items()
        },
        headlines=catalogue().headlines,
        left_out=LEFT_OUT,
        cautions=cautions(settings),
    script:
        "../scripts/metrics.py"


for figure, tables in FIGURES.items():
    about = catalogue().figures[figure]

    rule:
        name:
            f"figure_{figure}"
        input:
            **tables,
        output:
            report(
                f"{OUT}/figures/{figure}.png",
                caption="../report/caption.rst",
                category=catalogue().headings[about["heading"]],
                labels={"figure": figure},
            ),
            f"{OUT}/figures/{figure}.pdf",
        localrule: True
        params:
            figure=figure,
            caption=about["caption"],
            drawing=code_digests(STUDIES / about["study"] / "figures.py", figure),
            features=catalogue().features,
            rivals=[claim.get("controls") for claim in catalogue().claims],
            style=settings.figures,
        script:
            "../scripts/figure.py"


rule report_page:
    input:
        metrics=rules.metrics.output.with_draws,
        figures=expand(f"{OUT}/figures/{{name}}.png", name=FIGURES),
        pages=HAND_PAGES,
        model=[f"{OUT}/models/{LEAD}/trained"] if settings.studies.poker else [],
    output:
        report(f"{OUT}/report.html", category="Claims", labels={"page": "report"}),
    localrule: True
    params:
        settings=settings.model_dump(mode="json", exclude=UNREPORTED),
        model=RUNS[LEAD][0],
        left_out=LEFT_OUT,
        cautions=cautions(settings),
        ran=RAN,
        assets=[assets_fingerprint("page.*", "report*", "hand*"), digest(str(catalogue()))],
        pluribus=digest((PROJECT / "resources" / "pluribus_play.csv").read_text()),
    script:
        "../scripts/report_page.py"
