// Numbers, dates and names, as the page writes them.
import { h } from "segue/dom";

const LANGUAGE = "en-GB";
const dated = (options) => {
  const format = new Intl.DateTimeFormat(LANGUAGE, { timeZone: "UTC", ...options });
  return (date) => format.format(new Date(date));
};
const listing = new Intl.ListFormat(LANGUAGE);

export const day = dated({ day: "numeric", month: "short", year: "numeric" });
export const month = dated({ month: "short", year: "numeric" });
export const longMonth = dated({ month: "long", year: "numeric" });
export const number = new Intl.NumberFormat(LANGUAGE, { maximumFractionDigits: 0 }).format;
export const percent = new Intl.NumberFormat(LANGUAGE, { style: "percent" }).format;
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const span = (first, last) =>
  [...new Set([first, last].map((week) => month(week.start)))].join(" – ");

/** Isolated, so that a name written from right to left does not turn the sentence round. */
export const name = (text) => h("bdi", {}, text);

export const names = (texts) =>
  listing
    .formatToParts(texts)
    .map((part) => (part.type === "element" ? name(part.value) : part.value));

/** The same where only plain text will do. */
export const plainNames = (texts) => listing.format(texts.map((text) => `\u2068${text}\u2069`));

export function shortened(text, most) {
  const letters = [...text];
  return letters.length > most
    ? `${letters
        .slice(0, most - 1)
        .join("")
        .trimEnd()}…`
    : text;
}
