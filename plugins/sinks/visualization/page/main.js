// The page layout, and routing from the URL fragment to a view.
import { data } from "./data.js";
import { appendContent, createHeadline, createHint, createHtml, replaceContent } from "./dom.js";
import { formatCascadeName, formatDateTime, formatPeriod } from "./format.js";
import { cascadeByKey, findings } from "./model.js";
import { buildUrl, getNumberParameter, getUrlParameters } from "./url_state.js";
import { hasOnlyTablesAndDiagrams, renderAboutView, renderResultsView } from "./views/about.js";
import { renderCascadeListView, renderCascadeView } from "./views/cascade.js";
import { renderCaseListView, renderCaseView } from "./views/case.js";
import { renderComparisonView } from "./views/comparison.js";
import { renderColumnList, renderFilterNotice } from "./views/disclosures.js";
import { renderFindingView } from "./views/finding.js";
import { renderMapView } from "./views/map.js";
import { renderOverview } from "./views/overview.js";

/** @typedef {{ view: string, name: string, render: () => Content, isEnabled: boolean }} Tab */

const levels = ["finding", "cascade", "case"];
const hasFindings = [data.summary, data.totals.patterns, data.totals.cascades].some(
  (part) => part !== undefined,
);

/** @type {Tab[]} */
const tabs = [
  {
    view: "comparison",
    name: "Comparison",
    render: renderComparisonView,
    isEnabled: data.comparisons.length > 0,
  },
  { view: "findings", name: "Findings", render: renderOverview, isEnabled: hasFindings },
  {
    view: "results",
    name: hasOnlyTablesAndDiagrams() ? "Results" : "Diagrams",
    render: renderResultsView,
    isEnabled: data.diagrams.length > 0 || (hasOnlyTablesAndDiagrams() && data.tables.length > 0),
  },
  { view: "map", name: "Process map", render: renderMapView, isEnabled: data.map !== undefined },
  {
    view: "cascades",
    name: "Cascades",
    render: renderCascadeListView,
    isEnabled: data.cascades.length > 0,
  },
  {
    view: "cases",
    name: "Cases",
    render: renderCaseListView,
    isEnabled: data.cascades.length > 0 || !!data.top_outliers?.length,
  },
  { view: "about", name: "Data and method", render: renderAboutView, isEnabled: true },
].filter((tab) => tab.isEnabled);

/** @typedef {{ name: string, href: string, render: () => Content }} Breadcrumb */

/** The breadcrumbs from the tab to the selected item. @returns {Breadcrumb[]} */
function buildBreadcrumbs() {
  const parameters = getUrlParameters();
  const findingNumber = getNumberParameter("finding");
  const finding = findings.find(({ number }) => number === findingNumber);
  const cascade = cascadeByKey.get(parameters.get("cascade") ?? "");
  const caseId = data.cases.find((id) => id === parameters.get("case"));

  /** @type {Breadcrumb[]} */
  const breadcrumbs = [];
  if (finding) {
    const href = buildUrl({ finding: findingNumber });
    breadcrumbs.push({
      name: `Finding ${findingNumber}`,
      href,
      render: () => renderFindingView(finding),
    });
  }
  if (cascade) {
    const href = buildUrl({ finding: findingNumber, cascade: cascade.key });
    breadcrumbs.push({
      name: formatCascadeName(cascade),
      href,
      render: () => renderCascadeView(cascade, finding),
    });
  }
  if (caseId !== undefined) {
    const href = buildUrl({ finding: findingNumber, cascade: cascade?.key, case: caseId });
    breadcrumbs.push({ name: `Case ${caseId}`, href, render: () => renderCaseView(caseId) });
  }
  if (breadcrumbs.length < levels.filter((level) => parameters.has(level)).length) {
    breadcrumbs.push({ name: "Not found", href: location.hash, render: renderNotFound });
  }
  return breadcrumbs;
}

/** The tab that lists the selected item, or else the one that the `view` parameter names. */
function findSelectedTab() {
  const level = levels.find((name) => getUrlParameters().has(name));
  const viewName = level ? `${level}s` : getUrlParameters().get("view");
  return tabs.find(({ view }) => view === viewName) ?? tabs[0];
}

