// Two subjects search the position shown, and their trees stand side by side.

import { ask, follow } from "./api.js";
import { $, html, picture, put } from "./dom.js";
import { KeyFields, inForce, withKey } from "./keys.js";
import { learnedTables } from "./learned.js";
import { action, complain } from "./messages.js";
import { showNode, showRoot } from "./node.js";
import { Outline } from "./outline.js";
import { chance, positionOf } from "./record.js";
import { change, listen, session } from "./session.js";

const NOTHING_TO_SEARCH = "The game is over. Step back to search an earlier position.";
const SHARED_SCALE = "On the larger tree's scale";
const KEY =
  "Each move with its nodes and value. ≥ and ≤ mark bounds, and ✂ a cutoff. −1 and +1 are plies " +
  "that a selectivity took or added, “again” is a second search, and “trial” one that only " +
  "decides something. “Ended early” means that a bound or a selectivity settled the node.";

let trees = [];
let controller = null;
let compared = null; // the view whose position they are for
let laidOut = null;
let form = null; // the keys of each side
let searched = null; // what the fields held for the trees that are shown

const typed = () => JSON.stringify([...new FormData($("comparison"))]);

// As a search's keys are written in Python, in a fixed order.
function nameOf({ preset, ordering, depth, ...keys }) {
  const all = Object.entries({ preset, ordering, ...keys, depth });
  const given = all.filter(([, value]) => value != null);
  return given.map(([key, value]) => `${key}=${value}`).join(", ");
}

class Tree {
  #chosen = []; // the address of the node on the board
  #requests = Promise.resolve();

  constructor(side, position, signal) {
    Object.assign(this, { side, signal, element: $(`tree-${side}`) });
    this.keys = { ...position, id: String(chance()) };
  }

  // The second has the first's depth until it is given one, and the first has one that `fits`.
  settle(subjects, fits = {}) {
    const depth = subjects[this.side].depth ?? subjects[0].depth ?? fits.depth;
    const own = inForce(subjects[this.side]);
    const subject = own.depth ? own : { ...fits, ...own, depth };
    Object.assign(this.keys, subject);
    this.name = nameOf(subject);
  }

  // One at a time: the server would search again for a second one meanwhile.
  ask(route, keys, onProgress) {
    const body = { tree: this.keys, flipped: session.state.flipped, ...keys };
    const answer = this.#requests.then(() => follow(route, body, this.signal, onProgress));
    this.#requests = answer.catch(() => {});
    return answer;
  }

  say(words) {
    put(this.element, html("h2", {}, this.name), html("p", { class: "summary" }, words));
  }

  // A refusal says which of the two it is about.
  blame(error) {
    if (error.passed || error.name === "AbortError") throw error;
    throw new Error(`${$(`keys-${this.side}`).firstChild.textContent}: ${error.message}`);
  }

  async search() {
    this.say("Searching");
    this.found = await this.ask("tree", {}, ({ work }) =>
      this.say(`Searching: work ${work.toLocaleString("en")}`),
    ).catch((error) => this.blame(error));
  }

