// A table of beams: how its columns were read, which the user may correct, and its results.
import { $, choices, list, make, offer, table } from "./dom.js";
import { showErrors } from "./errors.js";
import { about, field, typed } from "./form.js";
import { Latest } from "./requests.js";

const latest = new Latest($("#upload"));
const corrections = new Map(); // for a header: the quantity and the unit that the user chose
let shown = "";

function query() {
  const { file, ...options } = typed("#upload");
  const query = new URLSearchParams({ ...options, model: field("model").value, units: field("units").value });
  for (const [header, { quantity, unit }] of corrections) query.append("column", `${header}=${quantity}${unit && `_${unit}`}`);
  return query.toString();
}

function corrector({ header, quantity: read, words }) {
  const { quantity = "", unit = "" } = corrections.get(header) ?? {};
  const quantities = about.quantities.map((each) => [each.symbol, each.words]);
  const units = about.quantities.find((each) => each.symbol === (quantity || read))?.units ?? [];
  const lists = [
    make("select", { ariaLabel: `Quantity of ${header}` }, ...choices([["", "as read"], ["ignore", "pass it through"], ...quantities])),
    make("select", { ariaLabel: `Unit of ${header}`, disabled: !units.length }, ...choices([["", "as read"], ...units])),
  ];
  [lists[0].value, lists[1].value] = [quantity, unit];
  const correct = (correction) => {
    if (correction.quantity) corrections.set(header, correction);
    else corrections.delete(header);
    send();
  };
  lists[0].onchange = () => correct({ quantity: lists[0].value, unit: "" });
  lists[1].onchange = () => correct({ quantity: quantity || read, unit: lists[1].value });
  return [header, words, ...lists];
}

function showColumns(columns = []) {
  const focused = document.activeElement.ariaLabel;
  table($("#columns"), ["Your column", "Read as", "Change to", "In"], columns.map(corrector));
  [...$("#columns").querySelectorAll("select")].find((each) => each.ariaLabel === focused)?.focus();
}

function showOutcome(reply = {}) {
  showErrors($("#upload .error"), reply);
  $("#outcome").textContent = reply.outcome ?? "";
  table($("#rows"), reply.headers, reply.rows);
  list($("#upload-notes"), reply.notes);
  offer($("#download"), reply.csv, `${field("file").files[0]?.name.replace(/\.\w+$/, "")}-${reply.suffix}.csv`);
}

async function send() {
  const [file] = field("file").files;
  showOutcome();
  if (file.size > about.max_upload_bytes) {
    return showOutcome({ error: `The limit is ${about.max_upload_bytes / 1e6} MB. For more, use hybridbeam predict.` });
  }
  shown = query();
  const reply = await latest.ask(`api/upload?${shown}`, file);
  if (!reply) return;
  showOutcome(reply);
  showColumns(reply.columns);
}

export function dropStaleUpload() {
  if (query() === shown) return;
  shown = "";
  latest.cancel();
  showOutcome();
}

/** Another file, or another sheet of it, has other columns. */
function startOver() {
  corrections.clear();
  showColumns();
  shown = "";
  dropStaleUpload();
}

$("#limit").textContent = about.max_upload_bytes / 1e6;
field("file").addEventListener("change", startOver);
field("sheet").addEventListener("input", startOver);
$("#upload").addEventListener("submit", (event) => {
  event.preventDefault();
  send();
});
