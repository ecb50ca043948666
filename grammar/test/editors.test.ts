// Sets real editors up with the lines of docs/editors.md, in a home folder of their own.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";

import { JOBC, read, run, scratch } from "./tools.ts";

function block(editor: string, language: string): string {
  const sections = read("docs/editors.md").split(/^## /m);
  const section = sections.find((text) => text.startsWith(`${editor}\n`));
  const lines = section?.match(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "m"))?.[1];
  assert.ok(lines, `no ${language} block for ${editor}`);
  return lines;
}

function setUp(editor: string, files: Record<string, string>) {
  const home = scratch({ "project/jobc.toml": "", ...files });
  const env = { HOME: home, PATH: `${dirname(JOBC)}:${process.env.PATH}` };
  run("bash", ["-euc", block(editor, "sh")], { env });
  return { home, env };
}

test("Neovim", async (context) => {
  const { home, env } = setUp("Neovim", { ".config/nvim/init.lua": block("Neovim", "lua") });
  const script = join(import.meta.dirname, "neovim.lua");
  const args = ["--headless", "-u", join(home, ".config/nvim/init.lua"), "-l", script];
  for (const [, name] of read(script).matchAll(/^function scenes\.(\w+)/gm)) {
    await context.test(name.replaceAll("_", " "), () => {
      run("nvim", [...args, name], { cwd: home, env });
    });
  }
});

test("Helix finds the server, the parser and the queries", () => {
  const { home, env } = setUp("Helix", { "project/.helix/languages.toml": block("Helix", "toml") });
  for (const language of ["jobc", "nomad"]) {
    const health = run("hx", ["--health", language], { cwd: join(home, "project"), env });
    for (const found of [/✓ jobc/, /parser: ✓/, /Highlight queries: ✓/, /Indent queries: ✓/]) {
      assert.match(stripVTControlCharacters(health), found);
    }
  }
});
