// Drives the report and the page of `explain` in Chromium.
//
//   DOKUBENCH=path/to/dokubench node --test tests/browser/pages.js
//
// It needs the package playwright-core, and `chromium` on the PATH or in $CHROMIUM.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { mkdtempSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join, resolve } = require("node:path");
const { after, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/** @typedef {import("playwright-core").Page} Page */

const folder = mkdtempSync(join(tmpdir(), "dokubench-pages-"));
const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
const browser = chromium.launch({ executablePath });
after(async () => {
  await (await browser).close();
  rmSync(folder, { recursive: true });
});

/** @param {string} command */
function dokubench(command) {
  execFileSync(resolve(process.env.DOKUBENCH ?? "target/release/dokubench"), command.split(" "), { cwd: folder, stdio: "pipe" });
}

/** @param {string} file @param {number} width */
async function opened(file, width) {
  const page = await (await browser).newPage({ viewport: { width, height: 800 } });
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(pathToFileURL(join(folder, file)).href);
  return page;
}

/** The texts that reach out of their chart, their cell or the page.
 * @param {Page} page */
function overflowing(page) {
  return page.evaluate(() => {
    document.querySelectorAll("details").forEach((details) => (details.open = true));
    const isOutside = (/** @type {Element} */ text) => {
      const [own, box] = [text, text.closest("svg, .cell") ?? text].map((each) => each.getBoundingClientRect());
      const slack = text.closest("svg") ? 1 : 2;
      const excess = Math.max(box.left - own.left, own.right - box.right, box.top - own.top, own.bottom - box.bottom);
      return own.width > 0 && excess > slack;
    };
    const texts = [...document.querySelectorAll("svg text, .cell > *")].filter(isOutside).map((text) => text.textContent);
    return document.documentElement.scrollWidth > window.innerWidth ? [...texts, "the page itself"] : texts;
  });
}

/** @param {Page} page */
const heading = (page) => page.locator("#heading").innerText();

dokubench("explain builtin:hard --index 1 -o classic.html");
dokubench("explain builtin:killer --index 1 -v mrv+singles+bounds --max-nodes 2000 -o killer.html");
dokubench("explain builtin:16x16 --index 1 --max-nodes 2000 -o large.html");

test("in every tree, a click or a button reaches the solution", async () => {
  const page = await opened("classic.html", 1280);
  const grid = await page.locator("#grid").boundingBox();
  assert.ok(grid && grid.y + grid.height <= 800, "the grid shows with no scrolling");
  let solved = 0;
  for (const label of await page.locator("#overview label").all()) {
    await label.click();
    if ((await page.locator("#tree .solution").count()) === 0) {
      assert.match(await label.innerText(), /node cap/);
      continue;
    }
    await page.locator("#tree .solution").first().click();
    const clicked = await heading(page);
    assert.match(clicked, /: a solution$/);
    assert.equal(await page.locator(".cell.open").count(), 0);
    await page.getByRole("button", { name: "Start" }).click();
    await page.getByRole("button", { name: "Solution" }).click();
    assert.equal(await heading(page), clicked);
    solved++;
  }
  assert.ok(solved >= 4);
});

test("the keyboard reaches every tree, guess and dead end", async () => {
  const page = await opened("classic.html", 1280);
  /** @param {string} keys */
  const press = async (keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  const first = await heading(page);
  await press("Tab ArrowUp");
  assert.notEqual((await heading(page)).split(",")[0], first.split(",")[0]);
  await press("Tab Tab Enter");
  assert.match(await page.locator("#steps li").first().innerText(), /^Guess: \d in r\dc\d\.$/);
  await press("Tab Enter");
  const deadEnd = await heading(page);
  assert.match(deadEnd, /a dead end, as /);
  await press("Tab Tab Tab Tab ArrowLeft");
  assert.match(await heading(page), /the search goes on/);
  await press("ArrowDown");
  assert.equal(await heading(page), deadEnd);
  await press("Tab ArrowRight ArrowDown");
  assert.match(await page.locator("#cell").innerText(), /^r2c1 /);
});

test("the arrow keys go on from a jump button", async () => {
  const page = await opened("classic.html", 1280);
  const start = await heading(page);
  await page.getByRole("button", { name: "First guess" }).click();
  const guess = await heading(page);
  await page.keyboard.press("ArrowUp");
  assert.equal(await heading(page), start);
  await page.keyboard.press("ArrowRight");
  assert.equal(await heading(page), guess);
});

test("the keys go through the steps, and the grid marks the cells that each reason names", async () => {
  const page = await opened("classic.html", 1280);
  await page.locator("#overview label", { hasText: "locked" }).first().click();
  assert.match(await page.locator("#meaning").innerText(), /fewest candidates.* pointing candidates/);
  const step = page.locator("#steps button", { hasText: "Pointing" }).first();
  while ((await step.count()) === 0) await page.getByRole("button", { name: "Node after" }).click();
  await step.click();
  await page.keyboard.press("ArrowUp");
  assert.equal(await step.getAttribute("aria-current"), "false");
  await page.keyboard.press("ArrowDown");
  const [removed, reason] = (await step.innerText()).split(", as box ").map((text) => text.match(/r\dc\d/g));
  /** @param {string} selector */
  const cells = async (selector) => {
    const numbers = await page.locator(selector).evaluateAll((all) => all.map((cell) => Number(cell.dataset.cell)));
    return numbers.map((cell) => `r${Math.floor(cell / 9) + 1}c${(cell % 9) + 1}`);
  };
  assert.deepEqual([await cells(".cell:has(s)"), await cells(".cell.reason")], [removed, reason]);
  assert.equal((await cells(".cell.unit")).length, 15);
});

test("every dead end is marked, and no cell holds nothing", async () => {
  for (const file of ["classic.html", "killer.html"]) {
    const page = await opened(file, 1280);
    for (let count = 0; count < 20; count++) {
      await page.getByRole("button", { name: "Next dead end" }).click();
      const isUnit = (await heading(page)).includes("has no place");
      assert.ok((await page.locator(isUnit ? ".failed .unit" : ".failed .reason").count()) >= (isUnit ? 9 : 1));
      for (const cell of await page.locator(".cell.empty").all()) {
        await cell.click();
        assert.match(await page.locator("#cell").innerText(), /may hold nothing|held \d, which is ruled out/);
      }
    }
  }
});

test("a fold opens and closes", async () => {
  const page = await opened("classic.html", 1280);
  await page.locator("#overview label").first().click();
  const shown = () => page.locator("#tree [data-node]").count();
  const before = await shown();
  await page.locator("#tree .fold").first().click();
  assert.ok((await shown()) > before);
  await page.keyboard.press("Enter");
  assert.equal(await shown(), before);
});

test("on a phone, a large grid scrolls at a readable size, and its numbers stay", async () => {
  const page = await opened("large.html", 400);
  await page.getByRole("button", { name: "First guess" }).click();
  assert.deepEqual(await overflowing(page), []);
  assert.equal(await page.locator("#grid .number").count(), 32);
  const candidate = page.locator(".cell.open > *").first();
  assert.ok(parseFloat(await candidate.evaluate((mark) => getComputedStyle(mark).fontSize)) >= 10);
  assert.equal(await page.locator(".cell.open").first().locator("> *").count(), 16);
  await page.locator(".cell.open").last().click();
  assert.ok((await page.locator("#grid").evaluate((grid) => grid.scrollLeft)) > 0);
  assert.ok(((await page.locator(".number.row").last().boundingBox())?.x ?? -1) >= 0);
  assert.match(await page.locator("#cell").innerText(), /may hold/);
});

test("no text of a report leaves its box", async () => {
  dokubench("run --take 40 --max-nodes 3000 -o ladder");
  dokubench("ablate builtin:minimal builtin:16x16 --take 20 --max-nodes 2000 --rules locked,hidden-pair,alldiff --by clues -o ablation");
  const long = ["x-wing", "xy-wing"].map((own) => `-v mrv+singles+locked+naked-pair+hidden-pair+${own}+swordfish+alldiff+probe`);
  dokubench(`run builtin:easy --take 10 ${long.join(" ")} -o long`);
  dokubench("run builtin:minimal --take 100 --max-nodes 2000 --by level -o levels");
  for (const file of ["ladder/report.html", "ablation/report.html", "levels/report.html", "long/report.html", "classic.html", "killer.html"]) {
    for (const width of [400, 1280]) assert.deepEqual(await overflowing(await opened(file, width)), [], `${file} at ${width}`);
  }
});

test("a report's answers all come first, within 650 px", async () => {
  for (const file of ["ladder/report.html", "ablation/report.html"]) {
    for (const width of [400, 1280]) {
      const page = await opened(file, width);
      const last = await page.locator(".answer").last().boundingBox();
      const chart = await page.locator("figure:visible").first().boundingBox();
      assert.ok(last && chart && last.y + last.height <= Math.min(650, chart.y), `${file} at ${width}: ${JSON.stringify(last)}`);
    }
  }
});

test("on a phone, a report's contents lead on, row names stay, and a command is copied alone", async () => {
  const page = await opened("ladder/report.html", 400);
  const link = page.locator("nav a").last();
  assert.ok(((await link.boundingBox())?.y ?? Infinity) < 1600, "the contents are near the top");
  await link.click();
  assert.equal(await page.locator("h2:target").innerText(), await link.innerText());

  assert.deepEqual(await overflowing(page), []);
  const table = page.locator(".scroll").first();
  await table.evaluate((box) => box.scrollTo(box.scrollWidth, 0));
  assert.ok((await table.evaluate((box) => box.scrollLeft)) > 0);
  assert.ok(((await table.locator("td.name").first().boundingBox())?.x ?? -1) >= 0);

  const command = page.locator("code", { hasText: "dokubench explain" }).first();
  await command.click();
  assert.equal(await page.evaluate(() => String(getSelection())), await command.innerText());
});
