// What is drawn on the map, and where.
import { ofCoherence, ofTime } from "segue/colours";
import { isFree } from "segue/labels";

export const KINDS = {
  played: { fill: "var(--ink)", fontWeight: 500, about: "You play them" },
  ahead: { fill: "var(--ahead)", fontWeight: 700, about: "Where listeners like you went" },
  other: { fill: "var(--soft)", fontWeight: 400, about: "Nearby on the map" },
};
const HALO = { stroke: "var(--card)", strokeWidth: 4, strokeLinejoin: "round" };
const COLUMNS = 15; // of the field's grid
export const XY = { x: "x", y: "y" };

/** Everything in pixels. On a phone the sheet is turned, so that its long side runs down. */
export function laidOut({ weeks, sheet }, width, narrow) {
  const [long, short] = sheet.reach;
  const unit = width / 2 / (narrow ? short : long);
  const at = ([a, b]) =>
    narrow
      ? { x: (short + b) * unit, y: (long + a) * unit }
      : { x: (long + a) * unit, y: (short - b) * unit };
  const timed = (points) =>
    points.flatMap((point, moment) =>
      point ? { ...at(point), moment, colour: ofTime(weeks, moment) } : [],
    );
  const arrow = (from, to) => ({ x1: at(from).x, y1: at(from).y, x2: at(to).x, y2: at(to).y });
  return {
    height: Math.round(2 * unit * (narrow ? long : short)),
    cell: (2 * long * unit) / COLUMNS,
    dots: timed(sheet.points),
    trail: timed(sheet.trail),
    landmarks: sheet.landmarks.map((it) => ({ ...it, ...at(it.point) })),
    currents: sheet.currents.map((it) => ({
      ...it,
      ...at(it.point),
      rotate: (narrow ? 180 : 90) - it.angle,
    })),
    move: sheet.move ? [arrow(...sheet.move)] : [],
    ahead: sheet.ahead ? [arrow(sheet.present, sheet.ahead)] : [],
    present: sheet.present ? [at(sheet.present)] : [],
  };
}

export function marksOf({ cell, dots, trail, currents, move, ahead, present }, labels, size) {
  const ends = { x1: "x1", y1: "y1", x2: "x2", y2: "y2" };
  const path = { ...XY, z: null, curve: "catmull-rom", strokeLinecap: "round" };
  const boxes = labels.map((it) => it.box);
  const uncovered = currents.filter(({ x, y }) =>
    isFree({ x, y, rx: cell / 6, ry: cell / 10 }, boxes, 0),
  );
  return [
    Plot.vector(uncovered, {
      ...XY,
      rotate: "rotate",
      length: (it) => cell * (0.16 + 0.28 * it.flatness),
      stroke: (it) => ofCoherence(it.coherence),
      strokeWidth: size / 7.5,
      className: "currents",
    }),
    Plot.dot(dots, { ...XY, r: size / 4, fill: "colour", fillOpacity: 0.5, className: "weeks" }),
    Plot.line(trail, { ...path, stroke: "var(--card)", strokeWidth: 9 }),
    Plot.line(trail, { ...path, stroke: "colour", strokeWidth: 5, className: "trail" }),
    Plot.arrow(move, {
      ...ends,
      stroke: "var(--ink)",
      strokeWidth: 1.5,
      strokeDasharray: "4 4",
      headLength: 12,
      className: "move",
    }),
    Plot.arrow(ahead, { ...ends, stroke: "var(--card)", strokeWidth: 8, headLength: 4 }),
    Plot.arrow(ahead, {
      ...ends,
      stroke: "var(--ahead)",
      strokeWidth: 4,
      headLength: 7,
      className: "ahead",
    }),
    Plot.dot(present, { ...XY, r: 7, fill: "var(--ink)", stroke: "var(--card)", strokeWidth: 2.5 }),
    Object.entries(KINDS).map(([kind, { fill, fontWeight }]) => {
      const own = labels.filter((it) => it.kind === kind);
      return [
        Plot.dot(
          own.filter((it) => !it.beyond),
          { ...XY, r: 2, fill, symbol: "square" },
        ),
        Plot.text(own, {
          x: (it) => it.box.x,
          y: (it) => it.box.y,
          text: "text",
          fill,
          fontWeight,
          fontSize: size,
          ...HALO,
          className: "names",
        }),
      ];
    }),
    Plot.text(present, {
      ...XY,
      text: () => "Now",
      dy: -17,
      fontSize: size + 1,
      fontWeight: 700,
      fontStyle: "italic",
      fill: "var(--ink)",
      ...HALO,
    }),
  ];
}
