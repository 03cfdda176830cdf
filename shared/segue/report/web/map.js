// The map: the weekly path (the thesis's Figure 2.3) over the field of transitions (Figure 2.5).
import { chart, legend } from "segue/chart";
import { ofCoherence, ofTime } from "segue/colours";
import { h, section, tableOf } from "segue/dom";
import { mapLabels } from "segue/map-labels";
import { KINDS, laidOut, marksOf, XY } from "segue/map-marks";
import { day, name, names, percent } from "segue/words";

function sheetChart(portrait, week) {
  const { weeks } = portrait;
  return chart(
    "Map of music with your weekly path. A summary and a table follow.",
    week,
    (width, narrow) => {
      const layout = laidOut(portrait, width, narrow);
      const { height, dots, trail, currents, present, ahead, cell } = layout;
      const size = narrow ? 11 : 13;
      const shaft = ahead.flatMap(({ x1, y1, x2, y2 }) =>
        d3
          .ticks(0, 1, 10)
          .map((t) => ({ x: x1 + t * (x2 - x1), y: y1 + t * (y2 - y1), rx: 5, ry: 5 })),
      );
      const taken = [
        ...present.map(({ x, y }) => ({ x, y: y - 9, rx: 17, ry: 17 })),
        ...shaft,
        ...trail.map(({ x, y }) => ({ x, y, rx: 0, ry: 0 })),
      ];
      const labels = mapLabels(layout.landmarks, taken, { width, height }, size);
      const chosen = (points) => points.filter((it) => it.moment === week.moment);
      return {
        options: {
          height,
          margin: 0,
          length: { type: "identity" },
          x: { domain: [0, width], axis: null },
          y: { domain: [height, 0], axis: null },
          marks: marksOf(layout, labels, size),
        },
        overlay: () => [
          Plot.line([...chosen(trail), ...chosen(dots)], {
            ...XY,
            stroke: "var(--ink)",
            strokeWidth: 1,
          }),
          Plot.dot(chosen(dots), { ...XY, r: 3.5, fill: "var(--ink)" }),
          Plot.dot(chosen(trail), {
            ...XY,
            r: 8,
            fill: "colour",
            stroke: "var(--ink)",
            strokeWidth: 2,
            className: "chosen",
          }),
        ],
        at(x, y) {
          const away = (it) => Math.hypot(it.x - x, it.y - y);
          const within = (points, reach) =>
            d3.least(
              points.filter((it) => away(it) < reach),
              away,
            );
          const near =
            within([...dots, ...trail, ...labels.map((it) => ({ ...it, ...it.box }))], 14) ??
            within(currents, cell / 2);
          if (!near) return null;
          if (near.artist) return { tip: [h("b", {}, name(near.artist)), KINDS[near.kind].about] };
          if (near.point)
            return {
              tip: [
                h("b", {}, `Coherence ${near.coherence.toFixed(2)}`),
                "of the listeners who started near here",
              ],
            };
          return {
            moment: near.moment,
            tip: [
              h("b", {}, `Week of ${day(weeks[near.moment].start)}`),
              names(weeks[near.moment].artists),
            ],
          };
        },
      };
    },
  );
}

export function mapSection(portrait, week) {
  const { weeks, sheet } = portrait;
  const ramp = (colour, stops) => ({ "--ramp": stops.map(colour).join() });
  const moments = d3.quantize(d3.interpolate(0, weeks.length - 1), 5);
  const rows = () =>
    sheet.landmarks.map(({ artist, kind, point: [a, b] }) => {
      const closest = d3.minIndex(sheet.trail, (it) => it && Math.hypot(it[0] - a, it[1] - b));
      return [name(artist), KINDS[kind].about, day(weeks[closest].start)];
    });
  return section(
    "map",
    "Where you have been",
    "Music that is played together lies close together. Your weeks wander across it, and the small arrows show which way other listeners moved from each spot.",
    sheet.heading && h("p.heading", {}, sheet.heading),
    h("div.sheet", {}, sheetChart(portrait, week)),
    legend(
      ["ramp", "Your path, first week to last", ramp((it) => ofTime(weeks, it), moments)],
      ["ring", "The chosen week"],
      sheet.move && ["dashes", "Your transition"],
      sheet.ahead && ["ahead", "Where listeners like you went"],
      sheet.currents.length > 0 && [
        "ramp",
        "Others’ moves, from scattered to coherent",
        ramp(ofCoherence, [0.4, 0.6, 0.8, 1]),
      ],
    ),
    h(
      "p.small",
      {},
      `The map has more dimensions than a screen. This slice shows ${percent(sheet.shown)} of your movement.`,
      !sheet.currents.length &&
        " Too few other listeners have moved through it for their moves to be shown.",
    ),
    tableOf("The map as a table", ["Artist", "To you", "Your path came closest"], rows),
  );
}
