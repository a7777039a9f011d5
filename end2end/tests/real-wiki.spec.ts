// The main job, against the real wiki server.

import { expect, test } from "../fixtures";
import { crawl, DAY, entry, visitLive } from "../fixtures/river";

test("an edit arrives without a reload, and a fork credits its source", async ({ page, farm, tributary }) => {
  const [orchard, kiln] = [await farm.wiki("orchard"), await farm.wiki("kiln")];
  const [paragraph = ""] = await orchard.create("Grafting", ["Cut the scion in winter."], Date.now() - DAY);
  await kiln.create("Glazes", ["Ash makes a runny glaze."], Date.now() - DAY);
  await crawl(tributary, orchard, kiln);
  await visitLive(page, tributary.url);
  await expect(entry(page, "Grafting")).toContainText("Cut the scion in winter.");
  let loads = 0;
  page.on("load", () => loads++);

  await orchard.edit("Grafting", paragraph, "Cut the scion in spring. See [[Root Stock]].");
  const top = page.locator("article").first();
  await expect(top).toContainText("Cut the scion in spring.");
  await expect(top).toContainText("Edited · just now");
  await expect(top.getByRole("link", { name: "Root Stock" })).toHaveAttribute("href", /\/view\/root-stock$/);

  await kiln.fork("Grafting", orchard);
  await expect(top).toContainText(`Forked from ${orchard.host}`);
  await expect(page.getByRole("heading", { level: 3 }).first()).toHaveText(kiln.host);
  expect(loads).toBe(0);

  await kiln.delete("Glazes");
  await expect(entry(page, "Glazes")).toHaveCount(0);
});

test("a wiki's script is not run, in a title, a paragraph or a diff", async ({ page, farm, tributary }) => {
  const wiki = await farm.wiki("attic");
  const script = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`;
  const title = "Tags </title> <b>and</b> more";
  const [paragraph = ""] = await wiki.create(title, ["Plain."], Date.now() - DAY);
  await wiki.create("Markup", [{ type: "html", text: `<p>Kept words</p>${script}` }]);
  await wiki.edit(title, paragraph, script);
  await crawl(tributary, wiki);
  await visitLive(page, tributary.url);

  await expect(entry(page, "Markup")).toContainText("Kept words");
  await entry(page, title).getByRole("link", { name: "What changed" }).click();
  await expect(page.locator("ins").last()).toContainText("<script>");
  await expect(page.locator(":is(article, #pane) :is(script, img[src=x], b)")).toHaveCount(0);
  await expect(page).toHaveTitle("Tributary");
});
