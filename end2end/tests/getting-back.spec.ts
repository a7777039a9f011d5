// Getting pages back into a real wiki, and reading them whole.

import { execFileSync } from "node:child_process";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { CLIENT_NOISE, expect, expectAccessible, Farm, test, type Tributary, visit, type Wiki } from "../fixtures";
import { fork, lastPage, meet } from "../fixtures/client";
import { crawl, DAY, entry, holds } from "../fixtures/river";

test.beforeEach(({ allowConsoleError }) => {
  allowConsoleError(CLIENT_NOISE);
});

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR42mO4UGAAAAOEAXFYZq+2AAAAAElFTkSuQmCC";
const TITLES = ["Tides", "Album"];

/** A wiki with an uploaded picture and an inline one, once Tributary has all of it. */
async function harbour(farm: Farm, tributary: Tributary): Promise<Wiki> {
  const ann = await farm.wiki("ann");
  await ann.raiseFlag();
  const assets = join(farm.folder, "ann.localhost/assets/plugins/image");
  await mkdir(assets, { recursive: true });
  await writeFile(join(assets, "quay.png"), Buffer.from(PIXEL, "base64"));
  await ann.create("Tides", ["The sea rises.", "It falls again."], Date.now() - 3 * DAY);
  const pictures = ["/assets/plugins/image/quay.png", `data:image/png;base64,${PIXEL}`];
  await ann.create("Album", pictures.map((url) => ({ type: "image", url, text: "The quay" })), Date.now() - 2 * DAY);
  await crawl(tributary, ann);
  await expect.poll(async () => (await tributary.api<{ html: string }>("GET", `/pages/${ann.host}/album`)).html).toMatch(/key=[0-9a-f]{64}/);
  return ann;
}

async function isDown(tributary: Tributary, wiki: Wiki): Promise<void> {
  await expect.poll(() => tributary.api("GET", `/sites/${wiki.host}`)).toMatchObject({ state: "down" });
}

test("a wiki that lost its disk is put back from the operator's export, and is no news", async ({ page, farm, tributary }) => {
  const ann = await harbour(farm, tributary);
  const served = await Promise.all(TITLES.map((title) => ann.page(title)));
  const guids = async () => (await tributary.api<{ items: { id: string }[] }>("GET", "/river")).items.map(({ id }) => id);
  const before = await guids();
  const folder = join(farm.folder, "ann.localhost");
  await farm.stop();
  await rm(folder, { recursive: true });
  await farm.start();
  await holds(tributary, 0);

  await tributary.signIn(page);
  await visit(page, `${tributary.url}/sites/${ann.host}`);
  const started = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download all that is kept" }).click();
  const download = await (await started).path();
  await farm.stop();
  await rm(folder, { recursive: true });
  await mkdir(folder);
  execFileSync("tar", ["-xzf", download, "-C", folder]);
  await farm.start();
  await farm.wiki("ann");

  expect(await Promise.all(TITLES.map((title) => ann.page(title)))).toEqual(served);
  await page.goto(ann.pageUrl("Tides"));
  await expect(lastPage(page)).toContainText("It falls again.");
  await page.locator("footer").getByText("wiki").click();
  await expect(lastPage(page).locator(".journal .action:not(.separator)")).toHaveCount(3);
  await page.goto(ann.pageUrl("Album"));
  const pictures = lastPage(page).locator(".item.image img.thumbnail");
  await expect.poll(() => pictures.evaluateAll((all) => all.map((it) => (it as HTMLImageElement).naturalWidth))).toEqual([1, 1]);
  await expect.poll(guids).toEqual(before);
});

test("a dead wiki's page is forked from our copy, and its export is dropped on the client", async ({ page, farm, tributary }) => {
  const home = await farm.wiki("home");
  await crawl(tributary, home);
  const doomed = await Farm.create();
  let ann;
  try {
    await doomed.start();
    ann = await harbour(doomed, tributary);
  } finally {
    await doomed.remove();
  }
  await isDown(tributary, ann);
  await meet(page, home, [new URL(tributary.url).host]);

  await visit(page, `${tributary.url}/pages/${ann.host}/album`);
  await expect(page.locator(".story img").first()).toHaveJSProperty("naturalWidth", 1);
  await page.getByRole("button", { name: "Open in my wiki" }).click();
  await page.getByLabel("Your wiki").fill(home.host);
  await expectAccessible(page);
  await page.getByLabel("Your wiki").press("Enter");
  await lastPage(page).locator(".importer").getByRole("link", { name: "Album" }).click();
  await expect(lastPage(page).locator(".item.image")).toHaveCount(2);
  await fork(lastPage(page));
  expect(await home.page("Album")).toMatchObject({
    title: "Album",
    story: [{ url: `data:image/png;base64,${PIXEL}` }, {}],
    journal: [{ type: "create" }, { type: "add" }, { type: "add" }, { type: "fork", site: ann.host }, { type: "fork" }],
  });

  await visit(page, `${tributary.url}/?site=${ann.host}`);
  await expect(entry(page, "Tides").getByRole("link", { name: "Open in my wiki" })).toHaveAttribute("href", /kept-copy-\d+$/);
  const started = page.waitForEvent("download");
  await page.getByRole("link", { name: "Pages, to drop on a wiki" }).click();
  const json = await readFile(await (await started).path(), "utf8");
  await page.goto(home.pageUrl("Welcome Visitors"));
  await expect(lastPage(page).locator(".item").first()).toBeVisible();
  await page.evaluate((json) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([json], "export.json", { type: "application/json" }));
    document.querySelector(".main")?.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, json);
  await lastPage(page).locator(".importer").getByRole("link", { name: "Tides" }).click();
  await expect(lastPage(page)).toContainText("It falls again.");
  // The client remembers that its buttons are shown.
  const saved = page.waitForResponse((response) => response.request().method() === "PUT" && response.ok());
  if (!(await lastPage(page).locator(".fork-page").isVisible())) await page.locator("footer").getByText("wiki").click();
  await lastPage(page).locator(".fork-page").click();
  await saved;
  expect((await home.page("Tides")).story).toHaveLength(2);
});

test("pictures, diagrams and maths are drawn, and no script in them runs", async ({ page, farm, tributary, allowConsoleError }) => {
  const ann = await farm.wiki("ann");
  const run = "document.title = 'stolen'; console.error('stolen')";
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20" onload="${run}"><script>${run}</script></svg>`;
  await ann.create("Plan", [
    { type: "graphviz", text: "digraph { a -> b }", svg },
    { type: "html", text: `<img alt="A pixel" src="data:image/png;base64,${PIXEL}" onload="${run}"><script>${run}</script>` },
    { type: "math", text: `\\[ \\frac{a}{b} \\text{<img src=x onerror="${run}">} \\]` },
    { type: "roster", text: `Friends\n${ann.host}` },
  ]);
  await crawl(tributary, ann);

  await visit(page, `${tributary.url}/pages/${ann.host}/plan`);
  const diagram = page.getByAltText("A diagram");
  await expect(diagram).toHaveJSProperty("naturalWidth", 40);
  await expect(page.getByAltText("A pixel")).toHaveJSProperty("naturalWidth", 1);
  await expect(page.locator(".story mfrac")).toBeVisible();
  await expectAccessible(page);
  await expect(page).not.toHaveTitle("stolen");
  allowConsoleError(/Blocked script execution|Content.Security.Policy/i);
  await page.goto(tributary.url + String(await diagram.getAttribute("src")));
  await expect(page).not.toHaveTitle("stolen");
});
