// The history in a sentence and four figures.
import { ofStretch, ofTime } from "segue/colours";
import { h } from "segue/dom";
import { longMonth, name, names, number, span } from "segue/words";

// From here on, the two sides of a transition lie further apart than their weeks scatter.
const CLEAR_RATIO = 1;

function headline({ weeks, move, phases, stream }) {
  const lit = (artist, colour) => h("em", { "--colour": colour }, name(artist));
  const side = (stretch) => lit(stretch.artists[0], ofStretch(weeks, stretch));
  const [from, to] = move ? [move.before, move.after] : [phases[0], phases.at(-1)];
  if (from?.artists[0] !== to?.artists[0]) return ["From ", side(from), " to ", side(to)];
  const [{ artist, middle }] = stream.bands;
  return ["At home with ", lit(artist, ofTime(weeks, middle))];
}

function story({ weeks, move, sheet }) {
  if (!sheet) return "This is what you have played so far.";
  if (!move) {
    const placed = weeks.filter((week) => week.centroid).length;
    return placed < 52
      ? `Segue looks for a transition in your taste once it has 52 weeks of your listening on the map. It has ${placed} so far.`
      : "Your taste has stayed in one place, so there is no transition to show.";
  }
  const [began, ended] = [move.before.last + 1, move.after.first].map((moment) =>
    longMonth(weeks[moment].start),
  );
  const how = move.ratio >= CLEAR_RATIO ? "your taste moved" : "your taste drifted a little,";
  return [
    `Between ${began.replace(ended.slice(-5), "")} and ${ended} ${how} from the music around `,
    names(move.before.artists),
    " to that around ",
    names(move.after.artists),
    ".",
  ];
}

export function overture(portrait) {
  const { weeks, listens, artists, phases } = portrait;
  const figures = {
    listen: listens,
    artist: artists,
    week: weeks.filter((week) => week.plays).length,
    phase: phases.length,
  };
  const figure = ([noun, count]) =>
    count > 0 && h("li", {}, h("b", {}, number(count)), ` ${noun}${count === 1 ? "" : "s"}`);
  return h(
    "div.overture",
    {},
    h("p.eyebrow", {}, span(weeks[0], weeks.at(-1))),
    h("h1", {}, headline(portrait)),
    h("p.lede", {}, story(portrait)),
    h("ul.totals", {}, Object.entries(figures).map(figure)),
  );
}
