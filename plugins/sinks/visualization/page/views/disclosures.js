// What every view states about the data: what filters removed, and whose values the file holds.
import { data } from "../data.js";
import { createHtml } from "../dom.js";
import { formatCount } from "../format.js";
import { getAllOutliers } from "../model.js";
import { buildUrl } from "../url_state.js";

/** @param {Data["filters"][0]} filter */
function formatRemovals({ stage, cases, events }) {
  const counts = [
    cases > 0 && formatCount(cases, "case"),
    events > 0 && formatCount(events, "event"),
  ];
  return `The filter "${stage}" removed ${counts.filter(Boolean).join(" and ")}. `;
}

export function renderFilterNotice() {
  return (
    data.filters.length > 0 &&
    createHtml(
      "p",
      { class: "filter-notice", role: "note" },
      createHtml("strong", {}, "Filtered log. "),
      data.filters.map(formatRemovals),
      createHtml("a", { href: buildUrl({ view: "about" }) }, "Details"),
    )
  );
}

/** The columns of the log whose values are in the embedded data. */
function listEmbeddedColumns() {
  const tableColumns = data.tables
    .flatMap((table) => table.columns)
    .filter((column) => column.values.length > 0);
  const hasTableColumn = (/** @type {string} */ name) =>
    tableColumns.some((column) => column.name === name);
  const hasTimes = !!data.period || data.cascades.length > 0 || data.cases.length > 0;
  const hasActivities = data.activities.length + data.diagrams.length + data.comparisons.length > 0;
  const names = [
    (data.cases.length > 0 || hasTableColumn("case")) && "case",
    (hasActivities || tableColumns.length > 0) && "activity",
    (hasTimes || tableColumns.some((column) => column.type === "time")) && "time",
    (getAllOutliers().some((outlier) => outlier.resource) || hasTableColumn("resource")) &&
      "resource",
    ...data.findings.flatMap(({ suspects = [] }) => suspects.map((suspect) => suspect.attribute)),
    ...tableColumns.filter((column) => column.is_attribute).map((column) => column.name),
    ...data.filter_columns,
  ];
  return [...new Set(names.filter(Boolean))];
}

export function renderColumnList() {
  const columns = listEmbeddedColumns();
  return (
    columns.length > 0 &&
    createHtml(
      "p",
      { class: "columns" },
      `This file holds values from these columns of the log: ${columns.join(", ")}.`,
    )
  );
}
