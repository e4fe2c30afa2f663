// Two orderings search the position shown, and their trees stand side by side.

import { follow } from "./api.js";
import { $, count, html, picture, put, specField } from "./dom.js";
import { KeyFields, settingOf, withKey } from "./keys.js";
import { learnedTables } from "./learned.js";
import { action, complain } from "./messages.js";
import { showNode, showRoot } from "./node.js";
import { Outline } from "./outline.js";
import { chance, positionOf } from "./record.js";
import { change, listen, session } from "./session.js";

const NOTHING_TO_SEARCH = "The game is over. Step back to search an earlier position.";
const KEY = "Each move with its nodes and value. ≥ and ≤ mark bounds, and ✂ a cutoff.";

let trees = [];
let controller = null;
let compared = null; // the view whose position they are for
let laidOut = null;
let fields = null;
let form = null; // the second subject's keys, and the ordering that the `first` has instead

class Tree {
  #requests = Promise.resolve();

  constructor(side, keys, signal) {
    Object.assign(this, { keys, signal, element: $(`tree-${side}`) });
  }

  // One at a time: the server would search again for a second one meanwhile.
  ask(route, keys, onProgress) {
    const body = { tree: this.keys, flipped: session.state.flipped, ...keys };
    const answer = this.#requests.then(() => follow(route, body, this.signal, onProgress));
    this.#requests = answer.catch(() => {});
    return answer;
  }

  say(words) {
    put(this.element, html("h2", {}, this.keys.ordering), html("p", { class: "summary" }, words));
  }

  async search() {
    this.say("Searching");
    this.found = await this.ask("tree", {}, ({ nodes }) =>
      this.say(`Searching: ${count(nodes, "node")}`),
    );
  }

  async show(scale, baseline) {
    const { nodes, summary, passes, learned } = this.found;
    const { chart } = nodes < scale ? await this.ask("tree", { scale }) : this.found;
    this.outline = new Outline(
      passes,
      (address) => this.ask("tree/children", { address }),
      (address) => this.#choose(address),
    );
    const openBar = async ({ target }) => {
      const address = target.closest("[data-address]")?.dataset.address.split(".").map(Number);
      if (address) await Promise.all([this.#choose(address), this.outline.reveal(address)]);
    };
    await this.outline.reveal([passes.length - 1]);
    this.outline.unmark();
    put(
      this.element,
      html(
        "div",
        { class: "row" },
        html("h2", { class: "grow" }, this.keys.ordering),
        this.#ratio(baseline),
      ),
      html("p", { class: "summary" }, summary),
      html("div", { class: "chart", onclick: action(openBar) }, picture(chart)),
      html("p", { class: "key" }, KEY),
      this.outline.element,
      learnedTables(learned, (table) => this.ask("tree/heat", { table })),
    );
  }

  #choose(address) {
    for (const other of trees) if (other !== this) other.outline?.unmark();
    return showNode(this, address);
  }

  // Probes count as work, as they do in experiments.
  #ratio(baseline) {
    if (baseline === this || !this.found.complete || !baseline.found.complete) return null;
    const work = ({ found }) => found.nodes + found.probes;
    const ratio = (work(this) / work(baseline)).toFixed(2);
    return html("b", { class: "ratio" }, `${ratio} × the work of ${baseline.keys.ordering}`);
  }
}

// Until a depth is chosen, each position gets one of some hundred thousand leaves before pruning.
function subject() {
  const usual = Math.round(13 / Math.log(Math.max(2, session.view.breadth)));
  return { ...form, depth: settingOf(form, "depth") ?? Math.max(3, Math.min(6, usual)) };
}

function layOut() {
  const { rules, state } = session;
  const edit = (name, value) => {
    form = withKey(form, name, value);
    fields.show(subject(), true);
  };
  fields = new KeyFields("tree", edit, { ordering: "second ordering" });
  form = state.comparison ?? { first: "none", ordering: "history-ads" };
  const first = specField("first ordering", "first", form.first, rules.offers.ordering, (spec) =>
    edit("first", spec),
  );
  const [preset, ...others] = fields.elements;
  put($("tree-keys"), preset, first, others);
  laidOut = rules.spec;
}

async function compare() {
  const { state, view } = session;
  const { first, ...shared } = subject();
  fields.show(subject());
  controller?.abort();
  const mine = new AbortController();
  controller = mine;
  const keys = { ...positionOf(state.record, view.at), ...shared };
  const pair = [first, settingOf(shared, "ordering")].map(
    (ordering, side) => new Tree(side, { ...keys, ordering, id: String(chance()) }, mine.signal),
  );
  [trees, compared] = [pair, view];
  showRoot();
  $("stop-trees").disabled = view.is_final;
  if (view.is_final) {
    for (const tree of pair) tree.say(NOTHING_TO_SEARCH);
    return;
  }
  try {
    await Promise.all(pair.map((tree) => tree.search()));
    const scale = Math.max(...pair.map(({ found }) => found.nodes));
    await Promise.all(pair.map((tree) => tree.show(scale, pair[0])));
  } catch (error) {
    if (controller !== mine) return;
    mine.abort();
    for (const tree of pair) tree.say(error.name === "AbortError" ? "Stopped" : "Not searched");
    throw error;
  } finally {
    if (controller === mine) $("stop-trees").disabled = true;
  }
}

// Keys are kept once the server has taken them.
$("comparison").onsubmit = action(async () => {
  const comparison = form;
  await compare();
  await change(() => comparison === form && { comparison });
});

$("stop-trees").onclick = () => controller.abort();

listen(() => {
  const { state, rules, view } = session;
  if (state.tab !== "inspect") {
    if (controller && !$("stop-trees").disabled) {
      controller.abort();
      compared = null;
    }
    return;
  }
  if (rules.spec !== laidOut) layOut();
  if (view !== compared) compare().catch(complain);
});
