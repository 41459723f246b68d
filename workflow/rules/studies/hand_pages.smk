from pokerbeliefs.report.catalogue import assets_fingerprint
from pokerbeliefs.studies.hand_pages.settings import PageProbeRecipe

# The observer's odds are the true ones only for a model that learned from the agents.
HAND_PAGES = [f"{OUT}/hand_pages"] if WITH_BELIEFS and settings.pages.examples else []


rule hand_pages:
    input:
        hands=simulated_files("test", 1),
        trained=f"{OUT}/models/{LEAD}/trained",
    output:
        directory(f"{OUT}/hand_pages"),
    resources:
        **request(
            model_mb() + 2 * stream_mb(12 * settings.pages.hands.fit),
            reading_minutes(6 * settings.pages.hands.fit),
            GPUS,
        ),
    params:
        recipe=PageProbeRecipe.of(settings),
        examples=settings.pages.examples,
        model=f"the model {LEAD}",
        assets=assets_fingerprint("page.*", "hand*"),
        device=settings.device,
    script:
        "../../scripts/hand_pages.py"
