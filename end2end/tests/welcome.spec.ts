// A newcomer's first minute.

import { expect, expectAccessible, hydrated, test, visit, type Farm, type Tributary, type Wiki } from "../fixtures";
import { crawl } from "../fixtures/river";

async function forkedOnce(farm: Farm, tributary: Tributary): Promise<Wiki> {
  const [ann, bo] = [await farm.wiki("ann"), await farm.wiki("bo")];
  await ann.create("Tides", ["Why does the sea rise? See [[Moon]]."]);
  await bo.fork("Tides", ann);
  await crawl(tributary, ann, bo);
  return ann;
}

test("a newcomer is welcomed, follows a wiki by keyboard and explores", async ({ page, farm, tributary }) => {
  const ann = await forkedOnce(farm, tributary);
  await visit(page, tributary.url);
  const welcome = page.getByRole("region", { name: "Welcome" });
  await expect(welcome).toContainText("A federated wiki is");
  await expectAccessible(page);
  await welcome.getByRole("button", { name: /^Follow/ }).press("Enter");
  await visit(page, `${tributary.url}/following`);
  await expect(page.getByRole("main")).toContainText("Tides");
  for (const path of ["/explore", "/api", `/links?site=${ann.host}`, "/search?q=tidez"]) {
    await page.goto(tributary.url + path);
    await hydrated(page);
    await expectAccessible(page);
  }
  await expect(page.getByRole("main")).toContainText("Why does the sea rise?");
  await page.getByRole("link", { name: "Search for it as typed" }).click();
  await expect(page.getByRole("main")).toContainText("Nothing matches");
  await expect(page.getByRole("main")).not.toContainText("Why does the sea rise?");
});

test.describe("on a phone without JavaScript", () => {
  test.use({ javaScriptEnabled: false, viewport: { width: 375, height: 700 } });

  test("a much-forked page is two taps away", async ({ page, farm, tributary }) => {
    await forkedOnce(farm, tributary);
    await page.goto(tributary.url);
    await page.getByRole("link", { name: "Start here" }).click();
    await page.getByRole("main").getByRole("link", { name: "Tides" }).click();
    await expect(page.getByRole("main")).toContainText("Why does the sea rise?");
    await expect(page.getByRole("link", { name: "Moon" }).first()).toHaveAttribute("title", "No such page");
  });
});
