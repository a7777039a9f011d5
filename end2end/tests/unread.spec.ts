// Coming back to the river: what is unread, what clears it, and keeping one's place.

import type { Page } from "@playwright/test";

import { doubleClick, expect, expectAccessible, hydrated, test, visit } from "../fixtures";
import { threeUnread } from "../fixtures/reader";
import { becomeReader, choose, crawl, crawled, crawledDiary, DAY, entry, expectUnread, holds, more, railLink, setHidden, visitLive, writeNotes } from "../fixtures/river";

const older = (page: Page) => page.getByRole("link", { name: "Older" });

test("Back and a reload return to the same place among older items", async ({ page, farm, tributary }) => {
  await crawledDiary(farm, tributary, 70);
  await visitLive(page, tributary.url);
  await older(page).click();
  const note = entry(page, "Note 9");
  await note.scrollIntoViewIfNeeded();
  const top = async () => (await note.boundingBox())?.y;
  const place = (await top()) ?? NaN;

  await note.getByRole("link", { name: "Note 9" }).click();
  await expect(page.locator("#pane")).toContainText("Entry number 9.");
  await page.goBack();
  await expect(page.locator("#pane")).toBeHidden();
  expect(await top()).toBe(place);

  // Chromium under test keeps no page in its cache, just as when a page has been away too long.
  await note.getByRole("link", { name: "On its wiki" }).evaluate((link) => link.setAttribute("href", "/wikis"));
  await note.getByRole("link", { name: "On its wiki" }).click();
  await page.waitForURL(/wikis$/);
  await page.goBack();
  await expect.poll(top).toBeCloseTo(place, -0.5);
  await page.reload();
  await expect.poll(top).toBeCloseTo(place, -0.5);
  await expect(page.locator("article")).toHaveCount(70);
});

test("144 new items are counted, and all can be seen", async ({ page, farm, tributary }) => {
  const wikis = [await farm.wiki("ann"), await farm.wiki("bo"), await farm.wiki("cy")];
  for (const wiki of wikis) await wiki.note("Old", "This was read long ago.", Date.now() - 30 * DAY);
  await crawl(tributary, ...wikis);
  await becomeReader(page, tributary);
  for (let note = 0; note < 48; note++) for (const wiki of wikis) await wiki.note(`Note ${note}`, `News of ${wiki.host}.`);
  await holds(tributary, 147);

  await visitLive(page, tributary.url);
  await expectUnread(page, 144);
  await expect(railLink(page, "Everything")).toHaveText("Everything 144 unread");
  await page.getByRole("link", { name: "Unread only" }).click();
  await expect(page.getByRole("link", { name: "Show all" })).toBeVisible();
  await expect(async () => {
    if (await older(page).isVisible()) await older(page).click({ timeout: 2000 });
    await expect(page.getByText("That is all that was unread.")).toBeVisible({ timeout: 1000 });
  }).toPass();
  await expect(page.locator("article")).toHaveCount(144);
  await expect(railLink(page, "Everything")).toHaveAttribute("href", "/?unread=1");
});

test("a reload, another tab, a follow and twenty searches clear nothing", async ({ page, farm, tributary }) => {
  const { orchard, kiln } = await threeUnread(page, farm, tributary);
  await page.reload();
  await expectUnread(page, 3);
  await setHidden(page, true);
  await setHidden(page, false);
  await choose(page, "Follow", orchard.host);
  await expect(railLink(page, "Following")).toHaveText("Following 2 unread");
  await choose(page, "Follow", kiln.host);
  await expect(railLink(page, "Following")).toHaveText("Following 3 unread");
  for (let search = 0; search < 20; search++) await visitLive(page, `${tributary.url}/?q=word${search}`);

  await visitLive(page, tributary.url);
  await expectUnread(page, 3);
  await expect(page.locator("article.unread")).toHaveCount(3);
});

test("reading and marking clear items in every tab, and can be undone", { tag: "@firefox" }, async ({ page, context, farm, tributary }) => {
  const { orchard } = await threeUnread(page, farm, tributary);
  const other = await context.newPage();
  await visitLive(other, `${tributary.url}/?site=${orchard.host}`);
  await expectUnread(other, 2);

  await doubleClick(page.getByRole("link", { name: "Pears" }));
  await expect(page.locator("#pane")).toContainText("ripen off the tree");
  await expectUnread(page, 2);
  await expectUnread(other, 1);
  await entry(page, "Pears").getByRole("button", { name: "Mark unread" }).click();
  await expectUnread(other, 2);

  await doubleClick(other.getByRole("button", { name: "Mark as read" }));
  await expect(other.getByText("Marked 2 items as read.")).toBeVisible();
  await expect(page.locator("article.unread .headline")).toHaveText(["Slips"]);
  await other.getByRole("button", { name: "Undo" }).click();
  await expectUnread(page, 3);

  await page.getByRole("button", { name: "Mark as read" }).click();
  await expectUnread(other, 0);
  await page.getByRole("button", { name: "Undo" }).click();
  await expectUnread(other, 2);
  // Last, since on a busy machine the check can outlast the offer to undo.
  await page.getByRole("button", { name: "Mark as read" }).click();
  await expectUnread(other, 0);
  await expectAccessible(page);
});

