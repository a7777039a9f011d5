// Fediverse instances: the list, its exports and charts, and a release that goes dark.

import { expect, expectAccessible, test, type Tributary, visit } from "../fixtures";

const RELEASE = "6.7.2-RC1-59780";

interface Instance {
  host: string;
  state: string;
  software: string | null;
  first_seen: string;
}

async function instances(server: Tributary, query = ""): Promise<Instance[]> {
  const response = await fetch(`${server.url}/instances.json?${query}`);
  return ((await response.json()) as { instances: Instance[] }).instances;
}

async function allChecked(demo: Tributary) {
  await expect.poll(async () => (await instances(demo, "state=new")).length, { timeout: 90_000 }).toBe(0);
}

test("instances are filtered, sorted and exported, and each has a page", async ({ page, demo }) => {
  await allChecked(demo);
  await visit(page, `${demo.url}/instances`);
  await expectAccessible(page);
  await page.getByRole("combobox", { name: "Software" }).selectOption("mastodon");
  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByRole("link", { name: "Site", exact: true }).click();
  await expect(page).toHaveURL(/software=mastodon.*sort=host/);

  const hosts = (await instances(demo, "software=mastodon")).map(({ host }) => host).sort();
  expect(hosts.length).toBeGreaterThan(1);
  await expect(page.locator("tbody a")).toHaveText(hosts);
  const address = await page.getByRole("link", { name: "CSV" }).getAttribute("href");
  const [, ...rows] = (await (await fetch(`${demo.url}${address}`)).text()).trim().split("\n");
  expect(rows.map((row) => row.split(",")[0])).toEqual(hosts);

  await page.locator("tbody a").first().click();
  await expect(page.getByRole("table", { name: "History" })).toContainText("mastodon");
  await expect(page.locator(".stats")).toContainText("100%");
  await expectAccessible(page);
});

test("an uploaded list keeps its first-seen dates, and becomes the front page", async ({ page, tributary }) => {
  const host = `social.localhost:${new URL(tributary.url).port}`;
  await tributary.signIn(page);
  await page.goto(`${tributary.url}/instances`);
  const buffer = Buffer.from(`Hostname,First seen\n${host},2022-11-05\nno name,2023-01-01\n`);
  await page.getByLabel("Or a file").setInputFiles({ name: "list.csv", mimeType: "text/csv", buffer });
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.locator("#content > .notice")).toHaveText(/Added 1 site\. Skipped 1: line 3/);
  expect(await instances(tributary)).toMatchObject([{ host, first_seen: "2022-11-05T00:00:00.000Z" }]);
  await page.goto(tributary.url);
  await expect(page).toHaveURL(/\/instances$/);
});

test("a WordPress release that goes dark is named, and shows as a cliff", async ({ page, demo }) => {
  await allChecked(demo);
  const doomed = (await instances(demo, `version=${RELEASE}&state=up`)).length;
  const chartSays = async () => {
    await page.goto(`${demo.url}/instances?software=wordpress`);
    return page.getByRole("img", { name: /^Instances of wordpress/ }).getAttribute("aria-label");
  };
  await expect.poll(chartSays).toContain(`${RELEASE}: latest ${doomed},`);
  // A count stands for its minute, so the cliff needs one from the minute before.
  const minute = () => Math.floor(Date.now() / 60_000);
  await expect.poll(minute, { timeout: 70_000 }).toBeGreaterThan(minute());

  await demo.signIn(page);
  await visit(page, `${demo.url}/dashboard`);
  await page.getByRole("button", { name: "One WordPress release goes dark" }).click();
  const named = `The fault is theirs. ${doomed} sites running wordpress ${RELEASE} stopped answering.`;
  await expect(page.locator(".verdict")).toContainText(named, { timeout: 120_000 });
  expect(await demo.api("GET", "/incidents")).toMatchObject({ incidents: [{ kind: "mass_failure", sites: doomed }] });
  await page.getByRole("link", { name: `See the instances on wordpress ${RELEASE}` }).click();
  await expect(page.locator("main a[href^='/sites/']")).toHaveCount(doomed);
  await expect.poll(chartSays).toContain(`${RELEASE}: latest 0, highest ${doomed}.`);
});
