// The view of one finding: its graph, its cascades and its outliers.
import { drawProcessMap } from "../charts/process_map.js";
import { drawSegmentGraph } from "../charts/segment_graph.js";
import { drawSpectrum } from "../charts/spectrum.js";
import { drawTimeline } from "../charts/timeline.js";
import { createHeadline, createHint, createHtml, createMetricList, createSection } from "../dom.js";
import {
  formatLabelledWorkingTime,
  formatNumber,
  formatPValue,
  highlightSegmentNames,
} from "../format.js";
import { getFindingOutliers } from "../model.js";
import { renderTable } from "../table.js";
import { buildUrl } from "../url_state.js";
import { renderCascadeTable, renderCasesSection, renderNodeTable, segmentColumn } from "./lists.js";
import { formatFindingKind } from "./overview.js";

/** @param {Finding} finding */
function renderSuspectsSection({ suspects, nodes }) {
  const rows = suspects.flatMap((suspect) => {
    const node = nodes.find(({ index }) => index === suspect.node);
    return node ? { ...suspect, segment: node.segment } : [];
  });
  return (
    rows.length > 0 &&
    createSection(
      "What the delayed cases have in common",
      createHint(
        "These values are more common among the delayed cases than among all that reach " +
          "the step's second activity. That is a lead to follow, not proof of a cause.",
      ),
      renderTable({
        id: "suspects",
        rows,
        limit: 6,
        columns: [
          segmentColumn,
          { label: "Attribute", kind: "text", value: (row) => row.attribute },
          { label: "Value", kind: "text", value: (row) => row.value },
          { label: "Of the delayed", kind: "share", value: (row) => row.share },
          { label: "Of all", kind: "share", value: (row) => row.usual_share },
        ],
      }),
    )
  );
}

/** @param {Finding} finding */
function renderOccurrencesSection(finding) {
  const { cascades, member_count: totalCount } = finding;
  return (
    cascades.length > 0 &&
    createSection(
      "When it happened",
      totalCount === 1
        ? drawSpectrum(cascades[0])
        : [
            drawTimeline([finding], false),
            createHint("Choose a cascade to see its cases among the normal traffic."),
          ],
      renderCascadeTable(cascades, finding),
      cascades.length < totalCount &&
        createHint(
          `This is a sample: ${formatNumber(cascades.length)} of its ` +
            `${formatNumber(totalCount)} cascades.`,
        ),
    )
  );
}

/** @param {Finding} finding */
export function renderFindingView(finding) {
  const map = drawProcessMap([finding], true);
  const mapUrl = buildUrl({ view: "map", marked: finding.number });
  const isFullyDrawn = finding.figure?.nodes.length === finding.nodes.length;
  return [
    createHtml("p", { class: "category" }, formatFindingKind(finding)),
    createHeadline(highlightSegmentNames(finding.title, finding.nodes)),
    createHtml("p", { class: "description" }, highlightSegmentNames(finding.text, finding.nodes)),
    createMetricList([
      ["lost in all", !!finding.excess && formatLabelledWorkingTime(finding.excess)],
      ["cases", finding.case_count > 0 && formatNumber(finding.case_count)],
      ["times", finding.kind === "pattern" && formatNumber(finding.occurrenceCount)],
      ["expected by chance", finding.expected !== undefined && finding.expected.toFixed(1)],
      ["against chance", finding.pValue !== undefined && formatPValue(finding.pValue)],
    ]),
    finding.node_count > 1 &&
      createSection(
        finding.causeKind === "unexplained" ? "Which steps were slow together" : "How it spreads",
        drawSegmentGraph(finding, finding.origin),
        !isFullyDrawn && renderNodeTable(finding.nodes),
      ),
    renderOccurrencesSection(finding),
    renderSuspectsSection(finding),
    finding.cascades.length > 0 && renderCasesSection(getFindingOutliers(finding), finding.nodes),
    map &&
      createSection(
        "Where it is in the process",
        map,
        createHint(createHtml("a", { href: mapUrl }, "Open the whole map")),
      ),
  ];
}
