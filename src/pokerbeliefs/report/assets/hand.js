"use strict";

const hand = JSON.parse(document.getElementById("hand").textContent);
const RANKS = "AKQJT98765432";
const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const ACTION_COLOURS = ["var(--fold)", "var(--call)", "var(--raise)"];
const MODEL = "var(--blue)";
const TRUTH = "var(--ink)";
const slider = document.getElementById("slider");

// Strings among the children become text nodes, so a player's name is never read as HTML.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

const fill = (selector, ...children) => document.querySelector(selector).replaceChildren(...children);
const percent = (share) => `${Math.round(100 * share)}%`;
const nameOf = (seat) => `p${seat + 1} ${hand.names[seat]}`.trim();
const streetName = (street) => street.replace("preflop", "pre-flop");
const remark = (text) => make("p", "soft", text);

function key(entries) {
  const swatch = (background) => styled(make("i", ""), { background });
  return make("p", "key", ...entries.flatMap(([name, colour]) => [make("span", "", swatch(colour), name), " "]));
}

function track(shares, colours) {
  const part = (share, index) => styled(make("i", ""), { width: `${100 * share}%`, background: colours[index] });
  return make("div", "track", ...shares.map(part));
}

function card(name) {
  if (name === "??") return make("span", "card hidden", "?");
  return make("span", "dh".includes(name[1]) ? "card red" : "card", name[0] + SUITS[name[1]]);
}

function actionNames(next) {
  return ["fold", next.free ? "check" : "call", next.opens ? "bet" : "raise"];
}

function drawTable(past) {
  const step = past.at(-1);
  const around = (element, seat, radius) => {
    const angle = Math.PI / 2 + (2 * Math.PI * (seat - hand.seat)) / hand.names.length;
    return styled(element, { left: `${50 + radius * Math.cos(angle)}%`, top: `${50 + radius * Math.sin(angle)}%` });
  };
  const places = hand.names.flatMap((_, seat) => {
    const shown = past.findLast((state) => state.seat === seat && state.shown.length)?.shown;
    const cards = seat === hand.seat ? hand.holes[seat] : (shown ?? ["??", "??"]);
    const state = step.live[seat] ? (step.next?.seat === seat ? "due" : "") : "out";
    const place = make("div", `seat ${state}`, make("b", "", nameOf(seat)), make("div", "", ...cards.map(card)), step.stacks[seat]);
    const bet = step.bets[seat] ? [around(make("div", "bet", step.bets[seat]), seat, 27)] : [];
    return [around(place, seat, 50), ...bet];
  });
  fill("#felt", make("div", "middle", make("div", "", ...step.board.map(card)), `pot ${step.pot}`), ...places);
}

function drawNext(next) {
  fill("#next h2", next ? `What will ${nameOf(next.seat)} do?` : "The next action");
  if (!next) return fill("#next .body", remark("Nobody is due to act."));
  const cells = actionNames(next).flatMap((name, action) => {
    const taken = action === next.taken;
    return [
      make("span", taken ? "taken" : "", taken ? `${name} ✓` : name),
      track([next.model[action]], [MODEL]),
      make("span", "decoded", percent(next.model[action])),
      make("span", ""),
      make("div", "apart", track([next.observer[action]], [TRUTH])),
      make("span", "apart", percent(next.observer[action])),
    ];
  });
  fill("#next .body", make("div", "bars", ...cells), key([["model", MODEL], ["Bayesian observer", TRUTH]]));
}

function drawLens(next) {
  if (!next) return fill("#lens .body", remark("Nobody is due to act."));
  const label = (layer) => (layer === 0 ? "embedding" : layer === next.lens.length - 1 ? "output" : `layer ${layer}`);
  const cells = next.lens.flatMap((chances, layer) => [make("span", "", label(layer)), track(chances, ACTION_COLOURS), make("span", "")]);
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
      make("td", "", streetName(own.street)),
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

function cellName(row, column) {
  const [high, low] = [RANKS[Math.min(row, column)], RANKS[Math.max(row, column)]];
  return high + low + (row === column ? "" : row < column ? "s" : "o");
}

function chart(doublings, held) {
  const widest = Math.log2(hand.widest_ratio);
  const cells = [make("b", ""), ...[...RANKS].map((rank) => make("b", "", rank))];
  doublings.forEach((value, cell) => {
    const [row, column] = [Math.floor(cell / RANKS.length), cell % RANKS.length];
    const depth = percent(Math.min(Math.abs(value) / widest, 1) ** 0.75);
    const background = `color-mix(in srgb, ${value > 0 ? "#005a94" : "#e3a23b"} ${depth}, #fafafa)`;
    const square = styled(make("i", cell === held ? "held" : ""), { background });
    square.title = `${cellName(row, column)}: ${(2 ** value).toPrecision(2)} times a random hand's chance`;
    cells.push(...(column ? [] : [make("b", "", RANKS[row])]), square);
  });
  return make("div", "chart", ...cells);
}

function drawRanges(past) {
  const readings = past.flatMap((step) => [
    { ...step.range_after, when: `just after it ${step.did}` },
    { ...step.range_due, when: "as it is due to act" },
  ]);
  const opponents = [...hand.names.keys()].filter((seat) => seat !== hand.seat && past.at(-1).live[seat]);
  const panels = opponents.flatMap((seat) => {
    const latest = readings.findLast((reading) => reading.seat === seat);
    if (!latest) return [];
    const title = make("h3", "", nameOf(seat), make("span", "soft", `, ${latest.when}`));
    const labels = [make("span", "", "Bayesian observer"), make("span", "decoded", "decoded")];
    const charts = [latest.observer, latest.decoded].map((values) => chart(values, hand.cells[seat]));
    return [make("div", "range", title, ...labels, ...charts)];
  });
  fill("#ranges .body", ...(panels.length ? panels : [remark("No opponent who is still in the hand has had a turn.")]));
}

function show(wanted) {
  slider.value = wanted;
  const index = slider.valueAsNumber;
  const past = hand.steps.slice(0, index + 1);
  const step = past.at(-1);
  fill("#count", `${index + 1} / ${hand.steps.length}`);
  fill("#news", step.seat === null ? step.did : `${nameOf(step.seat)} ${step.did}`);
  document.getElementById("back").disabled = index === 0;
  document.getElementById("forward").disabled = index === hand.steps.length - 1;
  drawTable(past);
  drawNext(step.next);
  drawLens(step.next);
  drawOwn(past);
  drawRanges(past);
}

const move = (steps) => show(slider.valueAsNumber + steps);
document.getElementById("back").addEventListener("click", () => move(-1));
document.getElementById("forward").addEventListener("click", () => move(1));
slider.addEventListener("input", () => move(0));
document.addEventListener("keydown", (event) => {
  const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (steps && !event.altKey && !event.metaKey) {
    event.preventDefault();
    move(steps);
  }
});
show(0);
