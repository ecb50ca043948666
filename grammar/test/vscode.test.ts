import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

import { isJobcFile } from "../vscode/src/project.ts";
import { read, scratch } from "./tools.ts";

const wasm = new URL(import.meta.resolve("vscode-oniguruma/release/onig.wasm"));
await oniguruma.loadWASM(readFileSync(wasm));
const { contributes } = JSON.parse(read("grammar/vscode/package.json"));
const [{ scopeName, path }] = contributes.grammars;
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(read("grammar/vscode", path)),
}).loadGrammar(scopeName);

/** The text, with « and » around each piece whose innermost scope starts with `prefix`. */
function marked(text: string, prefix: string): string {
  assert.ok(grammar);
  let state = textmate.INITIAL;
  const lines = text.split("\n").map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    const pieces = tokens.map(({ startIndex, endIndex, scopes }) => {
      const piece = line.slice(startIndex, endIndex);
      return scopes.at(-1)?.startsWith(prefix) ? `«${piece}»` : piece;
    });
    return pieces.join("").replaceAll("»«", "");
  });
  return lines.join("\n");
}

/** Each scope, and programs in which exactly the text between « and » has it. */
const SCOPES: Record<string, string[]> = {
  "keyword.control": [
    "a = «if» b «in» c «then» d «else» e «with» f",
    "[«for» x «in» xs => x]",
    'a = «import» "b"« as text»',
    "if = a.then, with.in: Int, else ?= for-each + plug-in + iffy",
    "«if» a «in» b «then» == 1 «else» ..",
  ],
  "keyword.other": [
    '«assert» a else "b" «at» c.d',
    '{ «warn» "a", «unset» b }',
    '«fail» "a" «at» b, fail = 1, fail -= [c], d = fail',
    "warn = at, assert: Bool, a = unset, b = if at then f(c, warn) else that c",
  ],
  "keyword.operator": ["a-b «?=» c «-» d «??» e?.f «=~» g, «..»", "a «-=» b, c«-=»d"],
  storage: ["«let» a = «fn»(b) => b", "let = outlet, fn: Int", "a = («let» b = 1, b)"],
  "variable.language": ["a = «self».b with { c = «super» + superb }"],
  "variable.other.property": ["«job».«my-shop».«count» = a.«b» == c", "«if» = 1, «in»: Int, «for» -= a"],
  "entity.name.function": ["a = «f»(b) + std.«join»(c)"],
  "support.type": ["a: «List»(«Int»), PORT = 1"],
  "constant.numeric": ["a1 = «1_000» + «2.5e-3» - b-2"],
  "constant.language": ["a = [«null», «true», «false», nullable, true-ish]"],
  "constant.character.escape": ['a = "«\\n»b«\\u00e9\\\\»(c)" + \'\\n\''],
  invalid: ['a = "«\\d»"'],
  "comment.line.documentation": ["«## a»\n# b"],
  comment: ['a = "#" «# "b»\nc = 1'],
  string: [
    'a = «"b »\\(f(c) + «"d"»)« ${e}"» + g',
    "a = «'\\(b) \"'» + c",
    'a = «"""»\n«  b """ # »\\(c)\n«  """» + d',
    "a = «'''»\n«  b ''' \\(c)»\n«  '''» + d",
    'a = «"never closed»\nb = 1',
  ],
};

for (const [scope, programs] of Object.entries(SCOPES)) {
  test(`TextMate finds ${scope}`, () => {
    for (const program of programs) {
      assert.equal(marked(program.replaceAll(/[«»]/g, ""), scope), program);
    }
  });
}

test("a line is indented after an open bracket, a bare `=` or the mark of a long string", () => {
  const { indentationRules, onEnterRules } = JSON.parse(
    read("grammar/vscode", contributes.languages[0].configuration),
  );
  const patterns: Record<string, string> = { ...indentationRules, long: onEnterRules[0].beforeText };
  const lines: Record<string, string[]> = {
    "a = f({": ["increaseIndentPattern"],
    "a = [ # b": ["increaseIndentPattern"],
    "  } else {": ["increaseIndentPattern", "decreaseIndentPattern"],
    "  ])": ["decreaseIndentPattern"],
    "let f = fn(a) =>": ["indentNextLinePattern"],
    "a ?=": ["indentNextLinePattern"],
    'data = """': ["long"],
    '  """': [],
    "a = { b = 1 }": [],
    "a = 1 # {": [],
  };
  for (const [line, expected] of Object.entries(lines)) {
    const matching = Object.keys(patterns).filter((name) => new RegExp(patterns[name]).test(line));
    assert.deepEqual(matching, expected, line);
  }
});

test("the extension claims .jl only under a jobc.toml", () => {
  const folder = scratch({ "project/jobc.toml": "" });
  assert.ok(isJobcFile(join(folder, "project/deep/down/shop.jl")));
  assert.ok(!isJobcFile(join(folder, "project/notes.md")));
  assert.ok(!isJobcFile(join(folder, "plot.jl")));
  assert.deepEqual(contributes.languages[0].extensions, undefined);
});