test("a second Mark as read, before the count has fallen, leaves the first to be undone", async ({ page, farm, tributary }) => {
  const { orchard } = await threeUnread(page, farm, tributary);
  for (const [query, count] of [["", 3], [`?site=${orchard.host}`, 2]] as const) {
    await visitLive(page, `${tributary.url}/${query}`);
    await expectUnread(page, count);
    await page.route("**/fn/unread-counts", (route) => route.fulfill({ body: "no counts" }));
    const mark = page.getByRole("button", { name: "Mark as read" });
    await mark.click();
    await expect(page.locator("article.unread")).toHaveCount(0);
    await Promise.all([page.waitForResponse("**/fn/unread-ranges"), mark.click()]);
    await page.getByRole("button", { name: "Undo" }).click();
    await expect(page.locator("article.unread")).toHaveCount(count);
    await page.unrouteAll();
  }
});

test("on a phone, the bar's buttons stay where they were once all is read", async ({ page, farm, tributary }) => {
  await threeUnread(page, farm, tributary);
  await page.setViewportSize({ width: 390, height: 800 });
  const mark = page.getByRole("button", { name: "Mark as read" });
  await expect(mark).toBeEnabled();
  const place = await mark.boundingBox();
  await mark.click();
  await expect(mark).toBeDisabled();
  expect(await mark.boundingBox()).toEqual(place);
});

test("scrolling past an item reads it, unless the reader has said otherwise", async ({ page, farm, tributary }) => {
  await threeUnread(page, farm, tributary);
  await page.setViewportSize({ width: 1280, height: 400 });
  const scrollPast = async () => {
    await expect(entry(page, "Slips")).toHaveAttribute("data-seen", "twice");
    await entry(page, "Slips").evaluate((item) => scrollBy(0, item.getBoundingClientRect().bottom));
  };
  const setMarking = async (marks: boolean) => {
    await visit(page, `${tributary.url}/reading`);
    await page.getByLabel("Scrolling past an item marks it as read").setChecked(marks);
    await visitLive(page, tributary.url);
  };
  await setMarking(false);
  await scrollPast();
  await expect(entry(page, "Slips")).not.toHaveAttribute("data-seen");
  await expect(entry(page, "Slips")).toHaveClass(/unread/);

  await setMarking(true);
  await scrollPast();
  await expectUnread(page, 2);
});

test("muting the two busiest wikis leaves a full page of the others", async ({ page, farm, tributary }) => {
  const [quiet, loud, louder] = [await farm.wiki("quiet"), await farm.wiki("loud"), await farm.wiki("louder")];
  await writeNotes(quiet, 52);
  for (let note = 0; note < 30; note++) for (const wiki of [loud, louder]) await wiki.note(`Shout ${note}`, "Hear this.");
  await crawl(tributary, quiet, loud, louder);
  await holds(tributary, 112);
  await visitLive(page, tributary.url);
  for (const { host } of [loud, louder]) await choose(page, "Mute", host);

  const notes = Array.from({ length: 50 }, (_, index) => `Note ${52 - index}`);
  await expect(page.locator("article .headline")).toHaveText(notes);
  await page.reload();
  await expect(page.locator("article .headline")).toHaveText(notes);
  await more(page, "Subscribe");
  await expect(page.getByRole("link", { name: "Weekly digest" })).toHaveAttribute("href", /digest=weekly&mutes=[0-9a-f]{24}$/);
});

test("Older leaves an open fold as it is, and takes the focus to the first new item", async ({ page, farm, tributary }) => {
  const [diary, burst] = [await farm.wiki("diary"), await farm.wiki("burst")];
  await writeNotes(diary, 50);
  const noon = Date.now() - (Date.now() % DAY) - 10.5 * DAY;
  for (let note = 0; note < 8; note++) await burst.note(`Burst ${note}`, "All at once.", noon + note);
  await crawl(tributary, diary, burst);
  await holds(tributary, 58);
  await visitLive(page, tributary.url);
  await expect(entry(page, "Burst 0")).toHaveCount(0);
  await page.getByText("8 changes").click();
  await expect(entry(page, "Burst 0")).toBeVisible();

  await older(page).focus();
  const before = await entry(page, "Note 9").boundingBox();
  await page.keyboard.press("Enter");
  await expect(entry(page, "Note 8")).toBeFocused();
  expect(await entry(page, "Note 9").boundingBox()).toEqual(before);
  await expect(entry(page, "Burst 0")).toBeVisible();
});

