// Saving and loading through the browser, and the games that it remembers.

import { ask } from "./api.js";
import { $, count, facts, html } from "./dom.js";
import { action, tell } from "./messages.js";
import { showBoard } from "./moving.js";
import { offer } from "./picker.js";
import { newRecord, positionOf } from "./record.js";
import { beginGame, change, seatAt, session } from "./session.js";
import { recentGames } from "./storage.js";

$("save").onclick = action(async () => {
  const { record } = session.state;
  const names = session.rules.seats.map(({ name }, seat) => [name, record.names[seat]]);
  const all = Object.entries({ ...record.tags, ...Object.fromEntries(names) });
  const tags = Object.fromEntries(all.filter(([, text]) => text));
  const { claim, comments } = record;
  const { name, text } = await ask("save", { ...positionOf(record), claim, tags, comments });
  const address = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
});

const inBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`Cannot read ${file.name}.`));
    reader.readAsDataURL(file);
  });

// A game that has been opened waits, so that no agent plays on in it unasked. A problem opens at
// its start, before any solution, and a person takes the seat that is to move.
async function open(game, given) {
  const isProblem = given.start !== null && (given.claim !== null || !given.moves.length);
  const record = newRecord(game, { ...given, isLoaded: true });
  await beginGame(record, { paused: true, at: isProblem ? 0 : null, tab: "play" });
  if (!isProblem) return;
  await change(({ seats }) => {
    const [mover, person] = [session.view.turn, seats.findIndex(({ isPerson }) => isPerson)];
    if (seats[mover].isPerson || person < 0) return null;
    return { seats: seats.with(mover, seats[person]).with(person, seats[mover]) };
  });
}

async function load(file) {
  const most = session.overview.limits.file_bytes;
  if (file.size > most) throw new Error(`${file.name} is too large: over ${count(most, "byte")}.`);
  const asked = { game: session.state.record.game, name: file.name, content: await inBase64(file) };
  const found = await ask("load", asked);
  if (found.count === 1 && !found.skipped) {
    await open(found.game, found.games[0]);
    tell(`Loaded ${file.name}.`);
    return showBoard();
  }
  const pageAt = async (first, find) => {
    const { games, rows, matches } =
      first || find ? await ask("load", { ...asked, first, find }) : found;
    const listed = games.map((given, at) => ({
      ...rows[at],
      heading: `${rows[at].number}. ${rows[at].title}`,
      open: () => open(found.game, given),
    }));
    return { rows: listed, matches };
  };
  const title = `${file.name}: ${count(found.count, "game")} of ${found.game}`;
  const list = () => offer(title, pageAt, found.errors, found.skipped);
  Object.assign($("reopen"), { hidden: false, title, onclick: action(list) });
  await list();
}

$("load").onclick = () => $("file").click();

$("file").onchange = action(() => load($("file").files[0]).finally(() => ($("file").value = "")));

const hasFiles = ({ dataTransfer }) => dataTransfer.types.includes("Files");

document.ondragover = (event) => void (hasFiles(event) && event.preventDefault());
document.ondrop = (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  action(() => load(event.dataTransfer.files[0]))();
};

// An entry that was stored without seats gives a person each one but where an agent moved last.
async function resume(record, seats) {
  await beginGame(record, { paused: true, tab: "play", ...(seats && { seats }) });
  if (seats) return;
  const seated = (kept, seat) => {
    const own = record.efforts.filter((effort, ply) => effort && seatAt(ply) === seat);
    const last = own.findLast(({ source }) => source !== "forced");
    return { ...kept, isPerson: !last || last.source === "person" };
  };
  await change((state) => ({ seats: state.seats.map(seated) }));
}

function recentRow({ record, seats, result, length, lately, time, lines = [] }) {
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return {
    heading: facts(record.game, record.names?.filter(Boolean).join(" v "), when),
    result,
    length,
    lately,
    open: () => resume(record, seats),
    lines: lines.map(recentRow),
  };
}

$("recent").onclick = action(() =>
  offer("Recent games", (_, words) => {
    const has = ({ heading }) => heading.toLowerCase().includes(words.toLowerCase());
    const rows = recentGames().map(recentRow).filter(has);
    return { rows, matches: rows.length };
  }),
);
