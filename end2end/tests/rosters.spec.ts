import { CLIENT_NOISE, expect, expectAccessible, hydrated, test, visit } from "../fixtures";
import { members, RosterEditor } from "../fixtures/rosters";
import { more } from "../fixtures/river";

test("the operator includes, exports, imports, renames, deletes and restores", async ({ page, context, tributary, farm, allowConsoleError }) => {
  allowConsoleError(/status of 404/);
  const [ann, bo, cy, di] = [await farm.wiki("ann"), await farm.wiki("bo"), await farm.wiki("cy"), await farm.wiki("di")];
  const editor = new RosterEditor(page);
  await ann.create("Seeds", ["Beans go in after the last frost."]);
  await bo.create("Friends", [{ type: "roster", text: `Potters\n${cy.host}` }]);
  await cy.create("Glazes", ["Ash makes a runny green."]);
  await di.create("Bees", ["They swarmed in May."]);
  await tributary.addSites(ann.host, bo.host, di.host);
  await tributary.signIn(page);

  await test.step("include a wiki's roster", async () => {
    await visit(page, `${tributary.url}/rosters/new`);
    await editor.title.fill("Garden");
    await editor.paste(`Growers\n${ann.host.toUpperCase()} \r\n${bo.pageUrl("Seeds")},\r\n\r\n${ann.host}`);
    await page.getByLabel("Add to").selectOption("Growers");
    await editor.picker.fill(bo.pageUrl("Friends"));
    await page.getByRole("option", { name: "the roster on that page" }).click();
    await editor.save();
    await expect(page).toHaveURL(`${tributary.url}/rosters/garden/members`);
    await expect(page.getByRole("row").filter({ hasText: cy.host })).toContainText(`${bo.host}/friends`);
    await expect(members(page)).toHaveText(["Growers", ann.host, bo.host, cy.host]);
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
    await page.getByLabel("Category in Garden").selectOption("Growers");
    await page.getByRole("button", { name: "Add to Garden" }).click();
    await expect(members(page)).toHaveText(["Growers", ann.host, bo.host, cy.host, di.host]);
  });

  await test.step("export and import", async () => {
    const bodies = new Map<string, Buffer>();
    await more(page, "Subscribe");
    for (const name of ["RSS", "OPML of members", "CSV of members", "JSON", "river.js", "CSV of items", "Wiki page"]) {
      const link = page.locator(".menu[open]").getByRole("link", { name, exact: true });
      const response = await page.request.get(`${tributary.url}${await link.getAttribute("href")}`);
      expect(await response.text(), name).toContain(ann.host);
      bodies.set(name, await response.body());
    }
    await visit(page, `${tributary.url}/rosters/new`);
    await editor.title.fill("Imported");
    await page.getByLabel("OPML").setInputFiles({ name: "garden.opml", mimeType: "text/xml", buffer: bodies.get("OPML of members") ?? Buffer.of() });
    await editor.expectRows(["Growers", ann.host, bo.host, cy.host, di.host]);
    await editor.add(`${tributary.url}/rosters/garden`);
    await editor.save();
  });

  await test.step("a rename keeps the address", async () => {
    await visit(page, `${tributary.url}/rosters/garden/edit`);
    await editor.title.fill("Allotment");
    await editor.save();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Allotment");
    await expect(page).toHaveURL(`${tributary.url}/rosters/garden/members`);
  });

  await test.step("a deletion is told in its open river, which leads to the way back", async () => {
    const reader = await context.newPage();
    await visit(reader, `${tributary.url}/rosters/garden`);
    await expect(reader.getByText("Live", { exact: true })).toBeVisible();
    await page.getByRole("link", { name: "Edit", exact: true }).click();
    await expect(page.getByText("its wikis are missing from “Imported”")).toBeVisible();
    await editor.button("Delete this roster").click();
    await expect(page.getByText("Allotment is deleted")).toBeVisible();
    await expectAccessible(page);
    await expect(reader.getByRole("alert")).toContainText("This roster was deleted");
    await expect(reader.getByText("Connection lost")).toHaveCount(0);
    await reader.getByRole("link", { name: "Restore it" }).click();
    await expectAccessible(reader);
    await reader.getByRole("button", { name: "Restore Allotment" }).click();
    await expect(reader.getByRole("link", { name: "Allotment", exact: true })).toBeVisible();
  });
});