for (const width of [1280, 360]) {
  test(`offline at ${width} px, What changed says so in place`, async ({ page, context, farm, tributary, allowConsoleError }) => {
    allowConsoleError(/net::ERR_/);
    const wiki = await farm.wiki("diary");
    await wiki.create("Frost", ["The pond froze."]);
    await crawl(tributary, wiki);
    await crawled(tributary, "pond froze");
    await page.setViewportSize({ width, height: 800 });
    await visitLive(page, tributary.url);

    await context.setOffline(true);
    await page.getByRole("link", { name: "What changed" }).click();
    await expect(page.getByRole("alert")).toContainText("Tributary cannot be reached");
    await expect(entry(page, "Frost")).toBeVisible();
    await context.setOffline(false);
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(page.locator("ins")).toHaveText("The pond froze.");
  });
}

test("an ambiguous or mistyped name in the Wiki filter gives the choices", async ({ page, farm, tributary, allowConsoleError }) => {
  allowConsoleError(/status of 400/);
  const [north, south] = [await farm.wiki("orchard-north"), await farm.wiki("orchard-south")];
  for (const wiki of [north, south]) await wiki.note("Apples", `Grown at ${wiki.host}.`);
  await crawl(tributary, north, south);
  await holds(tributary, 2);
  await visitLive(page, tributary.url);
  await more(page, "Filters");
  await page.getByRole("textbox", { name: "Wiki" }).fill("orchard");
  await page.keyboard.press("Enter");
  const choices = page.getByRole("list", { name: "Wikis that you may mean" }).getByRole("link");
  await expect(choices).toHaveCount(2);
  expect((await choices.allInnerTexts()).sort()).toEqual([north.host, south.host]);
  await expectAccessible(page);

  await page.getByRole("textbox", { name: "Wiki" }).fill("orchard-suoth");
  await page.getByRole("button", { name: "Try again" }).click();
  await page.waitForURL(/suoth/);
  await choices.filter({ hasText: south.host }).click();
  await hydrated(page);
  await expect(page.locator("article")).toHaveText([new RegExp(south.host)]);
});

test("Mark as read leaves what waits behind the pill or came after a catch-up, and any item can be made unread", async ({ page, farm, tributary }) => {
  // Nothing must scroll out of sight, which would mark it as read.
  await page.setViewportSize({ width: 1280, height: 2000 });
  const { orchard } = await threeUnread(page, farm, tributary);
  await page.getByRole("link", { name: "Slips" }).click();
  await orchard.note("Quinces", "Quinces are late.");
  await expect(page.getByRole("button", { name: "1 new" })).toBeVisible();
  await page.getByRole("button", { name: "Mark as read" }).click();
  await expect(page.getByText("Marked 2 items as read.")).toBeVisible();
  await expectUnread(page, 0);
  await page.getByRole("button", { name: "1 new" }).click();
  await expectUnread(page, 1);
  for (const title of ["Pears", "Grafting"]) await entry(page, title).press("m");
  await expectUnread(page, 3);

  await visit(page, `${tributary.url}/catch-up?since=2020-01-01`);
  await expectUnread(page, 3);
  await orchard.note("Medlars", "Medlars are later.");
  await expect(async () => {
    await setHidden(page, false);
    await expect(railLink(page, "Everything")).toHaveText("Everything 4 unread", { timeout: 500 });
  }).toPass();
  await page.getByRole("button", { name: "Mark as read" }).click();
  await expect(railLink(page, "Everything")).toHaveText("Everything 1 unread");
});

test("Back finds the item that was opened in Unread only, and its end reads the last screenful", async ({ page, farm, tributary }) => {
  await threeUnread(page, farm, tributary);
  await page.setViewportSize({ width: 1280, height: 520 });
  await visitLive(page, `${tributary.url}/?unread=1`);
  await expect(page.locator("article")).toHaveCount(3);
  const away = entry(page, "Slips").getByRole("link", { name: "On its wiki" });
  await away.evaluate((link) => link.setAttribute("href", "/wikis"));
  await away.click();
  await page.waitForURL(/wikis$/);
  await page.goBack();
  await expectUnread(page, 2);
  await expect(page.locator("article .headline")).toHaveText(["Slips", "Plums", "Pears"]);

  await expect(entry(page, "Plums")).toHaveAttribute("data-seen", "twice");
  await page.locator(".colophon").scrollIntoViewIfNeeded();
  await expect(page.getByText("That is all that was unread.")).toBeInViewport();
  await expectUnread(page, 0);
});
