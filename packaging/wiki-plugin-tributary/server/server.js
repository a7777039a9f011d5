// Tells a Tributary of each save, fork and deletion. CommonJS, since older wiki servers load nothing else.

const http = require("node:http");
const https = require("node:https");

const TIMEOUT_MS = 5000;
/** Tributary reads no more pages than this for one ping. Its sitemap tells of the rest. */
const MOST_SLUGS = 10;
/** By method: the addresses at which a page changes. */
const CHANGES = new Map([
  ["PUT", /^\/page\/([a-z0-9-]+)\/action(?:\?|$)/i],
  ["DELETE", /^\/([a-z0-9-]+)\.json(?:\?|$)/],
]);

/**
 * @typedef {{ tributary?: unknown, restricted?: unknown, farm?: unknown, url: string }} Settings
 * @typedef {import("node:events").EventEmitter & { isWorking(): boolean }} Sitemap
 * @typedef {(request: http.IncomingMessage, response: http.ServerResponse, next?: unknown) => void} Handler
 * @typedef {{ handle: Handler, sitemaphandler: Sitemap }} App
 */

/** A farm is one process, so what is wrong is logged once for all its wikis. */
let lastTrouble = "";

/** @param {string} trouble Empty when all is well. */
function report(trouble) {
  if (trouble && trouble !== lastTrouble) console.warn(`wiki-plugin-tributary: ${trouble}`);
  lastTrouble = trouble;
}

/**
 * @param {unknown} setting
 * @returns {URL | undefined}
 */
function pingAddress(setting) {
  if (typeof setting === "string" && /^https?:\/\//i.test(setting.trim())) {
    try {
      return new URL(`${setting.trim().replace(/\/+$/, "")}/ping`);
    } catch {
      // It is reported below.
    }
  }
  report(`"tributary" must be an address such as "https://tributary.example.org", not ${JSON.stringify(setting)}`);
  return undefined;
}

/**
 * Never rejects.
 * @param {URL} address
 * @param {URLSearchParams} form
 * @returns {Promise<string>} What went wrong, or nothing.
 */
function post(address, form) {
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const options = { method: "POST", headers, agent: false, signal: AbortSignal.timeout(TIMEOUT_MS) };
  return new Promise((done) => {
    const request = (address.protocol === "https:" ? https : http).request(address, options, (response) => {
      response.destroy();
      done(response.statusCode === 200 ? "" : `${address.origin} answered a ping with HTTP ${response.statusCode}`);
    });
    request.on("error", (error) => done(`${address.origin} could not be pinged: ${error.message}`));
    request.end(form.toString());
  });
}

/**
 * One wiki's pings go one at a time, so a Tributary that hangs holds one socket of it.
 * @param {URL} address
 * @param {Sitemap} sitemap
 * @returns {(wiki: string, slug: string) => Promise<void>}
 */
function teller(address, sitemap) {
  /** @type {Set<string>} */
  const waiting = new Set();
  let isTelling = false;
  return async (wiki, slug) => {
    if (waiting.size < MOST_SLUGS) waiting.add(slug);
    if (isTelling) return;
    isTelling = true;
    while (waiting.size > 0) {
      // Tributary asks for the sitemap at once.
      if (sitemap.isWorking()) await new Promise((written) => sitemap.once("finished", written));
      const form = new URLSearchParams({ url: wiki });
      waiting.forEach((named) => form.append("slug", named));
      waiting.clear();
      report(await post(address, form));
    }
    isTelling = false;
  };
}

/**
 * The server has no event for a save, and its routes are in place before any plugin starts. So this
 * watches its answers: once one has gone out, the page is written and its author no longer waits.
 * @param {{ argv: Settings, app: App }} wiki
 */
function startServer({ argv, app }) {
  const isRestricted = argv.restricted !== undefined && argv.restricted !== null;
  const address = argv.tributary && !isRestricted ? pingAddress(argv.tributary) : undefined;
  if (!address) return;
  const [tell, handle] = [teller(address, app.sitemaphandler), app.handle.bind(app)];
  // On a farm `argv.url` lacks the port, and left unset it says localhost.
  const knowsItsAddress = !argv.farm && new URL(argv.url).hostname !== "localhost";
  app.handle = (request, response, next) => {
    const slug = CHANGES.get(request.method ?? "")?.exec(request.url ?? "")?.[1];
    if (slug) {
      const wiki = knowsItsAddress ? argv.url : `http://${request.headers.host}`;
      response.once("finish", () => {
        if (response.statusCode === 200) tell(wiki, slug).catch((error) => report(String(error)));
      });
    }
    handle(request, response, next);
  };
}

module.exports = { startServer };
