// Time has one ramp in every chart, and coherence another. The style sheet sets their lightness.

const SHADES = [0, 0.07, -0.055, 0.035, -0.025];

/** From blue for the first week to amber for the last. `shade` tells neighbours apart. */
export function ofTime(weeks, moment, shade = 0) {
  const share = moment / Math.max(weeks.length - 1, 1);
  const lighter = (0.13 * share ** 2 + SHADES[shade % SHADES.length]).toFixed(3);
  return `oklch(calc(var(--tone) + ${lighter}) var(--chroma) ${Math.round(245 + 190 * share)})`;
}

export const ofStretch = (weeks, { first, last }) => ofTime(weeks, (first + last) / 2);

export function ofCoherence(coherence) {
  const share = Math.round(100 * Math.max(0, (coherence - 0.4) / 0.6) ** 2);
  return `color-mix(in oklab, var(--agreed) ${share}%, var(--scattered))`;
}
