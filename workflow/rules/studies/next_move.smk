NEXT_MOVE_ROWS = sum(rows for _, rows in settings.next_move.rows)
# A hand gives about six decisions after the flop, and one pair.
NEXT_MOVE_HANDS = {
    split: max(rows // 5, getattr(settings.next_move.pairs, split), 100)
    for split, rows in settings.next_move.rows
}
WITH_FUTURES = not settings.game.agents.policy.is_fitted


rule next_move:
    input:
        **(OBSERVED_FILES | BOTH_MODELS),
        **{f"own_{split}": files for split, files in split_files(NEXT_MOVE_HANDS.items()).items()},
    output:
        interpret_file("{subject}", "next_move"),
    resources:
        **request(
            model_mb() + 3 * stream_mb(NEXT_MOVE_ROWS) + OBSERVED_ROWS / 400 + MATCHED_MB,
            reading_minutes(3 * NEXT_MOVE_ROWS) + stream_mb(NEXT_MOVE_ROWS) / 50,
            GPUS,
        ),
    params:
        **(OBSERVED_PARAMS | SCORING | MATCHED_PARAMS),
        hands=NEXT_MOVE_HANDS,
        next_move=settings.next_move,
        with_futures=WITH_FUTURES,
    script:
        "../../scripts/next_move.py"


if is_on("next_move") and WITH_BELIEFS:
    OF_OWN_CARDS = ["equity_postflop"] + ["futures"] * WITH_FUTURES
    study_of_each_run("next_move", targets=OF_OWN_CARDS * settings.next_move.own_cards)
    if settings.next_move.own_cards and not WITH_FUTURES:
        LEFT_OUT.append("A draw or a made hand: a fitted policy does not play the two alike.")
