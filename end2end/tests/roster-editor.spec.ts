import { type Browser, type Locator, type Page } from "@playwright/test";

import { doubleClick, expect, expectAccessible, type Farm, hydrated, test, type Tributary, visit } from "../fixtures";
import { freePort } from "../fixtures/process";
import { openWikiMenu } from "../fixtures/river";
import { members, RosterEditor } from "../fixtures/rosters";

const PUPILS = ["ann", "bo", "cy", "di", "ed", "flo", "gus", "hal", "ivy", "jo"];

/** Ten wikis with a page each. Tributary knows the first five. */
async function aClass(farm: Farm, tributary: Tributary): Promise<string[]> {
  const hosts = [];
  for (const name of PUPILS) {
    const wiki = await farm.wiki(name);
    await wiki.note(`Diary of ${name}`, "The beans came up.");
    hosts.push(wiki.host);
  }
  await tributary.addSites(...hosts.slice(0, 5));
  return hosts;
}

/** What follows a first save, whichever way the roster was made. */
async function expectSharedAndEditable(page: Page, browser: Browser, tributary: Tributary, rows: string[]) {
  await expect(members(page)).toHaveText(rows);
  const [address, link] = [await page.getByLabel("Public address").inputValue(), await page.getByLabel("Edit link").inputValue()];
  const secret = link.split("#key=")[1] ?? "";
  expect(secret).toHaveLength(48);

  const elsewhere = await browser.newContext({ viewport: page.viewportSize() });
  const [other, sent] = [await elsewhere.newPage(), [] as string[]];
  other.on("request", (request) => sent.push(request.url(), request.headers().referer ?? ""));
  await visit(other, address);
  await expect(other.getByRole("link", { name: /^Diary of/ })).toHaveCount(10);
  await expect(other.getByRole("link", { name: "Edit", exact: true })).toHaveCount(0);
  await other.getByRole("navigation", { name: "Categories" }).getByRole("link", { name: "Evening" }).click();
  await expect(other.getByRole("link", { name: /^Diary of/ })).toHaveCount(rows.length - rows.indexOf("Evening") - 1);

  const editor = new RosterEditor(other);
  await visit(other, link);
  await expect(editor.picker).toBeVisible();
  await hydrated(other);
  await editor.expectRows(rows);
  expect(other.url()).toBe(`${address}/edit`);
  await editor.button(`Remove ${rows.at(-1)}`).click();
  await editor.save();
  await page.reload();
  await expect(members(page)).toHaveText(rows.slice(0, -1));
  expect([...sent, tributary.output].filter((text) => text.includes(secret))).toEqual([]);
  await elsewhere.close();
}

