// Cascades over time: one row per finding, and the count of active cascades.
import { data } from "../data.js";
import { createHtml, createLegend, createSvg } from "../dom.js";
import {
  formatCascadeName,
  formatCount,
  formatPeriod,
  formatSegment,
  renderSegmentName,
} from "../format.js";
import {
  buildCascadeUrl,
  computeQuantile,
  computeSum,
  findFirstNode,
  getFindingNodes,
} from "../model.js";
import { buildUrl } from "../url_state.js";
import {
  chartWidth,
  createPaddedScale,
  gutterWidth,
  renderGutterLabel,
  renderTimeChart,
} from "./time_chart.js";

/** @typedef {import("./time_chart.js").TimeScale} Scale */
/** @typedef {{ name: string, label: Content, cascades: Cascade[],
 *   finding?: Finding }} TimelineRow */

const timelineRowHeight = 38;
const activeHeight = 80;

/** @param {Finding} finding @returns {TimelineRow} */
function buildFindingRow(finding) {
  const { segment } = finding.origin ?? finding.nodes[0];
  const label = createHtml(
    "a",
    { href: buildUrl({ finding: finding.number }) },
    createHtml("b", {}, `${finding.number}. `),
    renderSegmentName(segment),
  );
  return { name: formatSegment(segment), label, cascades: finding.cascades, finding };
}

/** @param {Finding[]} findings @returns {TimelineRow[]} */
function buildOtherRows(findings) {
  const withFinding = new Set(findings.flatMap((finding) => finding.cascades));
  const others = data.cascades.filter((cascade) => !withFinding.has(cascade));
  const multiNode = others.filter((cascade) => cascade.node_count > 1);
  const singleNode = others.filter((cascade) => cascade.node_count <= 1);
  return [
    { name: findings.length > 0 ? "Other cascades" : "Cascades", cascades: multiNode },
    { name: "Delays that did not spread", cascades: singleNode },
  ].map((row) => ({ ...row, label: row.name }));
}

/**
 * Marks are not tab stops: the tables give keyboard access to the same cascades.
 * @param {Cascade} cascade @param {Finding | undefined} finding @param {Scale} scale
 * @param {number} y @param {number} maxCaseCount
 */
function drawCascadeMark(cascade, finding, scale, y, maxCaseCount) {
  const href = buildCascadeUrl(cascade, finding);
  const nodes = finding ? getFindingNodes(cascade, finding) : cascade.nodes;
  const x = scale.toX(findFirstNode(nodes)?.onset ?? cascade.start);
  const caseCount = Math.min(
    cascade.case_count,
    computeSum(nodes.map((node) => node.case_count ?? 0)),
  );
  const tooltip =
    `${formatCascadeName(cascade)}: ${formatCount(cascade.case_count, "case")} at ` +
    `${formatCount(cascade.node_count, "step")}, ${formatPeriod(cascade.start, cascade.end)}`;
  return createSvg(
    "a",
    { href, tabindex: -1, class: finding ? "mark in-finding" : "mark" },
    createSvg("title", {}, tooltip),
    createSvg("line", { x1: x, x2: scale.toX(cascade.end), y1: y, y2: y }),
    createSvg("circle", { cx: x, cy: y, r: 2.5 + 11 * Math.sqrt(caseCount / maxCaseCount) }),
  );
}

/** @param {Scale} scale @param {number} top */
function drawActiveCounts(scale, top) {
  const peak = Math.max(1, ...data.active_counts.map(([, count]) => count));
  const bottom = top + activeHeight;
  const y = (/** @type {number} */ count) => bottom - (count / peak) * (activeHeight - 16);
  const stepPath = data.active_counts
    .map(([time, count]) => `H${scale.toX(time)}V${y(count)}`)
    .join("");
  const name = `Cascades active at once (at most ${peak})`;
  return {
    label: renderGutterLabel(bottom - activeHeight / 2 + 8, name, name),
    mark: createSvg("path", {
      class: "active",
      d: `M${gutterWidth},${bottom}${stepPath}H${chartWidth}V${bottom}`,
    }),
  };
}

/** @param {Finding[]} findings
 * @param {boolean} withOthers Adds the other cascades and the active count.
 * @returns {Content} */
export function drawTimeline(findings, withOthers) {
  const withFinding = findings.filter(
    (finding) => finding.cascades.length > 0 && finding.nodes.length > 0,
  );
  const rows = [
    ...withFinding.map(buildFindingRow),
    ...(withOthers ? buildOtherRows(withFinding) : []),
  ].filter((row) => row.cascades.length > 0);
  const cascades = rows.flatMap((row) => row.cascades);
  if (cascades.length === 0) return undefined;

  // One extreme end time would compress the scale, so the longest lines are clipped.
  const starts = cascades.map(({ start }) => start);
  const endQuantile =
    computeQuantile(
      cascades.map(({ end }) => end),
      0.8,
    ) ?? 0;
  const scale = createPaddedScale(Math.min(...starts), Math.max(endQuantile, ...starts), 0.04);
  const maxCaseCount = Math.max(10, ...cascades.map((cascade) => cascade.case_count));
  const getRowCentre = (/** @type {number} */ index) => (index + 0.5) * timelineRowHeight;
  const rowsHeight = rows.length * timelineRowHeight;
  const active = withOthers && data.active_counts.length > 0 && drawActiveCounts(scale, rowsHeight);
  const chart = renderTimeChart(scale, {
    height: rowsHeight + (active ? activeHeight : 0),
    description: "Cascades over time",
    labels: [
      rows.map((row, index) => renderGutterLabel(getRowCentre(index), row.name, row.label)),
      active && active.label,
    ],
    marks: [
      rows.map(({ cascades: rowCascades, finding }, index) =>
        rowCascades.map((cascade) =>
          drawCascadeMark(cascade, finding, scale, getRowCentre(index), maxCaseCount),
        ),
      ),
      active && active.mark,
    ],
  });
  return [
    createLegend([
      ["dot", "A cascade begins; larger with more cases"],
      ["line faint", "Until its last case moved on"],
    ]),
    createHtml("div", { class: "panel" }, chart),
  ];
}
