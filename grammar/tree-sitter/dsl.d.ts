// The part of tree-sitter's DSL that grammar.js uses. The npm package that declares all of it
// also downloads a second copy of the command.

type Rule = string | RegExp | { readonly type: string };
type Rules = Record<string, Rule>;

declare function grammar(definition: {
  name: string;
  word: ($: Rules) => Rule;
  externals: ($: Rules) => Rule[];
  extras: ($: Rules) => Rule[];
  supertypes: ($: Rules) => Rule[];
  conflicts: ($: Rules) => Rule[][];
  rules: Record<string, ($: Rules) => Rule>;
}): unknown;

declare function alias(rule: Rule, name: Rule): Rule;
declare function choice(...rules: Rule[]): Rule;
declare function field(name: string, rule: Rule): Rule;
declare function optional(rule: Rule): Rule;
declare function repeat(rule: Rule): Rule;
declare function seq(...rules: Rule[]): Rule;

type Ranked = (level: number, rule: Rule) => Rule;
declare const prec: Ranked & Record<"left" | "right" | "dynamic", Ranked>;
declare const token: ((rule: Rule) => Rule) & { immediate(rule: Rule): Rule };
