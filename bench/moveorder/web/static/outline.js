// A tree as an outline: each node's moves in the order tried, loaded when it is opened.

import { html, put } from "./dom.js";
import { action } from "./messages.js";

const ROLES = { cut: "It made the cutoff", wasted: "Wasted: a later move made the cutoff" };

export class Outline {
  #selected = null;

  // `load(address)` gives a node's children; `onSelect(address)` shows its board.
  constructor(passes, load, onSelect) {
    this.load = load;
    this.onSelect = onSelect;
    this.element = html("ul", { role: "tree", "aria-label": "Moves in the order tried" });
    this.element.onkeydown = (event) => this.#press(event);
    this.#list(this.element, [], passes);
    this.element.lastChild.tabIndex = 0;
  }

  // Open the way to a node, and mark it.
  async reveal(address) {
    let item = this.element.children[address[0]];
    for (const number of address.slice(1)) {
      await this.#open(item, true);
      item = item.lastChild.children[number];
    }
    await this.#open(item, true);
    this.#mark(item);
    const top =
      item.firstChild.getBoundingClientRect().top - this.element.getBoundingClientRect().top;
    if (top < 0 || top > this.element.clientHeight - 60) this.element.scrollTop += top - 60;
  }

  unmark() {
    this.#selected?.setAttribute("aria-selected", false);
  }

  #list(parent, address, nodes) {
    const largest = Math.max(...nodes.map(({ nodes: size }) => size));
    put(
      parent,
      nodes.map((node, number) => this.#item(node, [...address, number], largest)),
    );
  }

  #item(node, address, largest) {
    const bar = html("span", { class: "bar" }, html("i", {}, html("i")));
    bar.firstChild.style.width = `${(100 * node.nodes) / largest}%`;
    bar.firstChild.firstChild.style.width = `${(100 * node.wasted) / node.nodes}%`;
    const name = html(
      "span",
      { class: "name", title: ROLES[node.role] },
      node.name,
      node.note && html("small", { title: node.treatment }, ` ${node.note}`),
      node.role === "cut" && " ✂",
    );
    name.style.marginLeft = `${0.8 * (address.length - 1)}em`;
    const line = html(
      "div",
      { class: `line ${node.role}`, onclick: action(() => this.#choose(item)) },
      name,
      bar,
      html("span", { class: "nodes" }, node.nodes.toLocaleString("en")),
      html("span", { class: "value" }, node.value),
      html("span", { class: "ending" }, node.ending),
    );
    const expanded = node.nodes > 1 ? "false" : null;
    const item = html("li", { role: "treeitem", tabindex: -1, "aria-expanded": expanded }, line);
    item.address = address;
    return item;
  }

  async #open(item, wanted) {
    if (!item.hasAttribute("aria-expanded")) return;
    if (wanted) {
      item.loading ??= this.load(item.address).then(({ children, pruned, skipped }) => {
        const group = html("ul", { role: "group" });
        this.#list(group, item.address, children);
        for (const [fate, moves] of Object.entries({ pruned, skipped })) {
          if (moves.length) group.append(this.#unsearched(fate, moves, item.address.length));
        }
        item.append(group);
      });
      item.setAttribute("aria-busy", true);
      await item.loading
        .catch((error) => {
          item.loading = null;
          throw error;
        })
        .finally(() => item.removeAttribute("aria-busy"));
    }
    item.setAttribute("aria-expanded", wanted);
  }

  #unsearched(fate, moves, level) {
    const item = html(
      "li",
      { role: "treeitem", class: "skipped", tabindex: -1 },
      `${fate} ${moves.length}: ${moves.join(" ")}`,
    );
    item.style.marginLeft = `${0.8 * level + 1.2}em`;
    return item;
  }

  #focus(item) {
    this.element.querySelector("[tabindex='0']").tabIndex = -1;
    item.tabIndex = 0;
    item.focus({ preventScroll: true });
    (item.firstElementChild ?? item).scrollIntoView({ block: "nearest" });
  }

  #mark(item) {
    this.unmark();
    this.#selected = item;
    item.setAttribute("aria-selected", true);
  }

  // A first click opens a node and shows its board; a second one closes it.
  async #choose(item) {
    const closes = item.ariaSelected === "true" && item.ariaExpanded === "true";
    this.#focus(item);
    this.#mark(item);
    await Promise.all([this.onSelect(item.address), this.#open(item, !closes)]);
  }

  #press(event) {
    const item = event.target;
    const shown = [...this.element.querySelectorAll("li")].filter((each) => each.offsetParent);
    const moveTo = (other) => other && this.#focus(other);
    const choose = () => item.address && this.#choose(item);
    const keys = {
      ArrowDown: () => moveTo(shown[shown.indexOf(item) + 1]),
      ArrowUp: () => moveTo(shown[shown.indexOf(item) - 1]),
      ArrowRight: () => this.#open(item, true),
      ArrowLeft: () =>
        item.ariaExpanded === "true"
          ? this.#open(item, false)
          : moveTo(item.parentNode.closest("li")),
      Enter: choose,
      " ": choose,
    };
    if (!(event.key in keys)) return;
    event.preventDefault();
    action(keys[event.key])();
  }
}
