// Results of different strategies, side by side.
import { drawFigure } from "../charts/figure.js";
import { data } from "../data.js";
import { createHeadline, createHint, createHtml, createLegend, createSection } from "../dom.js";
import { capitalizeText, formatNumber, formatPercentage } from "../format.js";
import { renderTable } from "../table.js";

/** @param {Sides} sides @param {"left" | "right"} side */
function getDifferenceStyle(sides, side) {
  if (!sides[side]) return { class: "absent" };
  return sides.left && sides.right ? {} : { class: "marked" };
}

/** @param {Match} match @param {"left" | "right"} side @param {string} name @param {string} noun */
function renderMatchSide(match, side, name, noun) {
  const id = match[`${side}_id`];
  if (id === undefined) {
    return createHtml(
      "div",
      {},
      createHtml("h3", {}, name),
      createHint(`It has no ${noun} like this one.`),
    );
  }
  const title = `${name}: ${noun} ${id}`;
  const isPaired = match.left_id !== undefined && match.right_id !== undefined;
  return createHtml(
    "div",
    {},
    createHtml(
      "h3",
      {},
      title,
      isPaired && createHtml("small", {}, ` ${formatPercentage(match.similarity)} alike`),
    ),
    drawFigure(match.figure, {
      description: title,
      node: (_, index) => {
        const style = getDifferenceStyle(match.nodes[index], side);
        return { ...style, badge: style.class === "marked" ? "only" : undefined };
      },
      edge: (_, index) => getDifferenceStyle(match.edges[index], side),
    }),
    match.figure.title && createHint(match.figure.title),
  );
}

/** @param {ComparedPair} pair @param {string} id @param {string} noun */
function renderPairSection(
  { left, right, agreement, overlaps, matches, match_count: totalCount },
  id,
  noun,
) {
  return createSection(
    `${left} against ${right}`,
    agreement !== undefined &&
      createHint(
        `Their groupings agree to ${agreement.toFixed(2)} ` +
          "(the adjusted Rand index: 1 is the same, 0 no more alike than chance).",
      ),
    renderTable({
      id,
      rows: overlaps,
      columns: [
        { label: "Found", kind: "text", value: (row) => capitalizeText(row.of) },
        { label: "By both", kind: "count", value: (row) => row.shared },
        { label: `Only by ${left}`, kind: "count", value: (row) => row.only_left },
        { label: `Only by ${right}`, kind: "count", value: (row) => row.only_right },
      ],
    }),
    matches.length > 0 &&
      createLegend([
        ["line", "On both sides"],
        ["line marked", "Only on this side"],
        ["line absent", "Only on the other side"],
      ]),
    matches.map((match) =>
      createHtml(
        "div",
        { class: "sides" },
        renderMatchSide(match, "left", left, noun),
        renderMatchSide(match, "right", right, noun),
      ),
    ),
    matches.length < totalCount &&
      createHint(
        `The page shows ${matches.length} of ${formatNumber(totalCount)}: the ` +
          "most alike, and a few that only one side found.",
      ),
  );
}

/** @param {Comparison} comparison @param {number} index */
function renderComparison({ of, summary, sides, pairs }, index) {
  /** @type {Column<Comparison["sides"][0]>[]} */
  const columns = [
    { label: "Side", kind: "text", value: (side) => side.name },
    { label: "Settings", kind: "text", value: (side) => side.settings },
    { label: capitalizeText(of), kind: "count", value: (side) => side.found },
    { label: "Steps", kind: "count", value: (side) => side.segments },
    { label: "Links", kind: "count", value: (side) => side.links },
    { label: "Links beyond chance", kind: "count", value: (side) => side.beyond_chance },
    { label: "Lift over chance", kind: "number", value: (side) => side.lift },
    { label: "F1", kind: "number", value: (side) => side.f1 },
  ];
  return [
    createHtml("p", { class: "description" }, summary),
    renderTable({ id: `sides-${index + 1}`, rows: sides, columns }),
    pairs.map((pair, number) =>
      renderPairSection(pair, `overlap-${index + 1}-${number + 1}`, of.replace(/s$/, "")),
    ),
  ];
}

export function renderComparisonView() {
  return [createHeadline("Comparison"), data.comparisons.map(renderComparison)];
}
