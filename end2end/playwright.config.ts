import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig, type Project } from "@playwright/test";

/** The system's browser, so that nothing has to be downloaded. Failing that, Playwright's own. */
function find(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

// Wikis link outwards. Each browser must stay on loopback all the same.
export const chromium: Project = {
  name: "chromium",
  use: {
    launchOptions: {
      // The shell draws no window, which costs the others a second for each test.
      executablePath:
        process.env.CHROMIUM ?? find("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      ],
    },
  },
};

const firefox: Project = {
  name: "firefox",
  grep: /@firefox/,
  use: {
    browserName: "firefox",
    // A stock Firefox, driven over WebDriver BiDi. From 1.65 Playwright sends a command that ESR 153 lacks.
    channel: "moz-firefox",
    launchOptions: {
      executablePath: process.env.FIREFOX ?? find("firefox-esr", "firefox"),
      firefoxUserPrefs: {
        // A mouse. Headless, it claims to have no pointer, and gets the layout for touch.
        "ui.primaryPointerCapabilities": 6,
        "ui.allPointerCapabilities": 6,
        // Its protocol cannot grant the use of the clipboard.
        "dom.events.testing.asyncClipboard": true,
        // Playwright waits for a load after Back, which a page from the cache never has.
        "browser.sessionhistory.max_total_viewers": 0,
        // All but loopback goes to a proxy that is not there.
        "network.proxy.type": 1,
        "network.proxy.socks": "127.0.0.1",
        "network.proxy.socks_port": 1,
        "network.proxy.socks5_remote_dns": true,
        "network.proxy.failover_direct": false,
        "network.proxy.allow_bypass": false,
        "network.dns.forceResolve": "127.0.0.1",
      },
    },
  },
};

export default defineConfig({
  testDir: "tests",
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  retries: 0,
  reporter: "list",
  use: { actionTimeout: 30_000, navigationTimeout: 60_000 },
  projects: [chromium, firefox],
});
