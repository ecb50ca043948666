import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";

import { JOBC, ROOT, attempt, read, run, scratch } from "./tools.ts";

const GRAMMAR = join(ROOT, "grammar/tree-sitter");
const CORPUS = resolve(ROOT, process.env.JOBC_CORPUS ?? "../shared/corpus", "accepted");

// tree-sitter would otherwise share one compiled parser between all clones.
const inGrammar = { cwd: GRAMMAR, env: { ...process.env, TREE_SITTER_LIBDIR: scratch() } };

const programsIn = (folder: string) => globSync(join(folder, "**/*.jl"));

const ownPrograms = run("git", ["ls-files", "-z", "*.jl"])
  .split("\0")
  .filter(Boolean)
  .map((name) => join(ROOT, name));

/** The files that jobc's own parser takes. Formatting reads nothing but the syntax. */
function wellFormed(files: string[]): string[] {
  const { stderr } = attempt(JOBC, ["fmt", "--check", "--error-format", "short", ...files]);
  const refused = new Set(stderr.match(/^.*?(?=:\d+:\d+: error: )/gm));
  return files.filter((file) => !refused.has(file));
}

function assertParsed(files: string[], atLeast: number): void {
  assert.ok(files.length >= atLeast, `only ${files.length} files`);
  const { status, stdout, stderr } = attempt("tree-sitter", ["parse", "-q", ...files], inGrammar);
  const first = files.find((file) => stdout.startsWith(file));
  assert.equal(status, 0, `${stdout}${stderr}${first ? read(first) : ""}`);
}

test("the generated parser is fresh", () => {
  const fresh = scratch();
  run("tree-sitter", ["generate", "--output", fresh], inGrammar);
  const generated = globSync("**/*.*", { cwd: fresh });
  assert.ok(generated.includes("parser.c"));
  const stale = generated.filter((name) => read(fresh, name) !== read(GRAMMAR, "src", name));
  assert.deepEqual(stale, [], "run `tree-sitter generate` in grammar/tree-sitter");
});

test("the trees in test/corpus have their shapes", () => {
  run("tree-sitter", ["test"], inGrammar);
});

test("every program in the repository parses", (context) => {
  const files = wellFormed(ownPrograms);
  context.diagnostic(`${files.length} of ${ownPrograms.length} files are well formed`);
  assertParsed(files, ownPrograms.length * 0.8);
});

test("every imported job parses", { skip: !existsSync(CORPUS) }, (context) => {
  const imported = scratch();
  run(JOBC, ["import", CORPUS, "--lenient", "--out-dir", imported]);
  context.diagnostic(`${programsIn(imported).length} jobs`);
  assertParsed(programsIn(imported), globSync(join(CORPUS, "**/*.nomad.hcl")).length);
});

test("a program that is changed at random parses if jobc takes it", (context) => {
  let seed = Number(process.env.SEED ?? 1);
  const below = (limit: number) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  const words = "if then else for in with fn import let assert fail warn unset at as text self a-b";
  const marks = `, . ? ?. ?? = ?= -= : - * & < ! () [] {} "" '' \\(a) """ '''`;
  const pieces = [...`${words} ${marks}`.split(" "), "", " ", "\n", "\n", "\r\n", " # a\n\n"];

  const cases = read(GRAMMAR, "test/corpus/syntax.txt").matchAll(/^=+\n([^]*?)^---/gm);
  const programs = [...cases].map(([, text]) => text.split(/^=+\n/m)[1]);
  const mutants: Record<string, string> = {};
  for (let number = 0; number < 5000; number++) {
    const tokens = programs[below(programs.length)].split(/(\w+|\s)/).filter(Boolean);
    for (let changes = 1 + below(2); changes > 0; changes--) {
      tokens.splice(below(tokens.length), below(2), pieces[below(pieces.length)]);
    }
    mutants[`${number}.jl`] = tokens.join("");
  }
  const files = wellFormed(programsIn(scratch(mutants)));
  context.diagnostic(`${files.length} are well formed`);
  assertParsed(files, 500);
});
