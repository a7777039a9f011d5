// What the browser keeps: when it is damaged, full or forbidden, taken to another device, or left by the first release.

import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { expect, expectAccessible, test, visit } from "../fixtures";
import { threeUnread, twoWikis } from "../fixtures/reader";
import { choose, DAY, entry, expectUnread, more, railLink, visitLive } from "../fixtures/river";

async function store(page: Page, values: Record<string, string>): Promise<void> {
  await page.evaluate((all) => Object.entries(all).forEach(([key, value]) => localStorage.setItem(`tributary.${key}`, value)), values);
}

/** The marks and the choices. */
async function stored(page: Page): Promise<string[][]> {
  return page.evaluate(() => Object.entries<string>(localStorage).filter(([key]) => /marks|choices/.test(key)).sort());
}

async function upload(page: Page, text: string): Promise<void> {
  await page.getByLabel("A file from another device").setInputFiles({ name: "file", mimeType: "text/plain", buffer: Buffer.from(text) });
}

async function download(page: Page, name: string): Promise<string> {
  const started = page.waitForEvent("download");
  await page.getByRole("link", { name }).click();
  return readFile(await (await started).path(), "utf8");
}

test("damaged marks cost only the marks, and the reader is told", async ({ page, farm, tributary }) => {
  const { orchard } = await threeUnread(page, farm, tributary);
  for (const marks of ["%%% not marks", "7fffffffffffffff-"]) {
    await page.goto(`${tributary.url}/healthz`);
    await store(page, { following: orchard.host, "read-marks": marks });
    await visitLive(page, tributary.url);
    await expect(page.getByText("The read marks in this browser were damaged")).toBeVisible();
    await expectUnread(page, 0);
    await expect(railLink(page, "Following")).toHaveAttribute("href", /orchard/);
  }
  await page.reload();
  await expectUnread(page, 0);
  await expect(page.getByText("were damaged")).toHaveCount(0);

  await store(page, { muted: "<b> ?", saved: "[{" });
  await visitLive(page, tributary.url);
  await expect(page.getByText("Some of the choices stored in this browser were damaged")).toBeVisible();
  await expect(page.locator("article")).toHaveCount(5);
  await expect(railLink(page, "Following")).toHaveAttribute("href", /orchard/);
});

test("full storage says so, and keeps what it had", async ({ page, farm, tributary }) => {
  await threeUnread(page, farm, tributary);
  await page.evaluate(() => {
    let filling = "";
    for (let size = 1 << 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem("filling", filling + "x".repeat(size));
        filling += "x".repeat(size);
      } catch {
        // That much does not fit.
      }
    }
  });
  await page.getByRole("link", { name: "Slips" }).click();
  await expect(page.getByText("storage is full")).toBeVisible();
  await expectUnread(page, 2);
  await expectAccessible(page);
  await visitLive(page, tributary.url);
  await expectUnread(page, 3);
});

test("with storage forbidden everything can be read, and the reader is told", async ({ page, farm, tributary }) => {
  const { orchard } = await twoWikis(farm, tributary);
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
  });
  await visitLive(page, tributary.url);
  await expect(page.getByText("lets Tributary store nothing")).toBeVisible();
  await expectUnread(page, 0);
  await orchard.note("Pears", "Pears ripen off the tree.");
  await expectUnread(page, 1);
  await page.getByRole("link", { name: "Pears" }).click();
  await expect(page.locator("#pane")).toContainText("ripen off the tree");
  await expectUnread(page, 0);
});

test("a file, an old link and OPML take a reader to another device, and damaged ones change nothing", async ({ page, context, farm, tributary, allowConsoleError }) => {
  allowConsoleError(/status of 400/);
  const { orchard, kiln } = await threeUnread(page, farm, tributary);
  await page.getByRole("link", { name: "Pears" }).click();
  await choose(page, "Follow", orchard.host);
  await choose(page, "Mute", kiln.host);
  await visitLive(page, `${tributary.url}/?q=pruned`);
  await more(page, "Save");
  await visit(page, `${tributary.url}/reading`);
  const [file, opml] = [await download(page, "Download as a file"), await download(page, "Download follows as OPML")];
  // Earlier releases made such links.
  const sum = Buffer.from(file).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0, 0x811c9dc5);
  const link = `${tributary.url}/reading#take=${Buffer.from(file).toString("base64url")}~${sum.toString(16).padStart(8, "0")}`;

  const onANewDevice = async () => {
    await page.goto(`${tributary.url}/healthz`);
    await page.evaluate(() => localStorage.clear());
    await context.clearCookies();
    await visitLive(page, tributary.url);
    await expectUnread(page, 0);
    await visit(page, `${tributary.url}/reading`);
  };
  const accept = () => page.getByRole("button", { name: "Add to this browser" }).click();
  for (const bring of [() => page.goto(link), () => upload(page, file)]) {
    await onANewDevice();
    await bring();
    await accept();
    await expect(page.locator(".rivers a")).toHaveText([/^Everything 1 unread/, /^Following 1 unread/, "My wiki", /pruned.* 1 unread/]);
    await expect(page.getByRole("button", { name: `Unmute ${kiln.host}` })).toBeVisible();
  }

  const before = await stored(page);
  const middle = link.length >> 1;
  for (const [bring, cause] of [
    [() => page.goto(link.slice(0, -20)), "the link is cut short"],
    [() => page.goto(link.slice(0, middle) + (link[middle] === "A" ? "B" : "A") + link.slice(middle + 1)), "the link was changed on its way"],
    [() => upload(page, file.slice(0, -20)), "the file is cut short"],
    [() => upload(page, ""), "the file is empty"],
  ] as const) {
    await bring();
    await expect(page.getByRole("alert")).toContainText(`Nothing was changed, because ${cause}`);
  }
  expect(await stored(page)).toEqual(before);
  await expectAccessible(page);

  await onANewDevice();
  await upload(page, opml);
  await accept();
  await railLink(page, "Following").click();
  await expect(page.locator(".followed .site")).toHaveText([orchard.host]);
});

test("what the first release kept is carried over", async ({ page, farm, tributary }) => {
  const { orchard, kiln } = await twoWikis(farm, tributary);
  const shed = await farm.wiki("shed");
  const place = (daysAgo: number) => BigInt(Date.now() - daysAgo * DAY) << 20n;
  await page.goto(`${tributary.url}/healthz`);
  // The whole river was last seen before either page, and the kiln's own river after both.
  const seen = `${place(1)} site=${kiln.host}\n${place(4)} `;
  await store(page, { seen, following: `${orchard.host} ${kiln.host}`, muted: shed.host, "own-wiki": `http://${kiln.host}` });

  await visitLive(page, tributary.url);
  await expectUnread(page, 1);
  await expect(page.locator("article.unread .headline")).toHaveText(["Grafting"]);
  await expect(railLink(page, "Following")).toHaveText("Following 1 unread");
  await expect(entry(page, "Grafting").getByRole("link", { name: "Open in my wiki" })).toHaveAttribute("href", new RegExp(`^http://${kiln.host}/`));
  await visit(page, `${tributary.url}/reading`);
  await expect(page.getByRole("button", { name: `Unmute ${shed.host}` })).toBeVisible();
});
