// A fortnight away.

import { expect, expectAccessible, hydrated, test, type Wiki } from "../fixtures";
import { becomeReader, crawl, crawled, DAY, expectUnread, holds, railLink, visitLive } from "../fixtures/river";

test.use({ settings: { schedule: { fastest: "2s", active: "4s", slowest: "4s" } } });

test("300 changes on 25 wikis are counted, summed up and two clicks away", async ({ page, context, farm, tributary, allowConsoleError }) => {
  test.slow();
  allowConsoleError(/net::ERR_/);
  const diaries: { wiki: Wiki; paragraph: string }[] = [];
  for (let number = 0; number < 25; number++) {
    const wiki = await farm.wiki(`plot-${number}`);
    diaries.push({ wiki, paragraph: await wiki.note("Diary", "The beds are bare.", Date.now() - 30 * DAY) });
  }
  await crawl(tributary, ...diaries.map(({ wiki }) => wiki));
  await holds(tributary, 25);
  await becomeReader(page, tributary);
  // Edits that one check finds together are one item, so the crawler sees the first before the second.
  for (const { wiki, paragraph } of diaries) await wiki.edit("Diary", paragraph, "The beds are dug.", Date.now() - 3 * DAY);
  await holds(tributary, 50);
  await tributary.stop();
  for (const { wiki, paragraph } of diaries) {
    for (let day = 13; day > 3; day--) await wiki.note(`Day ${day}`, "Something was sown.", Date.now() - day * DAY);
    await wiki.edit("Diary", paragraph, "The beds are green.", Date.now() - 2 * DAY);
  }
  await tributary.start();
  await holds(tributary, 325);

  await test.step("the first screen has the true counts", async () => {
    await visitLive(page, tributary.url);
    await expect(railLink(page, "Everything")).toHaveText("Everything 300 unread");
    await expect(page.getByRole("heading", { name: "300 unread, on 25 wikis" })).toBeInViewport();
  });

  await test.step("catching up names every wiki within three screens", async () => {
    await page.getByRole("main").getByRole("link", { name: "Catch up" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("300 changes to 275 pages on 25 wikis");
    await hydrated(page);
    for (const size of [{ width: 360, height: 740 }, { width: 1280, height: 720 }]) {
      await page.setViewportSize(size);
      await expect(page.getByRole("heading", { level: 1 })).toBeInViewport();
      const named = page.getByRole("region", { name: "The wikis that changed" }).getByRole("link");
      await expect(named).toHaveCount(25);
      expect(await named.last().evaluate((link) => link.getBoundingClientRect().bottom)).toBeLessThan(3 * size.height);
    }
  });

  await test.step("the second click opens one diff for the page's whole span", async () => {
    await page.locator(".changed li").filter({ hasText: "Edited twice" }).last().getByRole("link").click();
    await expect(page.locator("#pane del")).toHaveText("bare");
    await expect(page.locator("#pane ins")).toHaveText("green");
    await expectUnread(page, 298);
    await expectAccessible(page);
  });

  await test.step("the counts hold across a reload, a second tab and a restart", async () => {
    await page.reload();
    await expectUnread(page, 298);
    await expect(page.locator("#pane ins")).toHaveText("green");
    await tributary.stop("SIGKILL");
    await tributary.start();
    const other = await context.newPage();
    await visitLive(other, tributary.url);
    await expectUnread(other, 298);
    await other.close();
  });

  await test.step("an edit to a page that was read is one more", async () => {
    const read = diaries.find(({ wiki }) => decodeURIComponent(page.url()).includes(wiki.host));
    await read?.wiki.edit("Diary", read.paragraph, "The beds are in flower.");
    await crawled(tributary, "in flower");
    await visitLive(page, tributary.url);
    await expectUnread(page, 299);
  });
});
