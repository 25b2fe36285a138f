// Formatting of numbers, times and names for display.
import { data } from "./data.js";
import { createHtml } from "./dom.js";

export const secondsPerHour = 3600;
export const secondsPerDay = 86400;
const monthNames = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const integerFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const fractionFormat = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** @param {number} number */
export function formatNumber(number) {
  return (Math.abs(number) >= 100 ? integerFormat : fractionFormat).format(number);
}

/** Uses a fixed number of decimals, to align in a column. @param {number} number */
export function formatDecimal(number) {
  if (number !== 0 && Math.abs(number) < 0.001) return number.toExponential(1);
  return Math.abs(number) < 100 ? number.toFixed(3) : formatNumber(number);
}

/** @param {number} number @param {string} noun */
export function formatCount(number, noun) {
  return `${formatNumber(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} share */
export function formatPercentage(share) {
  return `${formatNumber(Math.round(share * 1000) / 10)}%`;
}

/** @param {number} seconds @param {number} dayLength @param {string} adjective */
export function formatDuration(seconds, dayLength = secondsPerDay, adjective = "") {
  const magnitude = Math.abs(seconds);
  /** @type {[number, string]} */
  const [length, unit] =
    magnitude >= 2 * dayLength
      ? [dayLength, "day"]
      : magnitude >= secondsPerHour
        ? [secondsPerHour, "hour"]
        : magnitude >= 60
          ? [60, "minute"]
          : [1, "second"];
  const amount = seconds / length;
  const rounded = Math.abs(amount) >= 10 ? Math.round(amount) : Math.round(amount * 10) / 10;
  return formatCount(rounded, adjective + unit);
}

/** A working-time duration without the word "working". @param {number} seconds */
export function formatWorkingTime(seconds) {
  return formatDuration(seconds, data.working_day);
}

/** "12 working days". @param {number} seconds */
export function formatLabelledWorkingTime(seconds) {
  return formatDuration(seconds, data.working_day, data.working_day ? "working " : "");
}

/** Shortens the time units in `text`. @param {string} text */
export function abbreviateUnits(text) {
  return text.replace(/minutes?/, "min").replace(/seconds?/, "s");
}

/** @param {number} time */
export function toDate(time) {
  return new Date(Math.round(time * 1000));
}

/** @param {number} time */
export function formatMonth(time) {
  return monthNames[toDate(time).getUTCMonth()];
}

/** @param {number} time */
export function formatDate(time) {
  return `${toDate(time).getUTCDate()} ${formatMonth(time)} ${toDate(time).getUTCFullYear()}`;
}

/** "12:35", or with `digits` 8, "12:35:07". @param {number} time */
export function formatTimeOfDay(time, digits = 5) {
  return toDate(time).toISOString().split("T")[1].slice(0, digits);
}

/** @param {number} time */
export function formatDateTime(time) {
  return `${formatDate(time)} ${formatTimeOfDay(time)}`;
}

/** @param {number} start @param {number} end */
export function formatPeriod(start, end) {
  const [first, last] = [formatDate(start), formatDate(end)];
  return first === last ? first : `${first} – ${last}`;
}

/** @param {number} p */
export function formatPValue(p) {
  return p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
}

/** @param {string} text */
export function capitalizeText(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The two activities of a segment. @param {number} segment */
export function getSegmentActivities(segment) {
  return data.segments[segment].map((activity) => data.activities[activity]);
}

/** @param {number} segment */
export function formatSegment(segment) {
  return getSegmentActivities(segment).join(" → ");
}

/** Bidirectional isolation keeps right-to-left names in order.
 * @param {number} segment */
export function renderSegmentName(segment) {
  const [from, to] = getSegmentActivities(segment);
  return createHtml(
    "span",
    { class: "segment" },
    createHtml("bdi", {}, from),
    " → ",
    createHtml("bdi", {}, to),
  );
}

/** Replaces each quoted segment name in `text` with a styled element.
 * @param {string} text @param {GraphNode[]} nodes @returns {Content} */
export function highlightSegmentNames(text, nodes) {
  if (nodes.length === 0) return text;
  const [{ segment }, ...others] = nodes;
  return text
    .split(`"${formatSegment(segment)}"`)
    .map((part, index) => [
      index > 0 && renderSegmentName(segment),
      highlightSegmentNames(part, others),
    ]);
}

/** @param {Cascade} cascade */
export function formatCascadeName(cascade) {
  return cascade.key.startsWith("s") ? `Jam ${cascade.key.slice(1)}` : `Cascade ${cascade.key}`;
}
