// Provenance of the result: input tables, removed rows, stage notes and the pipeline.
import { drawFigure } from "../charts/figure.js";
import { data } from "../data.js";
import { createHeadline, createHint, createHtml, createSection } from "../dom.js";
import { capitalizeText, formatCount, formatNumber } from "../format.js";
import { renderTable } from "../table.js";

/** @param {InputTable["columns"][0]} column @returns {Column<number>} */
function buildTableColumn({ name, type, values }) {
  /** @type {Record<string, ColumnKind>} */
  const kinds = { integer: "count", number: name === "share" ? "share" : "number", time: "time" };
  const label = capitalizeText(name.replaceAll("_", " "));
  return { label, kind: kinds[type] ?? "text", value: (row) => values[row] };
}

/** @param {InputTable} table */
function renderRemovalTotals({ name, removals = [], removal_count: totalCount = 0 }) {
  return (
    removals.length > 0 && [
      renderTable({
        id: `${name}-totals`,
        rows: removals,
        limit: 8,
        columns: [
          { label: "Removed", kind: "text", value: (row) => row.removed },
          { label: "Reason", kind: "text", value: (row) => row.reason },
          { label: "Activity", kind: "text", value: (row) => row.activity },
          { label: "Times", kind: "count", value: (row) => row.rows },
          { label: "Events", kind: "count", value: (row) => row.events },
        ],
      }),
      removals.length < totalCount &&
        createHint(`These are the largest ${removals.length} of ${formatNumber(totalCount)}.`),
      createHtml("h3", {}, "One by one"),
    ]
  );
}

/** @param {InputTable} table */
function renderTableSection(table) {
  const { name, title, columns, removals, row_count: totalCount } = table;
  const rows = [...(columns[0]?.values.keys() ?? [])];
  const defaultTitle = removals
    ? `What the filter "${name.replace(/\.removed$/, "")}" removed`
    : name;
  return createSection(
    capitalizeText(title ?? defaultTitle),
    table.is_unfiltered && createHint("This table describes the log before it was filtered."),
    renderRemovalTotals(table),
    renderTable({
      id: name,
      rows,
      columns: columns.map(buildTableColumn),
      limit: removals ? 8 : 25,
    }),
    rows.length < totalCount &&
      createHint(
        `This is a sample: ${formatNumber(rows.length)} of ${formatCount(totalCount, "row")}.`,
      ),
  );
}

/** Whether the run has no other result, so that tables and diagrams are the first view. */
export function hasOnlyTablesAndDiagrams() {
  const { outliers, cascades, standalone, patterns } = data.totals;
  const analysisResults = [outliers, cascades, standalone, patterns, data.summary];
  return analysisResults.every((part) => part === undefined) && data.comparisons.length === 0;
}

export function renderResultsView() {
  const renderDiagramSection = (/** @type {{ figure: Figure }} */ { figure }) =>
    createSection(figure.title || "Diagram", drawFigure(figure, { description: figure.title }));
  return [
    createHeadline(hasOnlyTablesAndDiagrams() ? "Results" : "Diagrams"),
    hasOnlyTablesAndDiagrams() && data.tables.map(renderTableSection),
    data.diagrams.map(renderDiagramSection),
    data.diagrams.length < data.diagram_count &&
      createHint(
        `These are the first ${data.diagrams.length} of ${formatNumber(data.diagram_count)}.`,
      ),
  ];
}

function renderNotesSection() {
  const stages = [...new Set(data.notes.map((note) => note.stage))];
  const renderStageNotes = (/** @type {string} */ stage) =>
    data.notes.filter((note) => note.stage === stage).map(({ text }) => createHtml("p", {}, text));
  return (
    stages.length > 0 &&
    createSection(
      "What each stage chose and counted",
      createHtml(
        "dl",
        { class: "notes panel" },
        stages.map((stage) => [
          createHtml("dt", {}, stage),
          createHtml("dd", {}, renderStageNotes(stage)),
        ]),
      ),
    )
  );
}

export function renderAboutView() {
  return [
    createHeadline("Data and method"),
    renderNotesSection(),
    !hasOnlyTablesAndDiagrams() && data.tables.map(renderTableSection),
    createSection(
      "The pipeline that made this page",
      createHint(
        "Save it as a .toml file and give that to ",
        createHtml("code", {}, "knockon run"),
        " with the log. Directories are omitted from its paths.",
      ),
      createHtml("pre", { class: "panel" }, data.pipeline),
    ),
  ];
}
