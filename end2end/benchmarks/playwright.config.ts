// For `scripts/bench`, which brings the servers.

import { defineConfig } from "@playwright/test";

import base, { chromium } from "../playwright.config";

export default defineConfig({ ...base, testDir: ".", outputDir: "../test-results", timeout: 600_000, projects: [chromium] });
