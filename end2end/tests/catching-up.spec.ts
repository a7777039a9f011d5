// A fortnight away.

import { expect, expectAccessible, hydrated, test, visit, type Wiki } from "../fixtures";
import { twoWikis } from "../fixtures/reader";
import { becomeReader, choose, crawl, crawled, DAY, expectUnread, holds, more, railLink, visitLive } from "../fixtures/river";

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
    await more(page, "Catch up");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("300 changes to 275 pages on 25 wikis");
    await hydrated(page);
    for (const size of [{ width: 360, height: 740 }, { width: 1280, height: 720 }]) {
      await page.setViewportSize(size);
      await expect(page.getByRole("heading", { level: 1 })).toBeInViewport();
      if (size.width === 360) await more(page, "Chart and wikis");
      const named = page.getByRole("region", { name: "The wikis that changed" }).getByRole("link");
      await expect(named).toHaveCount(25);
      expect(await named.last().evaluate((link) => link.getBoundingClientRect().bottom)).toBeLessThan(3 * size.height);
      await page.keyboard.press("Escape");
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

test("a wiki is muted in place, with undo", async ({ page, farm, tributary }) => {
  const { kiln } = await twoWikis(farm, tributary);
  await visit(page, `${tributary.url}/catch-up?since=2020-01-01`);
  await choose(page, "Mute", kiln.host);
  await expect(page.getByRole("link", { name: "Glazes" })).toBeHidden();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByRole("link", { name: "Glazes" })).toBeVisible();
  await expect(page).toHaveURL(/since=2020-01-01$/);
});

test.describe("in Los Angeles", () => {
  test.use({ timezoneId: "America/Los_Angeles" });

  test("the river, its filter, catch-up, history and digests have the reader's days", async ({ page, farm, tributary }) => {
    const wiki = await farm.wiki("diary");
    const times = { Morning: "10T17", Noon: "10T20", Evening: "11T03" };
    for (const [title, time] of Object.entries(times)) await wiki.note(title, "Words.", Date.parse(`2026-03-${time}:00Z`));
    await crawl(tributary, wiki);
    await holds(tributary, 3);
    await visitLive(page, tributary.url);
    await expect(page.locator(".day")).toHaveText(["Tuesday 10 March 2026"]);
    await expect(page.locator("#rail .catches-up")).toHaveAttribute("href", /tz=America%2FLos_Angeles/);
    await more(page, "Subscribe");
    await expect(page.getByRole("link", { name: "Daily digest" })).toHaveAttribute("href", "/river.xml?digest=daily&tz=America%2FLos_Angeles");
    await expect(page.getByRole("main").getByRole("link", { name: "RSS" })).toHaveAttribute("href", "/river.xml");

    await more(page, "Filters");
    for (const name of ["Since", "Until"]) await page.getByLabel(name).fill("2026-03-10");
    await page.getByRole("button", { name: "Apply" }).click();
    await page.waitForURL(/since=/);
    await hydrated(page);
    await page.getByRole("link", { name: "Evening" }).click();
    await expect(page.locator(".history li")).toContainText("10 Mar 2026");
    await more(page, "Catch up");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("3 changes to 3 pages on 1 wiki");
  });
});
