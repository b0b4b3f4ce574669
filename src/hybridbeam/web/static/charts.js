// The map of failure modes, and the curve of moment against curvature.
import { make } from "./dom.js";

const COLOURS = ["#9fd0ee", "#f3b47f", "#e3b5cf", "#b8bec5"];
const LEFT = 56, TOP = 10, SIDE = 240;

function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

/** The place of a pair of values, on axes that run from zero to `most`. */
const place = (pair, most) => [LEFT + (SIDE * pair[0]) / most[0], TOP + SIDE - (SIDE * pair[1]) / most[1]];

function ticks(most) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = [1, 2, 5, 10].map((each) => each * power).find((each) => most / each <= 5);
  return Array.from({ length: Math.floor(most / step + 1e-9) + 1 }, (_, index) => +(index * step).toPrecision(3));
}

function axes(most, [across, up]) {
  return [
    shape("path", { d: `M${LEFT} ${TOP}v${SIDE}h${SIDE}`, fill: "none", stroke: "#57606a" }),
    ...ticks(most[0]).map((value) => shape("text", { x: place([value, 0], most)[0], y: TOP + SIDE + 15, "text-anchor": "middle" }, value)),
    ...ticks(most[1]).map((value) => shape("text", { x: LEFT - 6, y: place([0, value], most)[1] + 4, "text-anchor": "end" }, value)),
    shape("text", { x: LEFT + SIDE / 2, y: TOP + SIDE + 33, "text-anchor": "middle" }, across),
    shape("text", { transform: `translate(12 ${TOP + SIDE / 2}) rotate(-90)`, "text-anchor": "middle" }, up),
  ];
}

/** A dot with its name: below and to the right of it, or above and to the left where there is no room. */
function point(name, pair, most) {
  const [x, y] = place(pair, most), onTheRight = x > LEFT + 0.6 * SIDE;
  const label = onTheRight ? { x: x - 6, y: y - 8, "text-anchor": "end" } : { x: x + 8, y: Math.min(y + 12, TOP + SIDE - 6) };
  return [shape("circle", { cx: x, cy: y, r: 4.5, stroke: "white" }), shape("text", label, name)];
}

export function drawMap(svg, legend, map) {
  if (!map) return [svg, legend].forEach((element) => element.replaceChildren());
  const step = SIDE / map.cells.length, paths = map.modes.map(() => "");
  map.cells.forEach((row, j) => row.forEach((mode, i) => {
    paths[mode] += `M${LEFT + i * step} ${TOP + SIDE - j * step}h${step}v${-step}h${-step}z`;
  }));
  svg.setAttribute("aria-label", `This beam has ${map.beam[0].toFixed(2)}% steel and ${map.beam[1].toFixed(2)}% FRP`);
  svg.replaceChildren(
    ...paths.map((d, mode) => shape("path", { d, fill: COLOURS[mode], "shape-rendering": "crispEdges" })),
    ...axes(map.most, ["Steel ratio ρs (%)", "FRP ratio ρf (%)"]),
    ...point("this beam", map.beam, map.most),
  );
  const entries = map.modes.map((name, mode) => make("li", { style: `--colour: ${COLOURS[mode]}` }, name));
  legend.replaceChildren(...entries.filter((_, mode) => paths[mode]));
}

export function drawCurve(svg, curve, unit) {
  if (!curve) return svg.replaceChildren();
  const most = [0, 1].map((axis) => 1.1 * Math.max(...curve.line.map((pair) => pair[axis])));
  svg.replaceChildren(
    ...axes(most, [`Curvature (${curve.curvature_unit})`, `Moment (${unit})`]),
    shape("polyline", { points: curve.line.map((pair) => place(pair, most)).join(" "), fill: "none", stroke: "#0072b2", "stroke-width": 2 }),
    ...Object.entries(curve.points).flatMap(([name, pair]) => point(name, pair, most)),
  );
}
