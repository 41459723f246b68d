rule steering:
    input:
        **CASE_FILES,
        trained=subject_model,
        own=DIRECTION_FILES and [OWN_METHODS_CHECKED, *DIRECTION_FILES],
    output:
        metrics=interpret_file("{subject}", "steering"),
        details=interpret_file("{subject}", "steering-details"),
    resources:
        **request(CASE_MB, CASE_MINUTES + CASE_ROWS / 5000, GPUS),
    params:
        **CASE_PARAMS,
        steering=settings.steering,
    script:
        "../../scripts/steering.py"


if is_on("steering") and EDITED:
    BY_PRICE = {"steering_by_price": {"details": [interpret_file(LEAD, "steering-details")]}}
    study_of_each_run("steering", figures=BY_PRICE, targets=EDIT_TARGETS)