async function middle(element: Locator): Promise<{ x: number; y: number }> {
  const box = await element.boundingBox();
  if (!box) throw new Error("it is not drawn");
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

test("with a mouse, a visitor makes a roster of ten in two categories, shares it and edits it elsewhere", { tag: "@firefox" }, async ({ page, browser, browserName, tributary, farm }) => {
  const [hosts, editor] = [await aClass(farm, tributary), new RosterEditor(page)];
  const [ann = "", bo = "", cy = "", ...rest] = hosts;
  await page.setViewportSize({ width: 1280, height: 1000 });
  await visit(page, `${tributary.url}/rosters`);
  await page.getByRole("link", { name: "New roster" }).click();
  await expect(editor.title).toBeVisible();
  await expect(editor.markup).toBeHidden();
  await hydrated(page);
  await editor.title.fill("Café Zürich");
  await editor.picker.pressSequentially("ann");
  await expect(page.getByRole("option", { name: ann })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("option", { name: ann }).click();
  await editor.paste(`http://${bo}/view/diary-of-bo`);
  await editor.button("Add").click();
  await editor.add(cy.toUpperCase());
  for (const name of ["Morning", "Evening"]) {
    await doubleClick(editor.button("New category"));
    await expect(page.getByLabel("Category", { exact: true }).last()).toBeFocused();
    await page.keyboard.type(name);
  }
  await editor.paste(["Pupil\tWiki", ...rest.map((host, row) => `Pupil ${row}\thttp://${host}/`)].join("\r\n"));
  await editor.button("Add these").click();
  await editor.expectRows([ann, bo, cy, "Morning", "Evening", ...rest]);

  await page.getByLabel(`Select ${ann}`).click();
  await page.getByLabel(`Select ${cy}`).click({ modifiers: ["Shift"] });
  await expect(editor.bar).toContainText("3 selected");
  await expectAccessible(page);
  const [from, to] = [await middle(editor.button(`Move ${bo}`)), await middle(page.getByLabel("Category", { exact: true }).first())];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x, to.y + 12, { steps: 5 });
  await page.mouse.up();
  const rows = ["Morning", ann, bo, cy, "Evening", ...rest];
  await editor.expectRows(rows);
  await editor.button("None").click();

  // In Firefox, Playwright's double click arrives as two single ones.
  await editor.button(`Remove ${bo}`).click({ clickCount: browserName === "firefox" ? 1 : 2 });
  await editor.expectRows(rows.filter((row) => row !== bo));
  await editor.button("Undo").click();
  await expect(editor.markup).toBeHidden();
  await doubleClick(editor.button("Save"));
  await expect(page).toHaveURL(/\/rosters\/cafe-zurich-\w{8}\/members$/);
  await expectAccessible(page);
  expect((await tributary.api<{ rosters: unknown[] }>("GET", "/rosters")).rosters).toHaveLength(1);
  await page.goBack();
  await page.reload();
  await page.getByRole("link", { name: "10 sites" }).click();
  await expectSharedAndEditable(page, browser, tributary, rows);
});

test("by keyboard alone", { tag: "@firefox" }, async ({ page, browser, tributary, farm }) => {
  const [hosts, editor, keys] = [await aClass(farm, tributary), new RosterEditor(page), page.keyboard];
  const tabTo = async (target: Locator, key = "Tab") => {
    for (let presses = 0; presses < 80; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await keys.press(key);
    }
    throw new Error("the keyboard does not reach it");
  };
  await visit(page, `${tributary.url}/rosters/new`);
  await tabTo(editor.title);
  await keys.type("Class");
  for (const [name, own] of [["Morning", hosts.slice(0, 5)], ["Evening", hosts.slice(5)]] as const) {
    await tabTo(editor.button("New category"));
    await keys.press("Enter");
    await expect(page.getByLabel("Category", { exact: true }).last()).toBeFocused();
    await keys.type(`${name}\n${own.join("\n")}\n`);
    await expect(editor.button(`Move ${own[4]}`)).toBeVisible();
  }
  await editor.expectRows(["Morning", ...hosts.slice(0, 5), "Evening", ...hosts.slice(5)]);

  const grip = editor.button(`Move ${hosts[4]}`);
  await tabTo(grip);
  for (const place of [1, 2]) {
    await keys.press("ArrowDown");
    await expect(editor.bar).toContainText(`${hosts[4]} is number ${place} in Evening.`);
    await expect(grip).toBeFocused();
  }
  await keys.press("ControlOrMeta+z");
  await keys.press("Delete");
  await expect(editor.bar).toContainText("9 wikis");
  await keys.press("ControlOrMeta+z");
  await expect(editor.bar).toContainText("10 wikis");
  await keys.press("Escape");
  await tabTo(editor.button("Save"));
  await keys.press("Enter");
  await expectSharedAndEditable(page, browser, tributary, ["Morning", ...hosts.slice(0, 4), "Evening", ...hosts.slice(4)]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("by touch", async ({ page, context, browser, tributary, farm }) => {
    const [hosts, editor] = [await aClass(farm, tributary), new RosterEditor(page)];
    await visit(page, `${tributary.url}/rosters/new`);
    await editor.title.fill("Class");
    for (const name of ["Evening", "Morning"]) {
      await editor.button("New category").tap();
      await page.getByLabel("Category", { exact: true }).last().fill(name);
    }
    await editor.paste(hosts.join("\n"));
    for (const host of hosts.slice(8)) await page.getByLabel(`Select ${host}`).tap();
    await page.getByLabel("Category to move to").selectOption("Evening");
    await editor.button("Move there").tap();
    await editor.expectRows(["Evening", ...hosts.slice(8), "Morning", ...hosts.slice(0, 8)]);

    // The finger rests at the bottom of the screen, and the list scrolls under it.
    const [grip, screen] = [editor.button("Move the category").first(), await context.newCDPSession(page)];
    await grip.evaluate((element) => element.scrollIntoView({ block: "center" }));
    const from = await middle(grip);
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: from.x, y: 700 }] });
    await expect(page.locator("[data-drop=below]")).toBeInViewport();
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    const rows = ["Morning", ...hosts.slice(0, 8), "Evening", ...hosts.slice(8)];
    await editor.expectRows(rows);
    expect((await grip.boundingBox())?.height).toBeGreaterThanOrEqual(44);
    await editor.button("Save").tap();
    await expectSharedAndEditable(page, browser, tributary, rows);
  });
});

