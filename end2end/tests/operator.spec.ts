// The operator's side: signing in, each action, refusals, and the drills.

import type { Page } from "@playwright/test";

import { doubleClick, expect, expectAccessible, test, type Tributary, visit } from "../fixtures";
import { crawl, crawled, entry } from "../fixtures/river";

const PASSWORD = "a river runs through it";

interface Site {
  state: string;
  interval_seconds: number;
}

interface Status {
  crawler: string;
  sites: Record<string, number>;
}

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const verdict = (page: Page) => page.locator(".verdict");
const notice = (page: Page) => page.locator("#content > .notice");
const site = (server: Tributary, host: string) => server.api<Site>("GET", `/sites/${host}`);
const status = (server: Tributary) => server.api<Status>("GET", "/status");

async function choosePassword(page: Page, server: Tributary) {
  await server.signIn(page);
  await page.getByLabel("New password").fill(PASSWORD);
  await press(page, "Save the password");
  await expect(notice(page)).toHaveText("The password is set.");
}

async function enterPassword(page: Page, password: string) {
  await page.getByLabel("Password").fill(password);
  await press(page, "Sign in");
}

test("the link signs in once, and the password after that", async ({ page, tributary, allowConsoleError }) => {
  allowConsoleError(/40[01].*\/(login|password)/);
  const link = await tributary.signInLink();
  await page.goto(link);
  await expectAccessible(page);
  await press(page, "Sign out");
  await page.goto(link);
  await expect(verdict(page)).toHaveText(/used up/);

  await page.goto("about:blank");
  await tributary.stop();
  await tributary.start();
  await tributary.signIn(page);
  await page.getByLabel("New password").fill("short");
  await press(page, "Save the password");
  await expect(verdict(page)).toHaveText(/at least 8 characters/);
  await page.getByLabel("New password").fill(PASSWORD);
  await press(page, "Save the password");
  const [session] = await page.context().cookies();
  expect(session).toMatchObject({ name: "tributary_session", httpOnly: true, sameSite: "Lax" });

  await page.goto(`${tributary.url}/sites`);
  await press(page, "Sign out");
  const withOldCookie = await fetch(`${tributary.url}/blocks`, {
    headers: { cookie: `tributary_session=${session?.value}` },
  });
  expect(withOldCookie.status).toBe(401);

  await page.goto(`${tributary.url}/login`);
  await enterPassword(page, "not the one");
  await expect(verdict(page)).toHaveText(/not the password/);
  await expectAccessible(page);
  await enterPassword(page, PASSWORD);
  await expect(page.getByRole("button", { name: "Pause the crawler" })).toBeVisible();
});

test("a double click on a new password changes it once, and keeps the operator in", async ({ page, tributary }) => {
  await choosePassword(page, tributary);
  await page.goto(`${tributary.url}/password`);
  const form = { current: PASSWORD, password: "the river has moved" };
  await page.getByLabel("Current password").fill(form.current);
  await page.getByLabel("New password").fill(form.password);
  await doubleClick(page.getByRole("button", { name: "Save the password" }));
  await expect(notice(page)).toHaveText("The password is set.");
  // Without JavaScript the second click is sent as well.
  const again = await page.request.post(`${tributary.url}/password`, { form });
  expect(await again.text()).toContain("The password is set.");
  await page.reload();
  await expect(page.getByRole("button", { name: "Pause the crawler" })).toBeVisible();
});

test("after five wrong passwords even the right one must wait", async ({ page, tributary }) => {
  await choosePassword(page, tributary);
  const statuses = [];
  for (const password of ["1", "2", "3", "4", "5", PASSWORD]) {
    const body = new URLSearchParams({ password });
    statuses.push((await fetch(`${tributary.url}/login`, { method: "POST", body })).status);
  }
  expect(statuses).toEqual([401, 401, 401, 401, 401, 429]);
});

test("nothing changes for a visitor, or for a form on another site", async ({ page, tributary }) => {
  const host = new URL(tributary.url).host;
  await tributary.addSites(host);
  await page.goto(`${tributary.url}/sites/${host}`);
  await expect(page.getByRole("heading", { name: "Uptime" })).toBeVisible();
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);

  const form = { action: "remove-confirmed", host, pattern: host, public: "false", password: PASSWORD };
  const paths = ["pause", "resume", "test-webhook", "visibility", "drill"].map((name) => `/dashboard/${name}`);
  paths.push("/sites/act", "/sites/add", "/blocks", "/blocks/remove", "/items/1/hide", "/items/1/unhide", "/password");
  const expectRefusals = async (headers: Record<string, string>) => {
    for (const path of paths) {
      const response = await page.request.post(tributary.url + path, { form, headers });
      expect(response.status(), path).toBe(401);
    }
  };
  await expectRefusals({});
  await expectRefusals({ authorization: "Bearer wrong" });
  await tributary.signIn(page);
  await expectRefusals({ origin: "http://other.localhost" });
  await expectRefusals({ "sec-fetch-site": "same-site" });
  expect((await site(tributary, host)).state).not.toBe("blocked");
  expect((await status(tributary)).crawler).not.toBe("paused");
});

