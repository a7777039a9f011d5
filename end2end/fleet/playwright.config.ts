// For `scripts/bench fleet`, which brings the servers.

import { defineConfig } from "@playwright/test";

import base from "../playwright.config";

export default defineConfig({ ...base, testDir: ".", outputDir: "../test-results", timeout: 600_000, retries: 0 });