test("a draft survives a reload, leaving, a refusal and the end of the session", async ({ page, context, tributary, allowConsoleError }) => {
  allowConsoleError(/status of (401|413)/);
  const [editor, address] = [new RosterEditor(page), `${tributary.url}/rosters/new`];
  await tributary.signIn(page);
  await visit(page, address);
  await editor.title.fill("Garden");
  await editor.paste("Bees\nann.localhost\nbo.localhost");
  await editor.expectRows(["Bees", "ann.localhost", "bo.localhost"]);
  await page.reload();
  await expect(page.getByText("Your unsaved draft is back")).toBeVisible();
  await visit(page, `${address}?site=cy.localhost`);
  const rows = ["cy.localhost", "Bees", "ann.localhost", "bo.localhost"];
  await editor.expectRows(rows);

  await context.clearCookies();
  await editor.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("Not saved, and your draft is kept. Your session has ended");
  await expect(page.getByRole("alert")).toBeInViewport();

  await visit(page, address);
  await editor.expectRows(rows);
  await editor.button("Markup").click();
  const tooMany = Array.from({ length: 1001 }, (_, number) => `w${number}.localhost`).join("\n");
  await editor.markup.fill(tooMany);
  await editor.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("the limit is 1000");
  await page.reload();
  await expect(editor.markup).toHaveValue(tooMany);
  await expect(editor.title).toHaveValue("Garden");

  await editor.markup.fill("[Node.js]\nann.localhost\nROSTER no such page");
  await expect(page.getByText("Line 3:")).toBeVisible();
  await expectAccessible(page);
  await editor.button("Wikis").click();
  await editor.button("Remove ROSTER no such page").click();
  await editor.button("Markup").click();
  await editor.markup.fill("other.localhost");
  await editor.button("Wikis").click();
  await editor.expectRows(["other.localhost"]);
  await editor.button("Undo").click();
  await editor.save();
  await expect(members(page)).toHaveText(["Node.js", "ann.localhost"]);
  await visit(page, address);
  await expect(editor.title).toHaveValue("");
  await editor.title.fill("Second thoughts");
  await page.reload();
  await editor.button("Discard it").click();
  await expect(editor.title).toHaveValue("");
});

test("two tabs that edit at once both keep their changes, and a version is restored", async ({ page, context, tributary }) => {
  await tributary.api("POST", "/rosters", { title: "Garden", text: "ann.localhost\nbo.localhost" });
  await tributary.signIn(page);
  const [mine, theirs] = [new RosterEditor(page), new RosterEditor(await context.newPage())];
  for (const { page: tab } of [mine, theirs]) await visit(tab, `${tributary.url}/rosters/garden/edit`);
  await mine.button("Remove ann.localhost").click();
  await theirs.add("cy.localhost");
  await theirs.expectRows(["ann.localhost", "bo.localhost", "cy.localhost"]);
  await page.reload();
  await mine.expectRows(["bo.localhost"]);
  await theirs.save();
  await page.bringToFront();
  await mine.save();
  await expect(members(page)).toHaveText(["bo.localhost", "cy.localhost"]);

  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await page.getByRole("link", { name: "Versions" }).click();
  await page.getByRole("link", { name: "Compare version 1" }).click();
  await expect(page.getByRole("region", { name: "Comparison" })).toContainText(/Added\s*cy.localhost\s*Removed\s*ann.localhost/);
  await expectAccessible(page);
  await doubleClick(page.getByRole("button", { name: "Restore" }).last());
  await expect(page.getByText("as it was in version 1")).toBeVisible();
  expect(await tributary.api("GET", "/rosters/garden")).toMatchObject({ revision: 4, sites: ["ann.localhost", "bo.localhost"] });
});

