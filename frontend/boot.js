// Loads the WASM and hands it each island. The build puts the files' hashed names in.
import * as app from "./frontend.js";

function hydrate(selector) {
  for (const island of document.querySelectorAll(selector)) {
    app[island.dataset.component](island);
  }
}

await app.default({ module_or_path: new URL("./frontend_bg.wasm", import.meta.url) });
app.hydrate();
hydrate("leptos-island");
// The pane sends this event when it has loaded another page, whose islands need hydrating.
addEventListener("islands", () => hydrate(".pane-body leptos-island"));
document.documentElement.dataset.hydrated = "true";
