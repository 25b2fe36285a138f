// Element construction. Strings are inserted as text nodes, so they are never parsed as markup.

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function value is the listener for the event of that name.
 * @param {Content[]} children
 * @returns {E}
 */
function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  appendContent(element, children);
  return element;
}

/** @param {Element} parent @param {Content} content */
export function appendContent(parent, content) {
  if (Array.isArray(content)) content.forEach((child) => appendContent(parent, child));
  else if (content) parent.append(content);
}

/** @param {Element} parent @param {Content} content */
export function replaceContent(parent, content) {
  parent.replaceChildren();
  appendContent(parent, content);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {...Content} children
 */
export function createHtml(tag, attributes = {}, ...children) {
  return populateElement(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {...Content} children
 */
export function createSvg(tag, attributes = {}, ...children) {
  return populateElement(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}

/** @param {...(string | false | undefined)} names */
export function joinClasses(...names) {
  return names.filter(Boolean).join(" ");
}

/** @param {string} heading @param {...Content} children */
export function createSection(heading, ...children) {
  return createHtml("section", {}, createHtml("h2", {}, heading), children);
}

/** A line of explanatory text. @param {...Content} children */
export function createHint(...children) {
  return createHtml("p", { class: "hint" }, children);
}

/** A view's heading, which receives the focus on navigation. @param {...Content} children */
export function createHeadline(...children) {
  return createHtml("h1", { tabindex: -1 }, children);
}

/** Labelled metrics; those without a value are omitted.
 * @param {[string, string | false | undefined][]} metrics */
export function createMetricList(metrics) {
  const present = metrics.filter(([, value]) => value);
  const renderItem = (/** @type {typeof metrics[0]} */ [label, value]) =>
    createHtml("div", {}, createHtml("dt", {}, label), createHtml("dd", {}, value));
  return present.length > 0 && createHtml("dl", { class: "metrics" }, present.map(renderItem));
}

/** @param {[string, string][]} entries The CSS class and the label of each swatch. */
export function createLegend(entries) {
  const renderItem = (/** @type {[string, string]} */ [swatch, label]) =>
    createHtml("li", {}, createHtml("span", { class: `swatch ${swatch}` }), label);
  return createHtml("ul", { class: "legend" }, entries.map(renderItem));
}
