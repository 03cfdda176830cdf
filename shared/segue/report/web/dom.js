// Makes elements. A string always becomes text, so no name can become markup.

/** `h("a.quiet", {href, onclick}, ...children)`. What is null or false is left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((it) => it != null && it !== false));
  return element;
}

export function section(id, title, lede, ...children) {
  const heading = h("h2", { id: `${id}-title`, tabindex: -1 }, title);
  return h(
    "section",
    { id, "aria-labelledby": heading.id },
    heading,
    lede && h("p.lede", {}, lede),
    children,
  );
}

export const button = (label, onclick, kind = "") =>
  h(`button${kind}`, { type: "button", onclick }, label);

/** Tells a screen reader what has just happened. */
export function announce(text) {
  document.getElementById("announcements").textContent = text;
}

/** A chart's figures. The rows are made when it is opened. */
export function tableOf(summary, headings, rows) {
  const holder = h("div.scrolls", { tabindex: 0, role: "region", "aria-label": summary });
  const row = (cells, tag) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  const details = h("details.figures", { ontoggle: refresh }, h("summary", {}, summary), holder);
  function refresh() {
    if (!details.open) return;
    const body = h(
      "tbody",
      {},
      rows().map((cells) => row(cells, "td")),
    );
    fill(holder, h("table", {}, h("thead", {}, row(headings, "th")), body));
  }
  return Object.assign(details, { refresh });
}
