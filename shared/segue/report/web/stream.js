// The history as a stream graph of artists: the thesis's Figure 2.1.
import { bandLabels } from "segue/band-labels";
import { chart } from "segue/chart";
import { ofStretch, ofTime } from "segue/colours";
import { h, section, tableOf } from "segue/dom";
import { ABOVE, BELOW, cuts, momentAt, timeFrame, timeMarks, weekRule } from "segue/timeline";
import { counted, month, name, names, number, plainNames, span } from "segue/words";

const STEP = 4; // pixels

/** The bands, stacked from 0 to `height`, at so many even steps of time. */
function stacked({ weeks, stream: { moments, bands } }, steps, height) {
  const edges = [-0.5, ...moments, weeks.length - 0.5];
  const curves = bands.map(({ heights }) =>
    d3.scaleLinear(edges, [heights[0], ...heights, heights.at(-1)]),
  );
  const xs = d3.quantize(d3.interpolate(-0.5, weeks.length - 0.5), steps + 1);
  const stack = d3
    .stack()
    .keys(d3.range(bands.length))
    .value((x, n) => curves[n](x));
  const layers = stack.order(d3.stackOrderInsideOut).offset(d3.stackOffsetSilhouette)(xs);
  const scale = d3.scaleLinear(d3.extent(layers.flat(2)), [4, height - 4]);
  return layers.map((layer, n) => ({
    ...bands[n],
    colour: ofTime(weeks, bands[n].middle, layer.index),
    points: layer.map(([low, high], step) => ({ x: xs[step], low: scale(low), high: scale(high) })),
  }));
}

const area = ({ points }, options) =>
  Plot.areaY(points, { x: "x", y1: "low", y2: "high", curve: "basis", ...options });

function graph(portrait, week, picked) {
  const { weeks, stream } = portrait;
  const most = plainNames(stream.bands.slice(0, 5).map((it) => it.artist));
  let pointed;
  const holder = chart(
    `Stream graph of your artists, ${span(weeks[0], weeks.at(-1))}. You played ${most} most.`,
    week,
    (width, narrow) => {
      const height = Math.min(narrow ? 380 : 460, 160 + 30 * stream.bands.length);
      const steps = Math.round(width / STEP);
      const layers = stacked(portrait, steps, height);
      const edge = d3
        .transpose(layers.map((it) => it.points))
        .map((column) => ({
          low: d3.min(column, (it) => it.low),
          high: d3.max(column, (it) => it.high),
        }));
      const x = (label) => (label.x / width) * weeks.length - 0.5;
      const marks = [
        timeMarks(portrait, width, height),
        layers.map((layer) =>
          area(layer, {
            fill: layer.colour,
            stroke: layer.colour,
            strokeWidth: 0.6,
            className: "band",
          }),
        ),
        Plot.text(bandLabels(layers, edge, width / steps), {
          x,
          y: "y",
          text: "text",
          fontSize: "size",
          fontWeight: 600,
          fill: "var(--on-band)",
          className: "names",
        }),
      ];
      const lit = () => layers.filter((_, n) => String(n) === picked());
      return {
        options: { ...timeFrame(weeks, height + ABOVE + BELOW, [0, height]), marks },
        overlay: () => [
          lit().map((layer) => [
            Plot.frame({ fill: "var(--paper)", fillOpacity: 0.75 }),
            area(layer, { fill: layer.colour, className: "picked" }),
          ]),
          pointed && area(pointed, { fill: "none", stroke: "var(--ink)" }),
          weekRule(week),
        ],
        at(x, y) {
          const step = Math.max(0, Math.min(Math.round(((x + 0.5) / weeks.length) * steps), steps));
          outline(layers.find(({ points }) => points[step].low <= y && y < points[step].high));
          const moment = momentAt(weeks, x);
          const about =
            pointed && `${counted(pointed.plays, "play")} in all · ${month(weeks[moment].start)}`;
          return { moment, tip: pointed && [h("b", {}, name(pointed.artist)), about] };
        },
      };
    },
  );
  function outline(layer) {
    if (layer === pointed) return;
    pointed = layer;
    holder.follow();
  }
  holder.addEventListener("pointerleave", () => outline(undefined));
  return holder;
}

function phaseList({ weeks, phases }, week) {
  const card = (phase, n) =>
    h(
      "li",
      { "--colour": ofStretch(weeks, phase) },
      h(
        "button",
        { type: "button", onclick: () => week.choose((phase.first + phase.last) / 2) },
        h("span.small", {}, h("b", {}, n + 1), span(weeks[phase.first], weeks[phase.last])),
        h("span", {}, names(phase.artists)),
      ),
    );
  return phases.length > 1 && h("ol.phase-list", { "aria-label": "Phases" }, phases.map(card));
}

export function streamSection(portrait, week) {
  const {
    weeks,
    stream: { bands },
  } = portrait;
  const choice = h(
    "select",
    { "aria-label": "Pick out an artist", onchange: () => holder.follow() },
    h("option", { value: "" }, "Pick out an artist"),
    bands.map((band, n) => h("option", { value: n }, band.artist)),
  );
  const holder = graph(portrait, week, () => choice.value);
  const rows = () =>
    bands.map((it) => [name(it.artist), number(it.plays), month(weeks[it.middle].start)]);
  return section(
    "history",
    "What you played",
    "Each band is an artist, and swells when you played them. Blue is long ago, and amber is lately.",
    holder,
    h(
      "div.caption",
      {},
      h(
        "p.small",
        {},
        "Your main artists. Busy times are drawn narrower than they were, so that quiet ones show too.",
        cuts(weeks).length > 0 && " A dotted line stands for a long silence.",
      ),
      choice,
    ),
    phaseList(portrait, week),
    tableOf("The artists as a table", ["Artist", "Plays", "Half played by"], rows),
  );
}
