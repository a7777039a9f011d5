// Finding the wikis of a real farm, and knowing one of them under two names.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import { expect, test, visit } from "../fixtures";
import { freePort } from "../fixtures/process";
import { DAY, entry, visitLive } from "../fixtures/river";
import { Tributary } from "../fixtures/tributary";

test("one living directory fills the river, and X and www.X are one wiki", async ({ page, farm }) => {
  const [orchard, kiln] = [await farm.wiki("orchard"), await farm.wiki("kiln")];
  const www = `www.${orchard.host}`;
  const [paragraph = ""] = await orchard.create("Grafting", ["Cut the scion in winter."], Date.now() - DAY);
  await kiln.create("Glazes", ["Ash makes a runny glaze."], Date.now() - DAY);
  let listed = [www, kiln.host];
  const directory = createServer((_, response) => response.end(listed.map((host) => `1\t${host}\n`).join("")));
  await once(directory.listen(0, "127.0.0.1"), "listening");
  const [dead, living] = [await freePort(), (directory.address() as AddressInfo).port];
  const urls = [dead, living].map((port) => `http://127.0.0.1:${port}/logs/online`);
  const tributary = await Tributary.serve({ discovery: { directory_every: "1s" } }, urls);
  const guids = async (host: string) => {
    const feed = await (await fetch(`${tributary.url}/${host}/rss.xml`)).text();
    return [...feed.matchAll(/<guid[^>]*>([^<]+)/g)].map((match) => match[1]);
  };
  try {
    await tributary.start();
    await visitLive(page, tributary.url);
    await expect(page.locator("article")).toHaveCount(2);
    const [oldGuid] = await guids(www);
    expect(oldGuid).toContain(www);

    listed = [...listed, orchard.host];
    await expect.poll(async () => (await tributary.api<{ alias_of: unknown }>("GET", `/sites/${www}`)).alias_of).toBe(orchard.host);
    await orchard.edit("Grafting", paragraph, "Cut the scion in spring.");
    await expect(page.locator("article").first()).toContainText("in spring");
    await expect.poll(() => guids(www)).toEqual([expect.stringContaining("grafting"), oldGuid]);
    expect(await guids(orchard.host)).toHaveLength(2);
    await expect(page.locator("article", { hasText: "in spring" })).toHaveCount(1);
    await visitLive(page, `${tributary.url}/following?site=${www}`);
    await expect(entry(page, "Grafting")).toHaveCount(2);

    await visit(page, `${tributary.url}/dashboard`);
    await expect(page.getByRole("row", { name: `Directory at 127.0.0.1:${dead}` })).toContainText("cannot connect");
    await expect(page.getByRole("row", { name: `Directory at 127.0.0.1:${living}` })).toContainText("3 wikis listed");
  } finally {
    await page.close();
    await tributary.remove();
    directory.close();
  }
});
