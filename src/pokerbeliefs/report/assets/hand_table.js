// The table, and what has just happened at it.

const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };

function card(name) {
  if (name === "??") return make("span", "card hidden", "?");
  return make("span", "dh".includes(name[1]) ? "card red" : "card", name[0] + SUITS[name[1]]);
}

function seatAt(past, seat) {
  const step = past.at(-1);
  const shown = past.findLast((state) => state.seat === seat && state.shown.length)?.shown;
  const cards = seat === hand.seat ? hand.holes[seat] : (shown ?? ["??", "??"]);
  const states = { out: !step.live[seat], due: step.next?.seat === seat, winner: step.won?.[seat] };
  const place = make(
    "div",
    ["seat", ...Object.keys(states).filter((state) => states[state])].join(" "),
    make("b", "", nameOf(seat)),
    make("div", "", ...cards.map(card)),
    make("span", "stack", step.stacks[seat]),
  );
  if (step.all_in[seat]) place.append(" ", make("span", "all-in", "all in"));
  if (seat === hand.names.length - 1) place.append(make("span", "button", "button"));
  return place;
}

function drawTable(past) {
  const step = past.at(-1);
  const around = (element, seat, radius) => {
    const angle = Math.PI / 2 + (2 * Math.PI * (seat - hand.seat)) / hand.names.length;
    return styled(element, { left: `${50 + radius * Math.cos(angle)}%`, top: `${50 + radius * Math.sin(angle)}%` });
  };
  const places = hand.names.flatMap((_, seat) => {
    const chips = step.won?.[seat] ? `+${step.won[seat]}` : step.bets[seat];
    return [around(seatAt(past, seat), seat, 50), ...(chips ? [around(make("div", "bet", chips), seat, 27)] : [])];
  });
  fill("#felt", make("div", "middle", make("div", "", ...step.board.map(card)), `pot ${step.pot}`), ...places);
}

function newsOf(step) {
  const each = (amounts, say) => (amounts ?? []).flatMap((amount, seat) => (amount ? [say(nameOf(seat), amount)] : []));
  return [
    step.seat === null ? step.did : `${nameOf(step.seat)} ${step.did}`,
    ...each(step.returned, (name, amount) => `${name} takes back ${amount} that nobody called`),
    ...each(step.won, (name, amount) => `${name} wins ${amount}`),
    ...(step.unsettled ? [step.unsettled] : []),
  ].join(". ");
}

