// Tributary from inside the real wiki client, with its stock plugins.

import type { Locator, Page } from "@playwright/test";

import { CLIENT_NOISE, doubleClick, expect, expectAccessible, type Farm, test, type Tributary, visit, type Wiki } from "../fixtures";
import { fork, lastPage, meet } from "../fixtures/client";
import { crawl, crawled, DAY, more } from "../fixtures/river";

test.beforeEach(({ allowConsoleError }) => {
  allowConsoleError(CLIENT_NOISE);
});

const TRAP = `<img src=x onerror="document.title='stolen'">`;

/** Leaves `page` at the welcome page of `home`. */
async function federation(page: Page, tributary: Tributary, farm: Farm): Promise<Record<"ann" | "bo" | "old" | "home", Wiki>> {
  await farm.start({ tributary: tributary.url });
  const [ann, bo, old, home] = [await farm.wiki("ann"), await farm.wiki("bo"), await farm.wiki("old"), await farm.wiki("home")];
  for (const flagged of [ann, bo, old]) await flagged.raiseFlag();
  await old.note("Almanac", "Frost dates.", Date.now() - 90 * DAY);
  await ann.note("Cold Frames", "Old windows keep off the frost. See [[Hardening Off]].");
  await bo.fork("Cold Frames", ann);
  await bo.note("Compost", "Turn it weekly.");
  await crawl(tributary, ann, bo, old);
  const read = () => tributary.api<{ items: object[] }>("GET", "/river?q=frost").then(({ items }) => items);
  await expect.poll(read).toHaveLength(3);
  await expect.poll(() => tributary.api("GET", "/search?q=weekly")).toMatchObject({ total: 1 });
  await tributary.api("POST", "/rosters", { title: "Growers", text: `Young\n${ann.host}\n\nOld\n${old.host}` });
  await meet(page, home, [tributary.site, ann.host, bo.host, old.host]);
  return { ann, bo, old, home };
}

function flags(item: Locator): Promise<(string | undefined)[]> {
  return item.locator("img.remote").evaluateAll((all) => all.map((flag) => flag.dataset.site));
}

/** What "Use in your wiki" offers on one of Tributary's pages. */
async function offered(page: Page, url: string, item: "Frame" | "Roster"): Promise<string> {
  await visit(page, url);
  await more(page, "Use in your wiki");
  return page.getByLabel(`paste into a ${item} item`).inputValue();
}

test("ROSTER lines show a local roster's flags, and those of the wikis edited lately", async ({ shipped, pluggedFarm, page }) => {
  const { ann, bo, old, home } = await federation(page, shipped, pluggedFarm);
  const lines = [await offered(page, `${shipped.url}/rosters/growers`, "Roster"), await offered(page, shipped.url, "Roster")];
  expect(lines).toEqual([`ROSTER ${shipped.site}/growers`, `ROSTER ${shipped.site}/recent-activity`]);
  await expectAccessible(page);
  await home.create("Neighbours", lines.map((text) => ({ type: "roster", text })));

  await crawled(shipped, "Neighbours");
  await page.goto(home.pageUrl("Neighbours"));
  const [growers, recent] = [page.locator(".item.roster").first(), page.locator(".item.roster").last()];
  await expect.poll(() => flags(growers)).toEqual([ann.host, old.host]);
  await expect.poll(async () => (await flags(recent)).sort()).toEqual([ann.host, bo.host, home.host]);
  await expect(growers).toHaveText(/^\s*Young\s*»\s*Old\s*»\s*$/);
  await expect(recent).toHaveText(/^\s*Last hour\s*»\s*$/);
});

