// What follows each change: the units, the model's own fields, the address, and then the panels.
import { restore, save } from "./address.js";
import { $, list } from "./dom.js";
import { about, field, fill, offerModel, showOwnInputs, typed, units } from "./form.js";
import { Latest, request } from "./requests.js";
import { showResults } from "./results.js";
import { dropStaleSearch } from "./search.js";
import { dropStaleUpload } from "./upload.js";

const converting = new Latest($("#beam")), describing = new Latest($("#model-summary"));
let described = null;

/** False if it was overtaken: typing meanwhile starts the conversion again. */
async function convert() {
  const to = field("units").value;
  const reply = await converting.ask("api/convert", { fields: typed(), units, to });
  if (!reply) return false;
  $("#beam .error").textContent = reply.error ?? "";
  if (reply.error) fill({ units }); // the list goes back to the units that the fields are in
  else fill(reply.fields, to);
  return true;
}

async function describeModel() {
  if (described === field("model").value) return;
  if (described) showOwnInputs([]); // those of the model before it
  described = field("model").value;
  $("#model-summary").textContent = "";
  const reply = await describing.ask(`api/model?${new URLSearchParams({ name: described })}`);
  if (!reply || reply.error) return;
  $("#model-summary").textContent = `${reply.summary}.`;
  showOwnInputs(reply.columns);
  update();
}

async function update() {
  converting.cancel();
  dropStaleSearch();
  dropStaleUpload();
  describeModel();
  if (field("units").value !== units && !(await convert())) return;
  dropStaleSearch();
  showResults();
  save();
}

function open() {
  const unknown = restore();
  $("#beam .error").textContent = unknown.length ? `The address has no use for ${unknown.join(", ")}.` : "";
  described = null;
  update();
}

about.models.forEach(offerModel);
document.addEventListener("input", () => {
  $("#beam .error").textContent = "";
  update();
});
addEventListener("popstate", open);
for (const form of [$("#beam"), $("#sheet-form")]) form.addEventListener("submit", (event) => event.preventDefault());
open();

const { models = [], notes } = await request("api/options"); // the store may be slow, so this comes last
models.forEach(offerModel);
list($("#store-notes"), notes);
