// Behind a proxy that passes on one path, and answers 404 to all else.

import { expect, hydrated, test } from "../fixtures";
import { behindNginx } from "../fixtures/nginx";
import { freePort } from "../fixtures/process";
import { crawl, entry, visitLive } from "../fixtures/river";

test("under a path one signs in, reads live, follows, searches and keeps a roster", async ({ page, farm, tributary }) => {
  const base = new URL(`http://127.0.0.1:${await freePort()}/news`);
  await tributary.stop();
  await tributary.start("--public-url", base.href);
  const wiki = await farm.wiki("diary");
  await wiki.create("Thaw", ["The pond is open."]);
  await crawl(tributary, wiki);

  const strays = new Set<string>();
  page.on("request", (request) => {
    if (request.url().startsWith(base.origin) && !request.url().startsWith(base.href)) strays.add(request.url());
  });
  const expectNoStrays = async () => {
    await hydrated(page);
    const links = await page.locator("a[href^='/'], form[action^='/']").evaluateAll((all) => {
      return all.map((one) => one.getAttribute("href") ?? one.getAttribute("action") ?? "");
    });
    expect([...strays, ...links.filter((link) => !/^\/news\/(?!news)/.test(link))], page.url()).toEqual([]);
  };

  const visitor = async () => {
    await tributary.signIn(page);
    await page.getByLabel("New password").fill("a river runs through it");
    await page.getByRole("button", { name: "Save the password" }).click();
    await expect(page).toHaveURL(`${base.href}/dashboard`);
    await page.waitForResponse(/dashboard\/live/);
    await expectNoStrays();

    await visitLive(page, base.href);
    await wiki.note("Frost", "The pond froze.");
    await entry(page, "Frost").getByRole("link", { name: "Frost", exact: true }).click();
    await expect(page.locator("#pane")).toContainText("The pond froze.");
    await expectNoStrays();
    await page.goBack();
    await page.getByRole("banner").getByRole("combobox").fill("tha");
    await expect(page.getByRole("option", { name: /Thaw/ })).toBeVisible();
    await expectNoStrays();
    for (const path of [`/following?add=${wiki.host}`, "/reading", "/wikis", "/my-wiki", "/search?q=pond"]) {
      await page.goto(base.href + path);
      await expectNoStrays();
    }
    await page.goto(`${base.href}/catch-up`, { waitUntil: "commit" });
    await page.waitForURL(/catch-up\?arrived=/);
    await expectNoStrays();

    await page.goto(`${base.href}/rosters/new?site=${wiki.host}`);
    await expectNoStrays();
    await page.getByLabel("Title").fill("Ponds");
    await page.getByRole("button", { name: /^Save/ }).click();
    await expect(page).toHaveURL(`${base.href}/rosters/ponds/members`);
    await expectNoStrays();
    await page.close();
  };
  await behindNginx(tributary.url, visitor, base);
});
