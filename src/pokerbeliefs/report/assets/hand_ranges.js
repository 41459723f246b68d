// A panel of 13 x 13 charts for each opponent. It keeps its place through the hand.

const RANKS = "AKQJT98765432";
const SIDE = RANKS.length;
const CHART_NAMES = { observer: "observer", answer: "model's answer", decoded: "decoded" };
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

const rowAndColumn = (cell) => [Math.floor(cell / SIDE), cell % SIDE];
const twoDigits = (number) => Number(number.toPrecision(2)).toLocaleString("en", { maximumSignificantDigits: 2 });

function cellName(cell) {
  const [row, column] = rowAndColumn(cell);
  const ranks = RANKS[Math.min(row, column)] + RANKS[Math.max(row, column)];
  return ranks + (row === column ? "" : row < column ? "s" : "o");
}

function chanceInWords(chance, cell) {
  return chance ? `${twoDigits(100 * chance)}%, ${twoDigits(chance / hand.random_hand[cell])} × random` : "impossible";
}

function cellColour(chance, cell) {
  if (!chance) return OTHER;
  const reach = Math.log(chance / hand.random_hand[cell]) / Math.log(hand.widest_ratio);
  return `color-mix(in srgb, ${reach > 0 ? "#005a94" : "#e3a23b"} ${percent(Math.min(Math.abs(reach), 1) ** 0.75)}, #fafafa)`;
}

function latestReading(past, seat) {
  const readings = past.flatMap((step, index) => [
    { ...step.range_after, when: `at step ${index + 1}, just after it ${step.did}` },
    { ...step.range_due, when: `at step ${index + 1}, as it is due to act` },
  ]);
  return readings.findLast((reading) => reading.seat === seat);
}

class RangePanel {
  constructor(seat) {
    this.seat = seat;
    this.chosen = hand.cells[seat] ?? 0;
    this.when = make("p", "when soft");
    this.charts = Object.keys(CHART_NAMES)
      .filter((source) => source !== "answer" || hand.has_answers)
      .map((source) => this.newChart(source));
    const figures = make("div", "charts", ...this.charts.map((chart) => chart.figure));
    this.element = make("div", "range", make("h3", "", nameOf(seat)), this.when, figures);
  }

  newChart(source) {
    const squares = hand.random_hand.map((_, cell) => {
      const square = make("i", cell === hand.cells[this.seat] ? "held" : "");
      square.addEventListener("click", () => this.choose(cell));
      return square;
    });
    const heading = (rank) => make("b", "", rank);
    const rows = [...RANKS].flatMap((rank, row) => [heading(rank), ...squares.slice(SIDE * row, SIDE * (row + 1))]);
    const grid = make("div", "chart", ...["", ...RANKS].map(heading), ...rows);
    Object.assign(grid, { tabIndex: 0, role: "application", ariaLabel: `${nameOf(this.seat)}: ${CHART_NAMES[source]}` });
    grid.addEventListener("keydown", (event) => this.move(event));
    const numbers = make("output", "");
    const figure = make("div", source, make("span", "", CHART_NAMES[source]), grid, numbers);
    return { source, squares, numbers, figure };
  }

  move(event) {
    if (event.key === "Escape") event.target.blur();
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const moved = rowAndColumn(this.chosen).map((place, axis) => place + ARROWS[event.key][axis]);
    if (moved.every((place) => 0 <= place && place < SIDE)) this.choose(SIDE * moved[0] + moved[1]);
  }

  choose(chosen) {
    this.chosen = chosen;
    for (const { source, squares, numbers } of this.charts) {
      squares.forEach((square, cell) => square.classList.toggle("chosen", cell === chosen));
      numbers.value = squares[chosen].title;
      if (source === "answer" && this.reading) numbers.value += `. It gave ${percent(this.reading.impossible)} to impossible cards`;
    }
  }

  draw(past) {
    const leftAt = past.findIndex((step) => !step.live[this.seat]);
    this.reading = latestReading(past, this.seat);
    this.element.classList.toggle("out", leftAt >= 0);
    const read = this.reading ? `Read ${this.reading.when}.` : "It has had no turn yet.";
    this.when.textContent = leftAt < 0 ? read : `${read} Out since step ${leftAt + 1}.`;
    for (const { source, squares } of this.charts) {
      squares.forEach((square, cell) => {
        const chance = this.reading?.[source][cell];
        square.style.background = this.reading ? cellColour(chance, cell) : "";
        square.title = this.reading ? `${cellName(cell)}: ${chanceInWords(chance, cell)}` : "";
      });
    }
    this.choose(this.chosen);
  }
}

