// Chooses what the page shows.
import { button, fill, h } from "segue/dom";
import { distanceSection } from "segue/distance";
import { futureSections } from "segue/future";
import { mapSection } from "segue/map";
import { overture } from "segue/overture";
import { problem } from "segue/problems";
import { credentials, remember } from "segue/session";
import { signIn } from "segue/sign-in";
import { liveSource, savedSource } from "segue/sources";
import { connecting, firstSteps, noMap } from "segue/steps";
import { streamSection } from "segue/stream";
import { chosenWeek, weekBar } from "segue/week";
import { day, name } from "segue/words";

const LINKS = {
  history: "History",
  distance: "Distance",
  map: "Map",
  next: "Play next",
  journey: "Journey",
};
const answers = JSON.parse(document.getElementById("answers").textContent);
const main = document.querySelector("main");
let latest;

async function open() {
  const mine = (latest = Symbol());
  const known = answers ? null : credentials();
  if (!answers && !known) return show(null, signIn(enter));
  show(null, h("p.waiting", { role: "status" }, "Reading your history…"));
  let source, content;
  try {
    source = answers ? savedSource(answers) : await liveSource(known.token, known.user);
    content = await pageOf(source);
  } catch (error) {
    if (error.code === "unauthorized") content = signIn(enter, error);
    else
      content = h(
        "div.overture",
        {},
        h("h1", {}, "This page cannot be shown"),
        problem(error, open),
      );
  }
  if (mine === latest) show(source, content);
}

async function pageOf(source) {
  const portrait = await source.portrait().catch((error) => {
    if (error.code !== "unknown_user") throw error;
  });
  if (!portrait?.weeks.length) return firstSteps(source, open);
  const week = chosenWeek(portrait);
  const places = portrait.sheet && [distanceSection(portrait, week), mapSection(portrait, week)];
  return [
    overture(portrait),
    h("div.past", {}, weekBar(portrait, week), streamSection(portrait, week), places),
    portrait.sheet ? null : noMap(portrait),
    portrait.model && futureSections(source),
    source.saved ? null : connecting(source),
  ];
}

function show(source, content) {
  fill(main, content);
  document.title = source ? `${source.user} · Segue` : "Segue";
  const present = Object.keys(LINKS).filter((id) => document.getElementById(id));
  fill(document.querySelector("nav"), present.length > 1 && present.map(link));
  fill(document.querySelector(".account"), source && account(source));
}

function link(id) {
  // Following it would add a history entry, which would lack the token.
  const onclick = (event) => {
    event.preventDefault();
    document.getElementById(id).scrollIntoView();
    document.getElementById(`${id}-title`).focus({ preventScroll: true });
  };
  return h("a", { href: `#${id}`, onclick }, LINKS[id]);
}

const account = ({ user, saved }) => [
  name(user),
  saved ? h("span", {}, `Saved ${day(saved)}`) : button("Sign out", () => enter(null), ".quiet"),
];

async function enter(token) {
  remember(token && { token });
  await open();
  (main.querySelector("#token") ?? main).focus({ preventScroll: true });
}

addEventListener("hashchange", open);
open();
