// Every week's distance from the chosen one, against that week's deviation: the thesis's Figure 2.2.
import { chart, legend } from "segue/chart";
import { ofTime } from "segue/colours";
import { fill, h, section, tableOf } from "segue/dom";
import { momentAt, timeFrame, timeMarks, weekRule } from "segue/timeline";
import { byStrangeness, distance } from "segue/week";
import { counted, day, names, number } from "segue/words";

export function distanceSection(portrait, week) {
  const { weeks } = portrait;
  const placed = weeks.map((it, moment) => ({ ...it, moment })).filter((it) => it.centroid);
  if (placed.length < 2) return null;
  const nearest = (moment) => d3.least(placed, (it) => Math.abs(it.moment - moment));
  // One scale for every choice, so that the line moves and the axis does not.
  const outliers = byStrangeness(placed).slice(-20);
  const top =
    1.04 *
    d3.max(placed, (one) =>
      Math.max(1, one.deviation, ...outliers.map((other) => distance(one, other))),
    );
  const summary = h("p.small");
  let origin, series;

  function measure() {
    origin = nearest(week.moment);
    series = weeks.map((it, moment) => ({
      ...it,
      moment,
      away: it.centroid ? distance(it, origin) : NaN,
    }));
    const beyond = d3.sum(series, (it) => it.away > origin.deviation);
    const standIn =
      origin.moment === week.moment
        ? ""
        : "The chosen week has no play on the map, so the nearest stands in. ";
    fill(
      summary,
      `${standIn}${number(beyond)} of ${counted(placed.length, "week")} ${beyond === 1 ? "lies" : "lie"} outside the range of the week of ${day(origin.start)}.`,
    );
    table.refresh();
  }
  const rows = () =>
    series
      .filter((it) => it.centroid)
      .map((it) => [
        day(it.start),
        number(it.plays),
        number(it.away),
        number(it.deviation),
        names(it.artists),
      ]);
  const table = tableOf(
    "The weeks as a table",
    ["Week of", "Plays", "Distance", "Deviation", "Most played"],
    rows,
  );
  week.follow(measure);
  measure();

  const holder = chart(
    "Line chart of each week’s distance from the chosen week. A summary and a table follow.",
    week,
    (width, narrow) => ({
      options: {
        ...timeFrame(weeks, narrow ? 280 : 340, [0, top]),
        marks: [
          timeMarks(portrait, width, top),
          Plot.gridY({ ticks: 4, stroke: "var(--line)", strokeOpacity: 1 }),
          Plot.text(d3.ticks(0, top, 4).slice(1), {
            y: (it) => it,
            text: String,
            frameAnchor: "left",
            dy: -7,
            fontSize: 11,
            fill: "var(--soft)",
          }),
        ],
      },
      overlay: () => [
        Plot.rect([origin], { y1: 0, y2: "deviation", fill: "var(--agreed)", fillOpacity: 0.12 }),
        Plot.ruleY([origin.deviation], {
          stroke: "var(--agreed)",
          strokeWidth: 1.5,
          strokeDasharray: "5 4",
          className: "deviation",
        }),
        weekRule(week),
        Plot.line(series, {
          x: "moment",
          y: "away",
          stroke: "var(--soft)",
          strokeWidth: 1,
          strokeOpacity: 0.55,
          className: "distances",
        }),
        Plot.dot(series, {
          x: "moment",
          y: "away",
          fill: (it) => ofTime(weeks, it.moment),
          r: Math.max(1.5, Math.min(4, (0.6 * width) / weeks.length)),
        }),
      ],
      at(x) {
        const { moment, start, away, artists } = series[nearest(momentAt(weeks, x)).moment];
        return {
          moment,
          tip: [h("b", {}, `${day(start)} · ${number(away)} away`), names(artists)],
        };
      },
    }),
  );
  return section(
    "distance",
    "How far you travelled",
    "Each dot is a week, and its height is its distance from the week that you choose. Inside the band, it is no further off than that week’s own songs were.",
    holder,
    h(
      "div.caption",
      {},
      summary,
      legend(["dot", "Distance"], ["range", "The chosen week’s range (its deviation)"]),
    ),
    table,
  );
}
