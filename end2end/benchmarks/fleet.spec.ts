// Keeps the river at RIVER open until TIMES items that say WORDS have reached it.

import { expect, test } from "@playwright/test";

import { visitLive } from "../fixtures/river";

const { RIVER = "", WORDS = "", TIMES = "" } = process.env;

test("an open tab gets every last edit, and shows none twice", async ({ page }) => {
  // A tab shows its newest 300 items at most, so they are counted as its own stream delivers them.
  await page.addInitScript((words) => {
    const heard = new Set<string>();
    window.EventSource = class extends EventSource {
      constructor(url: string | URL) {
        super(url);
        this.addEventListener("item", ({ data }: MessageEvent<string>) => {
          if (data.includes(words)) heard.add((JSON.parse(data) as { id: string }).id);
          document.documentElement.dataset.heard = String(heard.size);
        });
      }
    };
  }, WORDS);
  await visitLive(page, RIVER);
  console.log("watching");
  await expect(page.locator("html")).toHaveAttribute("data-heard", TIMES, { timeout: 540_000 });

  const { items } = (await (await page.request.get(`${RIVER}api/v1/river`)).json()) as { items: { id: string }[] };
  const shown = () => page.locator("article").evaluateAll((articles) => articles.map(({ dataset }) => dataset.id));
  await expect.poll(async () => (await shown()).slice(0, items.length)).toEqual(items.map(({ id }) => id));
  const ids = await shown();
  expect(new Set(ids).size).toBe(ids.length);
});
