// Who sits in each seat: a person, or an agent and its settings.

import { ask } from "./api.js";
import { clockOf } from "./clock.js";
import { $, html, icon, options, put, whenChanged } from "./dom.js";
import { KeyFields, fillIn, inForce, settingOf, withKey } from "./keys.js";
import { action } from "./messages.js";
import { change, isAtEnd, listen, session } from "./session.js";

// Each search deepens until it reaches the depth or the seconds are up.
const LEVELS = {
  "Level 1": { depth: 1, time_limit: 2 },
  "Level 2": { depth: 2, time_limit: 2 },
  "Level 3": { depth: 4, time_limit: 2 },
  "Level 4": { depth: 6, time_limit: 2 },
  "Level 5": { depth: 64, time_limit: 2 },
  "Level 6": { depth: 64, time_limit: 10 },
};
const KNOWLEDGE = ["library", "book"];

const opened = new Set();
const fields = []; // by seat

function levelOf(agent) {
  const fits = (keys) =>
    ["depth", "time_limit", "node_limit"].every(
      (key) => settingOf(agent, key) === (keys[key] ?? null),
    );
  if (agent.random) return "Random";
  return Object.keys(LEVELS).find((level) => fits(LEVELS[level])) ?? "Custom";
}

// Its level and ordering, and whatever else sets it apart.
export function describeAgent(agent) {
  const level = levelOf(agent);
  if (level === "Random") return level;
  const { preset, ordering, ...keys } = inForce(agent);
  const isTold = ([key, value]) =>
    KNOWLEDGE.includes(key)
      ? session.rules[key] !== null && !value
      : !(key in (LEVELS[level] ?? {})) && value != null && value !== settingOf({ preset }, key);
  const others = Object.entries(keys).filter(isTold).map((pair) => pair.join("="));
  const named = preset ? [`preset=${preset}`, ordering] : [settingOf(agent, "ordering")];
  return [level, ...named, ...others].filter(Boolean).join(", ");
}

const setSeat = (index, edit) =>
  change(({ seats }) => ({ seats: seats.with(index, { ...seats[index], ...edit(seats[index]) }) }));

// A name goes on to later games, unless it is a correction to a file's.
const rename = (index, name) =>
  change(({ record, seats }) => ({
    record: { ...record, names: record.names.with(index, name) },
    seats: record.isLoaded ? seats : seats.with(index, { ...seats[index], name }),
  }));

// The server tries the settings first. If it refuses them, the fields go back to those that hold.
const setAgent = (index, edit) =>
  action(async () => {
    const { record, seats } = session.state;
    try {
      await ask("agent", { game: record.game, agent: inForce(edit(seats[index].agent)) });
    } catch (error) {
      showSeats(true);
      throw error;
    }
    await setSeat(index, ({ agent }) => ({ isPerson: false, agent: edit(agent) }));
  })();

async function choosePlayer(index, choice) {
  if (choice === "Person") return action(() => setSeat(index, () => ({ isPerson: true })))();
  if (choice === "Custom") opened.add(index);
  await setAgent(index, (agent) => {
    const levelled =
      choice in LEVELS ? { ...withKey(agent, "node_limit", null), ...LEVELS[choice] } : agent;
    return withKey(levelled, "random", choice === "Random" || null);
  });
  if (choice === "Custom") showSeats(true); // its settings may still be those of a level
}

function settings(index) {
  const { rules } = session;
  const knowledge = (name) =>
    html(
      "label",
      { title: rules[name] === null && `Start the server with --${name} FILE` },
      html("input", {
        name,
        type: "checkbox",
        disabled: rules[name] === null,
        onchange: ({ target }) => setAgent(index, (agent) => withKey(agent, name, target.checked)),
      }),
      name,
    );
  fields[index] = new KeyFields("agent", (name, value) =>
    setAgent(index, (agent) => withKey(withKey(agent, name, value), "random", null)),
  );
  return html(
    "div",
    { class: "settings row" },
    fields[index].elements,
    html("span", { class: "knowledge" }, KNOWLEDGE.map(knowledge)),
  );
}

function seatRow({ name, icon: drawing }, index) {
  const choices = ["Person", "Random", ...Object.keys(LEVELS), "Custom"];
  const toggle = () => {
    if (!opened.delete(index)) opened.add(index);
    showSeats();
  };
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
        onchange: action(({ target }) => rename(index, target.value.trim())),
      }),
      html("span", {
        class: "score quiet",
        title: "As the default evaluation counts it",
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

function showSeats(restored = false) {
  const { state, view, rules } = session;
  layOut(rules.spec);
  state.seats.forEach(({ isPerson, agent }, index) => {
    const row = $("seats").children[index];
    const isOpen = !isPerson && opened.has(index);
    const known = KNOWLEDGE.map((kind) => [kind, agent[kind] && rules[kind] !== null]);
    const player = isPerson ? "Person" : levelOf(agent);
    for (const [key, value] of [
      ["name", state.record.names[index]],
      ["player", player],
      ...known,
    ]) {
      fillIn(row.querySelector(`[name=${key}]`), value, restored);
    }
    fields[index].show(agent, restored);
    row.classList.toggle("to-move", index === view.turn && !(view.outcome && isAtEnd()));
    row.querySelector(".score").textContent = view.scores ? `score ${view.scores[index]}` : "";
    row.querySelector(".settings").hidden = !isOpen;
    row.querySelector(".more").disabled = isPerson;
    row.querySelector(".more").setAttribute("aria-expanded", isOpen);
  });
  showClocks();
}

function showClocks() {
  $("seats")
    .querySelectorAll(".clock")
    .forEach((clock, seat) => {
      clock.textContent = clockOf(seat);
    });
}

listen(showSeats);
setInterval(showClocks, 250);
