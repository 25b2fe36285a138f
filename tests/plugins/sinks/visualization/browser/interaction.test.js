// User interaction with the demo's report.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import {
  assertValidRendering,
  endSession,
  exportTable,
  followLink,
  getColumnCells,
  readFile,
  runKnockon,
  visitEveryTab,
  waitForNavigation,
  withReport,
} from "./session.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{ case: string, from: string, to: string, start: string, end: string }} Outlier */

/** @param {Page} page */
function getBackgroundColor(page) {
  return page.evaluate(() => getComputedStyle(document.body).backgroundColor);
}

/** Presses Tab until the element has the focus, and then Enter.
 * @param {Page} page @param {string} selector */
async function followByKeyboard(page, selector) {
  const hasFocus = () =>
    page.evaluate((expected) => document.activeElement?.matches(expected), selector);
  for (let presses = 0; !(await hasFocus()); presses += 1) {
    assert.ok(presses < 40, `Tab does not reach ${selector}`);
    await page.keyboard.press("Tab");
  }
  await waitForNavigation(page, () => page.keyboard.press("Enter"));
}

describe("the report", () => {
  before(() => {
    runKnockon("run", `${import.meta.dirname}/../../../../support/scripted_orders.toml`, "-o", ".");
    runKnockon("analyze", "log.csv", "-o", "demo");
  });
  after(endSession);

  it("navigates from a finding to a case, and exports it", () =>
    withReport("demo", async (page) => {
      /** @type {{ title: string, nodes: unknown[] }[]} */
      const findings = JSON.parse(readFile("demo/findings.json"));
      const titles = findings.slice(0, 6).map(({ title }) => title.replaceAll('"', ""));
      assert.deepEqual(await page.locator(".finding h2").allTextContents(), titles);

      await followLink(page, ".finding h2 a");
      assert.equal(await page.locator("a.node").count(), findings[0].nodes.length);
      assert.match(
        (await page.locator(".edge").first().textContent()) ?? "",
        /\+[\d.]+ \w+.*\d+ times/s,
      );
      assert.equal(await page.locator(".edge.marked").count(), findings[0].nodes.length);
      await assertValidRendering(page);

      await followLink(page, '[data-table="cascades"] td a');
      assert.ok((await page.locator(".spectrum .outlier").count()) > 0);
      assert.ok((await page.locator(".spectrum .sample").count()) > 0);
      await assertValidRendering(page);

      await followLink(page, "a.node");
      const [segment, ...otherSegments] = new Set(await getColumnCells(page, "cases", "Step"));
      assert.deepEqual(otherSegments, []);
      const [caseId] = await getColumnCells(page, "cases", "Case");

      await followLink(page, '[data-table="cases"] td a');
      assert.equal(await page.textContent("h1"), `Case ${caseId}`);
      assert.ok((await page.locator(".trace-segment.outlier").count()) > 0);
      await assertValidRendering(page);

      /** @type {Outlier[]} */
      const outliers = JSON.parse(readFile("demo/outliers.json"));
      const outlier = outliers.find(
        (candidate) =>
          candidate.case === caseId && `${candidate.from} → ${candidate.to}` === segment,
      );
      const rows = (await exportTable(page, "cases")).split("\r\n").map((line) => line.split(","));
      const row = rows.find((cells) => cells[1] === segment) ?? [];
      assert.equal(row[0], caseId);
      assert.deepEqual(
        row.slice(2, 4).map(Date.parse),
        [outlier?.start ?? "", outlier?.end ?? ""].map(Date.parse),
      );
      assert.ok(rows[0].includes("Excess delay (working seconds)") && rows[0].includes("Resource"));
    }));

  it("shows the spectrum of an incident in the finding's view", () =>
    withReport("demo", async (page) => {
      /** @type {{ rank: number, kind: string }[]} */
      const findings = JSON.parse(readFile("demo/findings.json"));
      const incident = findings.find(({ kind }) => kind === "incident");
      await followLink(page, `.finding:nth-child(${incident?.rank}) h2 a`);
      assert.ok((await page.locator(".spectrum .outlier").count()) > 0);
      await assertValidRendering(page);
    }));

  it("stores the search query and sort order in the URL", () =>
    withReport("demo", async (page) => {
      await followLink(page, 'header nav a:text-is("Cases")');
      await page.fill("input", "reserve STOCK");
      await page.click('th button:has-text("Case")');
      const cases = await getColumnCells(page, "cases", "Case");
      assert.deepEqual(
        cases,
        [...cases].sort((a, b) => Number(a) - Number(b)),
      );

      const lines = (await exportTable(page, "cases")).trimEnd().split("\r\n").slice(1);
      assert.ok(
        lines.length > cases.length && lines.every((line) => line.includes("Reserve stock")),
      );

      await page.reload();
      assert.deepEqual(await getColumnCells(page, "cases", "Case"), cases);
    }));

  it("zooms the spectrum, and goes back", () =>
    withReport("demo", async (page) => {
      await followLink(page, ".mark.in-finding circle");
      const getTickLabels = () => page.locator(".spectrum .tick text").allTextContents();
      const initialTicks = await getTickLabels();
      const box = await page.locator(".spectrum").boundingBox();
      await page.mouse.move(600, (box?.y ?? 0) + 100);
      await page.mouse.down();
      await page.mouse.move(700, (box?.y ?? 0) + 100);
      await waitForNavigation(page, () => page.mouse.up());
      assert.notDeepEqual(await getTickLabels(), initialTicks);
      await waitForNavigation(page, () => page.goBack());
      assert.deepEqual(await getTickLabels(), initialTicks);
    }));

  it("can be used with the keyboard alone", () =>
    withReport("demo", async (page) => {
      await followByKeyboard(page, ".finding h2 a");
      await followByKeyboard(page, '[data-table="cascades"] td a');
      await followByKeyboard(page, "a.node");
      assert.equal(await page.locator("a.node.selected:focus").count(), 1);
      await followByKeyboard(page, '[data-table="cases"] td a');
      assert.match((await page.textContent("h1:focus")) ?? "", /^Case /);
    }));

  it("shows the stage notes and the pipeline", () =>
    withReport("demo", async (page) => {
      const tabs = await visitEveryTab(page);
      assert.deepEqual(tabs, ["Findings", "Process map", "Cascades", "Cases", "Data and method"]);
      const text = await page.innerText("main");
      for (const part of ["working time", "activity threshold", "tied times", "[stages.report]"]) {
        assert.ok(text.includes(part), part);
      }
    }));

  it("follows the system colour scheme, and prints in the light one", () =>
    withReport(
      "demo",
      async (page) => {
        const dark = await getBackgroundColor(page);
        await page.click('button:text("Light / dark")');
        assert.notEqual(await getBackgroundColor(page), dark);
        await page.click('button:text("Light / dark")');
        assert.equal(await getBackgroundColor(page), "rgb(17, 21, 28)");

        await page.emulateMedia({ media: "print" });
        assert.equal(await getBackgroundColor(page), "rgb(255, 255, 255)");
        assert.equal(await page.locator("header nav").isVisible(), false);
      },
      { colorScheme: "dark" },
    ));

  it("shows a not-found view for an unknown id in the URL", () =>
    withReport("demo", async (page) => {
      for (const hash of ["finding=99", "cascade=x", "case=nobody"]) {
        await waitForNavigation(page, () => page.evaluate((text) => (location.hash = text), hash));
        assert.match((await page.textContent("h1")) ?? "", /does not hold/);
      }
    }));
});
