// Two orderings search the position shown, and their trees stand side by side.

import { follow } from "./api.js";
import { $, action, complain, count, html, picture, put, specField } from "./dom.js";
import { learnedTables } from "./learned.js";
import { showNode, showRoot } from "./node.js";
import { Outline } from "./outline.js";
import { chance, change, listen, positionOf, session } from "./session.js";

let trees = [];
let controller = null;
let compared = null; // the view whose position they are for
let laidOut = null;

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

// Some hundred thousand leaves before pruning.
const usualDepth = () =>
  Math.max(3, Math.min(6, Math.round(13 / Math.log(Math.max(2, session.view.legal.length)))));

function layOut() {
  const { rules, state } = session;
  const usual = {
    first: "none",
    second: "history-ads",
    algorithm: "alpha-beta",
    evaluation: "strength",
  };
  const given = state.comparison ?? { ...usual, depth: usualDepth() };
  put(
    $("tree-specs"),
    specField("first ordering", "first", given.first, rules.offers.ordering),
    specField("second ordering", "second", given.second, rules.offers.ordering),
    specField("search", "algorithm", given.algorithm, rules.offers.algorithm),
    specField("evaluation", "evaluation", given.evaluation, rules.offers.evaluation),
  );
  $("tree-depth").max = session.overview.limits.tree_depth;
  $("tree-depth").value = given.depth;
  laidOut = rules;
}

const readForm = () => ({
  ...Object.fromEntries(new FormData($("comparison"))),
  depth: $("tree-depth").valueAsNumber,
});

async function compare() {
  const { state, view } = session;
  const { first, second, ...shared } = readForm();
  controller?.abort();
  const mine = (controller = new AbortController());
  const keys = { ...positionOf(state.record, view.at), ...shared };
  const pair = [first, second].map(
    (ordering, side) => new Tree(side, { ...keys, ordering, id: String(chance()) }, mine.signal),
  );
  [trees, compared] = [pair, view];
  showRoot();
  $("stop-trees").disabled = false;
  try {
    await Promise.all(pair.map((tree) => tree.search()));
    const scale = Math.max(...pair.map(({ found }) => found.nodes));
    await Promise.all(pair.map((tree) => tree.show(scale, pair[0])));
  } catch (error) {
    if (controller !== mine) return;
    mine.abort();
    for (const tree of pair) tree.say("Stopped");
    throw error;
  } finally {
    if (controller === mine) $("stop-trees").disabled = true;
  }
}

$("comparison").onsubmit = action(() =>
  Promise.all([compare(), change(() => ({ comparison: readForm() }))]),
);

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
  if (rules !== laidOut) layOut();
  if (view !== compared) compare().catch(complain);
});