test("a hidden dashboard hides the sites, but an owner may still ask", async ({ page, tributary }) => {
  await tributary.signIn(page);
  await page.goto(`${tributary.url}/dashboard`);
  const asVisitor = async (path: string) => (await fetch(tributary.url + path)).status;
  await press(page, "Hide from the public");
  await expect(notice(page)).toHaveText(/Only you/);
  for (const path of ["/dashboard", "/dashboard/live", "/incidents", "/sites", "/sites.csv", "/sites/a.localhost"]) {
    expect(await asVisitor(path), path).toBe(401);
  }
  expect(await asVisitor("/is-my-wiki-here?host=a.localhost")).toBe(200);
  await press(page, "Show to the public");
  await expect(notice(page)).toHaveText(/Anyone/);
  expect(await asVisitor("/dashboard")).toBe(200);
});

test("an owner learns why a wiki is missing, and has it tried", async ({ page, tributary, farm }) => {
  const [ann, bare] = [await farm.wiki("ann"), await farm.wiki("bare")];
  await ann.create("Tides", ["They turn twice a day."]);
  const ask = async (address: string) => {
    await page.getByLabel("Your wiki’s address").fill(address);
    await press(page, "Look it up");
    await expect(verdict(page)).toHaveText(/^Not yet/);
    await press(page, "Try it now");
  };
  await page.goto(`${tributary.url}/is-my-wiki-here`);
  await ask(bare.host);
  await expect(verdict(page)).toHaveText(/^No\. It was tried, and no pages could be taken/);
  await ask(ann.pageUrl("Tides"));
  await expect(verdict(page)).toHaveText(/^Yes\. It has 1 page, and is checked every/);
  await expectAccessible(page);
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("sites are added, pinned, checked, blocked and removed", async ({ page, tributary, farm }) => {
    const [ann, bob] = [await farm.wiki("ann"), await farm.wiki("bob")];
    await ann.create("Tides", ["They turn twice a day."]);
    await tributary.signIn(page);
    await page.goto(`${tributary.url}/sites`);
    await page.getByLabel("Names or addresses").fill(`${ann.pageUrl("Tides")}\n${bob.host}\nnonsense`);
    await press(page, "Add");
    await expect(notice(page)).toHaveText(/Added 2 sites\. Skipped 1: "nonsense"/);
    await crawled(tributary, "twice a day");

    await page.getByLabel("All that match").check();
    await page.getByLabel("Interval to pin").fill("2h");
    await press(page, "Pin");
    await expect(notice(page)).toHaveText("Pinned 2 sites to every 2h.");
    expect((await site(tributary, bob.host)).interval_seconds).toBe(7200);
    await ann.create("Moons", ["They pull the water."]);
    await page.getByRole("link", { name: ann.host }).click();
    await expect(verdict(page)).toHaveText(/every 2 hours: pinned by the operator/);
    await press(page, "Check now");
    await crawled(tributary, "pull the water");
    await press(page, "Unpin");
    await expect(verdict(page)).toHaveText(/edited/);

    await press(page, "Block");
    await expect(verdict(page)).toHaveText(/^Blocked/);
    await press(page, "Unblock");
    await expect(verdict(page)).toHaveText(/^Up/);
    await press(page, "Block all of ann.localhost");
    await page.goto(`${tributary.url}/sites?state=blocked`);
    await expect(page.locator("tbody tr")).toHaveText([new RegExp(ann.host)]);
    const csv = await page.request.get(`${tributary.url}/sites.csv?sort=-host`);
    expect((await csv.text()).trim().split("\n").map((line) => line.split(",")[0])).toEqual(["host", bob.host, ann.host]);
    await page.getByRole("link", { name: "Block list" }).click();
    await press(page, "Unblock");
    await expect(notice(page)).toHaveText("Unblocked *.ann.localhost.");

    await page.goto(`${tributary.url}/sites`);
    await page.getByLabel(`Select ${bob.host}`).check();
    await press(page, "Remove…");
    await expect(page.getByRole("heading", { name: "Remove 1 site?" })).toBeVisible();
    await press(page, "Remove 1 site");
    await expect(page.locator("tbody tr")).toHaveText([new RegExp(ann.host)]);
  });
});

