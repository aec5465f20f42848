// The reader's choices are kept with the page's entry in the history, so that Back returns to them.
// The browser's own memory is turned off with autocomplete="off": it would set the controls, and not redraw.
import { byId } from "./shared.js";

const readers = {};

// A report that is written again under the same name must not take the old one's choices.
const edition = `${document.querySelector("footer").textContent} ${byId("data").textContent.length}`;

// recalled returns what was kept under a name, if anything, and from now on keeps what read returns.
export function recalled(name, read) {
  readers[name] = read;
  return history.state?.edition === edition ? history.state[name] : undefined;
}

function keep() {
  const choices = { edition };
  for (const [name, read] of Object.entries(readers)) choices[name] = read();
  if (JSON.stringify(choices) !== JSON.stringify(history.state)) history.replaceState(choices, "");
}

// Browsers limit how often the history may change, so it waits for the end of a drag or of a held key.
for (const type of ["pointerup", "keyup", "click", "focusout", "hashchange"]) addEventListener(type, keep);
let pendingKeep;
addEventListener("change", () => {
  clearTimeout(pendingKeep);
  pendingKeep = setTimeout(keep, 100);
});
