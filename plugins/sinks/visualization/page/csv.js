// CSV export of a table, with the same escaping as csv_sink.
import { createHtml } from "./dom.js";
import { toDate } from "./format.js";

/** Escapes text that a spreadsheet would evaluate as a formula. @param {string} text */
function escapeCsvText(text) {
  const escaped = /^'* *[=+\-@\t\r\n]/.test(text) ? `'${text}` : text;
  return /[",;|\t\r\n]|^ | $/.test(escaped) ? `"${escaped.replaceAll('"', '""')}"` : escaped;
}

/** @param {ColumnKind} kind @param {Cell} value */
function formatCsvCell(kind, value) {
  if (value === null || value === undefined) return "";
  if (typeof value !== "number") return escapeCsvText(String(value));
  if (kind === "time") return toDate(value).toISOString().replace(".000Z", "Z");
  return String(
    kind === "duration" || kind === "working_time" ? Math.round(value * 1000) / 1000 : value,
  );
}

/** @param {string} label @param {ColumnKind} kind @param {boolean} hasCalendar */
function formatCsvHeader(label, kind, hasCalendar) {
  if (kind === "working_time" && hasCalendar) return escapeCsvText(`${label} (working seconds)`);
  return escapeCsvText(
    kind === "duration" || kind === "working_time" ? `${label} (seconds)` : label,
  );
}

/**
 * @template Row
 * @param {string} name @param {Column<Row>[]} columns @param {Row[]} rows
 * @param {boolean} hasCalendar
 */
export function downloadCsv(name, columns, rows, hasCalendar) {
  const lines = [
    columns.map(({ label, kind }) => formatCsvHeader(label, kind, hasCalendar)),
    ...rows.map((row) => columns.map(({ kind, value }) => formatCsvCell(kind, value(row)))),
  ];
  // Without a byte order mark, Excel does not read the file as UTF-8.
  const text = `\uFEFF${lines.map((cells) => `${cells.join(",")}\r\n`).join("")}`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  createHtml("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
