// The page with inputs other than a full analysis.
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import {
  assertValidRendering,
  endSession,
  exportTable,
  followLink,
  getColumnCells,
  runKnockon,
  visitEveryTab,
  withReport,
  writeFile,
} from "./session.js";

const specialNames = {
  markup: "</script><img src=x onerror=alert(1)>&amp;",
  formula: '=HYPERLINK("x")',
  scripts: "承認する אישור",
  long: "Approve".repeat(60),
};

/** A pipeline that shows two cascades of the special names as one pattern, without findings. */
function buildSpecialNamesPipeline() {
  const { markup, formula, scripts, long } = specialNames;
  const member = { start: "2021-01-01T00:00:00Z", end: "2021-01-03T00:00:00Z", excess: 86400 };
  const nodes = [
    [formula, markup],
    [markup, scripts],
    [scripts, long],
  ].map(([from, to]) => ({
    from,
    to,
    outliers: 1,
    members: [{ ...member, case: `-${markup}#?`, resource: "@Kim" }],
  }));
  const edges = [
    { source: 0, target: 1 },
    { source: 1, target: 2 },
  ];
  writeFile("cascades.json", JSON.stringify([1, 2].map((id) => ({ id, nodes, edges }))));
  return `
    [stages.cascades]
    type = "rows_source"
    data_type = "cascades"
    path = "cascades.json"
    [stages.patterns]
    type = "dbscan"
    inputs = ["cascades"]
    min_points = 1
    [stages.report]
    type = "html_report"
    inputs = ["cascades", "patterns"]
    title = '${markup}'`;
}

/** A pipeline that shows the rows of one JSON file. @param {string} type @param {string} path */
function buildReportPipeline(type, path) {
  return `
    [stages.rows]
    type = "rows_source"
    data_type = "${type}"
    path = "${path}"
    [stages.report]
    type = "html_report"
    inputs = ["rows"]`;
}

