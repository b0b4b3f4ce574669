// One beam's results: its strength, drawing, checks and charts.
import { drawCurve, drawMap } from "./charts.js";
import { $, list, make, short, starting, table } from "./dom.js";
import { showErrors } from "./errors.js";
import { beamRequest, labelOf, typed } from "./form.js";
import { Latest } from "./requests.js";

const MODES = { p_crushing: "crushing", p_rupture: "rupture", p_debonding: "debonding" };
const latest = new Latest($("main"));
let shown = "";

const percent = (chance) => (chance > 0.99 ? "over 99%" : `${Math.round(100 * chance)}%`);

export async function showResults() {
  const asked = beamRequest(), { beam, ...how } = asked;
  $("#sheet").search = new URLSearchParams({ ...beam, ...how, ...typed("#sheet-form") });
  if (JSON.stringify(asked) === shown) return;
  shown = JSON.stringify(asked);
  const reply = await latest.ask("api/beam", asked);
  if (!reply) return;
  if (reply.error) shown = ""; // so that the same beam is asked for again, should the server come back
  showErrors($("#result .error"), reply);
  $("#sheet-form").hidden = Boolean(reply.error);
  showStrength(reply);
  showChecks(reply);
  showCharts(reply);
}

function showStrength(reply) {
  const moment = (start) => (starting(reply, start) == null ? "–" : `${short(starting(reply, start))} ${reply.unit}`);
  const low = starting(reply, "Mu_low");
  const chances = Object.entries(MODES).filter(([key]) => reply[key] >= 0.005);
  $("#strength").textContent = moment("Mu_pred");
  $("#interval").textContent = low == null ? "–" : `${short(low)} to ${moment("Mu_high")}`;
  $("#mode").textContent = reply.mode ?? "–";
  $("#chances").textContent = chances.map(([key, mode]) => `${mode} ${percent(reply[key])}`).join(", ");
  $("#design-strength").textContent = moment("design_strength");
  $("#design-mode").textContent = reply.design_mode ? `at ${reply.design_mode}, with ${reply.design_basis}` : "";
  $("#drawing").innerHTML = reply.drawing ?? "";
  const range = reply.in_range ? "Inside the range of the tests." : `Outside the tested range: ${reply.outside}.`;
  list($("#notes"), reply.error ? [] : [range, ...reply.notes]);
}

function showChecks({ checks = [], passes, governs, utilisation }) {
  const made = checks.filter((check) => check.ratio != null), others = checks.filter((check) => check.ratio == null);
  const amount = (value, unit) => `${short(value)} ${unit}`;
  const judged = made.some((check) => check.name === "strength" || check.status === "fails"); // no pass without a load
  const verdict = `${passes ? "Passes the checks made" : "Fails"}: ${governs} governs, at ${utilisation?.toFixed(2)}.`;
  Object.assign($("#verdict"), { textContent: judged ? verdict : "", className: passes ? "passes" : "fails" });
  table($("#checks"), ["Check", "Demand", "Limit", "Ratio"], made.map(({ title, demand, limit, unit, ratio, status }) => [
    title, amount(demand, unit), amount(limit, unit), make("span", { className: status }, `${ratio.toFixed(2)} ${status}`),
  ]));
  const inWords = (needs) => needs.replace(/M_([a-z]+)/g, "a $1 moment");
  list($("#not-made"), others.map(({ title, needs }) => `Not checked: ${title}. It needs ${inWords(needs)}.`));
}

function showCharts({ map, curve, unit }) {
  drawMap($("#map"), $("#legend"), map?.cells && map);
  $("#map-needs").textContent = map?.needs ? `For a map, give ${map.needs.map(labelOf).join(", ")}.` : "";
  drawCurve($("#curve"), curve, unit);
  const ductility = curve?.ductility ? [`The curvature at failure is ${curve.ductility.toFixed(1)} times that at yield.`] : [];
  list($("#curve-notes"), [...ductility, ...(curve?.notes ?? [])]);
}
