// A table that can be searched, sorted and exported. The URL stores its query and order.
import { downloadCsv } from "./csv.js";
import { data } from "./data.js";
import { createHtml, replaceContent } from "./dom.js";
import {
  formatCount,
  formatDateTime,
  formatDecimal,
  formatDuration,
  formatNumber,
  formatPercentage,
  formatWorkingTime,
} from "./format.js";
import { getUrlParameters, replaceUrl } from "./url_state.js";

const naturalOrder = new Intl.Collator("en", { numeric: true });

/** @param {ColumnKind} kind @param {Cell} value */
function formatCell(kind, value) {
  if (typeof value !== "number" || kind === "text") return String(value ?? "");
  const formatters = {
    count: formatNumber,
    number: formatDecimal,
    share: formatPercentage,
    time: formatDateTime,
    duration: formatDuration,
    working_time: formatWorkingTime,
  };
  return formatters[kind](value);
}

/** @param {Cell} value */
function isNull(value) {
  return value === null || value === undefined;
}

/** Null values sort last in both directions.
 * @param {Cell} a @param {Cell} b @param {number} sign */
function compareCells(a, b, sign) {
  if (isNull(a) || isNull(b)) return Number(isNull(a)) - Number(isNull(b));
  if (typeof a === "number" && typeof b === "number") return sign * (a - b);
  return sign * naturalOrder.compare(String(a), String(b));
}

/**
 * @template Row
 * @typedef {object} TableSpec
 * @property {string} id The prefix of its URL parameters, and the name of its exported file.
 * @property {Row[]} rows
 * @property {Column<Row>[]} columns Columns without any value are omitted.
 * @property {string} [sort] A column's label; after a "-", descending.
 * @property {number} [limit] The initial number of visible rows.
 */

/** @template Row */
class DataTable {
  /** @param {TableSpec<Row>} spec */
  constructor({ id, rows, columns, sort = "", limit = 12 }) {
    this.id = id;
    this.rows = rows;
    this.columns = columns.filter(({ value }) => rows.some((row) => !isNull(value(row))));
    this.query = getUrlParameters().get(`${id}.search`) ?? "";
    this.sort = getUrlParameters().get(`${id}.sort`) ?? sort;
    this.limit = limit;
    /** @type {string[] | undefined} */
    this.searchTexts = undefined;
    this.headers = this.columns.map((column) => this.renderHeader(column));
    this.body = createHtml("tbody");
    this.status = createHtml("span", { class: "status", role: "status" });
    this.moreButton = createHtml(
      "button",
      { class: "more", click: () => this.showMore() },
      "Show more",
    );
    this.update();
  }

  render() {
    const search = createHtml("input", {
      type: "search",
      placeholder: "Search",
      "aria-label": `Search ${this.id}`,
      value: this.query,
      input: () => this.setQuery(search.value),
    });
    const exportRows = () =>
      downloadCsv(this.id, this.columns, this.getSortedRows(), !!data.working_day);
    return createHtml(
      "div",
      { class: "table", "data-table": this.id },
      createHtml(
        "div",
        { class: "tools" },
        (this.rows.length > 5 || this.query) && search,
        this.status,
        createHtml("button", { click: exportRows }, "Export CSV"),
      ),
      createHtml(
        "div",
        { class: "scroll" },
        createHtml(
          "table",
          {},
          createHtml("thead", {}, createHtml("tr", {}, this.headers)),
          this.body,
        ),
      ),
      this.moreButton,
    );
  }

  /** @param {Column<Row>} column */
  renderHeader({ label, kind }) {
    const note =
      kind === "working_time" && data.working_day ? "working time" : kind === "time" && "UTC";
    const first = kind === "text" || kind === "time" ? label : `-${label}`;
    const second = first === label ? `-${label}` : label;
    const click = () => {
      this.sort = this.sort === first ? second : first;
      replaceUrl({ [`${this.id}.sort`]: this.sort });
      this.update();
    };
    return createHtml(
      "th",
      { scope: "col", class: kind },
      createHtml(
        "button",
        { click },
        createHtml("span", {}, label),
        note && createHtml("small", {}, note),
      ),
    );
  }

  /** @param {string} query */
  setQuery(query) {
    this.query = query;
    replaceUrl({ [`${this.id}.search`]: query || undefined });
    this.update();
  }

  showMore() {
    this.limit *= 4;
    this.update();
  }

  /** @param {string} label @returns {number} 1, -1, or 0 if it is not the sorted column. */
  getSortDirection(label) {
    return Number(this.sort === label) - Number(this.sort === `-${label}`);
  }

  /** The rows that contain every word of the query. */
  filterRows() {
    const words = this.query.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length === 0) return [...this.rows];
    const texts = (this.searchTexts ??= this.rows.map((row) =>
      this.columns
        .map(({ kind, value }) => formatCell(kind, value(row)))
        .join("\n")
        .toLowerCase(),
    ));
    return this.rows.filter((_, index) => words.every((word) => texts[index].includes(word)));
  }

  getSortedRows() {
    const rows = this.filterRows();
    const column = this.columns.find(({ label }) => this.getSortDirection(label) !== 0);
    if (!column) return rows;
    const sign = this.getSortDirection(column.label);
    return rows.sort((a, b) => compareCells(column.value(a), column.value(b), sign));
  }

  /** @param {Row} row @param {Column<Row>} column */
  renderCell(row, { kind, value, render, link }) {
    const content = render ? render(row) : createHtml("bdi", {}, formatCell(kind, value(row)));
    const href = link?.(row);
    return createHtml("td", { class: kind }, href ? createHtml("a", { href }, content) : content);
  }

  update() {
    const rows = this.getSortedRows();
    const visible = rows.slice(0, this.limit);
    replaceContent(
      this.body,
      visible.map((row) =>
        createHtml(
          "tr",
          {},
          this.columns.map((column) => this.renderCell(row, column)),
        ),
      ),
    );
    this.columns.forEach(({ label }, index) => {
      const order = ["descending", "none", "ascending"][this.getSortDirection(label) + 1];
      this.headers[index].setAttribute("aria-sort", order);
    });
    this.moreButton.hidden = visible.length === rows.length;
    this.status.textContent =
      (this.moreButton.hidden ? "" : `The first ${formatNumber(visible.length)} of `) +
      formatCount(rows.length, this.query ? "matching row" : "row");
  }
}

/** @template Row @param {TableSpec<Row>} spec */
export function renderTable(spec) {
  if (spec.rows.length === 0) return createHtml("p", { class: "hint" }, "There are no rows.");
  return new DataTable(spec).render();
}
