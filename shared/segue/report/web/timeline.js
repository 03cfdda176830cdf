// The time axis of the stream graph and of the distance chart, with the phases and the transition.
import { ofStretch } from "segue/colours";
import { day, month } from "segue/words";

const WEEK_MS = 7 * 86_400_000;
// Ticks come every so many months, or on every week of a short history.
const STRIDES = [1, 2, 3, 6, 12, 24, 60, 120];
const SHORT_WEEKS = 10;
const TICK_PIXELS = 84;

export const ABOVE = 44;
export const BELOW = 26;

/** Plot's options for a chart over time, whose values lie in `domain`. */
export const timeFrame = (weeks, height, domain) => ({
  height,
  margin: 0,
  marginTop: ABOVE,
  marginBottom: BELOW,
  x: { domain: [-0.5, weeks.length - 0.5], axis: null },
  y: { domain, axis: null },
});

/** The moments before which a long silence was cut short. */
export const cuts = (weeks) =>
  d3
    .range(1, weeks.length)
    .filter((n) => new Date(weeks[n].start) - new Date(weeks[n - 1].start) > WEEK_MS);

export const momentAt = (weeks, x) => Math.max(0, Math.min(Math.round(x), weeks.length - 1));

function ticks(weeks, width) {
  const pixels = width / weeks.length;
  const stride = STRIDES.find(
    (months) => months * 4.3 * pixels >= (months < 12 ? TICK_PIXELS : 48),
  );
  const period = ({ start }) => Math.floor(d3.utcMonth.count(0, new Date(start)) / stride);
  const isShort = weeks.length < SHORT_WEEKS;
  const found = [];
  weeks.forEach((week, moment) => {
    if (!isShort && (!moment || period(week) === period(weeks[moment - 1]))) return;
    const text = isShort
      ? day(week.start)
      : stride < 12
        ? month(week.start)
        : week.start.slice(0, 4);
    const room = text.length * 7;
    const isFree = !found.length || (moment - found.at(-1).moment) * pixels >= room + 12;
    const fits = Math.min(moment + 0.5, weeks.length - moment - 0.5) * pixels >= room / 2;
    if (isFree && fits) found.push({ moment, text });
  });
  return found;
}

/** To lie under a chart's own marks. `top` is the highest value of its scale. */
export function timeMarks({ weeks, phases, move }, width, top) {
  const pixels = width / weeks.length;
  const dates = ticks(weeks, width);
  const numbered = phases.map((phase, n) => ({
    ...phase,
    n: n + 1,
    room: (phase.last - phase.first + 1) * pixels,
  }));
  const passage = move ? [[move.before.last + 0.5, move.after.first - 0.5]] : [];
  const ends = { x1: (it) => it.first - 0.5, x2: (it) => it.last + 0.5 };
  return [
    Plot.rect(passage, {
      x1: "0",
      x2: "1",
      insetTop: -14,
      fill: "var(--wash)",
      className: "transition",
    }),
    Plot.text(passage, {
      x: (it) => d3.mean(it),
      text: () => "Transition",
      frameAnchor: "top",
      dy: -8,
      fill: "var(--soft)",
      fontStyle: "italic",
    }),
    Plot.ruleX(dates, { x: "moment", stroke: "var(--line)" }),
    Plot.text(dates, {
      x: "moment",
      text: "text",
      frameAnchor: "bottom",
      dy: 20,
      fill: "var(--soft)",
    }),
    Plot.ruleX(cuts(weeks), {
      x: (n) => n - 0.5,
      stroke: "var(--soft)",
      strokeDasharray: "2 4",
      className: "cut",
    }),
    Plot.ruleY(numbered, {
      ...ends,
      y: top,
      dy: -20,
      stroke: (it) => ofStretch(weeks, it),
      strokeWidth: 5,
      insetLeft: 1,
      insetRight: 1,
      className: "phases",
    }),
    Plot.text(
      numbered.filter((it) => it.room > 14),
      {
        x: ends.x1,
        text: (it) => (it.room > 60 ? `Phase ${it.n}` : `${it.n}`),
        frameAnchor: "top",
        textAnchor: "start",
        dx: 1,
        dy: -39,
        fill: "var(--soft)",
      },
    ),
  ];
}

export const weekRule = (week) =>
  Plot.ruleX([week.moment], {
    stroke: "var(--ink)",
    strokeWidth: 1.25,
    insetTop: -14,
    className: "chosen",
  });
