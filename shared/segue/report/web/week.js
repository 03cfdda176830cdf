// The chosen week, which all three charts follow, and the bar that moves it.
import { ofTime } from "segue/colours";
import { fill, h } from "segue/dom";
import { icon } from "segue/icons";
import { counted, day, names, plainNames } from "segue/words";

const PLAY_SECONDS = 15;

export const distance = (one, other) =>
  Math.hypot(...one.centroid.map((value, axis) => value - other.centroid[axis]));

/** These weeks, from the nearest to their centre to the furthest. */
export function byStrangeness(placed) {
  const centroid = d3.transpose(placed.map((week) => week.centroid)).map((axis) => d3.mean(axis));
  return d3.sort(placed, (week) => distance(week, { centroid }));
}

/** A typical week before the transition, from which the move shows best. */
function opening({ weeks, move, phases }) {
  const stretch = move?.before ?? phases[0];
  if (!stretch) return weeks.length - 1;
  const placed = weeks.slice(stretch.first, stretch.last + 1).filter((week) => week.centroid);
  return weeks.indexOf(byStrangeness(placed)[0]);
}

export function chosenWeek(portrait) {
  const followers = [];
  const week = {
    moment: opening(portrait),
    follow: (follower) => followers.push(follower),
    choose(moment) {
      week.moment = Math.max(0, Math.min(Math.round(moment), portrait.weeks.length - 1));
      followers.forEach((follower) => follower());
    },
  };
  return week;
}

function playButton(week, last) {
  let timer;
  const control = h("button.round", { type: "button", onclick: () => set(!timer) });
  function set(playing) {
    clearInterval(timer);
    timer = playing && setInterval(step, Math.min(400, Math.max(40, (1000 * PLAY_SECONDS) / last)));
    if (playing && week.moment === last) week.choose(0);
    fill(control, icon(playing ? "pause" : "play")).ariaLabel = playing
      ? "Pause"
      : "Play through the weeks";
  }
  const step = () =>
    week.moment < last && control.isConnected ? week.choose(week.moment + 1) : set(false);
  set(false);
  return Object.assign(control, { stop: () => set(false) });
}

export function weekBar({ weeks }, week) {
  const last = weeks.length - 1;
  const play = playButton(week, last);
  const oninput = () => {
    play.stop();
    week.choose(slider.value);
  };
  const slider = h("input", {
    type: "range",
    min: 0,
    max: last,
    "aria-label": "Chosen week",
    oninput,
  });
  const [when, what] = [h("b"), h("span")];
  const bar = h("div.week-bar", {}, last > 0 && [play, slider], h("p", {}, when, what));
  function update() {
    const { start, plays, artists } = weeks[week.moment];
    slider.value = week.moment;
    bar.style.setProperty("--colour", ofTime(weeks, week.moment));
    fill(when, `Week of ${day(start)} · ${counted(plays, "play")}`);
    fill(what, plays ? names(artists) : "Silence");
    slider.ariaValueText = `${when.textContent}. ${plainNames(artists)}`;
  }
  week.follow(update);
  update();
  return bar;
}