test("the operator lists one visitor's roster and removes another", async ({ page, context, tributary }) => {
  const editor = new RosterEditor(page);
  for (const title of ["Worthy", "Spam"]) {
    await visit(page, `${tributary.url}/rosters/new?site=ann.localhost`);
    await editor.title.fill(title);
    await editor.save();
  }
  await context.clearCookies();
  await tributary.signIn(page);
  await visit(page, `${tributary.url}/rosters`);
  await page.getByRole("link", { name: "2 unlisted rosters" }).click();
  await expectAccessible(page);
  for (const [title, action] of [["Worthy", "List"], ["Spam", "Remove"]]) {
    await page.getByLabel(`Select ${title}`).check();
    await editor.button(`${action} the selected`).click();
  }
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("0 unlisted rosters");
  await context.clearCookies();
  await visit(page, `${tributary.url}/rosters`);
  await expect(page.getByRole("heading", { level: 3 })).toHaveText(["Worthy"]);
});

test("anyone reads a wiki's roster by its URL, and copies it", async ({ page, tributary, farm, allowConsoleError }) => {
  allowConsoleError(/status of 400/);
  const [ann, bo] = [await farm.wiki("ann"), await farm.wiki("bo")];
  await ann.create("Seeds", ["Beans go in after the last frost."]);
  await bo.create("Friends", [{ type: "roster", text: `${ann.host}\nGrowers` }]);
  for (let number = 0; number < 12; number++) await tributary.api("POST", "/rosters", { title: `List ${number}`, text: "" });

  await visit(page, `${tributary.url}/rosters`);
  const field = page.getByLabel("The URL of a wiki page");
  await field.fill(bo.host);
  await field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("names no page");
  await expect(page.getByRole("alert")).toBeInViewport();
  await field.fill(bo.pageUrl("Friends"));
  await field.press("Enter");
  await expect(page).toHaveURL(`${tributary.url}/${bo.host}/friends/roster.html`);
  await expect(page.getByRole("link", { name: "Seeds" })).toBeVisible();
  await expectAccessible(page);

  await visit(page, `${tributary.url}/rosters`);
  await expect(page.getByRole("listitem").filter({ hasText: "Friends" })).toContainText(/dropped in 1[34] days/);
  await expectAccessible(page);
  await visit(page, `${tributary.url}/${bo.host}/friends/members`);
  await page.getByRole("link", { name: "Copy to a local roster" }).click();
  await hydrated(page);
  await new RosterEditor(page).save();
  await expect(members(page)).toHaveText(["Growers", ann.host]);
});

test("a wiki's own client files a local roster's page as Tributary does", async ({ page, tributary, farm, allowConsoleError }) => {
  allowConsoleError(CLIENT_NOISE);
  const wiki = await farm.wiki("ann");
  await wiki.create("Named", [{ type: "roster", text: "c.localhost\nTheirs" }]);
  await wiki.create("Plain", [{ type: "roster", text: "e.localhost" }]);
  const text = ["a.localhost", "[Node.js]", "b.localhost", `ROSTER ${wiki.host}/named`, "d.localhost", "<i>Last</i>", `ROSTER ${wiki.host}/plain`, "f.localhost"];
  await tributary.api("POST", "/rosters", { title: "Ours", text: text.join("\n") });
  const written = (await (await page.request.get(`${tributary.url}/ours.json`)).json()) as { story: { type: string }[] };
  await wiki.create("Ours", written.story.filter((item) => item.type === "roster"));

  await page.goto(wiki.pageUrl("Ours"));
  const filed = () => page.locator(".roster-source").evaluate((item) => (item as unknown as { getRoster: () => unknown }).getRoster());
  const sites = (letters: string) => [...letters].map((letter) => `${letter}.localhost`);
  await expect.poll(filed).toEqual({ all: sites("abcdef"), "[Node.js]": sites("bcd"), "&lt;i>Last&lt;/i>": sites("ef") });
  await expect(page.locator(".roster-source")).toContainText("<i>Last</i>");
});
