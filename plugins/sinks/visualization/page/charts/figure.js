// Draws a graph that Graphviz laid out.
import { createHtml, createSvg, joinClasses } from "../dom.js";

/**
 * @typedef {object} ElementStyle The style of one node or edge.
 * @property {string} [class]
 * @property {string} [label] Overrides the figure's label.
 * @property {string} [caption] Overrides the last line of a node's label.
 * @property {string} [badge]
 * @property {string} [tooltip]
 * @property {string} [href]
 */

/**
 * @typedef {object} FigureOptions
 * @property {string} description The accessible name.
 * @property {(node: FigureNode, index: number) => ElementStyle} [node]
 * @property {(edge: FigureEdge, index: number) => ElementStyle} [edge]
 * @property {Pair} [yRange] Crops the figure to this range of y coordinates.
 */

/** @param {string} label @param {Pair} centre @param {boolean} [endsInCaption] */
function drawLabel(label, [x, y], endsInCaption) {
  const lineHeight = 14;
  const lines = label.split("\n");
  const top = y - ((lines.length - 1) * lineHeight) / 2;
  return lines.map((line, index) => {
    const isCaption = endsInCaption && index === lines.length - 1;
    // The arrow stays on the left of a name that is written from right to left.
    const isolated = line.replace(/^(→ )?(.*)$/su, "$1\u2068$2\u2069");
    const lineY = top + index * lineHeight + (endsInCaption ? (isCaption ? 2 : -1) : 0);
    return createSvg("text", { x, y: lineY, class: isCaption && "caption" }, isolated);
  });
}

/** @param {FigureNode} node */
function drawOutline({ shape, centre: [x, y], size: [width, height] }) {
  const [rx, ry] = [width / 2, height / 2];
  const drawEllipse = (/** @type {number} */ inset) =>
    createSvg("ellipse", { class: "outline", cx: x, cy: y, rx: rx - inset, ry: ry - inset });
  if (shape === "circle") return drawEllipse(0);
  if (shape === "double_circle") return [drawEllipse(0), drawEllipse(4)];
  if (shape === "diamond") {
    const d = `M${x - rx},${y}L${x},${y - ry}L${x + rx},${y}L${x},${y + ry}Z`;
    return createSvg("path", { class: "outline", d });
  }
  const corner = shape === "bar" ? 1 : 7;
  return createSvg("rect", { class: "outline", x: x - rx, y: y - ry, width, height, rx: corner });
}

/** @param {string} text @param {number} left @param {number} middle */
function drawBadge(text, left, middle) {
  const width = 10 + text.length * 6.4;
  return createSvg(
    "g",
    { class: "badge" },
    createSvg("rect", { x: left, y: middle - 8, width, height: 16, rx: 8 }),
    createSvg("text", { x: left + width / 2, y: middle }, text),
  );
}

/** @param {string} kind @param {ElementStyle} style @param {...Content} children */
function createFigureElement(kind, style, ...children) {
  const attributes = { class: joinClasses(kind, style.class), href: style.href };
  const label = style.href && {
    "aria-label": style.tooltip,
    "data-focus": `${kind} ${style.tooltip}`,
  };
  return createSvg(
    style.href ? "a" : "g",
    { ...attributes, ...label },
    style.tooltip && createSvg("title", {}, style.tooltip),
    children,
  );
}

/** @param {FigureNode} node @param {ElementStyle} style */
function drawNode(node, style) {
  const [[x, y], [width, height]] = [node.centre, node.size];
  const hasCaption = style.caption !== undefined;
  const label = hasCaption ? node.label.replace(/[^\n]*$/, () => style.caption ?? "") : node.label;
  return createFigureElement(
    joinClasses("node", node.shape),
    style,
    drawOutline(node),
    drawLabel(label, node.centre, hasCaption),
    style.badge && drawBadge(style.badge, x - width / 2 + 8, y - height / 2 - 1),
  );
}

/** @param {Pair} base @param {Pair} tip @param {number} halfWidth */
function drawArrowhead([x, y], [tipX, tipY], halfWidth) {
  const scale = halfWidth / (Math.hypot(tipX - x, tipY - y) || 1);
  const [acrossX, acrossY] = [(tipY - y) * scale, (x - tipX) * scale];
  const d = `M${tipX},${tipY}L${x + acrossX},${y + acrossY}L${x - acrossX},${y - acrossY}Z`;
  return createSvg("path", { class: "head", d });
}

/** @param {FigureEdge} edge @param {ElementStyle} style */
function drawEdge({ points, tip, weight, label, label_position: labelPosition }, style) {
  const width = 1.2 + 3.6 * Math.min(Math.max(weight ?? 0, 0), 1);
  const [start, ...controls] = points;
  const d = `M${start}${controls.length > 0 ? `C${controls.join(" ")}` : `L${tip}`}`;
  return createFigureElement(
    "edge",
    style,
    createSvg("path", { class: "line", d, "stroke-width": width }),
    controls.length > 0 && drawArrowhead(points[points.length - 1], tip, 3.2 + width * 0.7),
    labelPosition &&
      drawLabel(style.label ?? label, [
        labelPosition[0] + 3,
        labelPosition[1] + (style.badge ? 9 : 0),
      ]),
    labelPosition &&
      style.badge &&
      drawBadge(style.badge, labelPosition[0] - 22, labelPosition[1] - 8),
  );
}

/** @param {Figure} figure @param {FigureOptions} styling */
export function drawFigure(figure, { description, node, edge, yRange }) {
  const margin = 16;
  const [top, bottom] = yRange ?? [0, figure.size[1]];
  const [width, height] = [figure.size[0] + 2 * margin, bottom - top + 2 * margin];
  const image = createSvg(
    "svg",
    {
      viewBox: `${-margin} ${top - margin} ${width} ${height}`,
      style: `max-width: ${width}px; min-width: ${Math.round(width * 0.6)}px`,
      class: joinClasses(top > 0 && "fade-top", bottom < figure.size[1] && "fade-bottom"),
      role: "group",
      "aria-label": description,
    },
    figure.edges.map((item, index) => drawEdge(item, edge?.(item, index) ?? {})),
    figure.nodes.map((item, index) => drawNode(item, node?.(item, index) ?? {})),
  );
  return createHtml("div", { class: "figure panel scroll" }, image);
}
