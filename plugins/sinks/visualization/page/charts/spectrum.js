// The performance spectrum: each occurrence of a segment is a line from its start time at the
// first activity to its end time at the second.
import { data } from "../data.js";
import { createHint, createHtml, createLegend, createSvg, joinClasses } from "../dom.js";
import {
  formatCount,
  formatDateTime,
  formatDuration,
  formatNumber,
  getSegmentActivities,
  secondsPerDay,
} from "../format.js";
import { computeSum, filterOccurrences, getCascadeOutliers } from "../model.js";
import { buildChildUrl, buildUpdatedUrl, getNumberParameter } from "../url_state.js";
import {
  TimeScale,
  chartWidth,
  gutterWidth,
  renderGutterLabel,
  renderTimeChart,
} from "./time_chart.js";

/** @typedef {{ node: CascadeNode, top: number, bottom: number, isJoined: boolean }} Lane */

const maxLanes = 8;

/** The selected node and the largest nodes, ordered so that consecutive segments are adjacent.
 * @param {Cascade} cascade */
function selectLaneNodes(cascade) {
  const isSelected = (/** @type {GraphNode} */ node) =>
    Number(node.segment === getNumberParameter("segment"));
  const remaining = [...cascade.nodes]
    .sort((a, b) => isSelected(b) - isSelected(a) || b.outlier_count - a.outlier_count)
    .slice(0, maxLanes)
    .sort((a, b) => a.onset - b.onset);
  /** @type {CascadeNode[]} */
  const ordered = [];
  while (remaining.length > 0) {
    const last = ordered.at(-1);
    const next = remaining.findIndex((node) => last && isSuccessor(node, last));
    const head = remaining.findIndex(
      (node) => !remaining.some((item) => item !== node && isSuccessor(node, item)),
    );
    ordered.push(...remaining.splice(next >= 0 ? next : Math.max(head, 0), 1));
  }
  return ordered;
}

/** @param {GraphNode} node @param {GraphNode} previous */
function isSuccessor(node, previous) {
  return data.segments[node.segment][0] === data.segments[previous.segment][1];
}

/** @param {CascadeNode[]} nodes @returns {Lane[]} */
function layOutLanes(nodes) {
  const height = Math.max(76, Math.min(200, 400 / nodes.length));
  let bottom = -20;
  return nodes.map((node, index) => {
    const isJoined = index > 0 && isSuccessor(node, nodes[index - 1]);
    const top = bottom + (isJoined ? 0 : 38);
    bottom = top + height;
    return { node, top, bottom, isJoined };
  });
}

/** @param {Cascade} cascade */
function getSelectedScale({ focus }) {
  const [from, to] = [getNumberParameter("from") ?? NaN, getNumberParameter("to") ?? NaN];
  const isValid = from < to && from > -1e12 && to < 1e12;
  return isValid ? new TimeScale(from, to) : new TimeScale(...focus);
}

/** @param {CascadeNode} node @param {TimeScale} scale @returns {Omit<Occurrence, "segment">[]} */
function getBackgroundOccurrences({ segment, sample }, scale) {
  if (sample)
    return sample.occurrences.map(([start, duration]) => ({ start, end: start + duration }));
  if (!data.occurrences_complete) return [];
  return filterOccurrences(
    ([, segmentIndex, start, duration]) =>
      segmentIndex === segment && start <= scale.end && start + duration >= scale.start,
  );
}

/** Opacity does not accumulate within one path, so the lines are distributed over several.
 * @param {Lane} lane @param {TimeScale} scale */
function drawBackgroundPaths({ node, top, bottom }, scale) {
  const occurrences = getBackgroundOccurrences(node, scale);
  /** @type {string[]} */
  const paths = Array(12).fill("");
  occurrences.forEach(({ start, end }, index) => {
    paths[index % paths.length] += `M${scale.toX(start)},${top}L${scale.toX(end)},${bottom}`;
  });
  const opacity = Math.min(0.6, Math.max(0.08, 9 / Math.sqrt(occurrences.length + 1)));
  return paths.filter(Boolean).map((d) => createSvg("path", { class: "sample", d, opacity }));
}

