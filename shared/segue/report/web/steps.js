// What to do while there is no history, or no map.
import { announce, button, h, section } from "segue/dom";
import { name } from "segue/words";

const command = (text) => h("pre", {}, h("code", {}, text));
const forShell = (text) =>
  /^\w[\w.@-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

function copyable(label, value, kind = "") {
  const field = h(`input${kind}`, {
    value,
    readonly: "",
    autocomplete: "off",
    "aria-label": label,
  });
  const copy = button("Copy", async () => {
    try {
      await navigator.clipboard.writeText(value);
      copy.textContent = "Copied";
      announce(`Copied: ${label}`);
    } catch {
      // Without HTTPS there is no clipboard to write to.
      field.className = "";
      field.select();
    }
  });
  copy.setAttribute("aria-label", `Copy: ${label}`);
  return h("div.setting", {}, h("span.small", {}, label), h("div.field", {}, field, copy));
}

function ways({ user, ownToken }) {
  const address = new URL(".", location).href.replace(/\/$/, "");
  return h(
    "div.pair",
    {},
    h(
      "div.card",
      {},
      h("h3", {}, "Connect a scrobbler"),
      h(
        "p",
        {},
        "In your player or scrobbling app, add a custom ListenBrainz server. Each song that you play then arrives here.",
      ),
      copyable("Server address", address),
      ownToken && copyable("Token", ownToken, ".secret"),
      h(
        "p.small",
        {},
        "If it offers only Last.fm-like servers, give it ",
        h("code", {}, `${address}/2.0/`),
        ", the name ",
        h("code", {}, name(user)),
        " and the token as the password.",
      ),
    ),
    h(
      "div.card",
      {},
      h("h3", {}, "Import your past"),
      h(
        "p",
        {},
        "Get an export of your history: Spotify’s extended streaming history, ListenBrainz’s ZIP file, or a Last.fm CSV. Whoever runs this Segue brings it in with:",
      ),
      command(`segue import FILE --user ${forShell(user)}`),
      h(
        "p.small",
        {},
        "Importing a file twice does no harm. A few plays are enough for suggestions, and a year of them shows your taste move.",
      ),
    ),
  );
}

export const firstSteps = (source, again) => [
  h(
    "div.overture",
    {},
    h("h1", {}, "Nothing played yet"),
    h(
      "p.lede",
      {},
      "Once Segue hears what you listen to, this page draws your history, and suggests where to go next.",
    ),
    !source.saved && button("Look again", again, ".primary"),
  ),
  !source.saved && section("steps", "Two ways to begin", null, ways(source)),
];

export const connecting = (source) =>
  h("details.more", {}, h("summary", {}, "Add more listening"), ways(source));

export function noMap({ model }) {
  const [title, why] = model
    ? [
        "Your music is not on the map yet",
        "A song gets a place once two listeners here have played it, and the map has been drawn again.",
      ]
    : [
        "There is no map yet",
        "Phases, the map and suggestions come once Segue has learned which music belongs together. That takes three listeners with some music in common.",
      ];
  return section(
    "steps",
    title,
    why,
    h(
      "div.card.narrow",
      {},
      h("p", {}, "Whoever runs this Segue can draw the map now:"),
      command("segue train"),
      !model && [
        h("p", {}, "With fewer listeners, they can bring in a model from elsewhere:"),
        command("segue model import FILE"),
      ],
    ),
  );
}
