// The page's state is its address, so that it can be reloaded, gone back to and sent.
import { all } from "./dom.js";
import { BEAM, OWN, about, field, fill, offerModel, showOwnInputs, typed, units } from "./form.js";

export function save({ newEntry = false } = {}) {
  const query = `?${new URLSearchParams({ ...typed(), units })}`;
  if (query !== location.search) history[newEntry ? "pushState" : "replaceState"](null, "", query);
}

/** An address that names no part of a beam shows the example. One that does shows that beam, and nothing more. */
export function restore() {
  const { model = "default", units: asked, ...given } = Object.fromEntries(new URLSearchParams(location.search));
  const system = asked?.toLowerCase() === "us" ? "us" : "si";
  const ownInputs = Object.keys(given).filter((name) => name.startsWith(OWN));
  showOwnInputs(ownInputs.map((name) => name.slice(OWN.length)));
  offerModel(model);

  const beamNames = all(`:is(${BEAM}) [name]`).map((input) => input.name);
  const emptied = beamNames.some((name) => name in given) ? beamNames.map((name) => [name, ""]) : [];
  fill({ ...about.example[system], catalogue: "", ...Object.fromEntries(emptied), ...given, model, units: system }, system);
  return Object.keys(given).filter((name) => !field(name));
}
