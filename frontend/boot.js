// Loads the WASM and hands it each island. The build puts the files' hashed names in.
import * as app from "./frontend.js";

await app.default({ module_or_path: "./frontend_bg.wasm" });
app.hydrate();
for (const island of document.querySelectorAll("leptos-island")) {
  app[island.dataset.component](island);
}
document.documentElement.dataset.hydrated = "true";
