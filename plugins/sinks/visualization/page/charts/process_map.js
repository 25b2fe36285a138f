// The process map, with the segments of the given findings marked.
import { data } from "../data.js";
import { createHint, createLegend } from "../dom.js";
import {
  abbreviateUnits,
  formatCount,
  formatDuration,
  formatNumber,
  formatSegment,
} from "../format.js";
import { buildUrl } from "../url_state.js";
import { drawFigure } from "./figure.js";

/** @param {SegmentCounter} counter @param {Finding[]} marked */
function getSegmentStyle(
  { segment, occurrence_count: count, outlier_count: outlierCount, mean_duration: mean },
  marked,
) {
  const matchingFindings = marked.filter((finding) =>
    finding.nodes.some((node) => node.segment === segment),
  );
  const numbers = matchingFindings.map((finding) => finding.number);
  const meanText = data.period ? formatDuration(mean) : undefined;
  return {
    class: matchingFindings.length > 0 ? "marked" : undefined,
    label: meanText ? abbreviateUnits(meanText) : formatNumber(count),
    badge: numbers.slice(0, 2).join(", ") + (numbers.length > 2 ? "…" : ""),
    tooltip:
      `${formatSegment(segment)}: ${formatCount(count, "time")}` +
      (meanText ? `, ${meanText} on average` : "") +
      (outlierCount > 0 ? `, ${formatNumber(outlierCount)} delayed` : "") +
      (matchingFindings.length > 0 ? `. In finding ${numbers.join(", ")}` : ""),
    href: matchingFindings.length > 0 ? buildUrl({ finding: numbers[0], segment }) : undefined,
  };
}

/** The range of y coordinates that contains the edges and their endpoints.
 * @param {Figure} figure @param {FigureEdge[]} edges @returns {Pair} */
function computeYRange(figure, edges) {
  const margin = 150;
  const yCoordinates = edges.flatMap(({ points }) => points.map(([, y]) => y));
  return [
    Math.max(Math.min(...yCoordinates) - margin, 0),
    Math.min(Math.max(...yCoordinates) + margin, figure.size[1]),
  ];
}

/** @param {Finding[]} marked @param {boolean} isCropped Crops the map to the marked edges.
 * @returns {Content} */
export function drawProcessMap(marked, isCropped) {
  if (!data.map) return undefined;
  const { figure, drawn } = data.map;
  const styles = drawn.map((counter) => getSegmentStyle(counter, marked));
  const markedEdges = figure.edges.filter(({ index }) => styles[index].class);
  const markedSegments = new Set(
    marked.flatMap((finding) => finding.nodes.map((node) => node.segment)),
  );
  const missingCount = markedSegments.size - markedEdges.length;
  const note =
    missingCount > 0 &&
    createHint(
      `The map has no room for ${formatNumber(missingCount)} of the ` +
        `${formatCount(markedSegments.size, "step")} to be marked.`,
    );
  if (isCropped && markedEdges.length === 0) return note;

  /** @type {[string, string][]} */
  const legendEntries = [
    ["line", `Heavier is more frequent${data.period ? ", with the mean wait" : ""}`],
  ];
  if (markedEdges.length > 0)
    legendEntries.push(["line marked", "Part of the finding with that number"]);
  return [
    createLegend(legendEntries),
    drawFigure(figure, {
      description: "The process map",
      node: ({ label }) => ({ caption: label.slice(label.lastIndexOf("\n") + 1) }),
      edge: ({ index }) => styles[index],
      yRange: isCropped ? computeYRange(figure, markedEdges) : undefined,
    }),
    note,
  ];
}
