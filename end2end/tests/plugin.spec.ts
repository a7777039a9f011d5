// wiki-plugin-tributary, installed in the real wiki server.

import { expect, test as base } from "../fixtures";
import { Listener } from "../fixtures/listener";
import { crawl, crawled, DAY } from "../fixtures/river";

const test = base.extend<{ listener: Listener }>({
  listener: async ({}, use) => {
    const listener = await Listener.start();
    await use(listener);
    listener.stop();
  },
});

test("a save, a fork and a deletion are each told with the wiki and the slug", async ({ pluggedFarm, listener }) => {
  await pluggedFarm.start({ tributary: `${listener.url}/` });
  const [ann, bo] = [await pluggedFarm.wiki("ann"), await pluggedFarm.wiki("bo")];
  const told = [`/ping http://${ann.host} cold-frames`, `/ping http://${bo.host} cold-frames`];
  await ann.note("Cold Frames", "Old windows.");
  await expect(ann.note("Cold Frames", "Again.")).rejects.toThrow("409");
  await bo.fork("Cold Frames", ann);
  await expect.poll(() => listener.pings).toEqual(told);
  await ann.delete("Cold Frames");
  await expect.poll(() => listener.pings).toEqual([...told, told[0]]);
});

test("it is silent until configured, and for a wiki that wants a login", async ({ pluggedFarm, listener }) => {
  const { url } = listener;
  const wikiDomains = {
    "first.localhost": {},
    "unset.localhost": {},
    "closed.localhost": { tributary: url, restricted: true },
    "mistyped.localhost": { tributary: "tributary.example.org" },
    "open.localhost": { tributary: url },
  };
  await pluggedFarm.start({ wikiDomains });
  for (const name of ["unset", "closed", "mistyped", "open"]) await (await pluggedFarm.wiki(name)).note("Seeds", "Saved.");
  await expect.poll(() => listener.pings).toEqual([expect.stringContaining("http://open.localhost")]);
  expect(pluggedFarm.output).toContain('"tributary" must be an address');
});

test("saves go on while Tributary hangs or is down, and the log says so once", async ({ pluggedFarm, listener }) => {
  await pluggedFarm.start({ tributary: listener.url });
  const ann = await pluggedFarm.wiki("ann");
  listener.hangs = true;
  for (const title of ["One", "Two", "Three"]) await ann.note(title, "Saved.");
  listener.hangs = false;
  await expect.poll(() => listener.pings.join(" ")).toContain("three");

  listener.stop();
  for (const title of ["Four", "Five", "Six"]) await ann.note(title, "Saved.");
  await expect.poll(() => pluggedFarm.output.match(/ECONNREFUSED/g)).toHaveLength(1);
});

test("a wiki that slept for a year reaches the river long before its hourly check", async ({ shipped, pluggedFarm, page }) => {
  await pluggedFarm.start();
  const [ann, bo] = [await pluggedFarm.wiki("ann.one"), await pluggedFarm.wiki("bo.two")];
  await ann.note("Seeds", "Put away for the winter.", Date.now() - 400 * DAY);
  await bo.fork("Seeds", ann, Date.now() - 399 * DAY);
  await crawl(shipped, ann, bo);
  await pluggedFarm.stop();
  await pluggedFarm.start({ tributary: shipped.url });
  await Promise.all([pluggedFarm.wiki("ann.one"), pluggedFarm.wiki("bo.two")]);
  const newest = async () => (await shipped.api<{ items: object[] }>("GET", `/river?site=${ann.host}`)).items[0];

  // This leaves the page's entry in the sitemap as it was.
  await ann.fork("Seeds", bo);
  await expect.poll(newest).toMatchObject({ kind: "forked", forked_from: bo.host });
  await bo.note("Sowing", "The ground is warm.");
  await crawled(shipped, "The ground is warm.");
  await page.goto(`${shipped.url}/sites/${bo.host}`);
  await expect(page.getByText("yes: it reports its edits at once")).toBeVisible();
});
