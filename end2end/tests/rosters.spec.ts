import { type Page } from "@playwright/test";

import { expect, expectAccessible, hydrated, test, type Tributary, visit } from "../fixtures";

const markup = (page: Page) => page.getByLabel("Markup", { exact: true });
const preview = (page: Page) => page.getByRole("region", { name: "Preview" });
const picker = (page: Page) => page.getByRole("main").getByRole("combobox");
const members = (page: Page) => page.locator(".roster-members .member");

async function save(page: Page) {
  await page.getByRole("button", { name: "Save" }).click();
}

async function startRoster(page: Page, tributary: Tributary, title: string) {
  await visit(page, `${tributary.url}/rosters/new`);
  await page.getByLabel("Title").fill(title);
}

async function sitesOf(tributary: Tributary, slug: string) {
  return (await tributary.api<{ sites: string[] }>("GET", `/rosters/${slug}`)).sites;
}

test("a curator creates, fills, reorders, exports, imports, deletes and restores", async ({ page, tributary, farm }) => {
  test.slow();
  const [ann, bo, cy, di] = [await farm.wiki("ann"), await farm.wiki("bo"), await farm.wiki("cy"), await farm.wiki("di")];
  await ann.create("Seeds", ["Beans go in after the last frost."]);
  await bo.create("Friends", [{ type: "roster", text: `Potters\n${cy.host}` }]);
  await cy.create("Glazes", ["Ash makes a runny green."]);
  await di.create("Bees", ["They swarmed in May."]);
  await tributary.addSites(ann.host, bo.host, di.host);
  await tributary.signIn(page);

  await test.step("create and fill", async () => {
    await visit(page, `${tributary.url}/rosters`);
    await expectAccessible(page);
    await page.getByRole("link", { name: "New roster" }).click();
    await hydrated(page);
    await page.getByLabel("Title").fill("Garden");
    await markup(page).fill("Growers");
    await picker(page).pressSequentially("ann");
    await expect(page.getByRole("option", { name: ann.host })).toBeVisible();
    await expectAccessible(page);
    await page.getByRole("option", { name: ann.host }).click();
    await picker(page).fill("bo.loc");
    await picker(page).press("Enter");
    await expect(markup(page)).toHaveValue(`Growers\n${ann.host}\n${bo.host}\n`);
    await expect(preview(page)).toContainText("2 sites");
  });

  await test.step("reorder", async () => {
    await page.getByRole("button", { name: `Move ${bo.host} up` }).click();
    await expect(markup(page)).toHaveValue(`Growers\n${bo.host}\n${ann.host}\n`);
    await expect(page.getByRole("button", { name: `Move ${bo.host} up` })).toBeFocused();
  });

  await test.step("include a wiki's roster", async () => {
    await picker(page).fill(bo.pageUrl("Friends"));
    await page.getByRole("option", { name: `ROSTER ${bo.host}/friends` }).click();
    await save(page);
    await expect(page).toHaveURL(`${tributary.url}/rosters/garden/members`);
    await expect(async () => {
      await page.reload();
      const row = page.getByRole("row").filter({ hasText: cy.host });
      await expect(row).toContainText(`${bo.host}/friends`, { timeout: 500 });
      await expect(row).toContainText("up", { timeout: 500 });
    }).toPass();
    await expect(members(page)).toHaveText([bo.host, ann.host, cy.host]);
    await expectAccessible(page);
  });

  await test.step("its river is live, and holds only its members", async () => {
    await visit(page, `${tributary.url}/rosters/garden`);
    await expect(page.getByRole("link", { name: "Glazes" })).toBeVisible();
    await ann.create("Compost", ["Turn it weekly."]);
    await expect(page.getByRole("link", { name: "Compost" })).toBeVisible();
    await expect(page.getByRole("link", { name: "Bees" })).toHaveCount(0);
    await expectAccessible(page);
  });

  await test.step("add a site from elsewhere", async () => {
    await visit(page, `${tributary.url}/rosters/add?site=${di.host}`);
    await expectAccessible(page);
    await page.getByRole("button", { name: "Add to Garden" }).click();
    await expect(members(page)).toHaveText([di.host, bo.host, ann.host, cy.host]);
  });

  await test.step("export and import", async () => {
    const bodies = new Map<string, Buffer>();
    await page.getByText("Subscribe").click();
    for (const name of ["RSS", "OPML of members", "JSON", "river.js", "CSV of items", "Wiki page"]) {
      const link = page.locator(".menu[open]").getByRole("link", { name, exact: true });
      const response = await page.request.get(`${tributary.url}${await link.getAttribute("href")}`);
      expect(await response.text(), name).toContain(ann.host);
      bodies.set(name, await response.body());
    }
    await startRoster(page, tributary, "Imported");
    const file = { name: "garden.opml", mimeType: "text/xml", buffer: bodies.get("OPML of members") ?? Buffer.of() };
    await page.getByLabel("OPML").setInputFiles(file);
    await save(page);
    await expect(members(page)).toHaveText([di.host, bo.host, ann.host, cy.host]);
  });

  await test.step("a rename keeps the address", async () => {
    await visit(page, `${tributary.url}/rosters/garden/edit`);
    await page.getByLabel("Title").fill("Allotment");
    await save(page);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Allotment");
    await expect(page).toHaveURL(`${tributary.url}/rosters/garden/members`);
  });

  await test.step("delete and undo", async () => {
    await page.getByRole("link", { name: "Edit", exact: true }).click();
    await page.getByRole("button", { name: "Delete" }).click();
    await expect(page.getByText("Allotment is deleted")).toBeVisible();
    expect((await page.request.get(`${tributary.url}/rosters/garden`)).status()).toBe(404);
    await expectAccessible(page);
    await page.getByRole("button", { name: "Undo" }).click();
    await expect(page.getByRole("link", { name: "Allotment", exact: true })).toBeVisible();
    expect(await sitesOf(tributary, "garden")).toEqual([di.host, bo.host, ann.host, cy.host]);
  });
});

