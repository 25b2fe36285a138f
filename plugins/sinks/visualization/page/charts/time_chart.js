// Common parts of the time charts: the scale, the axis and the row labels.
import { data } from "../data.js";
import { createHtml, createSvg } from "../dom.js";
import {
  formatDate,
  formatMonth,
  formatTimeOfDay,
  secondsPerDay,
  secondsPerHour,
  toDate,
} from "../format.js";

export const chartWidth = 1150;
export const gutterWidth = data.activities.some((name) => name.length > 10) ? 280 : 190;
const plotWidth = chartWidth - gutterWidth - 16;
const axisHeight = 30;

export class TimeScale {
  /** @param {number} start @param {number} end */
  constructor(start, end) {
    this.start = start;
    this.length = Math.max(end - start, 1);
    this.end = start + this.length;
  }

  /** @param {number} time */
  toX(time) {
    return Math.round((gutterWidth + ((time - this.start) / this.length) * plotWidth) * 10) / 10;
  }

  /** @param {number} x */
  toTime(x) {
    return this.start + ((x - gutterWidth) / plotWidth) * this.length;
  }
}

/** Pads each end by a fraction of the length.
 * @param {number} start @param {number} end @param {number} padding */
export function createPaddedScale(start, end, padding) {
  return new TimeScale(start - (end - start) * padding, end + (end - start) * padding);
}

/** @param {TimeScale} scale @param {number} minInterval In seconds. */
function computeMonthTicks({ start, end }, minInterval) {
  const intervals = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000];
  const interval =
    intervals.find((months) => months * 30.4 * secondsPerDay >= minInterval) ?? 24000;
  const ticks = [];
  for (
    let month = Math.floor((toDate(start).getUTCFullYear() * 12) / interval) * interval;
    ;
    month += interval
  ) {
    const time = new Date(0).setUTCFullYear(Math.floor(month / 12), month % 12, 1) / 1000;
    if (!(time <= end)) return ticks;
    const label = `${interval < 12 ? formatMonth(time) : ""} ${Math.floor(month / 12)}`;
    if (time >= start) ticks.push({ time, label });
  }
}

/** @param {TimeScale} scale */
function computeTicks(scale) {
  const minInterval = scale.length / 9;
  const intervals = [
    1,
    5,
    15,
    60,
    300,
    900,
    secondsPerHour,
    3 * secondsPerHour,
    6 * secondsPerHour,
    12 * secondsPerHour,
  ];
  const interval = [
    ...intervals,
    secondsPerDay,
    2 * secondsPerDay,
    7 * secondsPerDay,
    14 * secondsPerDay,
  ].find((length) => length >= minInterval);
  if (!interval) return computeMonthTicks(scale, minInterval);
  const monday = 4 * secondsPerDay;
  const first = Math.ceil((scale.start - monday) / interval) * interval + monday;
  const ticks = [];
  for (let time = first; time <= scale.end; time += interval) {
    const label =
      time % secondsPerDay === 0 ? formatDate(time) : formatTimeOfDay(time, interval < 60 ? 8 : 5);
    ticks.push({ time, label });
  }
  return ticks;
}

/** Text on the left of the plot, truncated to two lines.
 * @param {number} middle @param {string} fullText @param {Content} content */
export function renderGutterLabel(middle, fullText, content) {
  const height = 34;
  return createSvg(
    "foreignObject",
    { x: 0, y: middle - height / 2, width: gutterWidth, height },
    createHtml("div", { class: "gutter", title: fullText }, createHtml("span", {}, content)),
  );
}

/**
 * @param {TimeScale} scale
 * @param {{ height: number, description: string, labels: Content, background?: Content,
 *   marks: Content }} parts
 */
export function renderTimeChart(scale, { height, description, labels, background, marks }) {
  const drawTick = (/** @type {{ time: number, label: string }} */ { time, label }) => {
    const x = scale.toX(time);
    return createSvg(
      "g",
      { class: "tick" },
      createSvg("line", { x1: x, x2: x, y2: height + 4 }),
      x < chartWidth - 40 && createSvg("text", { x, y: height + 18 }, label),
    );
  };
  const plot = {
    x: gutterWidth,
    width: plotWidth,
    height,
    viewBox: `${gutterWidth} 0 ${plotWidth} ${height}`,
  };
  return createSvg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${chartWidth} ${height + axisHeight}`,
      role: "group",
      "aria-label": description,
    },
    createSvg("svg", plot, background),
    computeTicks(scale).map(drawTick),
    createSvg("svg", plot, marks),
    labels,
  );
}
