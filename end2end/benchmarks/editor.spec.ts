// Times the editor at ORIGIN with all but the last of WIKIS in it, from each input to the frame that shows its result.

import { expect, test } from "@playwright/test";

import { visit } from "../fixtures/pages";
import { RosterEditor } from "../fixtures/rosters";

const { ORIGIN = "", WIKIS = "" } = process.env;
const TURNS = 9;

test("a roster of a thousand", async ({ page }) => {
  const [editor, wikis, figures] = [new RosterEditor(page), WIKIS.split("\n"), [] as string[]];
  const spare = wikis.pop() ?? "";
  await page.addInitScript(() => {
    let began = 0;
    for (const type of ["keydown", "pointerup"]) addEventListener(type, (event) => (began = event.timeStamp), true);
    const note = () => (document.documentElement.dataset.took = String(performance.now() - began));
    const changes = { childList: true, characterData: true, subtree: true };
    addEventListener("load", () => {
      const observer = new MutationObserver(() => requestAnimationFrame(() => setTimeout(note)));
      document.querySelectorAll(".roster-rows, .roster-said").forEach((part) => observer.observe(part, changes));
    });
  });
  const took = async (act: () => Promise<unknown>): Promise<number> => {
    await page.waitForTimeout(600);
    await page.evaluate(() => delete document.documentElement.dataset.took);
    await act();
    return Number(await page.locator("html[data-took]").getAttribute("data-took"));
  };
  const measure = async (name: string, act: () => Promise<unknown>, then?: () => Promise<unknown>) => {
    const times = [];
    for (let turn = 0; turn < TURNS; turn++) {
      times.push(await took(act));
      await then?.();
    }
    figures.push(`${name} ${times.sort((one, other) => one - other)[TURNS >> 1]?.toFixed(0)} ms`);
  };
  // By selector, since finding one of 3,000 controls by its role would keep the page busy.
  const control = (act: string) => page.locator(`.entry-row:nth-child(500) [data-act=${act}]`);
  const undo = () => page.locator(".roster-tools > button:last-child").click();
  const picker = page.locator("#picker");

  await visit(page, `${ORIGIN}/rosters/new`);
  await page.locator("#title").fill("Thousand");
  const text = wikis.map((wiki, place) => (place % 100 ? wiki : `\nGroup ${place / 100}\n${wiki}`)).join("\n");
  figures.push(`pasting them ${(await took(() => editor.paste(text))).toFixed(0)} ms`);
  await expect(page.locator(".entry-row")).toHaveCount(wikis.length);
  await measure("selecting", () => control("tick").click());
  await control("tick").uncheck();
  await measure("moving", () => control("move").press("ArrowDown"));
  await measure("moving a category", () => page.locator(".category-row [data-act=move]").first().press("ArrowDown"));
  await measure("removing", () => control("remove").click(), undo);
  await measure("undoing", undo);
  await measure("adding", () => picker.fill(spare).then(() => picker.press("Enter")), undo);
  await page.locator(".roster-save").click();
  await expect(page.getByText("Saved, with 1,000 sites")).toBeVisible();
  console.log(`measured: ${figures.join(", ")}`);
});