/** @param {Outlier} outlier @param {Lane} lane @param {TimeScale} scale */
function drawOutlierLine({ caseId, start, end, cascade }, { top, bottom }, scale) {
  const [x1, x2] = [scale.toX(start), scale.toX(end)];
  const href = buildChildUrl({ cascade: cascade?.key, case: caseId });
  return createSvg(
    "a",
    { class: "outlier", href, tabindex: -1 },
    createSvg(
      "title",
      {},
      `Case ${caseId}: ${formatDuration(end - start)} from ${formatDateTime(start)}`,
    ),
    createSvg("line", { x1, x2, y1: top, y2: bottom }),
    createSvg("circle", { cx: x1, cy: top, r: 2.6 }),
  );
}

/** @param {Lane} lane @param {Outlier[]} outliers @param {TimeScale} scale */
function drawLaneMarks(lane, outliers, scale) {
  const { node, top, bottom } = lane;
  const frame = { x: gutterWidth, y: top, width: chartWidth, height: bottom - top };
  const laneOutliers = outliers.filter((outlier) => outlier.segment === node.segment);
  return createSvg(
    "g",
    { class: joinClasses("lane", laneOutliers.length > 150 && "dense") },
    createSvg("rect", {
      ...frame,
      class: joinClasses(node.segment === getNumberParameter("segment") && "selected"),
    }),
    drawBackgroundPaths(lane, scale),
    laneOutliers.map((outlier) => drawOutlierLine(outlier, lane, scale)),
  );
}

/** @param {Lane} lane */
function drawLaneLabels({ node, top, bottom, isJoined }) {
  const [from, to] = getSegmentActivities(node.segment);
  return [
    !isJoined && renderGutterLabel(top, from, createHtml("bdi", {}, from)),
    createSvg(
      "text",
      { class: "lane-count", x: gutterWidth - 12, y: (top + bottom) / 2 },
      `↓ ${formatNumber(node.outlier_count)} delayed`,
    ),
    renderGutterLabel(bottom, to, createHtml("bdi", {}, to)),
  ];
}

/** The gaps between working hours, if they are wide enough to be visible.
 * @param {TimeScale} scale @returns {Pair[]} */
function findNonWorkingIntervals(scale) {
  if (scale.length > 60 * secondsPerDay) return [];
  const hours = data.working_hours;
  return hours
    .slice(1)
    .map(([open], index) => /** @type {Pair} */ ([hours[index][1], open]))
    .filter(([from, to]) => to > scale.start && from < scale.end);
}

/** @param {number} start @param {number} end */
function buildZoomUrl(start, end) {
  return buildUpdatedUrl({ from: Math.floor(start), to: Math.ceil(end) });
}

/** @param {TimeScale} scale */
function renderZoomButtons({ start, end, length }) {
  const zoomUrls = {
    Earlier: buildZoomUrl(start - length / 3, end - length / 3),
    Later: buildZoomUrl(start + length / 3, end + length / 3),
    "Zoom in": buildZoomUrl(start + length / 4, end - length / 4),
    "Zoom out": buildZoomUrl(start - length / 2, end + length / 2),
    Reset: buildUpdatedUrl({ from: undefined, to: undefined }),
  };
  return createHtml(
    "div",
    { class: "tools" },
    Object.entries(zoomUrls).map(([name, href]) =>
      createHtml("a", { class: "button", href, "data-focus": name }, name),
    ),
  );
}

