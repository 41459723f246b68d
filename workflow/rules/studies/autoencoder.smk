AUTOENCODER_HANDS = sum(hands for _, hands in settings.autoencoder.hands)


rule autoencoder:
    input:
        **(split_files(settings.autoencoder.hands) | BOTH_MODELS),
        own=DICTIONARY_FILES and [OWN_METHODS_CHECKED, *DICTIONARY_FILES],
    output:
        metrics=interpret_file("{subject}", "autoencoder"),
        folder=directory(f"{OUT}/interpret/{{subject}}/autoencoders"),
    resources:
        **request(
            model_mb() + AUTOENCODER_HANDS * (settings.autoencoder.latents + LARGEST.width) / 4e3,
            reading_minutes(12 * AUTOENCODER_HANDS * len(settings.autoencoder.layers or [1])),
            GPUS,
        ),
    params:
        **SCORING,
        autoencoder=settings.autoencoder,
    script:
        "../../scripts/autoencoder.py"


if is_on("autoencoder"):
    study_of_each_run("autoencoder")
