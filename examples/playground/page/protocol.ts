// What the page asks of `src/lib.rs`, and the JSON that it gets back.

/** All that a result depends on, and all that a link holds. */
export interface Draft {
  text: string;
  inputs: Record<string, string>;
  /** Empty for no version. */
  nomad: string;
  /** What the cluster holds, as YAML, for the templates. */
  sample: string;
}

export interface Request extends Draft {
  question: keyof Answers;
  file: string;
  /** The cursor, in bytes of UTF-8. */
  offset: number;
}

export type Reply = { answer: unknown } | { error: string };

export interface Answers {
  inputs: Input[] | null;
  check: Diagnostic[];
  json: Output;
  templates: Output;
  import: Output;
  format: string | null;
  complete: { about: Description; bytes: Bytes }[];
  hover: { about: Description; bytes: Bytes; values: string[] } | null;
}

export interface Output {
  texts: [title: string, text: string][] | null;
  diagnostics: Diagnostic[];
}

export interface Input {
  name: string;
  contract: string;
  default: string | null;
  doc: string;
  is_required: boolean;
  is_secret: boolean;
  choices: (string | number | boolean)[];
}

export interface Diagnostic {
  severity: "error" | "warning";
  rule: string;
  message: string;
  help: string | null;
  location: Place | null;
  repair: { edits: (Place & { text: string })[] } | null;
}

export interface Place {
  file: string;
  start: Position;
  end: Position;
}

/** Both numbers start at 1, and columns count code points. */
export interface Position {
  line: number;
  column: number;
}

export interface Bytes {
  start: number;
  end: number;
}

export interface Description {
  name: string;
  signature: string;
  doc: string;
}
