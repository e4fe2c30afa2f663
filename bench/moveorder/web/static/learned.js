// What an ordering knows after a search: each table as a list, and as a heat map.

import { action, figure, html, icon, put } from "./dom.js";
import { session } from "./session.js";

const SMALLEST_MAPPED = 3;

// `loadHeat(title)` gives a table's maps. The largest table shows them at once.
export function learnedTables(tables, loadHeat) {
  const largest = Math.max(SMALLEST_MAPPED, ...tables.map(({ size }) => size));
  const shownFirst = tables.find(({ size }) => size === largest);
  const parts = tables.map((table) => section(table, loadHeat, table === shownFirst));
  return html(
    "div",
    { class: "learned" },
    html("h3", {}, "What it has learned"),
    parts.length ? parts : html("p", { class: "quiet" }, "This ordering has no table to show."),
  );
}

function section({ title, size, entries }, loadHeat, showsHeat) {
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
  const entry = ({ move, seat, score }) => {
    const { name, icon: drawing } = session.rules.seats[seat];
    return html("li", { title: `${name}, score ${score}` }, icon(drawing), move);
  };
  if (showsHeat) toggle().catch(() => {}); // its button can still ask, and report what is wrong
  return html(
    "section",
    { "aria-label": title },
    html("h4", {}, title),
    size >= SMALLEST_MAPPED && button,
    html(
      "ol",
      {},
      entries.map(entry),
      size > entries.length && html("li", { class: "quiet" }, `and ${size - entries.length} more`),
    ),
    maps,
  );
}
