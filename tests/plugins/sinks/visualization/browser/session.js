// Runs knockon in a temporary directory, and opens its report in a monitored browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const directory = mkdtempSync(join(tmpdir(), "knockon-page-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });

export async function endSession() {
  await browser.close();
  rmSync(directory, { recursive: true });
}

/** @param {...string} args */
export function runKnockon(...args) {
  execFileSync(process.env.KNOCKON ?? "knockon", [...args, "-q"], { cwd: directory });
}

/** @param {string} name @param {string} text */
export function writeFile(name, text) {
  writeFileSync(join(directory, name), text);
}

/** @param {string} name */
export function readFile(name) {
  return readFileSync(join(directory, name), "utf8");
}

/**
 * Opens the report in `output` in a window of 1280 pixels. Fails if the page logs anything, throws,
 * opens a dialog, or requests any URL but its own.
 * @param {string} output
 * @param {(page: Page) => Promise<void>} callback
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function withReport(output, callback, options = {}) {
  const url = pathToFileURL(join(directory, output, "report.html")).href;
  const page = await browser.newPage({
    viewport: { width: 1280, height: 800 },
    offline: true,
    ...options,
  });
  /** @type {string[]} */
  const errors = [];
  page.on("console", (message) => errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  page.on("dialog", (dialog) => errors.push(`a dialog: ${dialog.message()}`));
  page.on("request", (request) => request.url().startsWith(url) || errors.push(request.url()));
  try {
    await page.goto(url);
    await callback(page);
  } finally {
    await page.close();
    assert.deepEqual(errors, []);
  }
}

/** Runs `action` and waits for the next view.
 * @param {Page} page @param {() => Promise<unknown>} action */
export async function waitForNavigation(page, action) {
  const previous = await page.locator("main > *").first().elementHandle();
  await action();
  await page.waitForFunction((element) => !element?.isConnected, previous);
}

/** @param {Page} page @param {string} selector Of a link; the first one is clicked. */
export function followLink(page, selector) {
  return waitForNavigation(page, () => page.locator(selector).first().click());
}

/** @param {Page} page @param {string} table @param {string} header */
export async function getColumnCells(page, table, header) {
  const headers = await page.locator(`[data-table="${table}"] th span`).allTextContents();
  const column = headers.indexOf(header) + 1;
  return page.locator(`[data-table="${table}"] td:nth-child(${column})`).allTextContents();
}

/** The text of the file that a table exports. @param {Page} page @param {string} table */
export async function exportTable(page, table) {
  const download = page.waitForEvent("download");
  await page.locator(`[data-table="${table}"]`).getByText("Export CSV").click();
  return readFileSync(await (await download).path(), "utf8");
}

/** Opens each tab, and checks that it renders and fits the viewport. @param {Page} page */
export async function visitEveryTab(page) {
  const names = await page.locator("header nav a").allTextContents();
  for (const name of names) {
    await followLink(page, `header nav a:text-is("${name}")`);
    await assertValidRendering(page);
  }
  return names;
}

/** @param {Page} page */
export async function assertValidRendering(page) {
  assert.doesNotMatch(await page.innerHTML("main"), /NaN|undefined|Infinity|\[object/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}