test("the editor shows the dead, suggests neighbours, and is reached from wherever wikis are", async ({ page, tributary, farm, allowConsoleError }) => {
  allowConsoleError(/ERR_FAILED/);
  const [joann, oann, bo] = [await farm.wiki("joann"), await farm.wiki("oann"), await farm.wiki("bo")];
  const [dead, editor] = [`127.0.0.1:${await freePort()}`, new RosterEditor(page)];
  await bo.note("Tides", "Twice a day.");
  await joann.fork("Tides", bo);
  await tributary.addSites(joann.host, bo.host, dead);

  const home = `${tributary.url}/pages/${bo.host}/tides`;
  await expect.poll(async () => (await page.request.get(home)).text()).toContain("Save as a roster");
  // A sitemap is enough to list a copy. Its fork is known only once the page has been read.
  const copy = `${tributary.url}/pages/${joann.host}/tides`;
  await expect.poll(async () => (await page.request.get(copy)).text()).toContain("Forked from");
  await visit(page, home);
  const firstSuggestions = page.waitForResponse("**/fn/roster-suggestions");
  await page.getByRole("link", { name: "Save as a roster" }).click();
  await editor.expectRows([bo.host, joann.host]);
  await expect(page.locator(".entry-row").first()).toContainText(/up\s*edited/);
  // What follows must come from asking again.
  await firstSuggestions;
  const suggested = page.getByRole("region", { name: "Suggested" });
  await page.route("**/fn/roster-suggestions", (route) => route.abort(), { times: 1 });
  await editor.button(`Remove ${joann.host}`).click();
  await expect(suggested).toContainText("cannot be reached");
  await editor.button("Undo").click();
  await editor.button(`Remove ${bo.host}`).click();
  await editor.expectRows([joann.host]);
  await expect(suggested).toContainText(`${joann.host} forked 1 page from it`);
  await editor.button(`Add ${bo.host}`).click();
  await editor.paste(oann.pageUrl("Seeds"));
  await editor.picker.press("Enter");
  await editor.add(dead);
  await editor.expectRows([joann.host, bo.host, oann.host, dead]);
  await expect(async () => {
    await page.reload();
    await expect(editor.button("Remove the dead (1)")).toBeVisible({ timeout: 2000 });
  }).toPass();
  await hydrated(page);
  await editor.button("Remove the dead (1)").click();
  await editor.button(`Remove ${bo.host}`).click();
  await editor.save();
  await expect(members(page)).toHaveText([joann.host, oann.host]);

  await visit(page, `${tributary.url}/?site=${bo.host}`);
  await openWikiMenu(page, bo.host);
  await page.getByRole("link", { name: "Add to roster" }).click();
  await expectAccessible(page);
  await doubleClick(page.getByRole("button", { name: "Add to Wikis with Tides" }));
  await expect(members(page)).toHaveText([joann.host, oann.host, bo.host]);
  for (const way of [`/following?site=${bo.host}`, `/${bo.host}/peers.html`]) {
    await visit(page, `${tributary.url}${way}`);
    if (way.startsWith("/following")) await page.getByText("1 wiki", { exact: true }).click();
    await page.getByRole("link", { name: "Save as a roster" }).click();
    await expect.poll(() => editor.rows()).toContain(bo.host);
  }
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("the form is markup, a refusal keeps it, and an edit link is pasted", async ({ page, context, tributary, allowConsoleError }) => {
    allowConsoleError(/status of (400|401)/);
    const editor = new RosterEditor(page);
    await page.goto(`${tributary.url}/rosters/new`);
    await editor.title.fill("Plain");
    await editor.markup.fill("Bees\nann.localhost");
    await page.getByLabel("OPML").setInputFiles({ name: "empty.opml", mimeType: "text/xml", buffer: Buffer.from("<opml/>") });
    await editor.button("Save").click();
    await expect(page.getByRole("alert")).toContainText("The file could not be used");
    await editor.button("Save").click();
    await expect(members(page)).toHaveText(["Bees", "ann.localhost"]);

    const link = await page.getByLabel("Edit link").inputValue();
    await context.clearCookies();
    await page.goto(link);
    await page.getByLabel("Its edit link").fill(link);
    await editor.button("Open the editor").click();
    await expect(editor.markup).toHaveValue("Bees\nann.localhost");
  });
});