test("a messy paste has the members of a clean one, and unusable lines are marked", async ({ page, tributary, farm }) => {
  const [ann, bo, cy] = [await farm.wiki("ann"), await farm.wiki("bo"), await farm.wiki("cy")];
  const clean = [ann.host, bo.host, cy.host];
  const messy = `${ann.host.toUpperCase()} \r\n${bo.pageUrl("Seeds")}, ${cy.host},\r\n\r\n${ann.host}\r\nROSTER no such page\r\n`;
  await tributary.api("POST", "/rosters", { title: "Clean", text: clean.join("\n") });
  await tributary.signIn(page);

  await startRoster(page, tributary, "Messy");
  await markup(page).fill(messy);
  await expect(preview(page)).toContainText("3 sites. Problem on line 5");
  await expect(preview(page).locator(".faulty")).toContainText("ROSTER no such page");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Remove ROSTER no such page" }).click();
  await expect(markup(page)).not.toHaveValue(/ROSTER/);
  await save(page);
  await expect(members(page)).toHaveText(clean);

  await startRoster(page, tributary, "Outer");
  await picker(page).fill("clean");
  await page.getByRole("option", { name: "ROSTER clean" }).click();
  await save(page);
  await expect(members(page)).toHaveText(clean);
});

test("an edit that was overtaken is refused with its text kept", async ({ page, context, tributary, allowConsoleError }) => {
  allowConsoleError(/status of 409/);
  const mine = "Mine </textarea> &amp; <b>bold</b>\n";
  await tributary.api("POST", "/rosters", { title: "Garden", text: "First" });
  await tributary.signIn(page);
  const other = await context.newPage();
  for (const tab of [page, other]) await visit(tab, `${tributary.url}/rosters/garden/edit`);
  await markup(other).fill("Theirs");
  await save(other);
  await expect(other).toHaveURL(/members$/);

  await markup(page).fill(mine);
  await save(page);
  await expect(page.getByRole("alert")).toContainText("changed while you were editing");
  await hydrated(page);
  await expect(markup(page)).toHaveValue(mine);
  await expect(page.locator(".roster-saved")).toContainText("Theirs");
  await expectAccessible(page);
  await save(page);
  await expect(page).toHaveURL(/members$/);
  expect((await tributary.api<{ text: string }>("GET", "/rosters/garden")).text).toContain(mine.trim());
});

