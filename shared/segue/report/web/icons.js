// Outlines on a grid of 24.

const PATHS = {
  play: "M8 5.5v13l11-6.5z",
  pause: "M8.5 6v12M15.5 6v12",
  love: "M12 20 4.6 12.4a4.7 4.7 0 0 1 6.7-6.6l.7.7.7-.7a4.7 4.7 0 0 1 6.7 6.6z",
  dislike: "M16 4H7L4 13.5V15h6l-1 4.5 2 1.5 5-7zM16 4h4v10h-4",
  block: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM6.4 6.4l11.2 11.2",
  find: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
  download: "M12 4v11m-5-4.5 5 5 5-5M5 20h14",
};

export function icon(name) {
  const svg = d3
    .create("svg")
    .attr("viewBox", "0 0 24 24")
    .attr("class", `icon ${name}`)
    .attr("aria-hidden", true);
  svg.append("path").attr("d", PATHS[name]);
  return svg.node();
}
