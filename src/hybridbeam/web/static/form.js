// The fields. They hold text: only the server reads numbers and converts units.
import { $, all, choices, make } from "./dom.js";
import { request } from "./requests.js";

export const about = await request("api/form");
export const OWN = "input."; // before the name of a model's own input
export const BEAM = "#beam .fields[id], #load-fields";

/** The system that the fields are in. The list of units is ahead of it until the server has converted them. */
export let units = "si";

export const field = (name) => document.getElementsByName(name)[0];
export const labelOf = (name) => field(name)?.closest("label").querySelector("span").textContent ?? name;

function labelled({ name, label, hint = "", choices: pairs = [], signs = {}, numeric = false }) {
  const input = pairs.length
    ? make("select", { name }, ...choices(pairs))
    : make("input", { name, placeholder: hint, inputMode: numeric ? "decimal" : "text", spellcheck: false });
  const unit = make("span", { className: "unit" });
  Object.assign(unit.dataset, signs);
  return make("label", {}, make("span", {}, label, unit), input, make("small", { role: "alert" }));
}

for (const [place, fields] of Object.entries(about.groups)) $(`#${place}`).append(...fields.map(labelled));

/** The text of each field within these places that is not empty. */
export function typed(places = "#beam, #design, #sheet-form") {
  const inputs = all(`:is(${places}) [name]`).filter((input) => input.value.trim());
  return Object.fromEntries(inputs.map((input) => [input.name, input.value]));
}

export const beamRequest = () => ({ beam: typed(BEAM), model: field("model").value, units });

export function offerModel(name) {
  const list = field("model");
  if (![...list.options].some((option) => option.value === name)) list.append(...choices([[name, name]]));
}

/** Fields for the inputs that only this model takes. Those of other models are set aside with their text. */
const ownFields = new Map();
export function showOwnInputs(columns) {
  for (const column of columns.filter((each) => !ownFields.has(each))) {
    ownFields.set(column, labelled({ name: OWN + column, label: column }));
  }
  $("#own-fields").replaceChildren(...columns.map((column) => ownFields.get(column)));
}

/** Put text in fields, as values in a system of units. Each part of the beam that has a value is unfolded. */
export function fill(values, system = units) {
  units = system;
  for (const unit of all(".unit")) unit.textContent = unit.dataset[units] ? ` (${unit.dataset[units]})` : "";
  for (const [name, text] of Object.entries(values)) {
    const input = field(name);
    if (!input?.matches("input:not([type=file]), select, textarea") || input.value === text) continue;
    input.value = text;
    if (text && input.closest("#beam")) unfold(input);
  }
}

export function unfold(element) {
  for (const details of all("details")) details.open ||= details.contains(element);
}
