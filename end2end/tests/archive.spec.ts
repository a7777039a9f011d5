// What the archive keeps of a real wiki's pages, and who can read it.

import { readFile } from "node:fs/promises";

import { expect, expectAccessible, test, visit } from "../fixtures";
import { crawl, crawled, DAY, entry, holds, visitLive, writeNotes } from "../fixtures/river";

const PICTURE = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR42mO4UGAAAAOEAXFYZq+2AAAAAElFTkSuQmCC";

test("a page can be downloaded as its wiki served it, after the wiki has died", async ({ page, farm, tributary }) => {
  const ann = await farm.wiki("ann");
  await ann.create("Tides", ["The sea rises.", { type: "image", url: PICTURE, text: "Low water" }, { type: "gauge", metres: 2.5 }]);
  const served = await ann.page("Tides");
  await crawl(tributary, ann);
  await farm.stop();

  await visit(page, `${tributary.url}/pages/${ann.host}/tides`);
  await expect(page.locator(".story img")).toHaveJSProperty("naturalWidth", 1);
  const started = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download its JSON" }).click();
  expect(JSON.parse(await readFile(await (await started).path(), "utf8"))).toEqual(served);
});

test("only the operator reads a deleted page, and the page that a new one replaced", async ({ page, farm, tributary, allowConsoleError }) => {
  const ann = await farm.wiki("ann");
  for (const title of ["Diary", "Plans", "Tides"]) await ann.note(title, `The first text of ${title}.`, Date.now() - 3 * DAY);
  await crawl(tributary, ann);
  await ann.delete("Diary");
  await ann.delete("Plans");
  await holds(tributary, 1);
  await ann.note("Plans", "A fresh start.");
  await crawled(tributary, "A fresh start");

  await visit(page, tributary.url);
  await expect(entry(page, "Plans")).toHaveCount(1);
  await expect(page.locator("main")).not.toContainText(/Diary|first text of Plans/);
  allowConsoleError(/status of 40[14]/);
  for (const path of [`/pages/${ann.host}/diary`, `/pages/${ann.host}/plans?earlier=1`, `/sites/${ann.host}/withheld`]) {
    await page.goto(tributary.url + path);
    await expect(page.locator("body")).not.toContainText(/Diary|first text/);
  }

  await tributary.signIn(page);
  await visit(page, `${tributary.url}/sites/${ann.host}`);
  await page.getByRole("link", { name: "Withheld pages" }).click();
  await expect(page.locator("tbody tr")).toHaveText([/Plans.*1 earlier page/, /Diary.*the page/]);
  await expectAccessible(page);
  for (const title of ["Diary", "Plans"]) {
    await page.getByRole("link", { name: title }).click();
    await expect(page.locator(".story")).toContainText(`The first text of ${title}.`);
    await expect(page.getByText("Only the operator can read it")).toBeVisible();
    await expectAccessible(page);
    await page.goBack();
  }
});

test.describe("while old pages are read at the default pace", () => {
  test.use({ settings: { crawl: { background_rate: 2 } } });

  test("a tab that nobody touches does not ask again for each of them", async ({ page, farm, tributary }) => {
    const ann = await farm.wiki("ann");
    await writeNotes(ann, 30);
    await visitLive(page, tributary.url);
    const asked: string[] = [];
    page.on("request", (request) => asked.push(request.url()));
    await crawl(tributary, ann);
    await expect(entry(page, "Note 30")).toBeVisible();
    // The page's own first counts may come late, and be among these.
    expect(asked.filter((url) => url.includes("/fn/")).length, asked.join("\n")).toBeLessThanOrEqual(12);
  });
});
