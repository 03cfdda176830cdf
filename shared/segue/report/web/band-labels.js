// Finds the place in each band of the stream graph where its name can be written largest.
import { extent, isFree } from "segue/labels";
import { shortened } from "segue/words";

const SIZES = [22, 18, 15, 13, 12, 11, 10];
// Bands slope, so only this middle share of a name must lie in its own. The rest stays in the stream.
const CORE = 0.45;

/** In pixels: each layer's `points` are `step` apart, and so are those of the stream's `outline`. */
export function bandLabels(layers, outline, step) {
  const placed = [];
  for (const { artist, points } of layers) {
    const text = shortened(artist, 26);
    for (const size of SIZES) {
      const box = extent(text, size);
      const whole = Math.ceil((box.rx + 2) / step);
      const core = Math.round(whole * (size > 13 ? 1 : CORE));
      const places = d3.range(whole, points.length - whole).flatMap((n) => {
        if (points[n].high - points[n].low < 0.7 * size) return [];
        const [low, high] = passage(points, n, core);
        const [floor, ceiling] = passage(outline, n, whole);
        const place = { ...box, x: n * step, y: (low + high) / 2, room: high - low };
        const inStream = place.y - box.ry > floor - 1 && place.y + box.ry < ceiling + 1;
        return place.room >= size * (size > 10 ? 1 : 0.45) && inStream && isFree(place, placed, 3)
          ? place
          : [];
      });
      if (!places.length) continue;
      // Where the band is level, the name goes toward the middle of the picture.
      const merit = (it) => it.room - Math.abs(it.x / step / points.length - 0.5);
      placed.push({ ...d3.greatest(places, merit), text, size });
      break;
    }
  }
  return placed;
}

/** The heights between which a level line stays in the band, for so many steps to each side. */
function passage(points, middle, steps) {
  const under = points.slice(middle - steps, middle + steps + 1);
  return [d3.max(under, (it) => it.low), d3.min(under, (it) => it.high)];
}
