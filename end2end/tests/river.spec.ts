// The river itself: with no JavaScript, live, through a restart, and over a long day.

import { createServer } from "node:http";

import { expect, expectAccessible, test, visit } from "../fixtures";
import { behindNginx } from "../fixtures/nginx";
import { freePort } from "../fixtures/process";
import { crawled, crawledDiary, entry, expectUnread, setHidden, visitLive } from "../fixtures/river";

test.describe("with JavaScript off", () => {
  test.use({ javaScriptEnabled: false });

  test("the river is read, paged to its beginning and searched", async ({ page, farm, tributary }) => {
    await crawledDiary(farm, tributary, 53);

    await page.goto(tributary.url);
    await expect(page.locator("article")).toHaveCount(50);
    await page.getByRole("link", { name: "Older" }).click();
    await expect(page.locator("article .headline")).toHaveText(["Note 3", "Note 2", "Note 1"]);
    await expect(page.getByText("This is where the river begins.")).toBeVisible();

    await page.getByRole("combobox", { name: "Search" }).fill("number 17");
    await page.getByRole("button", { name: "Search" }).click();
    await expect(page.locator("article .headline")).toHaveText(["Note 17"]);
    await page.getByRole("link", { name: "Show as a river" }).click();
    await page.getByRole("link", { name: "What changed" }).click();
    await expect(page.locator("ins")).toHaveText("Entry number 17.");
  });
});

test("an empty river says why, and fills by itself", { tag: "@firefox" }, async ({ page, farm, tributary }) => {
  await visitLive(page, tributary.url);
  await expect(page.getByRole("heading", { name: "No wikis yet" })).toBeVisible();
  await expectAccessible(page);

  await crawledDiary(farm, tributary, 2);
  await expect(entry(page, "Note 1")).toContainText("Entry number 1.");
  await expect(page.getByRole("heading", { name: "No wikis yet" })).toHaveCount(0);
});

test("the demo says that it is a simulation, and pages back in place", async ({ page, demo }) => {
  const stored = async () => (await demo.api<{ items: object[] }>("GET", "/river?limit=100")).items.length;
  await expect.poll(stored).toBe(100);
  await visitLive(page, demo.url);
  await expect(page.getByText("This is a simulation.")).toBeVisible();
  await expect(page.locator("link[rel=alternate]")).toHaveAttribute("href", /river\.xml/);
  await page.getByRole("link", { name: "Older" }).click();
  await expect.poll(() => page.locator("[data-id]").count()).toBeGreaterThan(90);
  await expect(page).toHaveURL(`${demo.url}/`);
});

test("Older still lengthens a river whose first page is read again meanwhile", async ({ page, farm, tributary }) => {
  const wiki = await crawledDiary(farm, tributary, 53);
  await visitLive(page, tributary.url);
  const meanwhile = async () => {
    await wiki.note("News", "It pushes Note 4 off the first page.", Date.now());
    await expect(entry(page, "News")).toBeVisible();
    await setHidden(page, true);
    await setHidden(page, false);
    await expect(entry(page, "Note 4")).toHaveCount(0);
  };
  await page.route("**/fn/river?*before=*", (route) => meanwhile().then(() => route.continue()), { times: 1 });
  // Without scrolling, since only a reader at the top has the first page read again.
  await page.getByRole("link", { name: "Older" }).dispatchEvent("click");
  await expect(page.getByText("This is where the river begins.")).toBeVisible();
  await expect(page.locator("article")).toHaveCount(54);
});

test("news waits in a pill while the reader is further down", async ({ page, farm, tributary }) => {
  const wiki = await crawledDiary(farm, tributary, 12);
  await visitLive(page, tributary.url);
  await expect(entry(page, "Note 1")).toContainText("Entry number 1.");
  await entry(page, "Note 4").scrollIntoViewIfNeeded();
  const top = async () => (await entry(page, "Note 4").boundingBox())?.y ?? NaN;
  const before = await top();

  await wiki.create("Frost", ["The pond froze."]);
  await wiki.create("Thaw", ["The pond thawed."]);
  await expect(page).toHaveTitle("(2) Tributary");
  expect(await top()).toBeCloseTo(before, -0.3);

  await page.getByRole("button", { name: "2 new" }).click();
  await expect(entry(page, "Thaw")).toBeInViewport();
  await expect(page).toHaveTitle("Tributary");
});

test("a hidden tab holds no stream, counts news in its title, and catches up", async ({ page, farm, tributary }) => {
  const wiki = await crawledDiary(farm, tributary, 1);
  await page.clock.install();
  await visitLive(page, tributary.url);
  await expectUnread(page, 0);

  const closed = page.waitForEvent("requestfailed", (request) => request.url().includes("/river/events"));
  await setHidden(page, true);
  await closed;
  await wiki.create("Frost", ["The pond froze."]);
  await crawled(tributary, "The pond froze.");
  await page.clock.fastForward("01:05");
  await expect(page).toHaveTitle("(1) Tributary");

  await setHidden(page, false);
  await expect(entry(page, "Frost")).toHaveCount(1);
  await expectUnread(page, 1);
});

