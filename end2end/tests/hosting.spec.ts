// As it is hosted: behind Caddy on HTTPS, and on PostgreSQL behind PgBouncer.

import { CLIENT_NOISE, expect, test } from "../fixtures";
import { behindCaddy } from "../fixtures/caddy";
import { lastPage } from "../fixtures/client";
import { behindPgBouncer } from "../fixtures/pgbouncer";
import { crawl, DAY, entry, visitLive } from "../fixtures/river";

const PASSWORD = "a river runs through it";

test.use({ ignoreHTTPSErrors: true });

test.describe(() => {
  // Only the plugin's ping can bring an edit in before the test ends.
  test.use({ settings: { schedule: { fastest: "1s", active: "1h", slowest: "1h" } } });

  test("on HTTPS a wiki is crawled, its plugin is heard, the river and its frame are live, and one signs in", async ({ page, pluggedFarm, tributary, allowConsoleError }) => {
    allowConsoleError(CLIENT_NOISE);
    await behindCaddy(tributary.url, pluggedFarm.port, async ({ port, root }) => {
      const url = `https://river.localhost:${port}`;
      await tributary.stop();
      tributary.env.SSL_CERT_FILE = root;
      await tributary.start("--public-url", url, "--trusted-proxy", "127.0.0.1");
      await pluggedFarm.start({ tributary: `https://localhost:${port}` }, { NODE_EXTRA_CA_CERTS: root });
      const wiki = await pluggedFarm.wiki("ann", port);
      await wiki.raiseFlag();
      await wiki.create("News", [{ type: "frame", text: `${url}/embed` }], Date.now() - 400 * DAY);
      await crawl(tributary, wiki);

      await tributary.signIn(page);
      await page.getByLabel("New password").fill(PASSWORD);
      await page.getByRole("button", { name: "Save the password" }).click();
      await page.getByRole("button", { name: "Sign out" }).click();
      await page.goto(`${url}/farms`);
      await page.getByRole("link", { name: "Sign in" }).click();
      await page.getByLabel("Password").fill(PASSWORD);
      await page.getByRole("button", { name: "Sign in" }).click();
      await expect(page).toHaveURL(`${url}/farms`);
      expect(await page.context().cookies(url)).toContainEqual(expect.objectContaining({ name: "tributary_session", secure: true }));

      await visitLive(page, url);
      await wiki.note("Frost", "The pond froze.");
      await expect(entry(page, "Frost")).toBeVisible();
      expect(JSON.stringify(await tributary.api("GET", "/river"))).toContain(`https://${wiki.host}/`);

      await page.goto(`https://${wiki.host}/view/news`);
      const frame = page.frameLocator("iframe");
      await expect(frame.getByText("Live", { exact: true })).toBeVisible();
      await wiki.note("Thaw", "The pond is open.");
      await frame.getByRole("link", { name: "Thaw" }).click();
      await expect(lastPage(page).locator(".story")).toHaveText("The pond is open.");
      await page.close();
    });
  });
});

test("with the Caddyfile's login in front, only those who know it read the river", async ({ page, farm, tributary, allowConsoleError }) => {
  allowConsoleError(/401/);
  const wiki = await farm.wiki("diary");
  await wiki.note("Thaw", "The pond is open.");
  await crawl(tributary, wiki);
  const reader = async ({ port }: { port: number }) => {
    const asked = (path: string) => page.request.post(`https://localhost:${port}${path}`, { form: { url: `http://${wiki.host}` } });
    expect([(await asked("/river.xml")).status(), (await asked("/ping")).ok()]).toEqual([401, true]);
    const context = await page.context().browser()?.newContext({ ignoreHTTPSErrors: true, httpCredentials: { username: "class", password: PASSWORD } });
    const inside = await context?.newPage();
    if (!inside) throw new Error("the browser has closed");
    await visitLive(inside, `https://river.localhost:${port}`);
    await wiki.note("Frost", "The pond froze.");
    await expect(entry(inside, "Frost")).toBeVisible();
    await context?.close();
  };
  await behindCaddy(tributary.url, farm.port, reader, PASSWORD);
});

test("behind PgBouncer, with the system's certificates, the river is live", async ({ page, farm, tributary }) => {
  await behindPgBouncer(async (url, certificate) => {
    await tributary.stop();
    tributary.env = { TRIBUTARY_DATABASE: `${url}?sslrootcert=system` };
    await expect(tributary.start()).rejects.toThrow(/certificate/i);
    tributary.env.SSL_CERT_FILE = certificate;
    await tributary.start();
    const wiki = await farm.wiki("diary");
    await wiki.note("Thaw", "The pond is open.");
    await crawl(tributary, wiki);
    await visitLive(page, tributary.url);
    await wiki.note("Frost", "The pond froze.");
    await expect(entry(page, "Frost")).toBeVisible();
    await page.close();
    await tributary.stop();
  });
});