const OVERSIZE = `${"A category with a long name ".repeat(40)}\n`.repeat(200);

test("a roster past the size limit is refused as it is pasted", async ({ page, tributary }) => {
  await tributary.signIn(page);
  await startRoster(page, tributary, "Huge");
  await markup(page).fill(OVERSIZE);
  await expect(page.getByRole("alert")).toContainText("the limit is 200 KB");
  await save(page);
  expect(await markup(page).inputValue()).toHaveLength(OVERSIZE.length);
  await markup(page).fill("Small");
  await save(page);
  await expect(page).toHaveURL(`${tributary.url}/rosters/huge/members`);
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("an oversize roster and a useless file are refused with the text kept", async ({ page, tributary, allowConsoleError }) => {
    allowConsoleError(/status of (400|413)/);
    await tributary.signIn(page);
    await page.goto(`${tributary.url}/rosters/new`);
    await page.getByLabel("Title").fill("Huge");
    await markup(page).fill(OVERSIZE);
    await save(page);
    await expect(page.getByRole("alert")).toContainText("200");
    expect(await markup(page).inputValue()).toHaveLength(OVERSIZE.length);

    await markup(page).fill("Small");
    await page.getByLabel("OPML").setInputFiles({ name: "empty.opml", mimeType: "text/xml", buffer: Buffer.from("<opml/>") });
    await save(page);
    await expect(page.getByRole("alert")).toContainText("The file could not be used");
    await expect(markup(page)).toHaveValue("Small");
    await save(page);
    await expect(page).toHaveURL(`${tributary.url}/rosters/huge/members`);
  });
});

test("anyone reads a wiki's roster by its URL, and only the operator copies it", async ({ page, tributary, farm, allowConsoleError }) => {
  allowConsoleError(/status of 400/);
  const [ann, bo] = [await farm.wiki("ann"), await farm.wiki("bo")];
  await ann.create("Seeds", ["Beans go in after the last frost."]);
  await bo.create("Friends", [{ type: "roster", text: ann.host }]);

  await visit(page, `${tributary.url}/rosters`);
  await expect(page.getByRole("link", { name: "New roster" })).toHaveCount(0);
  const field = page.getByLabel("The URL of a wiki page");
  await field.fill(bo.host);
  await field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("names no page");
  await field.fill(bo.pageUrl("Friends"));
  await field.press("Enter");
  await expect(page).toHaveURL(`${tributary.url}/${bo.host}/friends/roster.html`);
  await expect(page.getByRole("link", { name: "Seeds" })).toBeVisible();
  await expectAccessible(page);

  await visit(page, `${tributary.url}/rosters`);
  await expect(page.getByRole("listitem").filter({ hasText: "Friends" })).toContainText(/dropped in 1[34] days/);
  for (const action of ["new", "add", "friends/edit", "friends/delete", "friends/restore"]) {
    expect((await page.request.post(`${tributary.url}/rosters/${action}`)).status(), action).toBe(401);
  }

  await tributary.signIn(page);
  await visit(page, `${tributary.url}/${bo.host}/friends/members`);
  await page.getByRole("link", { name: "Copy to a local roster" }).click();
  await save(page);
  await expect(page).toHaveURL(`${tributary.url}/rosters/friends/members`);
  await expect(members(page)).toHaveText([ann.host]);
});
