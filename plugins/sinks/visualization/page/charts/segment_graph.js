// A cascade or a finding as a graph. Selecting a node filters the view to its segment.
import { data } from "../data.js";
import { createHint, joinClasses } from "../dom.js";
import {
  abbreviateUnits,
  formatCount,
  formatLabelledWorkingTime,
  formatNumber,
  formatSegment,
  formatWorkingTime,
} from "../format.js";
import { buildUpdatedUrl, getNumberParameter } from "../url_state.js";
import { drawFigure } from "./figure.js";

/** The URL that selects or deselects the node's segment. @param {GraphNode} node */
export function buildSegmentToggleUrl({ segment }) {
  return buildUpdatedUrl({
    segment: getNumberParameter("segment") === segment ? undefined : segment,
  });
}

/** @param {GraphNode} node @param {boolean} isOrigin */
function getNodeStyle(node, isOrigin) {
  const count = node.case_count
    ? formatCount(node.case_count, "case")
    : formatCount(node.outlier_count, "long wait");
  const caption = node.excess
    ? `${count} · ${abbreviateUnits(formatWorkingTime(node.excess))}`
    : count;
  return {
    class: joinClasses(
      isOrigin && "origin",
      getNumberParameter("segment") === node.segment && "selected",
    ),
    caption,
    badge: isOrigin ? "starts here" : undefined,
    tooltip: `${formatSegment(node.segment)}: ${caption}`,
    href: buildSegmentToggleUrl(node),
  };
}

/** @param {GraphEdge} edge @param {GraphNode[]} nodes @param {boolean} isRecurring */
function getEdgeStyle([source, target, support, lag], nodes, isRecurring) {
  const lagText =
    lag === null ? "" : lag > 0 ? `+${abbreviateUnits(formatWorkingTime(lag))}` : "at once";
  const supportText = support === null || !isRecurring ? "" : formatCount(support, "time");
  const edgeText = [source, target]
    .map((index) => formatSegment(nodes[index].segment))
    .join("\nthen ");
  return {
    label: [lagText, supportText].filter(Boolean).join("\n"),
    tooltip: [
      edgeText,
      lag && lag > 0 ? `${formatLabelledWorkingTime(lag)} later` : "",
      supportText,
    ]
      .join("\n")
      .trim(),
  };
}

/** @param {SegmentGraph} graph @param {GraphNode} [origin] @returns {Content} */
export function drawSegmentGraph({ figure, nodes, edges, node_count, edge_count }, origin) {
  if (!figure) return undefined;
  const isComplete = figure.nodes.length === node_count && figure.edges.length === edge_count;
  const isWeighted = edges.some(([, , support]) => (support ?? 0) > 1);
  return [
    createHint(
      "A box is the wait between two activities; choose one to see its cases. ",
      "An arrow says how much later the next delay set in",
      data.working_day ? ", in working time" : "",
      isWeighted ? ", and is heavier the more often that happened. " : ". ",
      !isComplete &&
        `The picture shows the largest ${figure.nodes.length} of ` +
          `${formatCount(node_count, "step")} and ${formatNumber(figure.edges.length)} of ` +
          `${formatCount(edge_count, "link")}.`,
    ),
    drawFigure(figure, {
      description: "How the delay spreads from step to step",
      node: ({ index }) => getNodeStyle(nodes[index], nodes[index] === origin),
      edge: ({ index }) => getEdgeStyle(edges[index], nodes, isWeighted),
    }),
  ];
}
