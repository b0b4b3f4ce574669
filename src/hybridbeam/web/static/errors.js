// Refusals, each beside its field. Every panel has its own, and clears only those.
import { all } from "./dom.js";
import { OWN, field, labelOf, unfold } from "./form.js";

const marked = new Map(); // for each panel's place: a message for each input

/** `place` gets the messages too, since their fields may be out of sight. */
export function showErrors(place, { error = "", fields = {} } = {}, renamed = {}) {
  const messages = new Map(), lines = [];
  for (const [symbol, message] of Object.entries(fields)) {
    const input = field(OWN + symbol) ?? field(renamed[symbol] ?? symbol);
    if (input) messages.set(input, message);
    lines.push(input ? `${labelOf(input.name)}: ${message}` : message);
  }
  place.textContent = lines.join("\n") || error;
  marked.set(place, messages);
  for (const input of messages.keys()) unfold(input);

  const current = new Map([...marked.values()].flatMap((each) => [...each]));
  for (const input of all("label [name]")) {
    const beside = input.closest("label").querySelector("small"), message = current.get(input) ?? "";
    if (beside && beside.textContent !== message) beside.textContent = message;
    if (message) input.setAttribute("aria-invalid", "true");
    else input.removeAttribute("aria-invalid");
  }
}
