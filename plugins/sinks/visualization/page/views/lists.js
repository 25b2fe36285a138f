// Tables shared by several views: cascades, nodes and outliers.
import { buildSegmentToggleUrl } from "../charts/segment_graph.js";
import { data } from "../data.js";
import { createHint, createHtml, createSection } from "../dom.js";
import {
  formatCascadeName,
  formatCount,
  formatNumber,
  formatSegment,
  renderSegmentName,
} from "../format.js";
import {
  buildCascadeUrl,
  computeSum,
  findFirstNode,
  findingByCascade,
  getFindingNodes,
} from "../model.js";
import { renderTable } from "../table.js";
import { buildChildUrl, buildUpdatedUrl, buildUrl, getNumberParameter } from "../url_state.js";

/** @type {Column<{ segment: number }>} */
export const segmentColumn = {
  label: "Step",
  kind: "text",
  value: ({ segment }) => formatSegment(segment),
  render: ({ segment }) => renderSegmentName(segment),
};

/** With a finding, only nodes on its segments count, so that the rows sum to its total.
 * @param {Cascade} cascade @param {Finding} [finding] */
function buildCascadeRow(cascade, finding) {
  const nodes = finding ? getFindingNodes(cascade, finding) : cascade.nodes;
  const first = findFirstNode(nodes) ?? cascade.nodes[0];
  const excess =
    finding && cascade.excess ? computeSum(nodes.map((node) => node.excess ?? 0)) : cascade.excess;
  return {
    cascade,
    segment: first.segment,
    onset: first.onset,
    nodeCount: finding ? nodes.length : cascade.node_count,
    outlierCount: finding
      ? computeSum(nodes.map((node) => node.outlier_count))
      : cascade.outlier_count,
    excess,
    findingNumber: finding ? undefined : findingByCascade.get(cascade)?.number,
  };
}

/** @param {Cascade[]} cascades @param {Finding} [finding] The finding that contains them. */
export function renderCascadeTable(cascades, finding) {
  return renderTable({
    id: "cascades",
    rows: cascades.map((cascade) => buildCascadeRow(cascade, finding)),
    sort: "-Excess delay",
    limit: finding ? 8 : 20,
    columns: [
      {
        label: "Cascade",
        kind: "text",
        value: ({ cascade }) => formatCascadeName(cascade),
        link: ({ cascade }) => buildCascadeUrl(cascade, finding),
      },
      { ...segmentColumn, label: "First step" },
      { label: "Began", kind: "time", value: (row) => row.onset },
      { label: "Steps", kind: "count", value: (row) => row.nodeCount },
      { label: "Long waits", kind: "count", value: (row) => row.outlierCount },
      { label: "Excess delay", kind: "working_time", value: (row) => row.excess },
      {
        label: "Finding",
        kind: "count",
        value: (row) => row.findingNumber,
        link: (row) => (row.findingNumber ? buildUrl({ finding: row.findingNumber }) : undefined),
      },
    ],
  });
}

export function renderCascadeSampleHint() {
  const totalCount = (data.totals.cascades ?? 0) + (data.totals.standalone ?? 0);
  const selectionText = data.live ? "the latest" : "the findings' own and the costliest";
  return (
    data.cascades.length < totalCount &&
    createHint(
      `This is a sample: the page holds ${formatNumber(data.cascades.length)} of ` +
        `${formatNumber(totalCount)} cascades and jams, ${selectionText}.`,
    )
  );
}

/** @param {(GraphNode & { onset?: number })[]} nodes */
export function renderNodeTable(nodes) {
  return renderTable({
    id: "steps",
    rows: nodes,
    sort: nodes[0]?.onset === undefined ? "-Excess delay" : "First delay",
    limit: 8,
    columns: [
      { ...segmentColumn, link: buildSegmentToggleUrl },
      { label: "First delay", kind: "time", value: (node) => node.onset },
      { label: "Long waits", kind: "count", value: (node) => node.outlier_count },
      { label: "Cases", kind: "count", value: (node) => node.case_count },
      { label: "Excess delay", kind: "working_time", value: (node) => node.excess },
    ],
  });
}

/** @param {Outlier[]} outliers @param {string[]} [omittedLabels] Labels of columns to omit. */
export function renderOutlierTable(outliers, omittedLabels = []) {
  /** @type {Column<Outlier>[]} */
  const columns = [
    {
      label: "Case",
      kind: "text",
      value: (outlier) => outlier.caseId,
      link: (outlier) => buildChildUrl({ cascade: outlier.cascade?.key, case: outlier.caseId }),
    },
    segmentColumn,
    { label: "From", kind: "time", value: (outlier) => outlier.start },
    { label: "Until", kind: "time", value: (outlier) => outlier.end },
    { label: "Wait", kind: "duration", value: (outlier) => outlier.end - outlier.start },
    { label: "Usual", kind: "working_time", value: (outlier) => outlier.baseline },
    { label: "Excess delay", kind: "working_time", value: (outlier) => outlier.excess },
    { label: "Resource", kind: "text", value: (outlier) => outlier.resource },
    {
      label: "Cascade",
      kind: "text",
      value: ({ cascade }) => cascade && formatCascadeName(cascade),
      link: ({ cascade }) => cascade && buildCascadeUrl(cascade),
    },
  ];
  const visible = columns.filter(({ label }) => !omittedLabels.includes(label));
  return renderTable({ id: "cases", rows: outliers, columns: visible, sort: "-Excess delay" });
}

/** @param {number} retainedCount @param {number} totalCount */
export function renderOutlierSampleHint(retainedCount, totalCount) {
  return (
    retainedCount < totalCount &&
    createHint(
      `This is a sample: ${formatNumber(retainedCount)} of these ` +
        `${formatCount(totalCount, "long wait")}, the longest at each step. ` +
        "The run's JSON files have them all.",
    )
  );
}

/** The outliers of all nodes, or of the selected segment.
 * @param {Outlier[]} outliers @param {GraphNode[]} nodes @param {string[]} [omittedLabels] */
export function renderCasesSection(outliers, nodes, omittedLabels) {
  const selected = nodes.find(({ segment }) => segment === getNumberParameter("segment"));
  const visible = outliers.filter(({ segment }) => !selected || segment === selected.segment);
  const totalCount = computeSum((selected ? [selected] : nodes).map((node) => node.outlier_count));
  const element = createSection(
    "Delayed cases",
    selected &&
      createHtml(
        "p",
        { class: "filter" },
        "Only at ",
        renderSegmentName(selected.segment),
        " ",
        createHtml("a", { href: buildUpdatedUrl({ segment: undefined }) }, "Show all steps"),
      ),
    renderOutlierTable(visible, omittedLabels),
    renderOutlierSampleHint(visible.length, totalCount),
  );
  element.id = "cases";
  return element;
}
