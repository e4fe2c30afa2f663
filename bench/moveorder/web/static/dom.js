// Building elements. Strings always become text, never markup.

export const $ = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return put(element, ...children);
}

export function put(parent, ...children) {
  parent.replaceChildren(...children.flat(2).filter((child) => child != null && child !== false));
  return parent;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A drawing from the server, which has escaped all text in it.
export const picture = (svg) =>
  new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;

export const icon = (svg) =>
  html("span", { class: "icon", "aria-hidden": "true" }, svg && picture(svg));

export const figure = ({ title, svg }) =>
  html("figure", {}, picture(svg), html("figcaption", {}, title));

export const options = (pairs, chosen) =>
  pairs.map(([value, label]) => html("option", { value, selected: value === chosen }, label));

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const facts = (...parts) => parts.filter(Boolean).join(" · ");

// A spec can be typed, or taken from the list beside it.
export function specField(label, name, value, offers, onChange = () => {}) {
  const input = html("input", {
    name,
    value,
    "aria-label": label,
    required: true,
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    onchange: () => onChange(input.value),
  });
  const list = html(
    "select",
    { "aria-label": `Choices for ${label}` },
    offers.map(({ spec, summary }) => html("option", { title: summary }, spec)),
  );
  list.selectedIndex = -1;
  list.onchange = () => {
    input.value = list.value;
    list.selectedIndex = -1;
    onChange(input.value);
  };
  return html("div", { class: "field grow" }, label, html("span", { class: "combo" }, input, list));
}

// Calls `draw` only when what it shows has changed, so that focus and scrolling survive.
export function whenChanged(draw) {
  let shown;
  return (...inputs) => {
    const wanted = JSON.stringify(inputs);
    if (wanted !== shown) draw(...inputs);
    shown = wanted;
  };
}
