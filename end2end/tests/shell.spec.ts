// The shell: its pane, its keys and its drawer, and what is left of it without JavaScript.

import { doubleClick, expect, expectAccessible, hydrated, test, visit } from "../fixtures";
import { threeUnread, twoWikis } from "../fixtures/reader";
import { choose, crawled, crawledDiary, crawledWhole, entry, expectUnread, railLink, visitLive } from "../fixtures/river";

test("the pane has an address, and one step back leaves it", { tag: "@firefox" }, async ({ page, context, farm, tributary }) => {
  await twoWikis(farm, tributary);
  await visitLive(page, tributary.url);
  const heading = page.locator("#pane").getByRole("heading", { level: 1 });
  for (const title of ["Glazes", "Grafting"]) {
    await page.getByRole("main").getByRole("link", { name: title }).click();
    await expect(heading).toHaveText(title);
  }
  await expect(entry(page, "Glazes")).toBeInViewport();
  await expectAccessible(page);
  const other = await context.newPage();
  await visit(other, page.url());
  await expect(other.locator("#pane").getByRole("heading", { level: 1 })).toHaveText("Grafting");

  await page.goBack();
  await expect(page).toHaveURL(`${tributary.url}/`);
  await expect(heading).toBeHidden();
  await page.goForward();
  await expect(heading).toHaveText("Grafting");
  await doubleClick(page.locator("#pane").getByRole("button", { name: "Close" }));
  await expect(page).toHaveURL(`${tributary.url}/`);
  await expect(entry(page, "Glazes")).toBeVisible();
});

test("the keys reach the items, the pane, the marks and the other views", async ({ page, context, farm, tributary }) => {
  await threeUnread(page, farm, tributary);
  await context.route("**/view/**", (route) => route.fulfill({ body: "The wiki's page" }));
  await page.keyboard.type("jjk");
  await expect(entry(page, "Slips")).toBeFocused();
  await expectUnread(page, 1);
  await page.keyboard.press("m");
  await expectUnread(page, 2);
  await page.keyboard.press("d");
  await expect(page.locator("#pane ins")).toHaveText("A slip is clay and water.");
  await page.keyboard.press("r");
  await expect(page.locator("#pane .story")).toHaveText("A slip is clay and water.");
  await page.keyboard.press("j");
  await expect(page.locator("#pane .story")).toContainText("Plums are pruned");
  await page.keyboard.press("Escape");
  await expect(entry(page, "Plums")).toBeFocused();
  const opened = context.waitForEvent("page");
  await page.keyboard.press("o");
  await expect(await opened).toHaveURL(/\/view\/plums$/);

  await expectUnread(page, 1);
  await page.keyboard.press("A");
  await expectUnread(page, 0);
  await page.keyboard.press("z");
  await expectUnread(page, 1);
  await page.keyboard.press("u");
  await expect(page.locator("article .headline")).toHaveText(["Pears"]);
  for (const [key, address] of [["]", /following/], ["[", /\/$/], ["c", /catch-up\?arrived=/]] as const) {
    await page.keyboard.press(key);
    await page.waitForURL(address);
    await hydrated(page);
  }
  await page.keyboard.type("j\n");
  await expect(page.locator("#pane .story")).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Next item");
  await expectAccessible(page);
});

