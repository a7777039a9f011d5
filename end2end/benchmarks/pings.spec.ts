// Times saves on the real wiki server with the plugin: how soon the river has them, and what a dead Tributary costs.

import { setTimeout as sleep } from "node:timers/promises";

import { expect, test, type Wiki } from "../fixtures";
import { Listener } from "../fixtures/listener";
import { crawl, DAY } from "../fixtures/river";

const CLASS = 30;
const SLEEPERS = 9;
const SAVES = 200;

function median(times: number[]): number {
  return times.toSorted((one, other) => one - other)[times.length >> 1] ?? NaN;
}

/** In one action, and with no wait for the sitemap. */
async function save(wiki: Wiki, title: string): Promise<void> {
  const story = [{ type: "paragraph", id: "a1", text: "Written." }];
  const action = JSON.stringify({ type: "create", item: { title, story }, date: Date.now() });
  await wiki.send("PUT", `/page/${title}/action`, new URLSearchParams({ action }).toString());
}

test("from save to river", async ({ shipped, pluggedFarm, page }) => {
  await pluggedFarm.start();
  const names = [...Array(SLEEPERS).keys()].map((own) => `wiki.sleeper${own}`);
  names.push(...[...Array(CLASS).keys()].map((seat) => `pupil${seat}.class`));
  const all: Wiki[] = [];
  for (const name of names) all.push(await pluggedFarm.wiki(name));
  for (const wiki of all) await wiki.note("Old", "From last year.", Date.now() - 366 * DAY);
  await pluggedFarm.stop();
  await pluggedFarm.start({ tributary: shipped.url });
  await crawl(shipped, ...all);

  const arrivals = new Map<string, number>();
  await page.exposeFunction("arrived", (title: string) => arrivals.set(title, arrivals.get(title) ?? Date.now()));
  await page.route("**/listening", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(`${shipped.url}/listening`);
  await page.evaluate(async () => {
    const [events, { arrived }] = [new EventSource("/api/v1/river/events"), window as unknown as { arrived: (title: string) => void }];
    events.addEventListener("item", ({ data }: MessageEvent<string>) => arrived((JSON.parse(data) as { title: string }).title));
    await new Promise((ready) => events.addEventListener("ready", ready));
  });
  const delay = async (wiki: Wiki, title: string): Promise<number> => {
    const began = Date.now();
    await save(wiki, title);
    await expect.poll(() => arrivals.has(title), { timeout: 90_000 }).toBe(true);
    return (arrivals.get(title) ?? NaN) - began;
  };
  const told = (times: number[]) => `${(median(times) / 1000).toFixed(2)} s (at most ${(Math.max(...times) / 1000).toFixed(1)})`;

  const [woken, writing] = [[] as number[], [] as number[]];
  for (const [own, wiki] of all.slice(0, SLEEPERS).entries()) {
    await sleep(Math.random() * 500);
    woken.push(await delay(wiki, `woken-${own}`));
  }
  const lesson = all.slice(SLEEPERS).map(async (wiki, seat) => {
    for (let turn = 0; turn < 10; turn++) {
      writing.push(await delay(wiki, `pupil-${seat}-${turn}`));
      await sleep(Math.random() * 5000);
    }
  });
  await Promise.all(lesson);
  console.log(`measured: after a year's sleep ${told(woken)}; in a class of ${CLASS} ${told(writing)}`);
});

test("a save", async ({ pluggedFarm }) => {
  const [hanging, down] = [await Listener.start(), await Listener.start()];
  hanging.hangs = true;
  down.stop();
  const cases = { off: {}, down: { tributary: down.url }, hanging: { tributary: hanging.url } };
  const domains = Object.entries(cases).map(([name, config]) => [`${name}.localhost`, config] as const);
  await pluggedFarm.start({ wikiDomains: { "first.localhost": {}, ...Object.fromEntries(domains) } });
  const wikis = [];
  for (const name of Object.keys(cases)) wikis.push({ name, wiki: await pluggedFarm.wiki(name), times: [] as number[] });
  for (let turn = 0; turn < SAVES; turn++) {
    for (const { wiki, times } of wikis) {
      await sleep(40);
      const began = performance.now();
      await save(wiki, `page-${turn}`);
      times.push(performance.now() - began);
    }
  }
  hanging.stop();
  console.log(`measured: ${wikis.map(({ name, times }) => `${name} ${median(times).toFixed(1)} ms`).join(", ")}`);
});
