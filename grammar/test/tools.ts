// These tests need `tree-sitter`, `nvim`, `hx` and `cc` on PATH, and the binary to test in JOBC.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import type { SpawnSyncOptions } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after } from "node:test";

export const ROOT = resolve(import.meta.dirname, "../..");
export const JOBC = resolve(ROOT, process.env.JOBC ?? "target/debug/jobc");

export function read(...path: string[]): string {
  return readFileSync(resolve(ROOT, ...path), "utf8");
}

/** A folder with these files, which is removed after the test. */
export function scratch(files: Record<string, string> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "jobc-grammar-"));
  after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** What a command prints, whatever its exit status. */
export function attempt(command: string, args: string[], options: SpawnSyncOptions = {}) {
  const limits = { timeout: 300_000, maxBuffer: 1 << 28 };
  const result = spawnSync(command, args, { cwd: ROOT, ...limits, ...options, encoding: "utf8" });
  assert.ifError(result.error);
  return result;
}

/** What a command prints. It must succeed. */
export function run(command: string, args: string[], options: SpawnSyncOptions = {}): string {
  const { status, stdout, stderr } = attempt(command, args, options);
  assert.equal(status, 0, `${command} failed:\n${stdout}${stderr}`);
  return stdout;
}
