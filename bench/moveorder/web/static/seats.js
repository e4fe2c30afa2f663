// Who sits in each seat: a person, or an agent and its settings.

import { ask } from "./api.js";
import { clockOf } from "./clock.js";
import { $, action, html, icon, options, put, specField, whenChanged } from "./dom.js";
import { change, isAtEnd, listen, session } from "./session.js";

// Each search deepens until it reaches the depth or the seconds are up.
const LEVELS = [
  ["Random", 0, 2],
  ["Level 1", 1, 2],
  ["Level 2", 2, 2],
  ["Level 3", 4, 2],
  ["Level 4", 6, 2],
  ["Level 5", 64, 2],
  ["Level 6", 64, 10],
];
const SPECS = { algorithm: "search", ordering: "ordering", evaluation: "evaluation" };

const opened = new Set();

const levelOf = ({ depth, seconds }) =>
  LEVELS.find((level) => level[1] === depth && (level[2] === seconds || !depth))?.[0] ?? "Custom";

export const describeAgent = (agent) =>
  agent.depth ? `${levelOf(agent)}, ${agent.ordering}` : levelOf(agent);

const setSeat = (index, edit) =>
  change(({ seats }) => ({ seats: seats.with(index, { ...seats[index], ...edit(seats[index]) }) }));

// The server tries the settings first. If it refuses them, the field keeps what was typed.
const setAgent = (index, keys) =>
  action(async () => {
    const { record, seats } = session.state;
    await ask("agent", { game: record.game, agent: { ...seats[index].agent, ...keys } });
    await setSeat(index, ({ agent }) => ({ isPerson: false, agent: { ...agent, ...keys } }));
  })();

function choosePlayer(index, choice) {
  if (choice === "Person") return action(() => setSeat(index, () => ({ isPerson: true })))();
  const [, depth, seconds] = LEVELS.find(([name]) => name === choice) ?? [];
  if (choice === "Custom") opened.add(index);
  return setAgent(index, choice === "Custom" ? {} : { depth, seconds });
}

function settings(index) {
  const { rules, overview } = session;
  const number = (name, min, max, step) =>
    html(
      "label",
      { class: "field" },
      name,
      html("input", {
        name,
        type: "number",
        min,
        max,
        step,
        onchange: ({ target }) => setAgent(index, { [name]: Number(target.value) }),
      }),
    );
  const knowledge = (name) =>
    html(
      "label",
      { title: rules[name] === null && `Start the server with --${name} FILE` },
      html("input", {
        name,
        type: "checkbox",
        disabled: rules[name] === null,
        onchange: ({ target }) => setAgent(index, { [name]: target.checked }),
      }),
      name,
    );
  return html(
    "div",
    { class: "settings row" },
    Object.entries(SPECS).map(([kind, label]) =>
      specField(label, kind, "", rules.offers[kind], (spec) => setAgent(index, { [kind]: spec })),
    ),
    number("depth", 0, 64, 1),
    number("seconds", 0.01, overview.limits.seconds, "any"),
    html("span", { class: "knowledge" }, knowledge("library"), knowledge("book")),
  );
}

function seatRow({ name, icon: drawing }, index) {
  const choices = ["Person", ...LEVELS.map(([level]) => level), "Custom"];
  const toggle = () => {
    if (!opened.delete(index)) opened.add(index);
    showSeats();
  };
  const rename = ({ target }) => setSeat(index, () => ({ name: target.value.trim() }));
  return html(
    "div",
    { class: "seat", role: "group", "aria-label": name },
    html(
      "div",
      { class: "row" },
      icon(drawing),
      html("input", {
        name: "name",
        class: "grow",
        placeholder: name,
        maxlength: 100,
        "aria-label": "Name",
        onchange: action(rename),
      }),
      html("span", {
        class: "strength quiet",
        title: "Strength, as the default evaluation counts it",
      }),
      html("span", { class: "clock", role: "timer" }),
      html(
        "select",
        {
          name: "player",
          "aria-label": "Player",
          onchange: (e) => choosePlayer(index, e.target.value),
        },
        options(choices.map((choice) => [choice, choice])),
      ),
      html("button", { class: "more", "aria-label": "Settings", onclick: toggle }, "⋯"),
    ),
    settings(index),
  );
}

const layOut = whenChanged(() => put($("seats"), session.rules.seats.map(seatRow)));

function fillIn(row, values) {
  for (const [key, value] of Object.entries(values)) {
    const field = row.querySelector(`[name=${key}]`);
    if (field.type === "checkbox") field.checked = value && !field.disabled;
    else if (field.dataset.shown !== String(value)) field.value = field.dataset.shown = value;
  }
}

function showSeats() {
  const { state, view, rules } = session;
  layOut(rules.spec);
  state.seats.forEach(({ name, isPerson, agent }, index) => {
    const row = $("seats").children[index];
    const isOpen = !isPerson && opened.has(index);
    fillIn(row, { ...agent, name, player: isPerson ? "Person" : levelOf(agent) });
    row.classList.toggle("to-move", index === view.turn && !(view.outcome && isAtEnd()));
    row.querySelector(".strength").textContent = view.strengths[index];
    row.querySelector(".settings").hidden = !isOpen;
    row.querySelector(".more").disabled = isPerson;
    row.querySelector(".more").setAttribute("aria-expanded", isOpen);
  });
  showClocks();
}

function showClocks() {
  $("seats")
    .querySelectorAll(".clock")
    .forEach((clock, seat) => (clock.textContent = clockOf(seat)));
}

listen(showSeats);
setInterval(showClocks, 250);
