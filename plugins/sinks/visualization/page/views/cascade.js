// The views of one cascade and of the cascade list.
import { drawSegmentGraph } from "../charts/segment_graph.js";
import { drawSpectrum } from "../charts/spectrum.js";
import { drawTimeline } from "../charts/timeline.js";
import { data } from "../data.js";
import { createHeadline, createHint, createMetricList, createSection } from "../dom.js";
import {
  formatCascadeName,
  formatCount,
  formatDate,
  formatDuration,
  formatLabelledWorkingTime,
  formatNumber,
} from "../format.js";
import { findFirstNode, findings, getCascadeOutliers, getFindingNodes } from "../model.js";
import {
  renderCascadeSampleHint,
  renderCascadeTable,
  renderCasesSection,
  renderNodeTable,
} from "./lists.js";

/** @param {Cascade} cascade @param {Finding} [finding] The finding in the URL. */
export function renderCascadeView(cascade, finding) {
  const { nodes, node_count: nodeCount, figure } = cascade;
  const findingNodeCount = finding ? getFindingNodes(cascade, finding).length : nodeCount;
  return [
    createHeadline(`${formatCascadeName(cascade)}, from ${formatDate(cascade.start)}`),
    finding &&
      findingNodeCount < nodeCount &&
      createHint(
        `This is the whole cascade. Finding ${finding.number} is about ` +
          `${findingNodeCount} of its ${nodeCount} steps.`,
      ),
    createMetricList([
      ["lost in all", !!cascade.excess && formatLabelledWorkingTime(cascade.excess)],
      ["cases", formatNumber(cascade.case_count)],
      [nodeCount === 1 ? "step" : "steps", formatNumber(nodeCount)],
      ["until the last case moved on", formatDuration(cascade.end - cascade.start)],
    ]),
    createSection("Performance spectrum", drawSpectrum(cascade)),
    nodeCount > 1 &&
      createSection(
        "How it spread",
        drawSegmentGraph(cascade, findFirstNode(nodes)),
        figure?.nodes.length !== nodes.length && renderNodeTable(nodes),
        nodes.length < nodeCount &&
          createHint(
            `The page holds the largest ${nodes.length} of ${formatCount(nodeCount, "step")}.`,
          ),
      ),
    renderCasesSection(getCascadeOutliers(cascade), nodes, ["Cascade"]),
  ];
}

export function renderCascadeListView() {
  return [
    createHeadline("Cascades"),
    createHint(
      "A cascade is a group of long waits, close in time, at related steps. " +
        "A jam is such a group at one step only.",
    ),
    drawTimeline(findings.slice(0, 10), true),
    createSection(
      "All cascades and jams",
      renderCascadeTable(data.cascades),
      renderCascadeSampleHint(),
    ),
  ];
}