function renderNotFound() {
  return [
    createHeadline("This report does not hold what the address names"),
    createHint("The address may come from the report of another run."),
  ];
}

/** The file that the pipeline's stage `log` read. */
function findLogName() {
  const stage = data.pipeline.split(/^(?=\[)/m).find((part) => part.startsWith("[stages.log]"));
  const name = /^path = (["'])(.*)\1/m.exec(stage ?? "")?.[2];
  return name === "-" ? undefined : name;
}

function renderThemeButton() {
  const root = document.documentElement;
  const isDark = () => (root.dataset.theme ?? getSystemTheme()) === "dark";
  const getSystemTheme = () =>
    matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const click = () => (root.dataset.theme = isDark() ? "light" : "dark");
  return createHtml("button", { click }, "Light / dark");
}

const reportTitle = data.title || findLogName() || "Event log";
const navigation = createHtml("nav", { "aria-label": "Views" });
const mainElement = createHtml("main");
let currentView = "";
let currentSegment = getNumberParameter("segment");

function renderHeader() {
  const dates = data.live
    ? `Live${data.now ? `, as of ${formatDateTime(data.now)} UTC` : ""}. Reload for later events.`
    : data.period && formatPeriod(...data.period);
  return createHtml(
    "header",
    {},
    createHtml(
      "div",
      { class: "title-bar" },
      createHtml("span", { class: "brand" }, "knockon"),
      createHtml("bdi", { class: "title" }, reportTitle),
      createHtml("span", { class: "dates" }, dates),
      createHtml(
        "div",
        { class: "tools" },
        renderThemeButton(),
        createHtml("button", { click: () => print() }, "Print"),
      ),
    ),
    navigation,
  );
}

/** Rendering replaces every element, so the focus and scroll position must be restored.
 * @param {string} view @param {string | null | undefined} focused */
function restoreFocus(view, focused) {
  const segment = getNumberParameter("segment");
  const previouslyFocused = [...mainElement.querySelectorAll("[data-focus]")].find(
    (element) => element.getAttribute("data-focus") === focused,
  );
  if (view !== currentView) scrollTo(0, 0);
  const target =
    (view === currentView && previouslyFocused) || (currentView && mainElement.querySelector("h1"));
  if (target instanceof HTMLElement || target instanceof SVGElement) {
    target.focus({ preventScroll: true });
  }
  if (segment !== undefined && segment !== currentSegment) {
    document.getElementById("cases")?.scrollIntoView({ block: "nearest" });
  }
  [currentView, currentSegment] = [view, segment];
}

function renderPage() {
  const tab = findSelectedTab();
  const breadcrumbs = [{ ...tab, href: buildUrl({ view: tab.view }) }, ...buildBreadcrumbs()];
  const last = breadcrumbs[breadcrumbs.length - 1];
  const focused = document.activeElement?.getAttribute("data-focus");
  replaceContent(
    navigation,
    tabs.map(({ view, name }) =>
      createHtml(
        "a",
        { href: buildUrl({ view }), "aria-current": view === tab.view && "page" },
        name,
      ),
    ),
  );
  replaceContent(mainElement, [
    renderFilterNotice(),
    breadcrumbs.length > 1 &&
      createHtml(
        "nav",
        { class: "breadcrumbs", "aria-label": "Breadcrumbs" },
        breadcrumbs.map(({ name, href }) =>
          createHtml(href === last.href ? "span" : "a", { href }, name),
        ),
      ),
    last.render(),
  ]);
  document.title = `${last.name} · ${reportTitle} · knockon`;
  restoreFocus(last.href, focused);
}

appendContent(document.body, [
  renderHeader(),
  mainElement,
  createHtml(
    "footer",
    {},
    `Made by knockon ${data.version}. Times are UTC.`,
    !!data.working_day && " Working time leaves out the hours in which the process stands still.",
    renderColumnList(),
  ),
]);
addEventListener("hashchange", renderPage);
renderPage();
