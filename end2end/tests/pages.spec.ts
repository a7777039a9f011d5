// Pages, their copies and their links, against the real wiki server and its client.

import { createRequire } from "node:module";

import type { Locator, Page } from "@playwright/test";

import { CLIENT_NOISE, doubleClick, expect, expectAccessible, hydrated, test, visit } from "../fixtures";
import { crawl, crawled, DAY, entry, railLink } from "../fixtures/river";

async function nameMyWiki(page: Page, host: string): Promise<void> {
  await page.getByLabel("Your wiki").fill(host);
  await doubleClick(page.getByRole("button", { name: "This is my wiki" }));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(host);
  await hydrated(page);
}

test("two forks, two edits and a link give the right tree, backlinks and My wiki", async ({ page, farm, tributary }) => {
  const [ann, bo, cy, di] = [await farm.wiki("ann"), await farm.wiki("bo"), await farm.wiki("cy"), await farm.wiki("di")];
  const [paragraph = ""] = await ann.create("Tides", ["The sea rises twice a day."], Date.now() - 5 * DAY);
  await bo.fork("Tides", ann, Date.now() - 4 * DAY);
  await cy.fork("Tides", ann, Date.now() - 3 * DAY);
  await di.create("Shore", ["Sand."], Date.now() - DAY);
  await crawl(tributary, ann, bo, cy, di);
  await bo.edit("Tides", paragraph, "The sea rises nearly twice a day.", Date.now() - 1000);
  await crawled(tributary, "nearly twice");
  const copies = page.locator(".family li > p");
  await visit(page, `${tributary.url}/pages/${cy.host}/tides`);
  await expect(copies).toHaveText([/^ann\S+ same/, /^cy\S+ this copy/, /^bo\S+ newer/]);

  await ann.add("Tides", "The moon pulls it.");
  await di.add("Shore", `Shaped by [${ann.pageUrl("Tides")} the tides].`);
  await crawled(tributary, "moon pulls");
  await crawled(tributary, "Shaped by");
  await visit(page, `${tributary.url}/pages/${di.host}/shore`);
  await page.getByRole("link", { name: "the tides" }).click();
  await expect(page).toHaveURL(`${tributary.url}/pages/${ann.host}/tides`);
  await expect(copies).toHaveText([/^ann\S+ this copy/, /^cy\S+ older/, /^bo\S+ diverged/]);
  await expect(page.locator(".family > ul > li > ul > li")).toHaveCount(2);
  await expect(page.locator(".backlinks li")).toHaveText([`Shore ${di.host}`]);
  await expect(page.locator(".history li")).toHaveText([/Edited/, /Created/]);
  await expectAccessible(page);
  await page.getByRole("link", { name: `Compare with ${bo.host}` }).click();
  await expect(page.locator("ins")).toHaveText("nearly");
  await expect(page.locator("del")).toHaveText("The moon pulls it.");
  await expectAccessible(page);

  await visit(page, `${tributary.url}/my-wiki`);
  await nameMyWiki(page, ann.host);
  await expect(page.locator(".concern")).toHaveText(["Links to your page", "Forks your page"]);
  await expect(page.getByText("Also forked by")).toBeVisible();
  await expect(page.locator(".behind li")).toHaveCount(0);
  for (const [wiki, ahead] of [[bo, [/^ann\S+ diverged/]], [cy, [/^ann\S+ newer/, /^bo\S+ newer/]]] as const) {
    await page.getByText("Change my wiki").click();
    await nameMyWiki(page, wiki.host);
    await expect(page.locator(".concern")).toHaveText(["Changes a page that you forked"]);
    await expect(page.locator(".behind p")).toHaveText([...ahead]);
  }
  await expectAccessible(page);

  await railLink(page, "Everything").click();
  await hydrated(page);
  await entry(page, "Shore").first().getByRole("link", { name: "Shore" }).click();
  await page.getByRole("link", { name: "Open by itself" }).click();
  await page.waitForURL(`${tributary.url}/pages/${di.host}/shore`);
  const inMyWiki = `http://${cy.host}/view/welcome-visitors/${di.host}/shore`;
  await expect(page.getByRole("link", { name: "Open in my wiki" })).toHaveAttribute("href", inMyWiki);
  await railLink(page, "My wiki").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(cy.host);
  await page.goBack();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Shore");
});

