import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["vscode/dist"]),
  js.configs.recommended,
  typescript.configs.strict,
  // tsc knows the DSL's globals from dsl.d.ts.
  { files: ["tree-sitter/grammar.js"], rules: { "no-undef": "off" } },
);
