// Joins the page data: findings with their cascades, and cascades with their outliers.
import { data } from "./data.js";
import { formatCount, formatLabelledWorkingTime, formatSegment } from "./format.js";
import { buildUrl } from "./url_state.js";

export const cascadeByKey = new Map(data.cascades.map((cascade) => [cascade.key, cascade]));

/** @param {RawOutlier} raw @param {number} segment @param {Cascade} [cascade] @returns {Outlier} */
function decodeOutlier(
  [caseIndex, start, duration, excess, baseline, score, resource],
  segment,
  cascade,
) {
  const caseId = data.cases[caseIndex];
  return {
    caseId,
    segment,
    start,
    end: start + duration,
    excess,
    baseline,
    score,
    resource,
    cascade,
  };
}

/** @param {Cascade} cascade */
export function getCascadeOutliers(cascade) {
  return cascade.nodes.flatMap((node) =>
    node.outliers.map((raw) => decodeOutlier(raw, node.segment, cascade)),
  );
}

/** The outliers of a finding's cascades that are on the finding's segments.
 * @param {{ nodes: GraphNode[], cascades: Cascade[] }} finding */
export function getFindingOutliers(finding) {
  const segments = new Set(finding.nodes.map((node) => node.segment));
  return finding.cascades
    .flatMap(getCascadeOutliers)
    .filter((outlier) => segments.has(outlier.segment));
}

/** @param {CascadeNode[]} nodes */
export function findFirstNode(nodes) {
  return [...nodes].sort((a, b) => a.onset - b.onset).at(0);
}

/** A cascade's nodes on the finding's segments.
 * @param {Cascade} cascade @param {Finding} finding */
export function getFindingNodes(cascade, finding) {
  return cascade.nodes.filter((cascadeNode) =>
    finding.nodes.some((node) => node.segment === cascadeNode.segment),
  );
}

export function getAllOutliers() {
  const topOutliers = (data.top_outliers ?? []).map(({ segment, outliers }) =>
    decodeOutlier(outliers[0], segment),
  );
  return data.cascades.flatMap(getCascadeOutliers).concat(topOutliers);
}

/** @param {(raw: RawOccurrence) => boolean} predicate @returns {Occurrence[]} */
export function filterOccurrences(predicate) {
  return data.occurrences
    .filter(predicate)
    .map(([, segment, start, duration]) => ({ segment, start, end: start + duration }));
}

/** @param {number[]} numbers */
export function computeSum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @param {number[]} numbers @param {number} probability @returns {number | undefined} */
export function computeQuantile(numbers, probability) {
  return [...numbers].sort((a, b) => a - b)[Math.ceil(probability * (numbers.length - 1))];
}

/** The median lag between two nodes, over the cascades with an edge between them.
 * @param {Cascade[]} cascades @param {GraphNode} from @param {GraphNode} to */
function computeMedianLag(cascades, from, to) {
  const lags = cascades.flatMap(({ nodes, edges }) =>
    edges
      .filter(([source]) => nodes[source].segment === from.segment)
      .filter(([, target]) => nodes[target].segment === to.segment)
      .flatMap(([, , , lag]) => lag ?? []),
  );
  return computeQuantile(lags, 0.5) ?? null;
}

/** Derives the finding fields of a pattern that has no finding.
 * @param {RawFinding} raw @param {Cascade[]} cascades */
function derivePatternFields(raw, cascades) {
  const outliers = getFindingOutliers({ nodes: raw.nodes, cascades });
  const computeNetInflow = (/** @type {number} */ index) =>
    computeSum(
      raw.edges.map(
        ([source, target, support]) =>
          (Number(target === index) - Number(source === index)) * (support ?? 1),
      ),
    );
  const [origin] = [...raw.nodes.keys()].sort((a, b) => computeNetInflow(a) - computeNetInflow(b));
  const cases = new Set(outliers.map((outlier) => outlier.caseId)).size;
  const excess = computeSum(outliers.map((outlier) => outlier.excess ?? 0));
  const isPartial = outliers.length < computeSum(raw.nodes.map((node) => node.outlier_count));
  const impactText =
    `${isPartial ? "At least " : ""}${formatCount(cases, "case")} ` +
    `${excess > 0 ? `lost ${formatLabelledWorkingTime(excess)} in all` : "were delayed"}. `;
  const start = raw.nodes[origin];
  const isTested = raw.fields.p_value !== undefined;
  return {
    kind: "pattern",
    title:
      `Delays${start ? ` at "${formatSegment(start.segment)}"` : ""} spread to ` +
      `${formatCount(raw.node_count - 1, "more step")}, ${formatCount(raw.member_count, "time")}`,
    text: (cases > 0 ? impactText : "") + (isTested ? "" : "It was not tested against chance."),
    cases,
    excess: excess > 0 ? excess : undefined,
    origin: start?.index,
    ...raw.fields,
  };
}

/** @param {RawFinding} raw @returns {Finding} */
function buildFinding(raw) {
  const cascades = raw.members.flatMap((key) => cascadeByKey.get(key) ?? []);
  const fields = raw.fields.title === undefined ? derivePatternFields(raw, cascades) : raw.fields;
  return {
    ...raw,
    edges: raw.edges.map(([source, target, support, lag]) => [
      source,
      target,
      support,
      lag ?? computeMedianLag(cascades, raw.nodes[source], raw.nodes[target]),
    ]),
    number: 0,
    kind: fields.kind ?? "",
    causeKind: /"kind":"(\w+)"/.exec(fields.cause ?? "")?.[1],
    title: fields.title ?? "",
    text: fields.text ?? "",
    occurrenceCount: fields.occurrences ?? raw.member_count,
    case_count: fields.cases ?? 0,
    excess: fields.excess,
    origin: raw.nodes.find((node) => node.index === fields.origin),
    expected: fields.expected,
    pValue: fields.p_value,
    suspects: raw.suspects ?? [],
    cascades,
  };
}

/** Sorted by descending excess. */
export const findings = data.findings
  .map(buildFinding)
  .sort((a, b) => (b.excess ?? 0) - (a.excess ?? 0))
  .map((finding, index) => ({ ...finding, number: index + 1 }));

/** The first finding that contains each cascade. @type {Map<Cascade, Finding>} */
export const findingByCascade = new Map(
  [...findings]
    .reverse()
    .flatMap((finding) =>
      finding.cascades.map((cascade) => /** @type {const} */ ([cascade, finding])),
    ),
);

/** @param {Cascade} cascade @param {Finding} [finding] */
export function buildCascadeUrl(cascade, finding) {
  const findingNumber = (finding ?? findingByCascade.get(cascade))?.number;
  return buildUrl({ finding: findingNumber, cascade: cascade.key });
}
