// Measures names, and keeps them from covering each other. All is in pixels.

const ruler = document.createElement("canvas").getContext("2d");

/** Half the width and half the height of a text. */
export function extent(text, size) {
  ruler.font = `600 ${size}px system-ui, sans-serif`;
  return { rx: ruler.measureText(text).width / 2, ry: size * 0.6 };
}

/** A box has a centre `x`, `y` and an extent. */
export const isFree = (box, taken, air = 2) =>
  taken.every(
    (other) =>
      Math.abs(box.x - other.x) >= box.rx + other.rx + air ||
      Math.abs(box.y - other.y) >= box.ry + other.ry + air,
  );
