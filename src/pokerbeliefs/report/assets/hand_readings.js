// The model's next action, its layers, and what it holds of the viewer's own cards.

const ACTION_COLOURS = ["var(--fold)", "var(--call)", "var(--raise)", OTHER];

const actionNames = (next) => ["fold", next.free ? "check" : "call", next.opens ? "bet" : "raise", "not an action"];

function drawNext(next) {
  fill("#next h2", next ? `What will ${nameOf(next.seat)} do?` : "The next action");
  if (!next) return fill("#next .body", remark("Nobody is due to act."));
  const [model, observer] = [next.model, next.observer].map(withRest);
  const cells = actionNames(next).flatMap((name, action) => [
    action === next.taken ? make("span", "taken", `${name} ✓`) : make("span", "", name),
    track([model[action]], [MODEL]),
    make("span", "decoded", percent(model[action])),
    make("span", ""),
    make("div", "apart", track([observer[action]], [TRUTH])),
    make("span", "apart", percent(observer[action])),
  ]);
  const tick = next.taken === null ? [] : [make("span", "", "✓ what the player then did")];
  fill("#next .body", make("div", "bars", ...cells), key([["model", MODEL], ["observer", TRUTH]], ...tick));
}

function drawLens(next) {
  if (!next) return fill("#lens .body", remark("Nobody is due to act."));
  const label = (layer) => (layer === 0 ? "embedding" : layer === next.lens.length - 1 ? "output" : `layer ${layer}`);
  const cells = next.lens.flatMap((chances, layer) => [
    make("span", "", label(layer)),
    track(withRest(chances), ACTION_COLOURS),
    make("span", ""),
  ]);
  const names = actionNames(next).map((name, action) => [name, ACTION_COLOURS[action]]);
  fill("#lens .body", make("div", "bars", ...cells), key(names));
}

function drawOwn(past) {
  const turns = past.filter((step) => step.next?.own);
  if (!turns.length) return fill("#own .body", remark("Nothing to read yet."));
  const dot = (share, background) => styled(make("i", ""), { left: `${100 * share}%`, background });
  const rows = turns.map((step) => {
    const own = step.next.own;
    return make(
      "tr",
      step === past.at(-1) ? "now" : "",
      make("td", "", own.street.replace("preflop", "pre-flop")),
      make("td", "", percent(own.equity)),
      make("td", "decoded", percent(own.decoded_equity)),
      make("td", "line", make("div", "", dot(own.equity, TRUTH), dot(own.decoded_equity, MODEL))),
      make("td", "", own.rank ?? ""),
      make("td", "decoded", own.rank ? `${own.decoded_rank} (${percent(own.decoded_rank_chance)})` : ""),
    );
  });
  const headings = ["", "equity", "decoded", "", "rank", "decoded"].map((text, at) => make("th", at === 3 ? "line" : "", text));
  fill("#own .body", make("table", "", make("tr", "", ...headings), ...rows));
}