test("an open diff says that its page has changed, and Back returns to the place in the pane", async ({ page, farm, tributary }) => {
  const { orchard, paragraph } = await twoWikis(farm, tributary);
  await orchard.create("Rows", [...Array.from({ length: 60 }, (_, row) => `Row ${row}.`), "See [[Grafting]]."]);
  await orchard.edit("Grafting", paragraph, "Cut the scion in spring.");
  await crawled(tributary, "in spring");
  await crawledWhole(tributary, orchard, "Rows");
  await visitLive(page, tributary.url);
  const pane = page.locator("#pane");
  const whatChanged = entry(page, "Grafting").first().getByRole("link", { name: "What changed" });
  await whatChanged.click();
  await expect(pane).toContainText("spring");
  await orchard.edit("Grafting", paragraph, "Cut the scion in autumn.");
  await expect(pane.getByText("This page has changed.")).toBeVisible();
  await whatChanged.click();
  await expect(pane).toContainText("autumn");

  await page.getByRole("link", { name: "Rows" }).click();
  const link = pane.locator(".story").getByRole("link", { name: "Grafting" });
  await link.scrollIntoViewIfNeeded();
  const place = await link.boundingBox();
  await link.click();
  await expect(pane.getByRole("heading", { level: 1 })).toHaveText("Grafting");
  await page.goBack();
  await expect.poll(() => link.boundingBox()).toEqual(place);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test("the first item of every river starts in the upper half", async ({ page, farm, tributary }) => {
    const { orchard, kiln } = await twoWikis(farm, tributary);
    await kiln.fork("Grafting", orchard);
    await crawled(tributary, `"forked_from":"${orchard.host}"`);
    await tributary.api("POST", "/rosters", { title: "Growers", text: `Trees\n${orchard.host}\n\nPots\n${kiln.host}` });
    await visitLive(page, tributary.url);
    for (const { host } of [orchard, kiln]) await choose(page, "Follow", host);
    const following = `/following?site=${orchard.host}&site=${kiln.host}`;
    for (const path of ["/", `/?site=${kiln.host}`, "/?q=trees", "/rosters/growers", following, `/my-wiki?site=${orchard.host}`, "/catch-up?since=2020-01-01"]) {
      await visit(page, tributary.url + path);
      expect((await page.locator(".entry, .changed li").first().boundingBox())?.y, path).toBeLessThan(320);
      expect((await page.locator(".reading-bar").boundingBox())?.height, path).toBeLessThan(50);
    }
    expect(await page.locator(".nameplate").evaluate((name) => name.scrollWidth - name.clientWidth)).toBe(0);
    const manifest = await page.request.get(tributary.url + (await page.locator("link[rel=manifest]").getAttribute("href")));
    expect(await manifest.json()).toMatchObject({ name: "Tributary", start_url: "/" });
  });

  test("Back returns to the place under an open diff", async ({ page, farm, tributary }) => {
    const wiki = await crawledDiary(farm, tributary, 9);
    await wiki.create("Rows", Array.from({ length: 30 }, (_, row) => `Row ${row}.`));
    await crawledWhole(tributary, wiki, "Rows");
    await visitLive(page, tributary.url);
    await entry(page, "Rows").getByRole("link", { name: "What changed" }).tap();
    await expect(page.locator(".panel")).toContainText("Row 29.");
    const away = entry(page, "Note 9").getByRole("link", { name: "On its wiki" });
    await away.evaluate((link) => (link.setAttribute("href", "/wikis"), link.scrollIntoView({ block: "center" })));
    const top = async () => (await away.boundingBox())?.y;
    const place = (await top()) ?? NaN;
    await away.tap();
    await page.waitForURL(/wikis$/);
    await page.goBack();
    await expect.poll(top).toBeCloseTo(place, -0.5);
    await expect(page.locator(".panel")).toContainText("Row 29.");
  });

  test("the first item is on the first screen, and the rail is a drawer", async ({ page, farm, tributary }) => {
    await threeUnread(page, farm, tributary);
    await expect(entry(page, "Slips").locator(".text")).toBeInViewport({ ratio: 1 });
    await expect(railLink(page, "Everything")).toBeHidden();
    await page.getByRole("link", { name: "Slips" }).tap();
    await expect(page.locator("#pane .story")).toBeInViewport();
    await page.goBack();

    await page.getByRole("button", { name: "Your rivers, and more" }).tap();
    await expect(railLink(page, "Everything")).toHaveText("Everything 2 unread");
    await page.getByRole("link", { name: "Wikis", exact: true }).tap();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("2 wikis");
  });
});

test.describe("with JavaScript off", () => {
  test.use({ javaScriptEnabled: false, viewport: { width: 360, height: 640 } });

  test("the drawer, catching up, a diff and a wiki's page can be read", async ({ page, farm, tributary }) => {
    const { orchard, paragraph } = await twoWikis(farm, tributary);
    await orchard.edit("Grafting", paragraph, "Cut the scion in spring and keep it cold.");
    await crawled(tributary, "in spring");
    const open = async (name: string) => {
      await page.getByRole("button", { name: "Your rivers, and more" }).click();
      await page.locator("#rail").getByRole("link", { name, exact: true }).click();
    };
    await page.goto(tributary.url);
    await open("Catch up");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("3 changes to 2 pages on 2 wikis");
    await page.getByRole("link", { name: "Since yesterday" }).click();
    await page.getByRole("link", { name: "Grafting" }).click();
    await expect(page.locator("ins")).toHaveText("spring");

    await open("Wikis");
    await page.getByRole("link", { name: orchard.host }).click();
    await page.getByRole("link", { name: "Grafting" }).first().click();
    await expect(page.locator(".story")).toContainText("joins two trees");
  });
});
