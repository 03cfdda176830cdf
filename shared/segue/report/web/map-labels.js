// Writes as many artists' names on the map as fit, the most telling first.
import { extent, isFree } from "segue/labels";
import { shortened } from "segue/words";

// Above its dot, below it, or to a side, in units of the name's extent.
const PLACES = [
  [0, -1.5],
  [0, 1.5],
  [1.15, 0],
  [-1.15, 0],
];
// Strangers keep their distance, so that they give bearings and do not crowd.
const AIR = { ahead: 2, played: 7, other: 20 };
const EDGE = 8;

/** All in pixels. `taken` are the boxes to keep free. */
export function mapLabels(landmarks, taken, { width, height }, size) {
  const boxes = [...taken];
  const held = ({ x, y, rx, ry }) => ({
    x: Math.max(rx + EDGE, Math.min(x, width - rx - EDGE)),
    y: Math.max(ry + EDGE, Math.min(y, height - ry - EDGE)),
    rx,
    ry,
  });
  return landmarks.flatMap((landmark) => {
    const { x, y, kind } = landmark;
    const beyond = x < 0 || x > width || y < 0 || y > height;
    const name = shortened(landmark.artist, 24);
    const text = beyond ? signpost(`\u2068${name}\u2069`, x, y, width, height) : name;
    const { rx, ry } = extent(text, size);
    const places = beyond
      ? [0, 2.6, -2.6].map((down) => held({ x, y: held({ x, y, rx, ry }).y + down * ry, rx, ry }))
      : PLACES.map(([across, down]) => held({ x: x + across * rx, y: y + down * ry, rx, ry }));
    const box = places.find((it) => isFree(it, boxes, beyond ? 2 : AIR[kind]));
    if (!box) return [];
    boxes.push(box, { x, y, rx: 1, ry: 1 });
    return { ...landmark, text, beyond, box };
  });
}

/** For an artist who lies outside the picture. */
function signpost(name, x, y, width, height) {
  const [across, down] = [(x > width) - (x < 0), (y > height) - (y < 0)];
  const arrow = across ? (across > 0 ? "→" : "←") : down > 0 ? "↓" : "↑";
  return across < 0 ? `${arrow} ${name}` : `${name} ${arrow}`;
}
