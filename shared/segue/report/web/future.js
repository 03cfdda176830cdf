// What to play next: recommendations with the adventure slider, and the journey.
import { ofTime } from "segue/colours";
import { announce, button, h, section } from "segue/dom";
import { feedbackOf } from "segue/feedback";
import { icon } from "segue/icons";
import { loader } from "segue/problems";
import { searchMenu } from "segue/search";
import { counted, name } from "segue/words";

const STOPS = ["Close to home", "A little further", "Halfway out", "Well away", "Far afield"];
const FORMATS = { m3u8: "M3U", xspf: "XSPF", jspf: "JSPF" };

function songRow(song, feedback) {
  const [status, fault] = [h("span.status"), h("p.fault", { role: "alert" })];
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("p.song", {}, h("b", {}, name(song.track)), " ", name(song.artist), status),
      h("p.small.reason", {}, song.reason),
      feedback && fault,
    ),
    h("div.actions", {}, feedback?.buttons(song, status, fault), searchMenu(song)),
  );
}

function recommendations(source, feedback, renew) {
  const [holder, label] = [h("div.answer"), h("output", { for: "adventure", "aria-hidden": true })];
  const describe = () => (label.value = slider.ariaValueText = STOPS[slider.value]);
  const change = async () => {
    await load();
    announce(`New suggestions: ${STOPS[slider.value]}`);
  };
  const slider = h("input", {
    id: "adventure",
    type: "range",
    min: 0,
    max: STOPS.length - 1,
    value: 0,
    oninput: describe,
    onchange: change,
  });
  const load = loader(
    holder,
    () => source.recommend(slider.value),
    ({ items, note }) => {
      renew.hidden = true;
      return [
        h(
          "ol.songs",
          {},
          items.map((song) => songRow(song, feedback)),
        ),
        note && h("p.small", {}, note),
      ];
    },
  );
  renew.addEventListener("click", () => {
    slider.focus();
    change();
  });
  describe();
  load();
  return section(
    "next",
    "What to play next",
    "One song each by artists whom you have never played.",
    h("div.adventure.card", {}, h("label", { for: "adventure" }, "Adventure"), slider, label),
    holder,
    renew,
  );
}

function download(ending, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: `segue-journey.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function journey({ items, note, files }) {
  const save = ([ending, format]) =>
    Object.assign(
      button([icon("download"), format], () => download(ending, files[ending])),
      { ariaLabel: `Download the ${counted(items.length, "song")} as ${format}` },
    );
  const stop = (song, n) => {
    const row = songRow(song);
    row.classList.toggle("again", song.reason === items[n - 1]?.reason);
    row.style.setProperty("--colour", ofTime(items, n));
    return row;
  };
  return [
    items.length > 0 && h("div.downloads", {}, Object.entries(FORMATS).map(save)),
    h("ol.songs.route", {}, items.map(stop)),
    note && h("p.small", {}, note),
  ];
}

export function futureSections(source) {
  const renew = h("button", { type: "button", hidden: "" }, "Suggest again, with what I said");
  const holder = h("div.answer");
  const load = loader(holder, source.journey, journey);
  const changed = (type) => {
    renew.hidden = false;
    if (type !== "love") load(); // so that no download holds what has just been blocked
  };
  const feedback = source.edit && feedbackOf(source, changed);
  const next = recommendations(source, feedback, renew);
  load();
  return [
    h(
      "div.future",
      {},
      next,
      section(
        "journey",
        "A journey",
        "A playlist from songs that you know to artists who are new.",
        holder,
      ),
    ),
    feedback?.list,
  ];
}
