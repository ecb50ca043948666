// jobc for tree-sitter. It accepts all that ../jobc.ebnf does, and leaves finer errors to jobc.
// After a change, run `tree-sitter generate` in this folder.

const LEVEL = {
  body: 0,
  or: 1,
  and: 2,
  with: 3,
  union: 4,
  merge: 5,
  compare: 6,
  bound: 7,
  fallback: 8,
  sum: 9,
  product: 10,
  sign: 11,
  suffix: 12,
};

const COMPARATORS = ["==", "!=", "<", "<=", ">", ">=", "=~", "!~"];

/** @type {[number, Rule][]} */
const OPERATORS = [
  [LEVEL.or, "||"],
  [LEVEL.and, "&&"],
  [LEVEL.with, "with"],
  [LEVEL.union, "|"],
  [LEVEL.merge, "&"],
  [LEVEL.compare, choice(...COMPARATORS, "in")],
  [LEVEL.fallback, "??"],
  [LEVEL.sum, choice("+", "-")],
  [LEVEL.product, choice("*", "/", "%")],
];

/** @type {(separator: Rule, rule: Rule) => Rule} */
const joined = (separator, rule) => seq(rule, repeat(seq(separator, rule)));

/** @type {(rule: Rule) => Rule} */
const inParentheses = (rule) => seq("(", optional(seq(joined(",", rule), optional(","))), ")");

/** @type {($: Rules, rule: Rule, last?: Rule) => Rule} */
const lines = ($, rule, last = rule) =>
  seq(repeat(","), repeat(seq(rule, choice($._newline, ","), repeat(","))), optional(last));

/**
 * A piece of a string, which wins over white space and comments.
 * @type {(rule: Rule) => Rule}
 */
const inString = (rule) => token.immediate(prec(1, rule));