/** The words of a story, and those of its links. */
async function wording(story: Locator): Promise<string[][]> {
  const words = (text: string) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  return [words(await story.innerText()), words((await story.locator("a").allInnerTexts()).join(" "))];
}

test("a story has the words and links that the wiki's own client shows", async ({ page, farm, tributary, allowConsoleError }) => {
  const wiki = await farm.wiki("ann");
  await wiki.create("Beds", [
    "Dig [[Cold Frame]] deep.\n\nSee [https://plans.localhost/a_b a plan] and [/assets/plan.pdf its print].",
    { type: "markdown", text: "# Soil\nSand\nand *loam*, at https://soil.localhost/mix.\n\n- [[Peat *Moss*]]\n- [grit](https://grit.localhost)\n\n| a | b |\n|---|---|\n| one | two |" },
    { type: "html", text: "<h3>Water</h3><p>At <b>dusk</b>, says [[Almanac]].<br>Or <a href='https://dawn.localhost'>at dawn</a>.</p>" },
    { type: "pagefold", text: "notes" },
    { type: "reference", site: wiki.host, title: "Wild Bees", text: "They need [[Flowers]]." },
    { type: "code", text: "depth < 30" },
    "ריבוע של אדמה",
  ]);
  await crawl(tributary, wiki);
  await expect.poll(async () => (await tributary.api<{ history: unknown[] }>("GET", `/pages/${wiki.host}/beds`)).history.length).toBe(1);
  await visit(page, `${tributary.url}/pages/${wiki.host}/beds`);
  const ours = await wording(page.locator(".story"));
  await expect(page.getByText("ריבוע של אדמה")).toHaveCSS("direction", "rtl");
  await expectAccessible(page);

  allowConsoleError(CLIENT_NOISE);
  // Its html plugin fetches a sanitiser from the internet.
  const path = createRequire(import.meta.url).resolve("dompurify/dist/purify.min.js");
  await page.route("**/purify.min.js", (route) => route.fulfill({ path, headers: { "access-control-allow-origin": "*" } }));
  await page.goto(wiki.pageUrl("Beds"));
  await expect.poll(() => wording(page.locator(".page .story"))).toEqual(ours);
});

test("the masthead's box suggests titles and wikis, by keyboard and by pointer", async ({ page, farm, tributary }) => {
  const wiki = await farm.wiki("tidal");
  await wiki.create("Tide Tables", ["When the sea rises."], Date.now() - DAY);
  await wiki.create("Moon", ["It makes the tide."], Date.now() - 1000);
  await crawl(tributary, wiki);
  await expect.poll(async () => (await tributary.api<{ total: number }>("GET", "/search?q=tide")).total).toBe(2);
  await visit(page, `${tributary.url}/rosters`);
  const box = page.getByRole("combobox", { name: "Search" });
  await box.pressSequentially("tid");
  await expect(page.getByRole("option")).toHaveText([/^Tide Tables/, new RegExp(`^${wiki.host}`)]);
  await expectAccessible(page);
  await box.press("ArrowDown");
  await box.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Tide Tables");

  await hydrated(page);
  await box.fill("tida");
  await page.getByRole("option").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(wiki.host);

  await box.fill("tide");
  await box.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("2 pages for tide");
  await expect(page.locator("article .headline")).toHaveText(["Tide Tables", "Moon"]);
  await expect(page.locator("mark")).toHaveText("tide");
  await expect(box).toHaveValue("tide");
  await expectAccessible(page);
});
