// Finding wikis, following them, and saving other rivers.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import { doubleClick, expect, expectAccessible, hydrated, test, visit } from "../fixtures";
import { threeUnread, twoWikis } from "../fixtures/reader";
import { choose, more, openWikiMenu, railLink, visitLive } from "../fixtures/river";

test("a wiki that is added is followed, and Unfollow takes its chip and its feed", { tag: "@firefox" }, async ({ page, farm, tributary }) => {
  const { orchard, kiln } = await twoWikis(farm, tributary);
  await visit(page, `${tributary.url}/following`);
  for (const typed of [orchard.host, kiln.pageUrl("Glazes")]) {
    await page.getByLabel("A wiki to add").fill(typed);
    await page.getByRole("button", { name: "Add", exact: true }).click();
    await page.waitForURL((url) => url.search.includes(typed === orchard.host ? "orchard" : "kiln") && !url.searchParams.has("add"));
  }
  await visit(page, `${tributary.url}/following`);
  await expect(page.locator("article .headline")).toHaveText(["Glazes", "Grafting"]);
  await hydrated(page);
  await expectAccessible(page);

  await choose(page, "Unfollow", kiln.host);
  await expect(page.locator(".followed .site")).toHaveText([orchard.host]);
  await expect(page.locator("link[rel=alternate]").first()).not.toHaveAttribute("href", /kiln/);
  await expect(page.locator("article .headline")).toHaveText(["Grafting"]);
});

test("a followed wiki that turns private can be unfollowed", async ({ page, farm, tributary }) => {
  const { orchard } = await twoWikis(farm, tributary);
  let isPrivate = false;
  const server = createServer((request, response) => {
    if (isPrivate) response.writeHead(401).end();
    else if (request.url === "/system/sitemap.json") response.end("[]");
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `shy.localhost:${(server.address() as AddressInfo).port}`;
  const state = async () => (await tributary.api<{ state: string }>("GET", `/sites/${host}`)).state;
  try {
    await tributary.addSites(host);
    await expect.poll(state).toBe("up");
    await visit(page, `${tributary.url}/following?site=${orchard.host}&site=${host}`);
    await page.getByRole("button", { name: "Follow these 2" }).click();
    isPrivate = true;
    await expect.poll(state).toBe("private");

    await visit(page, `${tributary.url}/following`);
    await expect(page.locator(".notice")).toContainText(host);
    await expect(page.locator("article .headline")).toHaveText(["Grafting"]);
    await hydrated(page);
    await page.getByRole("link", { name: `Unfollow ${host}` }).click();
    await expect(page.locator(".followed .site")).toHaveText([orchard.host]);
    await expect(railLink(page, "Following")).not.toHaveAttribute("href", /shy/);
  } finally {
    server.close().closeAllConnections();
  }
});

test("a wiki is found in the list, followed, and read on its own page", async ({ page, farm, tributary }) => {
  const { orchard, kiln } = await threeUnread(page, farm, tributary);
  await page.getByRole("link", { name: "Wikis", exact: true }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("2 wikis");
  await hydrated(page);
  await expect(page.locator(".wikis h2")).toHaveText([orchard.host, kiln.host]);
  await doubleClick(page.getByRole("button", { name: `Follow ${kiln.host}` }));
  await expect(railLink(page, "Following")).toHaveText("Following 1 unread");
  await expectAccessible(page);

  await page.getByRole("link", { name: kiln.host }).click();
  await expect(page.locator("article .headline")).toHaveText(["Slips", "Glazes"]);
  await openWikiMenu(page, kiln.host);
  await expect(page.getByRole("button", { name: `Unfollow ${kiln.host}` })).toBeVisible();
});

test("a search and a roster are saved to the rail, each with its count", async ({ page, farm, tributary }) => {
  const { orchard } = await threeUnread(page, farm, tributary);
  await tributary.api("POST", "/rosters", { title: "Growers", text: orchard.host });
  for (const path of ["/?q=clay", "/rosters/growers"]) {
    await visitLive(page, tributary.url + path);
    await more(page, "Save");
  }
  await expect(railLink(page, "clay")).toContainText("1 unread");
  await expect(railLink(page, "Growers")).toContainText("2 unread");

  await railLink(page, "clay").click();
  await expect(page.locator("article .headline")).toHaveText(["Slips"]);
  await hydrated(page);
  await more(page, "Unsave");
  await expect(railLink(page, "clay")).toHaveCount(0);
});

test("× on somebody else's list changes only the view, and a followed wiki that is muted is explained", async ({ page, farm, tributary }) => {
  const { orchard, kiln } = await twoWikis(farm, tributary);
  await visitLive(page, tributary.url);
  await choose(page, "Follow", kiln.host);
  const theirs = `${tributary.url}/following?site=${orchard.host}&site=${kiln.host}`;
  await visitLive(page, theirs);
  await page.getByText("2 wikis", { exact: true }).click();
  await page.getByRole("link", { name: `Leave out ${kiln.host}` }).click();
  await expect(page.locator("article .headline")).toHaveText(["Grafting"]);
  await expect(railLink(page, "Following")).toHaveAttribute("href", /kiln/);

  await visitLive(page, theirs);
  await choose(page, "Mute", kiln.host);
  await expect(page.getByText(`You have muted ${kiln.host}`)).toBeVisible();
  await page.getByRole("button", { name: "Unmute", exact: true }).click();
  await expect(page.locator("article .headline")).toHaveText(["Glazes", "Grafting"]);
});

test("a mistyped name in Change my wiki leaves the old one", async ({ page, farm, tributary, allowConsoleError }) => {
  allowConsoleError(/status of (404|502)/);
  const { kiln } = await twoWikis(farm, tributary);
  await visit(page, `${tributary.url}/my-wiki`);
  for (const name of [kiln.host, "kilm.localhost:1"]) {
    if (name !== kiln.host) await page.getByText("Change my wiki").click();
    await page.getByLabel("Your wiki").fill(name);
    await page.keyboard.press("Enter");
    await page.waitForURL((url) => url.searchParams.get("site") === name);
    await hydrated(page);
  }
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(railLink(page, "My wiki")).toHaveAttribute("href", /kiln/);
});
