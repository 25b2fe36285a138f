// The first view: the findings, by descending excess.
import { drawTimeline } from "../charts/timeline.js";
import { data } from "../data.js";
import { createHeadline, createHint, createHtml, createMetricList, createSection } from "../dom.js";
import {
  formatCount,
  formatLabelledWorkingTime,
  formatNumber,
  formatPValue,
  highlightSegmentNames,
} from "../format.js";
import { findings } from "../model.js";
import { buildUpdatedUrl, buildUrl, getUrlParameters } from "../url_state.js";
import { renderCascadeSampleHint } from "./lists.js";

/** @param {Finding} finding */
export function formatFindingKind({ kind, causeKind, occurrenceCount }) {
  /** @type {Record<string, string>} */
  const causes = {
    outage: "Outage",
    slowdown: "Slowdown",
    demand_surge: "Demand surge",
    closure: "Closure",
    batch: "Batch runs",
    change: "Lasting change",
  };
  if (causeKind && causeKind in causes) return causes[causeKind];
  if (kind === "pattern" && occurrenceCount < 2) return "Pattern of one cascade";
  /** @type {Record<string, string>} */
  const names = { pattern: "Recurring pattern", incident: "Incident", jam: "Jam at one step" };
  return names[kind] ?? kind;
}

/** @param {Finding} finding */
function renderImpact({ excess }) {
  if (!excess) return undefined;
  const [amount, ...unit] = formatLabelledWorkingTime(excess).split(" ");
  const share = excess / (findings[0].excess ?? excess);
  return createHtml(
    "div",
    { class: "impact" },
    createHtml("strong", {}, amount),
    " ",
    createHtml("span", {}, `${unit.join(" ")} lost`),
    createHtml("div", { class: "meter" }, createHtml("div", { style: `width: ${100 * share}%` })),
  );
}

/** @param {Finding} finding */
function renderFindingCard(finding) {
  const href = buildUrl({ finding: finding.number });
  const tags = [
    formatFindingKind(finding),
    finding.kind === "pattern" && formatCount(finding.occurrenceCount, "time"),
    finding.case_count > 0 && formatCount(finding.case_count, "case"),
    finding.pValue !== undefined && formatPValue(finding.pValue),
  ];
  return createHtml(
    "li",
    { class: "finding panel" },
    createHtml("span", { class: "rank" }, String(finding.number)),
    createHtml(
      "div",
      {},
      createHtml(
        "h2",
        {},
        createHtml("a", { href }, highlightSegmentNames(finding.title, finding.nodes)),
      ),
      createHtml("p", {}, highlightSegmentNames(finding.text, finding.nodes)),
      createHtml(
        "ul",
        { class: "tags" },
        tags.map((tag) => tag && createHtml("li", {}, tag)),
      ),
    ),
    renderImpact(finding),
  );
}

function renderFindingList() {
  const visible = getUrlParameters().has("all") ? findings : findings.slice(0, 6);
  const hiddenCount = findings.length - visible.length;
  const href = buildUpdatedUrl({ all: 1 });
  return [
    createHtml("ol", { class: "findings" }, visible.map(renderFindingCard)),
    hiddenCount > 0 &&
      createHtml(
        "a",
        { class: "button more", href },
        `Show ${formatCount(hiddenCount, "smaller finding")}`,
      ),
    hiddenCount === 0 &&
      findings.length < data.finding_count &&
      createHint(
        `These are the largest ${findings.length} of ${formatNumber(data.finding_count)}.`,
      ),
  ];
}

function renderEmptyState() {
  const { outliers, cascades = 0, standalone = 0 } = data.totals;
  const createViewLink = (/** @type {string} */ view, /** @type {string} */ text) =>
    createHtml("a", { href: buildUrl({ view }) }, text);
  const advice = [
    cascades + standalone > 0 && [
      `There were ${formatCount(cascades + standalone, "group")} of slow cases, but none became a `,
      "finding. ",
      createViewLink("cascades", "Look through them"),
      ".",
    ],
    outliers === 0 && "No wait was unusually long for its step.",
    data.map &&
      data.period && [
        "A step that is always slow is no knock-on delay. ",
        createViewLink("map", "The process map"),
        " shows the mean wait at each step.",
      ],
    [
      "Dates without a time of day, wrongly chosen columns or too few cases can hide delays. ",
      createViewLink("about", "Check how the log was read"),
      ".",
    ],
  ];
  return createHtml(
    "div",
    { class: "panel empty" },
    createHtml("h2", {}, "What this means, and where to look next"),
    createHtml(
      "ul",
      {},
      advice.map((item) => item && createHtml("li", {}, item)),
    ),
  );
}

function formatOverviewHeadline() {
  if (data.summary) return data.summary;
  const noun = findings.every(({ occurrenceCount }) => occurrenceCount > 1)
    ? "recurring pattern"
    : "pattern";
  if (findings.length > 0) return `Found ${formatCount(data.finding_count, noun)}.`;
  if (data.totals.patterns !== undefined) return "No recurring pattern was found.";
  return `Found ${formatCount(data.totals.cascades ?? 0, "cascade")}.`;
}

export function renderOverview() {
  const { cases, events, segments, outliers, cascades } = data.totals;
  const formatTotal = (/** @type {number | undefined} */ n) => n !== undefined && formatNumber(n);
  const timeline = drawTimeline(findings.slice(0, 10), true);
  const [headline, ...details] = formatOverviewHeadline().split(/(?<=\.) /);
  return [
    createHtml(
      "div",
      { class: "summary" },
      createHeadline(headline),
      createMetricList([
        ["cases", formatTotal(cases)],
        events === undefined ? ["waits", formatTotal(segments)] : ["events", formatTotal(events)],
        ["long waits", formatTotal(outliers)],
        ["cascades", formatTotal(cascades)],
      ]),
    ),
    details.length > 0 && createHtml("p", { class: "description" }, details.join(" ")),
    findings.length > 0 ? renderFindingList() : renderEmptyState(),
    timeline && createSection("When it happened", timeline, renderCascadeSampleHint()),
  ];
}
