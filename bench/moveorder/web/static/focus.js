// When the control in use goes away, the keyboard goes on from its `data-heir`, or from the board.

import { $ } from "./dom.js";

let current = null;

const isUsable = (element) =>
  Boolean(element?.isConnected && !element.disabled && element.getClientRects().length);

function rescue() {
  if (!current || isUsable(current)) return;
  const scope =
    document.querySelector("dialog[open]") ?? document.querySelector("main:not([hidden])");
  const others = [".cell[tabindex='0']", "button:enabled:not([hidden])"];
  const heirs = [$(current.dataset.heir), ...others.map((each) => scope?.querySelector(each))];
  const heir = heirs.find(isUsable);
  heir?.focus({ preventScroll: true });
  if (heir?.matches(":focus-visible")) heir.scrollIntoView({ block: "nearest" });
}

document.addEventListener("focusin", ({ target }) => (current = target));
document.addEventListener("pointerdown", () => (current = null));

new MutationObserver(rescue).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: ["hidden", "disabled"],
});
