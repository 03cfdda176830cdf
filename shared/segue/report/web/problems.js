// What went wrong, in a listener's words.
import { button, fill, h } from "segue/dom";
import { Refusal } from "segue/sources";

const DOWN = "Segue is not answering just now.";
const WORDS = {
  unavailable: DOWN,
  deadline_exceeded: DOWN,
  unauthorized: "This token is not valid. It may have been replaced by a newer one.",
  rate_limited: "Too many requests at once. Wait a few seconds.",
  no_model: "Segue has no map of music yet, so it cannot suggest anything.",
  off_the_map: "None of the music that counts toward your taste is on the map yet.",
};
const LASTING = ["no_model", "off_the_map", "forbidden"];

export function inWords(error) {
  if (error instanceof Refusal) return WORDS[error.code] ?? error.message;
  console.error(error);
  return "This page met something that it cannot show.";
}

export function problem(error, retry) {
  const passing = !LASTING.includes(error.code);
  return h(
    "div.notice",
    { role: passing && "alert" },
    h("p", {}, inWords(error)),
    passing && button("Try again", retry),
  );
}

/** Returns a function that fills `holder` anew. Of answers that overlap, the last asked for wins. */
export function loader(holder, ask, show) {
  let latest;
  return async function load() {
    const mine = (latest = Symbol());
    holder.setAttribute("aria-busy", true);
    const content = await ask()
      .then(show)
      .catch((error) => problem(error, load));
    if (mine === latest) fill(holder, content).removeAttribute("aria-busy");
  };
}