test("an item is hidden from the river, and brought back", async ({ page, tributary, farm }) => {
  const ann = await farm.wiki("ann");
  await ann.create("Tides", ["They turn twice a day."]);
  await crawl(tributary, ann);
  await crawled(tributary, "twice a day");
  await tributary.signIn(page);
  await visit(page, tributary.url);
  await entry(page, "Tides").getByRole("button", { name: "Hide" }).click();
  await expect(notice(page)).toHaveText(/is hidden/);
  await expect(entry(page, "Tides")).toHaveCount(0);
  await page.goto(`${tributary.url}/sites/${ann.host}`);
  await expectAccessible(page);
  await press(page, "Unhide");
  await expect(notice(page)).toHaveText(/is back/);
  await page.getByRole("main").getByRole("link", { name: "River", exact: true }).click();
  await expect(entry(page, "Tides")).toHaveCount(1);
});

test.describe("in the demo", () => {
  // Early in the demo's story the mill loses its disk.
  const AT_REST = /^(All is well|Pages were lost\. mill\.)/;

  test.beforeEach(async ({ page, demo }) => {
    await demo.signIn(page);
    await visit(page, `${demo.url}/dashboard`);
    await expect(verdict(page)).toHaveText(AT_REST);
    await expect.poll(async () => (await status(demo)).sites.new ?? 0).toBe(0);
  });

  test("the crawler is paused and resumed by hand, and the webhook is tested", async ({ page, demo }) => {
    await press(page, "Pause the crawler");
    await expect(verdict(page)).toHaveText(/^Paused by the operator/);
    expect((await status(demo)).crawler).toBe("paused");
    await press(page, "Resume the crawler");
    await expect(verdict(page)).toHaveText(AT_REST);
    await press(page, "Test the webhook");
    await expect(notice(page)).toHaveText(/on its way/);
    await expect(page.getByRole("row", { name: /Webhook outbox/ })).toHaveText(/fine\s*0 waiting/);
    await page.goto(`${demo.url}/sites`);
    await expectAccessible(page);
  });

  test("cutting our network pauses the crawl, blames no site, and mends by itself", async ({ page, demo }) => {
    const up = async () => {
      const { sites } = await demo.api<{ sites: { host: string }[] }>("GET", "/sites?state=up&limit=500");
      return sites.map(({ host }) => host);
    };
    // In the demo's story the ferry's wiki closes at about this time.
    const living = (await up()).filter((host) => !host.startsWith("ferry."));
    expect(living.length).toBeGreaterThan(30);
    const expectNoneBlamed = async (crawler: string) => {
      expect((await status(demo)).crawler).toBe(crawler);
      expect(await up()).toEqual(expect.arrayContaining(living));
    };
    await press(page, "Cut our own network");
    const end = page.getByRole("button", { name: "End drill: Cut our own network" });
    await end.focus();
    await expect(verdict(page)).toHaveText(/^The fault is ours/, { timeout: 90_000 });
    await expect(end, "refreshing leaves the focus alone").toBeFocused();
    await expect(page.locator(".chart").first().locator(".plot .pause")).toHaveCount(1);
    await expectAccessible(page);
    await expectNoneBlamed("paused");
    await expect(verdict(page).getByRole("link")).toHaveAttribute("href", /^\/incidents\/\d+$/);

    await end.click();
    await expect(verdict(page)).toHaveText(AT_REST, { timeout: 90_000 });
    await expectNoneBlamed("running");
    const outage = page.getByRole("table", { name: "Incidents" }).locator("tbody tr");
    await expect(outage).toHaveText([/ours.*over after/]);
    await outage.getByRole("link").click();
    await expect(page.getByRole("row", { name: /canary/ }).locator(".tone-bad")).toBeVisible();
    await expectAccessible(page);
  });

  test("a dead farm is named on the first screen, a click from its wikis, and the crawl goes on", async ({ page, demo }) => {
    await press(page, "Take one farm down");
    await expect(verdict(page)).toHaveText(/^The fault is theirs.*on the farm \S+/, { timeout: 120_000 });
    expect((await status(demo)).crawler).not.toBe("paused");
    const toSites = verdict(page).getByRole("link", { name: /^See the wikis of / });
    await expect(toSites).toBeInViewport();
    const domain = (await toSites.innerText()).split(" ").at(-1) ?? "";
    await toSites.click();
    await expect(page.locator("main a[href^='/sites/']").first()).toContainText(`.${domain}`);
    await page.getByRole("link", { name: "See the farm" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(domain);
    await expectAccessible(page);
    for (const path of ["/farms", "/changes", "/settings"]) {
      await page.goto(demo.url + path);
      await expectAccessible(page);
    }
  });
});
