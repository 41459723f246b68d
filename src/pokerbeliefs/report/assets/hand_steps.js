// Moving through a hand. The address holds the step, as #step=N.

const RANGE_COLOUR = "var(--raise)";

let rangePanels;

const address = () => new URLSearchParams(location.hash.slice(1));

// The total variation distance: how much of one distribution must move to give the other.
const distance = (first, second) => sum(first.map((chance, at) => Math.abs(chance - second[at]))) / 2;

function disagreements(step) {
  const ranges = [step.range_after, step.range_due].filter(Boolean);
  return [
    step.next && distance(withRest(step.next.model), withRest(step.next.observer)),
    ranges.length ? Math.max(...ranges.map((range) => distance(range.answer ?? range.decoded, range.observer))) : undefined,
  ];
}

function drawStrip() {
  const kinds = [["next action", MODEL], [hand.has_answers ? "answered range" : "decoded range", RANGE_COLOUR]];
  const buttons = hand.steps.map((step, index) => {
    const shares = disagreements(step);
    const bars = shares.map((share, kind) => styled(make("i", ""), { height: percent(share ?? 0), background: kinds[kind][1] }));
    const words = shares.flatMap((share, kind) => (share === undefined ? [] : [`${kinds[kind][0]} ${percent(share)} apart`]));
    const button = make("button", "", ...bars);
    button.title = button.ariaLabel = [`Step ${index + 1}`, ...words].join(", ");
    button.addEventListener("click", () => goTo(index + 1));
    return button;
  });
  fill("#strip", ...buttons);
  fill("#disagreement .body", key(kinds, "A bar is the share of the probability that differs. Tap one to go there. ", make("b", "")));
}

function show(wanted) {
  const number = Math.min(Math.max(wanted || 1, 1), hand.steps.length);
  const past = hand.steps.slice(0, number);
  const step = past.at(-1);
  find("#slider").value = number;
  fill("#count", `${number} / ${hand.steps.length}`);
  fill("#news", newsOf(step));
  find("#back").disabled = number === 1;
  find("#forward").disabled = number === hand.steps.length;
  [...find("#strip").children].forEach((button, index) => (button.ariaCurrent = index + 1 === number ? "step" : null));
  fill("#disagreement b", find("#strip [aria-current]").title);
  drawTable(past);
  drawNext(step.next);
  drawLens(step.next);
  drawOwn(past);
  rangePanels.forEach((panel) => panel.draw(past));
  return number;
}

// Steps replace one another in the history, so that Back leaves the hand.
function goTo(wanted) {
  const parts = address();
  parts.set("step", show(wanted));
  history.replaceState(null, "", `#${parts}`);
}

const moveBy = (steps) => goTo(find("#slider").valueAsNumber + steps);
const showAddressed = () => find("#slider") && show(parseInt(address().get("step"), 10));

function openHand() {
  hand = JSON.parse(find("#hand").textContent);
  rangePanels = [...hand.names.keys()].filter((seat) => seat !== hand.seat).map((seat) => new RangePanel(seat));
  fill("#ranges .body", ...rangePanels.map((panel) => panel.element));
  drawStrip();
  find("#back").addEventListener("click", () => moveBy(-1));
  find("#forward").addEventListener("click", () => moveBy(1));
  find("#slider").addEventListener("input", () => moveBy(0));
  showAddressed();
}

addEventListener("hashchange", showAddressed);
addEventListener("keydown", (event) => {
  const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (steps && find("#slider") && !event.altKey && !event.metaKey) {
    event.preventDefault();
    moveBy(steps);
  }
});
