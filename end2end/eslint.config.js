import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/test-results"] },
  js.configs.recommended,
  {
    files: ["packaging/**/*.js"],
    languageOptions: { sourceType: "commonjs" },
    // The type checker knows Node's globals.
    rules: { "no-undef": "off" },
  },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    // Playwright reads a fixture's dependencies from its parameter, which may be `{}`.
    rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] },
  },
);