/** @param {SVGSVGElement} chart @param {TimeScale} scale */
function enableDragZoom(chart, scale) {
  const brush = chart.appendChild(createSvg("rect", { class: "brush", height: "100%" }));
  const getChartX = (/** @type {MouseEvent} */ event) => {
    const { left, width } = chart.getBoundingClientRect();
    return ((event.clientX - left) / width) * chartWidth;
  };
  let anchor = NaN;
  const endDrag = () => {
    anchor = NaN;
    brush.removeAttribute("width");
  };
  chart.addEventListener("mousedown", (event) => {
    event.preventDefault();
    anchor = getChartX(event);
  });
  chart.addEventListener("mousemove", (event) => {
    if (Number.isNaN(anchor)) return;
    brush.setAttribute("x", String(Math.min(anchor, getChartX(event))));
    brush.setAttribute("width", String(Math.abs(anchor - getChartX(event))));
  });
  chart.addEventListener("mouseup", (event) => {
    const [left, right] = [Math.min(anchor, getChartX(event)), Math.max(anchor, getChartX(event))];
    if (right - left > 8) location.hash = buildZoomUrl(scale.toTime(left), scale.toTime(right));
    endDrag();
  });
  chart.addEventListener("mouseleave", endDrag);
}

/** Describes what the chart omits.
 * @param {Cascade} cascade @param {CascadeNode[]} nodes
 * @param {TimeScale} scale */
function renderSpectrumNotes(cascade, nodes, scale) {
  const samples = nodes.flatMap((node) => node.sample ?? []);
  const [retainedCount, totalCount] = [
    computeSum(samples.map((sample) => sample.occurrences.length)),
    computeSum(samples.map((sample) => sample.total)),
  ];
  const isTruncated = nodes.some((node) => node.outliers.length < node.outlier_count);
  const [first, last] = cascade.focus;
  const isBeyondSample = samples.length > 0 && (scale.start < first || scale.end > last + 1);
  const notes = [
    nodes.length < cascade.node_count &&
      `These are the largest ${nodes.length} of ${formatCount(cascade.node_count, "step")}.`,
    isTruncated && "Only the longest delays are highlighted.",
    isBeyondSample && "The grey lines cover only the time that is shown at first.",
    retainedCount < totalCount &&
      `The grey lines are a sample: ${formatNumber(retainedCount)} of the ` +
        `${formatCount(totalCount, "wait")} around this cascade.`,
    !data.occurrences_complete &&
      samples.length < nodes.length &&
      "In a log this large, the page has the other cases only for the leading cascades.",
    data.totals.segments === undefined &&
      "Add the segments to the report's inputs to see the other cases.",
    data.live && "A live report has the other cases only for the latest events.",
  ].filter(Boolean);
  return notes.length > 0 && createHint(notes.join(" "));
}

/** @param {Cascade} cascade @returns {Content} */
export function drawSpectrum(cascade) {
  const nodes = selectLaneNodes(cascade);
  const lanes = layOutLanes(nodes);
  const outliers = getCascadeOutliers(cascade);
  const scale = getSelectedScale(cascade);
  const height = (lanes.at(-1)?.bottom ?? 0) + 18;
  const nonWorkingIntervals = findNonWorkingIntervals(scale);
  const drawShading = (/** @type {Pair} */ [from, to]) =>
    createSvg("rect", {
      class: "non-working",
      x: scale.toX(from),
      width: scale.toX(to) - scale.toX(from),
      height,
    });
  const chart = renderTimeChart(scale, {
    height,
    description: "The performance spectrum",
    labels: lanes.map(drawLaneLabels),
    background: nonWorkingIntervals.map(drawShading),
    marks: lanes.map((lane) => drawLaneMarks(lane, outliers, scale)),
  });
  enableDragZoom(chart, scale);

  /** @type {[string, string][]} */
  const legendEntries = [
    ["line outlier", "Delayed in this cascade"],
    ["line thin", "Other cases"],
  ];
  if (nonWorkingIntervals.length > 0) legendEntries.push(["non-working", "Outside working hours"]);
  return [
    createHint(
      "Each line is one case going from an activity to the next. The flatter the line, the " +
        "longer the wait; lines that meet were released together. Drag across it to zoom.",
    ),
    createHtml(
      "div",
      { class: "chart-header" },
      createLegend(legendEntries),
      renderZoomButtons(scale),
    ),
    createHtml("div", { class: "panel spectrum" }, chart),
    renderSpectrumNotes(cascade, nodes, scale),
  ];
}
