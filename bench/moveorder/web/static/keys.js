// Controls for the keys of a subject, built from what the server says of each.

import { html, options, specField } from "./dom.js";
import { session } from "./session.js";

// The server writes a value as a spec does: as JSON, or as a bare word.
export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const presetOf = (name) => session.overview.presets[name] ?? {};

const only = (given, test) =>
  Object.fromEntries(Object.entries(given).filter(([key]) => test(key)));

// A preset takes the place of the keys that it sets, which come back when it is taken off.
function withPreset({ preset, displaced, ...given }, name) {
  const bare = { ...only(given, (key) => !(key in presetOf(preset))), ...displaced };
  if (name === null) return bare;
  const isSet = (key) => key in presetOf(name);
  return { preset: name, ...only(bare, (key) => !isSet(key)), displaced: only(bare, isSet) };
}

// null removes a key.
export function withKey(given, name, value) {
  if (name === "preset") return withPreset(given, value);
  return value === null ? only(given, (key) => key !== name) : { ...given, [name]: value };
}

// The keys that the server is told.
export const inForce = (given) => only(given, (key) => key !== "displaced");

// What holds for a key: its own value, or its preset's, or its default.
export const settingOf = (given, name) =>
  given[name] ??
  presetOf(given.preset)[name] ??
  parsed(session.overview.keys.agent.find((key) => key.name === name).value);

// `read()` gives the control's value, or null while it is empty.
export function control({ name, kind, choices, range, value }) {
  // Where no preset fits, one that was chosen under other rules must still come off.
  if (choices.length || name === "preset") {
    const listed = value === null ? [null, ...choices.map(parsed)] : choices.map(parsed);
    const input = html(
      "select",
      { name },
      options(listed.map((each) => [each ?? "", each ?? "none"])),
    );
    return { input, read: () => listed[input.selectedIndex] };
  }
  if (kind === "bool") {
    const input = html("input", { name, type: "checkbox" });
    return { input, read: () => input.checked };
  }
  const [min, max] = range ?? [];
  const step = kind === "int" ? 1 : "any";
  const input = html("input", {
    name,
    type: "number",
    min,
    max,
    step,
    placeholder: value ?? "any",
  });
  return { input, read: () => (input.value === "" ? null : input.valueAsNumber) };
}

// What is being typed survives, unless the value has changed or is to be `restored`.
export function fillIn(input, value, restored) {
  const shown = JSON.stringify(value ?? null);
  if (input.dataset.shown === shown && !restored) return;
  input.dataset.shown = shown;
  if (input.type === "checkbox") input.checked = value;
  else input.value = value ?? "";
}

function field(key, use, label, onChange) {
  const offers = session.rules.offers[key.name]?.filter(({ uses }) => uses.includes(use));
  if (offers)
    return specField(label, key.name, "", offers, (spec) => onChange(spec.trim() || null));
  const fits = (choice) => key.name !== "preset" || session.rules.presets.includes(choice);
  const { input, read } = control({ ...key, choices: key.choices.filter(fits) });
  input.onchange = () => onChange(read());
  return html("label", { class: "field" }, label, input);
}

export class KeyFields {
  // `use` is "agent" or "tree". Lists and specs come before numbers.
  constructor(use, onChange) {
    const rank = ({ name }) => (name === "preset" ? 0 : name in session.rules.offers ? 1 : 2);
    this.keys = session.overview.keys[use].toSorted((a, b) => rank(a) - rank(b));
    this.elements = this.keys.map((key) => {
      const label = key.name.replaceAll("_", " ");
      const element = field(key, use, label, (value) => onChange(key.name, value));
      element.title = key.about;
      return element;
    });
  }

  show(given, restored = false) {
    this.keys.forEach(({ name, value, range }, index) => {
      const element = this.elements[index];
      const usual = session.rules.defaults[name] ?? value;
      const held = given[name] ?? presetOf(given.preset)[name] ?? (range ? null : parsed(usual));
      fillIn(element.querySelector("[name]"), held, restored);
      if (name === "preset") element.title = presetOf(held).about ?? this.keys[index].about;
    });
  }
}
