// What an ordering knows after a search: each table as a list, and as a heat map.

import { figure, html, icon, put } from "./dom.js";
import { action } from "./messages.js";
import { session } from "./session.js";

const SMALLEST_MAPPED = 3;
const FIRST_TABLES = 12;
const FIRST_ENTRIES = 30; // or a third of that, in one of many tables
const FURTHER = 300; // at each click

// The first items, and a button that puts the next ones in its place.
function unfolding(items, draw, shown) {
  const rest = items.slice(shown);
  const onclick = () => {
    const added = unfolding(rest, draw, FURTHER);
    added[0].tabIndex = -1;
    more.before(...added);
    added[0].focus();
    more.remove();
  };
  const words = `and ${rest.length.toLocaleString("en")} more`;
  const more = html("li", {}, html("button", { onclick }, words));
  return [...items.slice(0, shown).map(draw), ...(rest.length ? [more] : [])];
}

// `loadHeat(title)` gives a table's maps. The largest table shows them at once.
export function learnedTables(tables, loadHeat) {
  const areMany = tables.length > FIRST_TABLES;
  const sorted = areMany ? tables.toSorted((a, b) => b.size - a.size) : tables;
  const largest = tables.reduce((a, b) => (b.size > a.size ? b : a), tables[0]);
  const shown = areMany ? FIRST_ENTRIES / 3 : FIRST_ENTRIES;
  const draw = (table) => section(table, shown, loadHeat, table === largest);
  return html(
    "div",
    { class: "learned" },
    html("h3", {}, "What it has learned"),
    tables.length
      ? html("ul", {}, unfolding(sorted, draw, FIRST_TABLES))
      : html("p", { class: "quiet" }, "This search left no table of moves in the ordering."),
  );
}

function entry({ move, seat, score }) {
  const { name, icon: drawing } = session.rules.seats[seat];
  return html("li", { title: `${name}, score ${score}` }, icon(drawing), move);
}

function section({ title, size, entries, has_cells: hasCells }, shown, loadHeat, isLargest) {
  const maps = html("div", { class: "figures", hidden: true });
  const toggle = async () => {
    if (!maps.children.length) {
      const captioned = (map) =>
        figure({ ...map, title: `${map.title}: best score by destination` });
      put(maps, (await loadHeat(title)).maps.map(captioned));
    }
    maps.hidden = !maps.hidden;
    button.setAttribute("aria-pressed", !maps.hidden);
  };
  const button = html("button", { "aria-pressed": "false", onclick: action(toggle) }, "Heat map");
  const isMapped = hasCells && size >= SMALLEST_MAPPED;
  if (isMapped && isLargest) toggle().catch(() => {}); // its button can still ask, and report why
  return html(
    "li",
    { class: isMapped ? "table" : "table small", "aria-label": title },
    html("h4", {}, title),
    isMapped && button,
    html("ol", {}, unfolding(entries, entry, shown)),
    maps,
  );
}
