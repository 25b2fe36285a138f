// The process map, and the metrics of each segment.
import { drawProcessMap } from "../charts/process_map.js";
import { data } from "../data.js";
import { createHeadline, createHint, createHtml, createSection } from "../dom.js";
import { formatCount, formatNumber } from "../format.js";
import { findings } from "../model.js";
import { renderTable } from "../table.js";
import { buildUpdatedUrl, getNumberParameter } from "../url_state.js";
import { segmentColumn } from "./lists.js";

/** @param {Finding[]} topFindings */
function renderFindingSelector(topFindings) {
  const renderOption = (/** @type {string} */ text, /** @type {number | undefined} */ marked) =>
    createHtml(
      "a",
      {
        class: "button",
        href: buildUpdatedUrl({ marked }),
        "aria-current": marked === getNumberParameter("marked"),
        "data-focus": text,
      },
      text,
    );
  return (
    topFindings.length > 1 &&
    createHtml(
      "div",
      { class: "tools" },
      createHtml("span", {}, "Mark finding"),
      renderOption(`1 to ${topFindings.length}`, undefined),
      findings.slice(0, 12).map(({ number }) => renderOption(String(number), number)),
    )
  );
}

export function renderMapView() {
  if (!data.map) return undefined;
  const { figure, listed, activity_count: activities, segment_count: segments } = data.map;
  const selected = findings.filter(({ number }) => number === getNumberParameter("marked"));
  const topFindings = findings.slice(0, 3);
  const hasOutliers = listed.some((counter) => counter.outlier_count > 0);
  return [
    createHeadline("Process map"),
    createHint(
      figure.edges.length < segments
        ? `The main flow: ${figure.nodes.length} of ${formatNumber(activities)} activities and ` +
            `${figure.edges.length} of ${formatCount(segments, "step")} between them.`
        : "Every activity, and every step between two.",
      data.live && " A live report counts only the latest events.",
    ),
    renderFindingSelector(topFindings),
    drawProcessMap(selected.length > 0 ? selected : topFindings, false),
    createSection(
      "Steps",
      renderTable({
        id: "steps",
        rows: listed,
        sort: "-Times",
        columns: [
          segmentColumn,
          { label: "Times", kind: "count", value: (counter) => counter.occurrence_count },
          {
            label: "Mean wait",
            kind: "duration",
            value: (counter) => data.period && counter.mean_duration,
          },
          {
            label: "Delayed",
            kind: "count",
            value: (counter) => (hasOutliers ? counter.outlier_count : null),
          },
        ],
      }),
      listed.length < segments && createHint(`These are the ${listed.length} most frequent.`),
    ),
  ];
}
