// One reading on a desktop and a phone.

import type { Page } from "@playwright/test";

import { expect, expectAccessible, hydrated, test, visit } from "../fixtures";
import { behindNginx } from "../fixtures/nginx";
import { threeUnread, twoWikis } from "../fixtures/reader";
import { choose, expectUnread, railLink, setHidden, visitLive } from "../fixtures/river";

async function shownLink(page: Page, other = ""): Promise<string> {
  const field = page.getByLabel("Link for another device");
  await expect(field).toHaveValue(/#join=/);
  await expect(field).not.toHaveValue(other);
  return field.inputValue();
}

test("a phone joins a desktop, each shows what the other read, and a replaced link is refused", async ({ page, context, browser, farm, tributary }) => {
  const { orchard, kiln } = await threeUnread(page, farm, tributary);
  await choose(page, "Follow", orchard.host);
  await visit(page, `${tributary.url}/reading`);
  await page.getByRole("button", { name: "Link another device" }).click();
  const link = await shownLink(page);
  await expectAccessible(page);

  const phone = await browser.newPage({ viewport: { width: 360, height: 640 } });
  const addresses: string[] = [];
  for (const one of [page, phone]) one.on("request", (request) => addresses.push(request.url(), request.headers().referer ?? ""));
  await visitLive(phone, tributary.url);
  await expectUnread(phone, 0);
  await choose(phone, "Follow", kiln.host);
  await visit(phone, link);
  await expect(phone.locator(".notice")).toContainText("1 followed wiki");
  await phone.getByRole("button", { name: "Join" }).click();
  await expect(phone.getByText("now shares that reading")).toBeVisible();
  await expect(phone).toHaveURL(`${tributary.url}/reading`);

  await test.step("reading on either shows on the other", async () => {
    for (const one of [phone, page]) await visitLive(one, tributary.url);
    await expect(railLink(page, "Following")).toHaveText("Following 3 unread");
    await expectUnread(phone, 3);
    for (const [reader, other, title, left] of [[phone, page, "Slips", 2], [page, phone, "Pears", 1]] as const) {
      await setHidden(other, true);
      const sent = reader.waitForResponse((answer) => answer.url().endsWith("/sync") && /"marks"/.test(answer.request().postData() ?? ""));
      await reader.getByRole("link", { name: title }).click();
      await sent;
      await setHidden(other, false);
      await expect(other.locator(".reading-bar .count")).toHaveText(`${left} unread`, { timeout: 5000 });
    }
  });

  await test.step("with local storage wiped, everything is back", async () => {
    await page.goto(`${tributary.url}/healthz`);
    await page.evaluate(() => localStorage.clear());
    await visitLive(page, tributary.url);
    await expect(railLink(page, "Following")).toHaveText("Following 1 unread");
  });

  await test.step("the secret is in no log, address, referrer, feed or page", async () => {
    await visit(page, `${tributary.url}/reading`);
    const feed = await page.getByRole("link", { name: "The feed of what you follow" }).getAttribute("href");
    const texts = await Promise.all([feed, "/", "/reading"].map(async (path) => (await context.request.get(tributary.url + path)).text()));
    expect(texts[0]).toContain("Pears");
    const seen = [...texts, ...addresses, feed, tributary.output, await page.evaluate(() => JSON.stringify(localStorage) + document.cookie)];
    expect(seen.join()).not.toContain(link.slice(-20));
  });

  await test.step("a replaced link unlinks the phone, which keeps what it had", async () => {
    await page.getByText("Replace the link").click();
    await page.getByRole("button", { name: "Replace it" }).click();
    await shownLink(page, link);
    for (const wrong of [link, link.slice(0, -3)]) {
      await phone.goto("about:blank");
      await visit(phone, wrong);
      await expect(phone.getByRole("alert")).toContainText("Nothing was changed, because this link is wrong");
      await expect(phone.getByText("kept in this browser only")).toBeVisible();
    }
    await visitLive(phone, tributary.url);
    await expectUnread(phone, 1);
    await phone.close();
  });

  await page.getByText("Erase it", { exact: true }).click();
  await page.getByRole("button", { name: "Erase my reading" }).click();
  await expect(page.getByText("Your reading was erased.")).toBeVisible();
  await visitLive(page, tributary.url);
  await expect(railLink(page, "Following")).toHaveText("Following");
  expect(await context.cookies()).toEqual([]);
});

test("a reading that is kept in this browser only sends nothing", async ({ page, context, farm, tributary }) => {
  const { orchard, kiln } = await twoWikis(farm, tributary);
  await visitLive(page, tributary.url);
  await choose(page, "Follow", orchard.host);
  await visit(page, `${tributary.url}/reading`);
  await expect(page.getByText("This server keeps your reading")).toBeVisible();
  await page.getByText("Keep it in this browser only").click();
  await page.getByRole("button", { name: "Keep it here only" }).click();
  await expect(page.getByText("The server keeps nothing")).toBeVisible();
  await visitLive(page, tributary.url);
  await choose(page, "Follow", kiln.host);
  await visitLive(page, tributary.url);
  await expect(railLink(page, "Following")).toHaveAttribute("href", /orchard.*kiln/);
  expect(await context.cookies()).toEqual([]);
});

test("500 follows and 500 mutes pass an nginx with its default settings", async ({ page, farm, tributary }) => {
  const { orchard, kiln } = await twoWikis(farm, tributary);
  const filled = (first: string, name: string) => [first, ...Array.from({ length: 499 }, (_, n) => `${name}-${n}.a-long-name.localhost`)].join(" ");
  await behindNginx(tributary.url, async (url) => {
    await page.goto(`${url}/healthz`);
    const lists = { following: filled(orchard.host, "followed"), muted: filled(kiln.host, "muted") };
    await page.evaluate((all) => Object.entries(all).forEach(([key, value]) => localStorage.setItem(`tributary.${key}`, value)), lists);
    await visit(page, `${url}/reading`);
    await expect(page.getByText("500 muted wikis")).toBeVisible();
    await visitLive(page, url);
    await expect(page.locator("article .headline")).toHaveText(["Grafting"]);
    await railLink(page, "Following").click();
    await page.waitForURL(/follows=/);
    await hydrated(page);
    await expect(page.locator("article .headline")).toHaveText(["Grafting"]);
    // The list is open already if some of its wikis could not be tried.
    await page.locator("details.drawer", { hasText: "500 wikis" }).evaluate((list: HTMLDetailsElement) => (list.open = true));
    await page.getByRole("link", { name: `Unfollow ${orchard.host}` }).click();
    await expect(page.getByText("499 wikis")).toBeVisible();
    await page.goto("about:blank");
  });
});
