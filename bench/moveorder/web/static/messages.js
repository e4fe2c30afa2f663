// News and faults, told in a line of their own that covers nothing.

import { $ } from "./dom.js";

export function tell(text, kind = "news") {
  $("message").hidden = !text;
  $("message").className = kind;
  $("message-text").textContent = text;
  if (text) $("message").scrollIntoView({ block: "nearest" });
}

// A fault that passes by itself, as an outage does, takes its message with it.
export function complain({ name, message, passed }) {
  if (name === "AbortError") return;
  tell(message, "fault");
  passed?.then(() => $("message-text").textContent === message && tell(""));
}

// For an event: an old message goes, and a failure becomes the new one.
export const action = (work) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  tell("");
  try {
    await work(event);
  } catch (error) {
    complain(error);
  }
};

$("dismiss").onclick = () => tell("");
