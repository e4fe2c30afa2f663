// Saving and loading through the browser, and the games that it remembers.

import { ask } from "./api.js";
import { $, action, count, facts, html, put, tell } from "./dom.js";
import { beginGame, change, newRecord, positionOf, session } from "./session.js";
import { recentGames } from "./storage.js";

$("save").onclick = action(async () => {
  const { record, seats } = session.state;
  const names = seats.map(({ name }, seat) => [session.rules.seats[seat].name, name]);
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

// A game that has been opened waits, so that no agent plays on in it unasked.
async function open(record) {
  await beginGame(record, { paused: true });
  const nameOf = (index) => record.tags[session.rules.seats[index].name] ?? "";
  await change(({ seats }) => ({
    seats: seats.map((seat, index) => ({ ...seat, name: nameOf(index) })),
  }));
}

function offer(title, records, caption) {
  const button = (record) =>
    html(
      "button",
      {
        onclick: action(() => {
          $("picker").close();
          return open(record);
        }),
      },
      html("b", {}, caption(record)),
      html("span", {}, facts(count(record.moves.length, "move"), record.moves.slice(-6).join(" "))),
    );
  $("picker-title").textContent = title;
  put(
    $("picker-games"),
    records.length ? records.map(button) : html("p", {}, "There are none yet."),
  );
  $("picker").showModal();
}

$("load").onclick = () => $("file").click();

$("file").onchange = action(async () => {
  const [file] = $("file").files;
  const { game } = session.state.record;
  const most = session.overview.limits.file_bytes;
  try {
    if (file.size > most)
      throw new Error(`${file.name} is too large: over ${count(most, "byte")}.`);
    const found = await ask("load", { game, name: file.name, content: await inBase64(file) });
    const records = found.games.map((given) => newRecord(game, given));
    if (found.count === 1) {
      await open(records[0]);
      tell(`Loaded ${file.name}.`);
    } else {
      const part = records.length < found.count ? `the first ${records.length} of ` : "";
      const caption = ({ tags }) => facts(...Object.values(tags).slice(0, 6)) || game;
      offer(`${file.name}: ${part}${count(found.count, "game")}`, records, caption);
    }
  } finally {
    $("file").value = "";
  }
});

$("recent").onclick = action(() =>
  offer("Recent games", recentGames(), ({ game, time }) =>
    facts(game, new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
  ),
);