export default grammar({
  name: "jobc",

  word: ($) => $.identifier,

  // See src/scanner.c. A line break that is no `_newline` is white space.
  externals: ($) => [$._newline, $._keyword_as_name],

  extras: ($) => [/[ \t\r\n]/, $.comment],

  supertypes: ($) => [$._expression],

  // A file is fields or one value, and `a.b`, `"a"`, `[a]` and `warn (a)` can start either.
  conflicts: ($) => [
    [$._segment, $._expression],
    [$.pattern, $._expression],
    [$._soft_keyword, $.assertion],
    [$._soft_keyword, $.failure],
    [$._soft_keyword, $.warning],
    [$._soft_keyword, $.unset],
  ],

  rules: {
    source_file: ($) => lines($, $._item, choice($._item, seq($._expression, repeat(",")))),

    _item: ($) =>
      choice(
        $.field,
        $.binding,
        $.assertion,
        $.failure,
        $.warning,
        $.if_item,
        $.for_item,
        $.unset,
        $.open,
      ),

    field: ($) => seq($.path, choice($._assignment, seq($._contract, optional($._assignment)))),
    _assignment: ($) => seq(choice("=", "?=", "+=", "-="), field("value", $._expression)),
    _contract: ($) => seq(":", field("contract", $._expression)),

    path: ($) => joined(".", $._segment),
    _segment: ($) => choice($._name, $.string, $.wildcard, $.pattern),
    wildcard: () => "*",
    pattern: ($) => seq("[", field("name", $._name), optional($._contract), "]"),

    binding: ($) =>
      seq("let", field("name", $._name), optional($._contract), "=", field("value", $._expression)),

    assertion: ($) => seq("assert", field("condition", $._expression), "else", $._message),
    failure: ($) => seq("fail", $._message),
    warning: ($) => seq("warn", $._message),
    _message: ($) =>
      seq(field("message", $._expression), optional(seq("at", field("at", $._expression)))),

    if_item: ($) =>
      seq(
        "if",
        field("condition", $._expression),
        field("then", $.record),
        optional(seq("else", field("else", choice($.if_item, $.record)))),
      ),
    for_item: ($) => seq($._loop, field("body", $.record)),
    _loop: ($) =>
      seq(
        "for",
        optional(seq(field("key", $._name), ",")),
        field("name", $._name),
        "in",
        field("source", $._expression),
      ),

    unset: ($) => seq("unset", $.path),
    open: () => "..",

    // As in jobc's own lexer, `null`, `true`, `false`, `self` and `super` are identifiers.
    _expression: ($) =>
      choice(
        $._name,
        $.number,
        $.string,
        $.record,
        $.list,
        $.parenthesized,
        $.conditional,
        $.function,
        $.import,
        $.binary,
        $.unary,
        $.bound,
        $.access,
        $.call,
        $.index,
        $.nullable,
      ),

    record: ($) => seq("{", lines($, $._item), "}"),

    list: ($) => seq("[", lines($, $._element), "]"),
    _element: ($) => choice($.for_element, $.if_element, $._expression),
    for_element: ($) => seq($._loop, "=>", field("body", $._element)),
    if_element: ($) => seq("if", field("condition", $._expression), "=>", field("body", $._element)),

    parenthesized: ($) => seq("(", repeat(seq($.binding, ",")), $._expression, ")"),

    conditional: ($) =>
      prec.right(
        LEVEL.body,
        seq(
          "if",
          field("condition", $._expression),
          "then",
          field("then", $._expression),
          "else",
          field("else", $._expression),
        ),
      ),

    function: ($) =>
      prec.right(
        LEVEL.body,
        seq("fn", $.parameters, optional($._contract), "=>", field("body", $._expression)),
      ),
    parameters: ($) => inParentheses($.parameter),
    parameter: ($) =>
      seq(
        field("name", $._name),
        optional($._contract),
        optional(seq("?=", field("default", $._expression))),
      ),

    import: ($) => seq("import", field("path", $.string), optional(seq("as", "text"))),

    binary: ($) =>
      choice(
        ...OPERATORS.map(([level, operator]) =>
          prec.left(
            level,
            seq(
              field("left", $._expression),
              field("operator", operator),
              field("right", $._expression),
            ),
          ),
        ),
      ),
    unary: ($) => prec(LEVEL.sign, seq(field("operator", choice("-", "!")), $._expression)),
    bound: ($) => prec(LEVEL.bound, seq(field("operator", choice(...COMPARATORS)), $._expression)),

    access: ($) =>
      prec(
        LEVEL.suffix,
        seq($._expression, choice(".", "?."), field("name", choice($._name, $.string))),
      ),
    call: ($) => prec(LEVEL.suffix, seq(field("function", $._expression), $.arguments)),
    arguments: ($) => inParentheses(choice($.named_argument, $._expression)),
    named_argument: ($) => seq(field("name", $._name), "=", field("value", $._expression)),
    index: ($) => prec(LEVEL.suffix, seq($._expression, "[", field("index", $._expression), "]")),
    nullable: ($) => prec(LEVEL.suffix, seq($._expression, "?")),

    string: ($) => choice($._short_string, $._long_string, $._raw_string),
    _short_string: ($) =>
      seq('"', repeat(choice(inString(/[^"\\\n]+/), $.escape, $.interpolation)), inString('"')),
    _long_string: ($) =>
      seq(
        /"""[ \t\r]*/,
        repeat(choice(inString(/[^\\\n]+|\n/), $.escape, $.interpolation)),
        token.immediate(prec(2, /\n[ \t]*"""/)),
      ),
    _raw_string: () => {
      const lineWithoutMark = /[ \t]*([^ \t'\n].*|''?([^'\n].*)?)?\n/;
      return token(choice(/'[^'\n]*'/, seq(/'''[ \t\r]*\n/, repeat(lineWithoutMark), /[ \t]*'''/)));
    },
    escape: () => inString(/\\(["\\/bfnrt]|u[0-9A-Fa-f]{4})/),
    interpolation: ($) => seq(alias(inString("\\("), "\\("), $._expression, ")"),

    _name: ($) =>
      choice(
        $.identifier,
        alias($._keyword_as_name, $.identifier),
        alias($._soft_keyword, $.identifier),
      ),
    _soft_keyword: () => choice("let", "assert", "fail", "warn", "unset"),

    identifier: () => /[A-Za-z_][A-Za-z0-9_]*(-[A-Za-z0-9_]+)*/,
    number: () => /[0-9][0-9_]*(\.[0-9][0-9_]*)?([eE][+-]?[0-9]+)?/,
    comment: () => /#.*/,
  },
});
