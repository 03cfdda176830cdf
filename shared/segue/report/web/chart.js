// What the charts share: they fit their width, explain what is pointed at, and follow the week.
import { fill, h } from "segue/dom";

const NARROW = 640;

/**
 * `draw(width, narrow)` returns `{options, overlay, at}`: Plot's options; the marks that change with
 * the chosen week; and for a place in the chart, the `moment` that a click chooses and a `tip`.
 */
export function chart(description, week, draw) {
  const [base, top, tip] = [h("div"), h("div.overlay"), h("div.tip", { hidden: "" })];
  const holder = h("div.chart", { role: "img", "aria-label": description }, base, top, tip);
  let width, drawn, svg;

  const plot = (options) =>
    Object.assign(Plot.plot({ width, className: "plot", ...options }), { ariaHidden: true });
  function follow() {
    if (!svg) return;
    const [x, y] = ["x", "y"].map((name) => ({ ...svg.scale(name), axis: null }));
    fill(top, plot({ ...drawn.options, x, y, marks: drawn.overlay() }));
  }
  function redraw() {
    if (!(width = holder.clientWidth)) return;
    drawn = draw(width, width < NARROW);
    fill(base, (svg = plot(drawn.options)));
    follow();
  }
  function point(event) {
    if (!svg) return;
    const [left, down] = d3.pointer(event, holder);
    const found = drawn.at(svg.scale("x").invert(left), svg.scale("y").invert(down));
    fill(tip, found?.tip).hidden = !found?.tip;
    const x = Math.max(0, Math.min(left - tip.offsetWidth / 2, width - tip.offsetWidth));
    tip.style.translate = `${x}px ${down - tip.offsetHeight - 14}px`;
    const chooses =
      event.type === "click" || (event.buttons === 1 && event.pointerType === "mouse");
    if (found?.moment != null && chooses) week.choose(found.moment);
  }
  holder.addEventListener("pointermove", point);
  holder.addEventListener("click", point);
  holder.addEventListener("pointerleave", () => (tip.hidden = true));
  new ResizeObserver(() => holder.clientWidth !== width && requestAnimationFrame(redraw)).observe(
    holder,
  );
  week.follow(follow);
  return Object.assign(holder, { redraw, follow });
}

/** Each entry is a swatch's class, its meaning, and perhaps the swatch's custom properties. */
export const legend = (...entries) =>
  h(
    "ul.legend",
    {},
    entries.filter(Boolean).map(([kind, text, style]) => h("li", {}, h(`i.${kind}`, style), text)),
  );
