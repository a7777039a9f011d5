// Running a class from its roster.

import { CLIENT_NOISE, doubleClick, expect, expectAccessible, hydrated, test, visit } from "../fixtures";
import { fork, lastPage, meet } from "../fixtures/client";
import { crawl } from "../fixtures/river";
import { members, RosterEditor } from "../fixtures/rosters";

const NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lu"];

test.describe("in Tokyo", () => {
  test.use({ timezoneId: "Asia/Tokyo" });

  test("a class comes in from a spreadsheet, and its week is reported and forked", async ({ page, farm, tributary, allowConsoleError }) => {
    allowConsoleError(CLIENT_NOISE);
    const teacher = await farm.wiki("teacher");
    await crawl(tributary, teacher);
    const wikis = [];
    for (const name of NAMES.slice(0, 10)) wikis.push(await farm.wiki(name.toLowerCase()));
    const hosts = wikis.map((wiki) => wiki.host);
    const rows = NAMES.map((name, row) => [name, `${name.toLowerCase()}.pupil`, `${name}@school.example`, hosts[row] ?? "", row < 6 ? "Red" : "Blue"]);

    const editor = new RosterEditor(page);
    await visit(page, `${tributary.url}/rosters/new`);
    await editor.title.fill("Year 9");
    await editor.title.press("Enter");
    await editor.paste([["Name", "Login", "E-mail", "Wiki URL", "Team"], ...rows].map((row) => row.join("\t")).join("\r\n"));
    const table = page.getByRole("region", { name: "What does each column hold?" });
    await expect(table).toContainText("This gives 10 wikis, 2 groups, 10 names. Skipped 2 lines: line 12: Kit has no wiki; line 13: Lu has no wiki.");
    await expectAccessible(page);
    await table.getByLabel("Team").selectOption("Not used");
    await expect(table).toContainText("This gives 10 wikis, 10 names.");
    await editor.expectRows([]);
    await table.getByLabel("Team").selectOption("Group");
    await doubleClick(editor.button("Add these"));
    await editor.expectRows(["Red", ...hosts.slice(0, 6), "Blue", ...hosts.slice(6)]);
    await page.reload();
    await hydrated(page);
    await editor.save();

    const now = Date.now() - 60_000;
    await teacher.create("Tides", ["Why does the sea rise?"], now);
    for (const [row, wiki] of wikis.slice(0, 8).entries()) {
      if (row < 4) await wiki.fork("Tides", teacher, now + 1000 + row * 100);
      else await wiki.create("Diary", [], now + 1000);
      await wiki.add(row < 4 ? "Tides" : "Diary", Array.from({ length: row + 1 }, () => "moon").join(" "), now + 2000 + row * 100);
    }
    await page.getByRole("link", { name: "Report" }).click();
    await page.waitForURL(/tz=Asia%2FTokyo/);
    const totals = () => page.locator(".by-weeks tbody tr").evaluateAll((all) =>
      all.map((row) => [...row.querySelectorAll("bdi, td")].slice(0, 4).map((cell) => cell.textContent).join(" ")),
    );
    const expected = NAMES.slice(0, 10).map((name, row) => (row < 8 ? `${name} 1 ${row < 4 ? 1 : 0} +${row + 1}` : `${name} 0 0 0`));
    await expect(async () => {
      await page.reload();
      expect(await totals()).toEqual(expected);
    }).toPass({ timeout: 90_000 });
    await expect(page.getByText("Silent: Ivy, Jo")).toBeVisible();
    await expectAccessible(page);
    await page.getByRole("link", { name: "Words", exact: true }).click();
    await expect(page.locator(".by-weeks tbody bdi").first()).toHaveText("Hal");

    const summary = String(await page.getByRole("link", { name: "Summary as a wiki page" }).getAttribute("href")).replace("/view/", "");
    await page.locator(".roster-list a").first().click();
    await expect(page.locator(".story")).toHaveText("Why does the sea rise?");
    await expect(page.locator(".turns h3 bdi")).toHaveText(NAMES.slice(0, 4));
    await expectAccessible(page);

    const site = new URL(tributary.url).host;
    await meet(page, teacher, [site]);
    await page.goto(`${teacher.pageUrl("Welcome Visitors")}/${site}/${summary}`);
    await expect(lastPage(page).locator(".item.reference").first()).toContainText("Tides");
    await fork(lastPage(page));
    const forked = JSON.stringify(await teacher.page(summary));
    expect(forked).toContain("On 4 wikis");
    expect(forked).not.toContain("Ann");
  });
});

test("a ticked category goes along, Save adds what was typed, and a copy has a draft of its own", async ({ page, tributary }) => {
  const [ann, bo, cy, di] = ["ann.localhost:1", "bo.localhost:1", "cy.localhost:1", "di.localhost:1"] as const;
  await tributary.api("POST", "/rosters", { title: "Class", text: `Red\n${ann}\n\nBlue\n${bo}\n\nGreen\n${cy}` });
  const editor = new RosterEditor(page);
  await visit(page, `${tributary.url}/rosters/new`);
  await editor.add("abandoned.localhost:1");
  await editor.expectRows(["abandoned.localhost:1"]);

  await visit(page, `${tributary.url}/rosters/new?roster=class`);
  await editor.expectRows(["Red", ann, "Blue", bo, "Green", cy]);
  await page.getByLabel("Select the category").first().check();
  await editor.button("Down").click();
  await editor.expectRows(["Blue", bo, "Red", ann, "Green", cy]);
  await editor.button("Remove").click();
  await editor.expectRows(["Blue", bo, "Green", cy]);

  await editor.picker.fill("nobody");
  await editor.button("Save").click();
  await expect(editor.bar).toContainText("Not saved, and your draft is kept. No wiki known here");
  await editor.picker.fill(`http://${di}/view/welcome-visitors`);
  await editor.save();
  await expect(members(page)).toHaveText([di, "Blue", bo, "Green", cy]);
});