  async show(scale, baseline) {
    const { nodes, work, summary, passes, learned } = this.found;
    const { chart } = nodes < scale ? await this.ask("tree/chart", { scale }) : this.found;
    this.outline = new Outline(
      passes,
      (address) => this.ask("tree/children", { address }),
      (address) => this.#choose(address),
    );
    const openBar = async ({ target }) => {
      const address = target.closest("[data-address]")?.dataset.address.split(".").map(Number);
      if (address) await Promise.all([this.#choose(address), this.outline.reveal(address)]);
    };
    const bars = html("div", { class: "chart", onclick: action(openBar) }, picture(chart));
    const redraw = (drawn, words) => {
      put(bars, picture(drawn)).scrollIntoView({ block: "nearest" });
      ruler.textContent = words;
    };
    const zoomIn = action(async () => {
      const zoom = this.#chosen;
      const words = zoom.length ? "One node's subtree" : "On a scale of its own";
      redraw((await this.ask("tree/chart", { zoom })).chart, words);
    });
    const zoomOut = () => redraw(chart, SHARED_SCALE);
    const ruler = html("span", { class: "key grow" }, SHARED_SCALE);
    await this.outline.reveal([passes.length - 1]);
    this.outline.unmark();
    put(
      this.element,
      html("h2", {}, this.name),
      html("p", {}, `Work ${work.toLocaleString("en")} `, this.#ratio(baseline)),
      html("p", { class: "summary" }, summary),
      bars,
      html(
        "div",
        { class: "row" },
        ruler,
        html("button", { onclick: zoomIn, title: "To the chosen node or this tree" }, "Zoom in"),
        html("button", { onclick: zoomOut }, "Zoom out"),
      ),
      this.outline.element,
      html("p", { class: "key" }, KEY),
      learnedTables(learned, (table) => this.ask("tree/heat", { table })),
    );
  }

  #choose(address) {
    for (const tree of trees) {
      tree.#chosen = tree === this ? address : [];
      if (tree !== this) tree.outline?.unmark();
    }
    return showNode(this, address);
  }

  #ratio(baseline) {
    if (baseline === this || !this.found.complete || !baseline.found.complete) return null;
    const ratio = this.found.work / baseline.found.work;
    const shown = ratio < 0.005 ? ratio.toPrecision(1) : ratio.toFixed(2);
    const words = `${shown} × the work of the first`;
    $("outcome").textContent = `The second does ${words}.`;
    return html("b", { class: "ratio" }, words);
  }
}

function markStale() {
  const isStale = searched !== null && searched !== typed();
  $("stale").hidden = !isStale;
  $("inspect").classList.toggle("stale", isStale);
}

function layOut() {
  const { rules, state } = session;
  form = state.comparison ?? [{ ordering: "none" }, { ordering: "history-ads" }];
  for (const side of form.keys()) {
    const own = new KeyFields("tree", (name, value) => {
      form = form.with(side, withKey(form[side], name, value));
      own.show(form[side], true);
      markStale();
    });
    put($(`keys-${side}`).lastChild, own.elements);
    own.show(form[side]);
  }
  laidOut = rules.spec;
}

async function fittingDepth(pair, subjects) {
  const open = subjects[0].depth == null ? pair.filter(({ side }) => !subjects[side].depth) : [];
  const probe = (tree) =>
    ask("tree/depth", { tree: tree.keys }, tree.signal).catch((error) => tree.blame(error));
  const answers = await Promise.all(open.map(probe));
  const limit = (fit) => fit.node_limit ?? Number.MAX_SAFE_INTEGER;
  return answers.toSorted((a, b) => a.depth - b.depth || limit(a) - limit(b))[0];
}

async function compare() {
  const { state, view } = session;
  const subjects = form;
  controller?.abort();
  const mine = new AbortController();
  controller = mine;
  const position = positionOf(state.record, view.at);
  const pair = [0, 1].map((side) => new Tree(side, position, mine.signal));
  for (const tree of pair) tree.settle(subjects);
  searched = view.is_final ? null : typed();
  markStale();
  $("outcome").textContent = "";
  [trees, compared] = [pair, view];
  showRoot();
  $("stop-trees").disabled = view.is_final;
  if (view.is_final) {
    for (const tree of pair) tree.say(NOTHING_TO_SEARCH);
    return;
  }
  try {
    for (const tree of pair) tree.say("Searching");
    const fits = await fittingDepth(pair, subjects);
    for (const tree of pair) {
      tree.settle(subjects, fits);
      $(`keys-${tree.side}`).querySelector("[name=depth]").placeholder = tree.keys.depth;
    }
    await Promise.all(pair.map((tree) => tree.search()));
    const scale = Math.max(...pair.map(({ found }) => found.nodes));
    await Promise.all(pair.map((tree) => tree.show(scale, pair[0])));
    $("tree-0").querySelector(".summary").scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (controller !== mine) return;
    mine.abort();
    searched = null;
    markStale();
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

$("comparison").oninput = markStale;

$("stop-trees").onclick = () => controller.abort();

listen(() => {
  const { state, rules, view } = session;
  $("inspect").classList.toggle("treeless", rules.has_chance);
  if (state.tab !== "inspect" || rules.has_chance) {
    if (controller && !$("stop-trees").disabled) {
      controller.abort();
      compared = null;
    }
    return;
  }
  if (rules.spec !== laidOut) layOut();
  if (view !== compared) compare().catch(complain);
});
