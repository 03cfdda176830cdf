// Links that search for a song on the usual services. Nothing is fetched until one is followed.
import { h } from "segue/dom";
import { icon } from "segue/icons";

const SERVICES = {
  Spotify: "https://open.spotify.com/search/",
  "Apple Music": "https://music.apple.com/search?term=",
  YouTube: "https://www.youtube.com/results?search_query=",
  "YouTube Music": "https://music.youtube.com/search?q=",
  Deezer: "https://www.deezer.com/search/",
  Tidal: "https://tidal.com/search?q=",
  Bandcamp: "https://bandcamp.com/search?q=",
  SoundCloud: "https://soundcloud.com/search?q=",
  "Last.fm": "https://www.last.fm/search?q=",
};
let menus = 0;

export function searchMenu({ artist, track }) {
  const [id, query] = [`search-${++menus}`, encodeURIComponent(`${artist} ${track}`)];
  const link = ([service, address]) =>
    h("a", { href: address + query, target: "_blank", rel: "noopener noreferrer" }, service);
  return [
    h(
      "button.round",
      {
        type: "button",
        popovertarget: id,
        title: "Find this song",
        "aria-label": `Find ${track} by ${artist}`,
      },
      icon("find"),
    ),
    h(
      "div.menu",
      { id, popover: "" },
      h("span.small", {}, "Search on"),
      Object.entries(SERVICES).map(link),
    ),
  ];
}