test("the seventh tab loads and goes live", async ({ context, tributary }) => {
  for (let tabs = 0; tabs < 7; tabs++) {
    for (const behind of context.pages()) await setHidden(behind, true);
    await visitLive(await context.newPage(), tributary.url);
  }
  expect(context.pages()).toHaveLength(7);
});

test("behind nginx with its default settings, news arrives at once", async ({ page, farm, tributary }) => {
  const wiki = await crawledDiary(farm, tributary, 1);
  await behindNginx(tributary.url, async (url) => {
    await visitLive(page, url);
    await wiki.create("Frost", ["The pond froze."]);
    await expect(entry(page, "Frost")).toHaveCount(1);
    await page.close();
  });
});

test("a restart is shown, heals by itself and loses no item", async ({ page, farm, tributary, allowConsoleError }) => {
  allowConsoleError(/net::ERR_/);
  const wiki = await crawledDiary(farm, tributary, 12);
  await visitLive(page, tributary.url);
  await expect(entry(page, "Note 1")).toContainText("Entry number 1.");
  await entry(page, "Note 1").scrollIntoViewIfNeeded();

  await tributary.stop("SIGKILL");
  await expect(page.getByText("Connection lost")).toBeInViewport();
  await wiki.create("Frost", ["Written in the dark."]);
  await tributary.start();

  await page.getByRole("button", { name: "1 new" }).click();
  await expect(entry(page, "Frost")).toContainText("Written in the dark.");
  await expect(page.locator("article")).toHaveCount(13);
  await expect(page.getByText("Connection lost")).toHaveCount(0);
});

test("a tab left open through 10,000 items keeps only the newest", async ({ page, farm, tributary }) => {
  const wiki = await crawledDiary(farm, tributary, 1);
  const [model] = (await tributary.api<{ items: object[] }>("GET", "/river")).items;

  // Ten connections of a thousand items each, every one resuming where the last broke off.
  await page.route("**/api/v1/river/events*", async (route) => {
    const after = Number(new URL(route.request().url()).searchParams.get("after"));
    const sent = after - (after % 1000);
    if (sent === 10_000) return;
    const events = Array.from({ length: 1000 }, (_, index) => {
      const seq = sent + index + 1;
      const item = { ...model, id: `item-${seq}`, number: seq, seq, title: `Flood ${seq}`, position: 0 };
      // A position is too large for a JavaScript number.
      const position = (BigInt(Date.now()) << 20n) + BigInt(seq);
      return `id: ${seq}\nevent: item\ndata: ${JSON.stringify(item).replace('"position":0', `"position":${position}`)}\n\n`;
    });
    await route.fulfill({ contentType: "text/event-stream", body: events.join("") });
  });
  await visit(page, `${tributary.url}/?site=${wiki.host}`);

  await expect(page.locator("article .headline").first()).toHaveText("Flood 10000", { timeout: 180_000 });
  await expect(page.locator("article")).toHaveCount(300);
  await expect(page.getByRole("link", { name: "Older", exact: true })).toBeVisible();
});

test("a wiki's roster shows its progress, and then its river", async ({ page, tributary }) => {
  // A wiki that keeps its roster back until the test has seen the progress page.
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const port = await freePort();
  const host = `slow.localhost:${port}`;
  const friends = { title: "Friends", story: [{ type: "roster", id: "a1", text: host }], journal: [] };
  const server = createServer((request, response) => {
    const send = (body: unknown) => response.setHeader("content-type", "application/json").end(JSON.stringify(body));
    if (request.url === "/system/sitemap.json") send([{ slug: "friends", title: "Friends", date: Date.UTC(2020, 0) }]);
    else if (request.url === "/friends.json") void released.then(() => send(friends));
    else response.writeHead(404).end();
  }).listen(port, "127.0.0.1");
  try {
    await page.goto(`${tributary.url}/${host}/friends/roster.html`);
    await expect(page.getByRole("heading", { name: "Reading the roster" })).toBeVisible();
    release();
    await expect(entry(page, "Friends")).toBeVisible();
    await expectAccessible(page);
  } finally {
    server.close().closeAllConnections();
  }
});

test("an error is a page that says what is wrong", async ({ page, tributary, allowConsoleError }) => {
  allowConsoleError(/status of 40[04]/);
  await page.goto(`${tributary.url}/?kind=burnt`);
  await expect(page.getByText("created, edited, forked")).toBeVisible();
  await page.goto(`${tributary.url}/items/999`);
  await expect(page.getByText("This item is not in the river")).toBeVisible();
  await expect(page.getByRole("link", { name: "Crawl health" })).toBeVisible();
  await expectAccessible(page);
});
