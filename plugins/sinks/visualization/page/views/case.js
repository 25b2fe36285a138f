// The views of one case's trace and of the outlier list.
import { createPaddedScale, renderGutterLabel, renderTimeChart } from "../charts/time_chart.js";
import { data } from "../data.js";
import {
  createHeadline,
  createHint,
  createHtml,
  createLegend,
  createMetricList,
  createSection,
  createSvg,
  joinClasses,
} from "../dom.js";
import {
  formatDuration,
  formatLabelledWorkingTime,
  formatNumber,
  formatSegment,
  renderSegmentName,
} from "../format.js";
import { computeSum, filterOccurrences, getAllOutliers } from "../model.js";
import { renderTable } from "../table.js";
import { renderOutlierSampleHint, renderOutlierTable, segmentColumn } from "./lists.js";

/** @typedef {Occurrence & { isOutlier: boolean }} TraceSegment */

/** @param {TraceSegment[]} trace */
function drawTrace(trace) {
  const rowHeight = 34;
  const [start, end] = [trace[0].start, Math.max(...trace.map((entry) => entry.end))];
  const scale = createPaddedScale(start, end + (end - start) * 0.14, 0.02);
  const getRowCentre = (/** @type {number} */ index) => (index + 0.5) * rowHeight;
  const drawBar = (/** @type {TraceSegment} */ entry, /** @type {number} */ index) => {
    const x = scale.toX(entry.start);
    const width = Math.max(scale.toX(entry.end) - x, 2);
    return createSvg(
      "g",
      { class: joinClasses("trace-segment", entry.isOutlier && "outlier") },
      createSvg("rect", { x, y: getRowCentre(index) - 7, width, height: 14, rx: 2 }),
      createSvg(
        "text",
        { x: x + width + 6, y: getRowCentre(index) },
        formatDuration(entry.end - entry.start) + (entry.isOutlier ? ", delayed" : ""),
      ),
    );
  };
  return createHtml(
    "div",
    { class: "panel" },
    renderTimeChart(scale, {
      height: trace.length * rowHeight,
      description: "The case's waits over time",
      labels: trace.map(({ segment }, index) =>
        renderGutterLabel(getRowCentre(index), formatSegment(segment), renderSegmentName(segment)),
      ),
      marks: trace.map(drawBar),
    }),
  );
}

/** @param {TraceSegment[]} trace @returns {Content} */
function renderTrace(trace) {
  const maxDrawnSegments = 60;
  if (trace.length === 0) {
    return createHint(
      "The page does not hold this case's other steps. It has them for every case of " +
        "a small log, and for the longest delays of a large one, if it is given the segments.",
    );
  }
  return [
    data.live && createHint("A live report has only the case's latest steps."),
    trace.length <= maxDrawnSegments && [
      createLegend([
        ["bar", "A wait"],
        ["bar outlier", "An unusually long one"],
      ]),
      drawTrace(trace),
    ],
    renderTable({
      id: "trace",
      rows: trace,
      columns: [
        segmentColumn,
        { label: "From", kind: "time", value: (entry) => entry.start },
        { label: "Until", kind: "time", value: (entry) => entry.end },
        { label: "Wait", kind: "duration", value: (entry) => entry.end - entry.start },
        { label: "Delayed", kind: "text", value: (entry) => (entry.isOutlier ? "yes" : "") },
      ],
    }),
  ];
}

function getOutlierCount() {
  return data.totals.outliers ?? computeSum(data.cascades.map((cascade) => cascade.outlier_count));
}

/** @param {string} caseId */
export function renderCaseView(caseId) {
  const allOutliers = getAllOutliers();
  const outliers = allOutliers.filter((outlier) => outlier.caseId === caseId);
  const caseIndex = data.cases.indexOf(caseId);
  const isOutlier = (/** @type {Occurrence} */ { segment, start, end }) =>
    outliers.some(
      (outlier) => outlier.segment === segment && outlier.start === start && outlier.end === end,
    );
  const trace = filterOccurrences(([index]) => index === caseIndex)
    .sort((a, b) => a.start - b.start)
    .map((occurrence) => ({ ...occurrence, isOutlier: isOutlier(occurrence) }));
  const excess = computeSum(outliers.map((outlier) => outlier.excess ?? 0));
  return [
    createHeadline("Case ", createHtml("bdi", {}, caseId)),
    createMetricList([
      ["lost", excess > 0 && formatLabelledWorkingTime(excess)],
      ["long waits", formatNumber(outliers.length)],
      [
        "from start to end",
        trace.length > 0 && formatDuration(trace[trace.length - 1].end - trace[0].start),
      ],
    ]),
    outliers.length > 0 && createSection("Its long waits", renderOutlierTable(outliers)),
    allOutliers.length < getOutlierCount() &&
      createHint("The page holds a sample of the long waits, so this case may have had more."),
    createSection("Its way through the process", renderTrace(trace)),
  ];
}

export function renderCaseListView() {
  const outliers = getAllOutliers();
  return [
    createHeadline("Delayed cases"),
    createHint("A row for each wait that was unusually long for its step."),
    renderOutlierTable(outliers),
    renderOutlierSampleHint(outliers.length, getOutlierCount()),
  ];
}
