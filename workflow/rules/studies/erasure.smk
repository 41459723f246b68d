rule erasure:
    input:
        **CASE_FILES,
        trained=subject_model,
    output:
        interpret_file("{subject}", "erasure"),
    resources:
        **request(CASE_MB, CASE_MINUTES, GPUS),
    params:
        **CASE_PARAMS,
    script:
        "../../scripts/erasure.py"


if is_on("erasure") and EDITED:
    study_of_each_run("erasure", targets=EDIT_TARGETS)