test("a river page opens in the lineup, leads to its pages, and forks", async ({ shipped, pluggedFarm, page }) => {
  const { ann, old, home } = await federation(page, shipped, pluggedFarm);
  await ann.note(`Trap ${TRAP}`, `[http://a"onmouseover="document.title='stolen' bait] ${TRAP}`);
  await crawled(shipped, "bait");
  await page.goto(`http://${home.host}/${shipped.site}/welcome-visitors`);
  await page.getByRole("link", { name: "Growers River" }).click();
  const river = page.locator("#growers-river");
  await expect.poll(() => flags(river.locator(".story"))).toEqual([ann.host, ann.host, old.host]);
  await expect(page.locator(`.neighbor[data-site="${shipped.site}"] .done`)).toBeAttached();

  await river.getByRole("link", { name: "Almanac" }).click();
  await expect(lastPage(page).locator(".story")).toHaveText("Frost dates.");
  await river.locator(`.story img.remote[data-slug="cold-frames"]`).click();
  await expect(lastPage(page).locator(".story")).toContainText("Old windows");
  await expect(river.locator(".reference [onerror], .reference [onmouseover]")).toHaveCount(0);
  await river.getByRole("link", { name: "Trap" }).click();
  await expect(lastPage(page)).toHaveAttribute("id", /^trap-img/);
  expect(await page.title()).not.toBe("stolen");

  await fork(river);
  expect((await home.page("Growers River")).story).toHaveLength(4);
});

test("a forked search item finds pages by words, links and slugs", async ({ shipped, pluggedFarm, page }) => {
  const { ann, bo, old, home } = await federation(page, shipped, pluggedFarm);
  const dataTransfer = await page.evaluateHandle((link) => {
    const dragged = new DataTransfer();
    dragged.setData("text/uri-list", link);
    return dragged;
  }, `http://${shipped.site}/view/federation-search`);
  await page.locator(".main").dispatchEvent("drop", { dataTransfer });
  await expect(lastPage(page)).toHaveAttribute("id", "federation-search");
  await fork(lastPage(page));
  await page.goto(home.pageUrl("Federation Search"));

  const search = async (find: string, query: string, sites: string[]) => {
    const item = page.locator(".item.search").filter({ hasText: find });
    await item.locator("input").fill(query);
    await item.locator("input").press("Enter");
    await expect.poll(() => flags(item)).toEqual(sites);
    return item;
  };
  await search("WORDS", "frost", [old.host, ann.host, bo.host]);
  await search("LINKS", "hardening-off", [ann.host, bo.host]);
  const found = await search("SLUGS", "compost", [bo.host]);
  await found.locator("img.remote").click();
  await expect(lastPage(page).locator(".story")).toHaveText("Turn it weekly.");
});

test("the framed river shows a new edit with no reload, and a click opens it", async ({ shipped, pluggedFarm, page }) => {
  const { ann, bo, home } = await federation(page, shipped, pluggedFarm);
  const text = await offered(page, `${shipped.url}/rosters/growers`, "Frame");
  await home.create("News", [{ type: "frame", text }, { type: "frame", text: `http://${shipped.site}/embed` }]);
  await page.goto(home.pageUrl("News"));
  const [growers, all] = [page.frameLocator("iframe").first(), page.frameLocator("iframe").last()];
  await expect(growers.getByText("Live", { exact: true })).toBeVisible();
  await expect(page.locator("iframe").last()).toHaveAttribute("height", "480");

  await bo.note("Mulch", "Straw will do.");
  await ann.note(`Sowing ${TRAP}`, "The ground is warm.");
  await expect(all.getByRole("link", { name: "Mulch" })).toBeAttached();
  await expect(growers.getByRole("heading", { level: 2 })).toHaveText([`Sowing ${TRAP}`, "Cold Frames", "Almanac"]);
  await doubleClick(growers.getByRole("link", { name: "Sowing" }));
  await expect(lastPage(page).locator(".story")).toHaveText("The ground is warm.");
  await expect(page.locator(".main > .page")).toHaveCount(2);
  expect(page.url()).toContain(`/view/news/${ann.host}/sowing-img`);
  expect(await page.title()).not.toBe("stolen");

  for (const path of ["/embed", "/embed?q=nothing", "/view/federation-river"]) {
    await visit(page, shipped.url + path);
    await expectAccessible(page);
  }
});

test("no other page can be framed", async ({ shipped, pluggedFarm, page, allowConsoleError }) => {
  allowConsoleError(/frame-ancestors/);
  await pluggedFarm.start();
  const home = await pluggedFarm.wiki("home");
  await home.create("Bait", [{ type: "frame", text: `http://${shipped.site}/login` }]);
  const refusal = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await page.goto(home.pageUrl("Bait"));
  expect((await refusal).text()).toContain("'none'");
});
