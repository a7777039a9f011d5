// A reader's day: catch up, open a diff, follow a fork, search, mute, follow.

import { expect, expectAccessible, hydrated, test, visit } from "../fixtures";
import { twoWikis } from "../fixtures/reader";
import { becomeReader, choose, crawl, crawled, entry, expectUnread, more, openWikiMenu, visitLive } from "../fixtures/river";

test("a reader catches up, opens a diff and follows a fork", { tag: "@firefox" }, async ({ page, farm, tributary }) => {
  const { orchard, kiln, paragraph } = await twoWikis(farm, tributary);
  await becomeReader(page, tributary);
  await kiln.fork("Grafting", orchard, Date.now() - 1000);
  await orchard.edit("Grafting", paragraph, "Cut the scion in spring and keep it cold.");
  await crawled(tributary, "in spring");
  await crawled(tributary, `"forked_from":"${orchard.host}"`);

  await visitLive(page, tributary.url);
  await expectUnread(page, 2);
  await expect(page.locator("article:not(.unread) .headline")).toHaveText(["Glazes", "Grafting"]);

  const edit = entry(page, "Grafting").filter({ hasText: "Edited" });
  await expect(edit.locator(".text > *")).toHaveText(["Grafting joins two trees.", "Cut the scion in spring and keep it cold."]);
  await edit.getByRole("link", { name: "What changed" }).click();
  await expect(page.locator("#pane del")).toHaveText("winter");
  await expect(page.locator("#pane ins")).toHaveText("spring");

  const fork = entry(page, "Grafting").filter({ hasText: "Forked from" });
  await fork.getByRole("link", { name: "On 1 other wiki" }).click();
  await expect(fork.locator(".family > ul > li > p")).toContainText(`${orchard.host} newer`);
  await expect(fork.locator(".family li li")).toContainText(`${kiln.host} this copy`);
  await expectAccessible(page);

  await visit(page, tributary.url + (await edit.getByRole("link", { name: "What changed" }).getAttribute("href")));
  await expect(page.locator("del")).toHaveText("winter");
  await expectAccessible(page);

  await visit(page, tributary.url);
  await page.locator(".dateline").getByRole("link", { name: orchard.host, exact: true }).first().click();
  await page.waitForURL(/site=/);
  await expect(page.locator("article")).toHaveText([/Edited/, /Created/]);
  await expect(page.getByRole("img", { name: /^Activity: 2 items/ })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Who forked or referenced it" }).click();
  await expect(page.locator("article")).toHaveText([/Forked from/]);

  const shed = await farm.wiki("shed");
  await shed.fork("Grafting", kiln);
  await crawl(tributary, shed);
  await visit(page, `${tributary.url}/?kind=forked`);
  await expect(page.locator("article")).toHaveText([new RegExp(`Also forked by${kiln.host}`)]);
});

test("a search ignores case and accents, takes filters and stays live", { tag: "@firefox" }, async ({ page, farm, tributary }) => {
  const { orchard } = await twoWikis(farm, tributary);
  await visitLive(page, tributary.url);
  await page.keyboard.press("/");
  await page.keyboard.type("CELADON\n");
  await expect(page).toHaveURL(`${tributary.url}/search?q=CELADON`);
  await page.getByRole("link", { name: "Show as a river" }).click();
  await expect(page).toHaveURL(`${tributary.url}/?q=CELADON`);
  await expect(page.locator("mark")).toHaveText(["céladon"]);
  await hydrated(page);

  await orchard.create("Pots", ["A celadon pot for the seedlings."]);
  await expect(entry(page, "Pots").locator("mark")).toHaveText("celadon");

  await more(page, "Filters");
  await page.getByRole("textbox", { name: "Wiki" }).fill(orchard.host);
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page.locator("article .headline")).toHaveText(["Pots"]);
  await expectAccessible(page);
  await more(page, "Subscribe");
  const feed = await page.request.get(tributary.url + (await page.getByRole("main").getByRole("link", { name: "RSS", exact: true }).getAttribute("href")));
  expect(await feed.text()).toContain("Pots");
  expect(await feed.text()).not.toContain("Glazes");

  await page.getByRole("combobox", { name: "Search" }).fill(`" OR * NEAR(<b> -- %`);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Nothing matches" })).toBeVisible();
});

test("muting, following and one's own wiki are kept in the browser", async ({ page, farm, tributary }) => {
  const { orchard, kiln } = await twoWikis(farm, tributary);
  await visitLive(page, tributary.url);
  await choose(page, "Mute", kiln.host);
  await page.getByRole("button", { name: "Undo" }).click();
  await choose(page, "Mute", kiln.host);
  await choose(page, "Follow", orchard.host);
  await visitLive(page, tributary.url);
  await expect(page.locator("article .headline")).toHaveText(["Grafting"]);

  await page.getByRole("link", { name: "Following" }).click();
  await page.waitForURL(/following\?site=/);
  await hydrated(page);
  await page.getByText("1 wiki", { exact: true }).click();
  await page.getByText("Copy as a roster").click();
  await expect(page.getByLabel("Roster markup")).toHaveValue(orchard.host);
  await page.getByRole("link", { name: "Your reading" }).click();
  await hydrated(page);
  await page.getByLabel("Your wiki").fill(kiln.pageUrl("Glazes"));
  await page.getByRole("button", { name: "Save" }).click();
  await expectAccessible(page);
  await page.getByRole("button", { name: `Unmute ${kiln.host}` }).click();

  await visitLive(page, tributary.url);
  await expect(page.locator("article .headline")).toHaveText(["Glazes", "Grafting"]);
  await expect(entry(page, "Grafting").getByRole("link", { name: "Open in my wiki" })).toHaveAttribute(
    "href",
    `http://${kiln.host}/view/welcome-visitors/${orchard.host}/grafting`,
  );
});

test("only the operator can hide an item or add its wiki to a roster", async ({ page, farm, tributary }) => {
  const { kiln } = await twoWikis(farm, tributary);
  await visitLive(page, tributary.url);
  await expect(page.getByRole("button", { name: "Hide" })).toHaveCount(0);

  await tributary.signIn(page);
  await visitLive(page, tributary.url);
  await openWikiMenu(page, kiln.host);
  const add = page.getByRole("link", { name: "Add to roster" }).first();
  await expect(add).toHaveAttribute("href", `/rosters/add?site=${kiln.host}`);
  await page.keyboard.press("Escape");
  await entry(page, "Glazes").getByRole("button", { name: "Hide" }).click();
  await visitLive(page, tributary.url);
  await expect(page.locator("article .headline")).toHaveText(["Grafting"]);
});
