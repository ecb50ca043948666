// Tells `.jl` from Nomad's HCL and JSON, and colours and indents each. Only jobc judges the text.

import { StreamLanguage, type StringStream } from "@codemirror/language";
import { classHighlighter, highlightCode } from "@lezer/highlight";

import { element } from "./dom.ts";

export type File = "job.jl" | "job.nomad.hcl" | "job.json";

const COMMENTS = /^(?:\s|(?:#|\/\/).*|\/\*[^]*?\*\/)*/;

/** HCL starts with a block, which `.jl` does not have. */
export function fileOf(text: string): File {
  const code = text.slice(0, 20_000).replace(COMMENTS, "");
  if (/^(?:(?:job|variable) +["\w]|(?:locals|variables) *\{|\w+ +"[^"\n]*" *\{)/.test(code)) return "job.nomad.hcl";
  return /^\{\s*"\w+"\s*:/.test(code) ? "job.json" : "job.jl";
}

/** What is open, the innermost first: a bracket or a string, with the mark that closes it. */
interface Open {
  closer: string;
  kind: "bracket" | "hole" | "string" | "heredoc";
  depth: number;
  outer: Open | null;
}

interface State {
  open: Open | null;
}

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const NAME = /^[A-Za-z_]\w*(?:-\w+)*/;
const KEYWORD = /^(?:if|then|else|for|in|with|fn|import|let|assert|warn|fail|unset|super|as|at)$/;

function enter(state: State, kind: Open["kind"], closer: string): void {
  state.open = { kind, closer, depth: (state.open?.depth ?? 0) + 1, outer: state.open };
}

function readString(stream: StringStream, state: State, open: Open, isHcl: boolean): string {
  const isClosed =
    open.kind === "heredoc"
      ? stream.sol() && stream.string.trim() === open.closer && stream.match(/.*/)
      : stream.match(open.closer);
  if (isClosed) {
    state.open = open.outer;
    return "string";
  }
  const hasEscapes = open.closer.startsWith('"');
  if (hasEscapes && !isHcl && stream.match("\\(")) {
    enter(state, "hole", ")");
    return "string.special";
  }
  // What Nomad fills in later stands out too.
  if (stream.match(/^(?:\$\{[^{}]*\}|\{\{[^{}]*\}\})/) || (hasEscapes && stream.match(/^\\./))) return "string.special";
  stream.next();
  stream.eatWhile(/[^"'\\${]/);
  return "string";
}

function readWord(stream: StringStream, isHcl: boolean): string {
  const word = stream.current();
  const before = stream.string.slice(Math.max(0, stream.start - 80), stream.start);
  if (stream.match(/^(?:\.[\w*-]*)* *(?:[?+-]?=(?![=~>])|:)/, false)) return "propertyName";
  if (before.endsWith(".")) return stream.match(/^\.[^=]*" *=/, false) ? "propertyName" : "variableName";
  if (KEYWORD.test(word) || (isHcl && !before.trim() && stream.match(/^ *["{]/, false))) return "keyword";
  if (/^(?:true|false|null)$/.test(word)) return "atom";
  if (!before.trim() && stream.match(/^(?:\.[\w-]+)*\."/, false)) return "propertyName";
  return /^[A-Z]/.test(word) ? "typeName" : "variableName";
}

function readCode(stream: StringStream, state: State, isHcl: boolean): string | null {
  if (stream.eatSpace()) return null;
  if (stream.match(isHcl ? /^(?:(?:#|\/\/).*|\/\*.*?\*\/)/ : /^#.*/)) return "comment";
  if (stream.match(/^"[^"\\]*"(?=:)/)) return "propertyName";
  if (stream.match(isHcl ? /^"/ : /^(?:"""|'''|"|')/)) {
    enter(state, "string", stream.current());
    return "string";
  }
  if (isHcl && stream.match(/^<<-?\w+$/)) {
    enter(state, "heredoc", stream.current().replace(/^<<-?/, ""));
    return "string";
  }
  if (stream.match(/^\d[\d_]*(?:\.\d+)?(?:[eE][+-]?\d+)?/)) return "number";
  if (stream.match(NAME)) return readWord(stream, isHcl);
  const [mark, open] = [stream.next() ?? "", state.open];
  const closer = CLOSERS[mark];
  if (closer) enter(state, "bracket", closer);
  else if (mark === open?.closer) state.open = open.outer;
  return open?.kind === "hole" && mark === ")" ? "string.special" : "punctuation";
}

function define(isHcl: boolean): StreamLanguage<State> {
  const isInString = (open: Open | null): open is Open => open?.kind === "string" || open?.kind === "heredoc";
  return StreamLanguage.define<State>({
    startState: () => ({ open: null }),
    token(stream, state) {
      // A short string that is left open ends with its line.
      if (stream.sol() && state.open?.kind === "string" && state.open.closer.length === 1) state.open = state.open.outer;
      return isInString(state.open) ? readString(stream, state, state.open, isHcl) : readCode(stream, state, isHcl);
    },
    indent({ open }, line, { unit }) {
      if (open?.kind === "string" || open?.kind === "heredoc") return null;
      return open ? (open.depth - Number(line.startsWith(open.closer))) * unit : 0;
    },
    languageData: {
      commentTokens: { line: "#" },
      indentOnInput: /^\s*[}\])]$/,
      closeBrackets: { brackets: ["(", "[", "{", '"', '"""'] },
    },
  });
}

const [jl, hcl] = [define(false), define(true)];

export function languageOf(file: File): StreamLanguage<State> {
  return file === "job.jl" ? jl : hcl;
}

/** Code with the editor's colours. */
export function coloured(code: string, file: File): HTMLElement {
  const block = element("pre");
  const put = (text: string, className: string) => block.append(className ? element("span", { className }, text) : text);
  highlightCode(code, languageOf(file).parser.parse(code), classHighlighter, put, () => block.append("\n"));
  return block;
}
