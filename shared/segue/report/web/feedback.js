// Love, dislike and block: the buttons, and the list in which they can be taken back.
import { announce, button, fill, h } from "segue/dom";
import { icon } from "segue/icons";
import { inWords, loader } from "segue/problems";
import { name } from "segue/words";

const ACTIONS = {
  love: { title: "Love", done: "Loved", undo: "clear_rating" },
  dislike: { title: "Dislike", done: "Disliked", undo: "clear_rating" },
  block: { title: "Block", done: "Blocked", undo: "unblock" },
  leave_out: { done: "Left out", undo: "put_back" },
};
const typeOf = ({ kind, stars }) =>
  ({ block: "block", left_out: "leave_out" })[kind] ?? { 5: "love", 1: "dislike" }[stars];
const musicOf = ({ artist, track }) => (track ? { artist, track } : { artist });
const slot = (undo, { artist, track }) => JSON.stringify([undo, artist, track]);
const inText = ({ artist, track }) => (track ? `${track} by ${artist}` : artist);

/** `changed` is given an edit's type once it counts. */
export function feedbackOf(source, changed) {
  const held = new Map(); // what was said on this visit, by the edit that would undo it
  const rows = new Map(); // how to bring each song's buttons up to date, by its status
  const holder = h("div");
  const list = h(
    "details.more",
    { ontoggle: () => list.open && reload() },
    h("summary", {}, "Your loves, dislikes and blocks"),
    holder,
  );
  const reload = loader(holder, source.preferences, ({ items, total }) => [
    items.length ? h("ul.said", {}, items.map(said)) : h("p.small", {}, "None so far."),
    total > items.length && h("p.small", {}, `These are the latest ${items.length} of ${total}.`),
  ]);

  /** Returns whether it worked. Otherwise `fault` says why not. */
  async function send(type, music, fault) {
    try {
      await source.edit({ type, ...music });
    } catch (error) {
      fill(fault, `Not saved. ${inWords(error)}`);
      return false;
    }
    fill(fault);
    held.set(slot(ACTIONS[type]?.undo ?? type, music), type);
    rows.forEach((refresh, status) => (status.isConnected ? refresh() : rows.delete(status)));
    if (list.open) reload();
    changed(type);
    return true;
  }

  function said(item) {
    const { done = `${item.stars} stars`, undo = "clear_rating" } = ACTIONS[typeOf(item)] ?? {};
    const fault = h("span.fault", { role: "alert" });
    const takeBack = button(
      "Take back",
      async () => {
        if (!(await send(undo, musicOf(item), fault))) return;
        announce(`Taken back: ${inText(item)}`);
        list.firstChild.focus();
      },
      ".quiet",
    );
    takeBack.ariaLabel = `Take back: ${done} ${inText(item)}`;
    return h(
      "li",
      {},
      h("span.small", {}, done),
      h("span", {}, item.track && [name(item.track), " by "], name(item.artist), fault),
      takeBack,
    );
  }

  /** Love and dislike are of the song, and a block is of its artist. */
  function buttons(song, status, fault) {
    const about = (type) => (type === "block" ? { artist: song.artist } : musicOf(song));
    const holds = (type) => held.get(slot(ACTIONS[type].undo, about(type))) === type;
    const types = ["love", "dislike", "block"];
    const controls = types.map((type) => {
      const [{ title, done, undo }, music] = [ACTIONS[type], about(type)];
      const onclick = async () => {
        if (!(await send(holds(type) ? undo : type, music, fault))) return;
        announce(`${holds(type) ? done : "Taken back"}: ${inText(music)}`);
      };
      const words = {
        title: `${title} this ${music.track ? "song" : "artist"}`,
        "aria-label": `${title} ${inText(music)}`,
      };
      return h(
        "button.round",
        { type: "button", value: type, "aria-pressed": "false", ...words, onclick },
        icon(type),
      );
    });
    rows.set(status, () => {
      controls.forEach((control) => (control.ariaPressed = holds(control.value)));
      fill(
        status,
        types
          .filter(holds)
          .map((type) => ACTIONS[type].done)
          .join(" · "),
      );
    });
    return controls;
  }
  return { list, buttons };
}
