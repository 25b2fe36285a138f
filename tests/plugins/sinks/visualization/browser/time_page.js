// time_page.js REPORT: prints the seconds until the report's first view is rendered, and the
// maximum render time of the finding, cascade and case views and of the tabs.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** Runs in the page. @param {string} selector @returns {Promise<number>} */
function timeClick(selector) {
  const startTime = performance.now();
  const link = document.querySelector(selector);
  if (!link) return Promise.resolve(0);
  link.dispatchEvent(new MouseEvent("click"));
  return new Promise((resolve) => {
    const onRendered = () =>
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - startTime)));
    addEventListener("hashchange", onRendered, { once: true });
  });
}

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(pathToFileURL(process.argv[2]).href);
const loadTime = await page.evaluate(
  () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))),
    ),
);

const links = [
  ".finding h2 a",
  '[data-table="cascades"] td a',
  '[data-table="cases"] td a',
  ...[2, 3, 4, 5].map((tab) => `header nav a:nth-child(${tab})`),
];
let maxRenderTime = 0;
for (const link of links)
  maxRenderTime = Math.max(maxRenderTime, await page.evaluate(timeClick, link));
console.log(loadTime / 1000, maxRenderTime / 1000);
await browser.close();
