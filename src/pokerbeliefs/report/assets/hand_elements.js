// What the panels of a hand are built from.

let hand; // The data of the hand that is open.

const MODEL = "var(--blue)";
const TRUTH = "var(--ink)";
const OTHER = "var(--other)";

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

const find = (selector) => document.querySelector(selector);
const fill = (selector, ...children) => find(selector).replaceChildren(...children);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const percent = (share) => `${Math.round(100 * share)}%`;
const nameOf = (seat) => `p${seat + 1} ${hand.names[seat]}`.trim();
const remark = (text) => make("p", "soft", text);

// A model may expect a token that is no fold, call or raise. That chance comes last.
const withRest = (chances) => [...chances, Math.max(1 - sum(chances), 0)];

function key(entries, ...notes) {
  const swatch = (background) => styled(make("i", ""), { background });
  const items = entries.map(([name, colour]) => make("span", "", swatch(colour), name));
  return make("p", "key", ...items.flatMap((item) => [item, " "]), ...notes);
}

function track(shares, colours) {
  const part = (share, index) => styled(make("i", ""), { width: `${100 * share}%`, background: colours[index] });
  return make("div", "track", ...shares.map(part));
}

