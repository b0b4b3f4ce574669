// The search for bars. Its answer, or its refusal, goes as soon as anything that it rests on changes.
import { save } from "./address.js";
import { $, all, list, make, offer, short, starting, table } from "./dom.js";
import { showErrors } from "./errors.js";
import { OWN, about, beamRequest, field, fill, typed } from "./form.js";
import { Latest } from "./requests.js";
import { showResults } from "./results.js";

const latest = new Latest($("#search"));
let shown = ""; // the question that is answered, or is being answered
let forms = []; // for each layout, the fields that it sets

function question() {
  const { beam, ...how } = beamRequest();
  const { search_ffu, steel_price, frp_price, fixing_price, ...options } = typed("#search");
  const inputs = Object.entries(beam).filter(([name]) => about.search_inputs.includes(name) || name.startsWith(OWN));
  return {
    ...how,
    ...options,
    beam: { ...Object.fromEntries(inputs), ffu: search_ffu ?? beam.ffu },
    moment: beam.M_factored ?? "",
    prices: { steel_price, frp_price, fixing_price },
  };
}

function show(reply = {}) {
  const { layouts = [], costs, signs = {} } = reply;
  forms = reply.forms ?? [];
  showErrors($("#search .error"), reply, { moment: "M_factored", ffu: field("search_ffu").value ? "search_ffu" : "ffu" });
  const headers = ["FRP", "Steel", `Cost ${signs.cost}`, `Design (${signs.moment})`, "Design mode", "Governs", ""];
  table($("#layouts"), headers, layouts.map((layout, row) => {
    const bars = [layout.frp && `${layout.frp} FRP`, layout.steel && `${layout.steel} steel`].filter(Boolean).join(" and ");
    return [
      layout.frp || "–", layout.steel || "–", costs[row].toFixed(2), short(starting(layout, "design_strength")), layout.mode,
      `${layout.governs}, ${layout.utilisation.toFixed(2)}`,
      make("button", { type: "button", ariaLabel: `Use ${bars}`, onclick: () => use(forms[row]) }, "Use"),
    ];
  }));
  list($("#search-notes"), reply.notes);
  offer($("#layouts-download"), reply.csv, "layouts.csv");
  markUsed();
}

function markUsed() {
  all("#layouts tbody tr").forEach((row, index) => {
    const used = Object.entries(forms[index]).every(([name, text]) => field(name).value === text);
    row.setAttribute("aria-current", used);
    row.querySelector("button").textContent = used ? "In use" : "Use";
  });
}

/** A layout brings its bar size's own ffu. The search keeps the one that was typed, or it would be lowered twice. */
function use(form) {
  save();
  const lowersFfu = form.ffu && form.ffu !== field("ffu").value;
  fill({ search_ffu: field("search_ffu").value || (lowersFfu ? field("ffu").value : ""), ...form });
  shown = JSON.stringify(question());
  save({ newEntry: true });
  markUsed();
  showResults();
}

export function dropStaleSearch() {
  if (JSON.stringify(question()) === shown && field("units").value === question().units) return markUsed();
  shown = "";
  latest.cancel();
  show();
}

field("ffu").addEventListener("input", () => fill({ search_ffu: "" }));

$("#design").addEventListener("submit", async (event) => {
  event.preventDefault();
  show();
  shown = JSON.stringify(question());
  const reply = await latest.ask("api/design", question());
  if (reply) show(reply);
});