describe("the report", () => {
  after(endSession);

  it("keeps markup, formulas, other scripts and long names as text", async () => {
    const { markup, formula, scripts, long } = specialNames;
    writeFile("special.toml", buildSpecialNamesPipeline());
    runKnockon("run", "special.toml", "-o", "special");
    await withReport("special", async (page) => {
      assert.equal(await page.textContent(".title"), markup);
      assert.match(await page.innerText("footer .columns"), /case, activity, time, resource\.$/);
      await visitEveryTab(page);
      await followLink(page, 'header nav a:text-is("Findings")');
      for (const link of [
        ".finding h2 a",
        '[data-table="cascades"] td a',
        '[data-table="cases"] td a',
      ]) {
        await followLink(page, link);
        await assertValidRendering(page);
        assert.equal(await page.locator("img").count(), 0);
      }
      assert.equal(await page.textContent("h1"), `Case -${markup}#?`);
      assert.ok((await getColumnCells(page, "cases", "Step")).includes(`${scripts} → ${long}`));

      const csv = await exportTable(page, "cases");
      const escapedSegment = `"'${formula.replaceAll('"', '""')} → ${markup}"`;
      assert.ok(
        csv.startsWith("\uFEFF") && csv.includes(`"'-${markup}#?",${escapedSegment},`),
        csv,
      );
      assert.ok(csv.includes(",'@Kim,") && csv.includes(`${scripts} → ${long}`));
    });
  });

  it("gives guidance when there are no findings", async () => {
    writeFile(
      "small.csv",
      "case,activity,time\n1,A,2021-01-01T10:00:00Z\n1,B,2021-01-01T11:00:00Z\n",
    );
    runKnockon("analyze", "small.csv", "-o", "small");
    await withReport("small", async (page) => {
      assert.match((await page.textContent("h1")) ?? "", /too small to judge/);
      await followLink(page, '.empty a:text("process map")');
      assert.deepEqual(await getColumnCells(page, "steps", "Mean wait"), ["1 hour"]);
      await visitEveryTab(page);
    });
  });

  it("labels sampled data, and lists the rows that a filter removed", async () => {
    runKnockon("run", "simulate", "-o", "large", "--set", "log.cases=30000");
    runKnockon("run", "clean_perrcas", "large/log.csv", "-o", "large");
    await withReport("large", async (page) => {
      await visitEveryTab(page);
      assert.match(await page.innerText("main"), /Removed by clean/);
      await followLink(page, 'header nav a:text-is("Cascades")');
      await followLink(page, '[data-table="cascades"] td a');
      assert.match(await page.innerText("main"), /The grey lines are a sample/);
    });
  });

  it("states first what a filter removed, and lists the columns that it holds", async () => {
    writeFile(
      "regions.csv",
      "case,activity,time,region,note\n1,A,2021-01-01,North,x\n1,B,2021-01-02,North,y\n" +
        "2,A,2021-01-01,South,z\n",
    );
    const filter = ["type=case_filter", "inputs=log", "with.region=North"];
    const flags = [...filter.map((option) => `north.${option}`), "segments.inputs=north"];
    const settings = flags.flatMap((flag) => ["--set", flag]);
    runKnockon("run", "perrcas", "./regions.csv", "-o", "regions", ...settings);
    await withReport("regions", async (page) => {
      assert.equal(await page.textContent(".title"), "regions.csv");
      assert.match(
        await page.innerText("main > :first-child"),
        /The filter "north" removed 1 case and 1 event\./,
      );
      assert.match(await page.innerText("footer .columns"), /log: activity, time, region\.$/);
    });
  });

  it("shows two results side by side, with the differences marked", async () => {
    const both = { left: true, right: true };
    const nodes = [
      { from: "Check", to: "Approve", ...both },
      { from: "Approve", to: "Pay", ...both },
      { from: "Pay", to: "Close", left: true, right: false },
    ];
    const edges = [
      { source: 0, target: 1, ...both },
      { source: 1, target: 2, left: true, right: false },
    ];
    const matches = [{ left_id: 1, right_id: 4, similarity: 0.67, nodes, edges }];
    const pairs = [{ left: "by_step", right: "by_team", agreement: 0.5, matches }];
    writeFile(
      "comparison.json",
      JSON.stringify({ of: "patterns", summary: "One is better.", pairs }),
    );
    writeFile("comparison.toml", buildReportPipeline("comparison", "comparison.json"));
    runKnockon("run", "comparison.toml", "-o", "comparison");
    await withReport("comparison", async (page) => {
      const [left, right] = await page.locator(".sides > div").all();
      assert.match((await left.locator(".node.marked").textContent()) ?? "", /Close.*only/);
      assert.match((await right.locator(".node.absent").textContent()) ?? "", /Close/);
      assert.equal(await right.locator(".marked").count(), 0);
      await assertValidRendering(page);
    });
  });

  it("shows a model and its quality, for a log without times", async () => {
    writeFile("untimed.csv", "case,activity\n1,A\n1,B\n2,A\n2,B\n");
    runKnockon("run", "discover", "untimed.csv", "-o", "model");
    await withReport("model", async (page) => {
      assert.ok((await page.locator(".figure .node").count()) > 0);
      assert.match(await page.innerText("main"), /Fitness/);
      assert.doesNotMatch(await page.innerText("header"), /1970/);
      await visitEveryTab(page);
    });
  });

  it("lists outliers that come without cascades", async () => {
    const occurrence = { from: "A", to: "B", start: "2021-01-01", end: "2021-01-09", score: 6 };
    writeFile(
      "outliers.json",
      JSON.stringify([
        { case: "7", excess: 60, ...occurrence },
        { case: "8", excess: 90, ...occurrence },
      ]),
    );
    writeFile("outliers.toml", buildReportPipeline("outliers", "outliers.json"));
    runKnockon("run", "outliers.toml", "-o", "outliers");
    await withReport("outliers", async (page) => {
      assert.deepEqual(await getColumnCells(page, "cases", "Case"), ["8", "7"]);
      await followLink(page, '[data-table="cases"] td a');
      await assertValidRendering(page);
    });
  });
});
