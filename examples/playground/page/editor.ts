// CodeMirror, with jobc's completion and hover.

import { autocompletion, closeBrackets, closeBracketsKeymap, type CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { nextDiagnostic } from "@codemirror/lint";
import { Compartment, EditorState, type Text } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  EditorView,
  highlightActiveLineGutter,
  hoverTooltip,
  keymap,
  lineNumbers,
  type Tooltip,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import { element, prose } from "./dom.ts";
import { ask } from "./jobc.ts";
import { coloured, fileOf, languageOf } from "./languages.ts";
import type { Bytes, Description, Draft } from "./protocol.ts";

const LONGEST_HOVER = 4000;

/** What opens the list unasked: a word, a member, a string's opening quote, or the `${` and `$` in a string. */
const WANTS_COMPLETION = /(?:[\w.$]|\$\{|[=[,( ]")$/;

/** jobc counts bytes of UTF-8, and CodeMirror units of UTF-16. */
function utf8(doc: Text, end?: number): Uint8Array {
  return new TextEncoder().encode(doc.sliceString(0, end).replace(/^\uFEFF/, " "));
}

function rangeOf(doc: Text, { start, end }: Bytes): { from: number; to: number } {
  const bytes = utf8(doc);
  const units = (offset: number) => new TextDecoder().decode(bytes.subarray(0, offset)).length;
  return { from: units(start), to: units(end) };
}

function describe({ name, signature, doc }: Description, values: string[] = []): HTMLElement {
  const code = (text: string) => (text ? [coloured(text.slice(0, LONGEST_HOVER), "job.jl")] : []);
  const lines = doc.slice(0, LONGEST_HOVER).split("\n");
  const isExample = (line: string) => line.startsWith("    ");
  const words = lines.filter((line) => !isExample(line)).join(" ");
  const examples = lines.filter(isExample).map((line) => line.slice(4));
  const paragraph = words.trim() ? [element("p", {}, ...prose(words))] : [];
  const parts = [code(name + signature), paragraph, code(examples.join("\n")), code(values.join("\n"))];
  return element("div", { className: "about" }, ...parts.flat());
}

/** `draft` gives the inputs and the version to ask with. */
export function createEditor(parent: HTMLElement, draft: () => Draft, onChange: () => void): EditorView {
  // A failure is left for the list of problems to report.
  const askAt = <Question extends "complete" | "hover">(question: Question, doc: Text, position: number) =>
    ask(question, draft(), () => view.state.doc !== doc, utf8(doc, position).length).catch(() => null);

  const complete: CompletionSource = async (context) => {
    if (!context.explicit && !context.matchBefore(WANTS_COMPLETION)) return null;
    context.addEventListener("abort", () => undefined, { onDocChange: true });
    const found = await askAt("complete", context.state.doc, context.pos);
    if (!found?.[0]) return null;
    return {
      from: rangeOf(context.state.doc, found[0].bytes).from,
      validFor: /^[\w-]*$/,
      options: found.map(({ about, bytes }, rank) => ({
        label: about.name,
        detail: about.signature.replace(/^[: ]+/, ""),
        sortText: String(rank).padStart(5, "0"),
        info: about.doc ? () => describe(about) : undefined,
        // The rest of a word after the cursor gives way too.
        apply(editor: EditorView, _: unknown, from: number, to: number) {
          const rest = Math.max(0, rangeOf(context.state.doc, bytes).to - context.pos);
          const changes = { from, to: Math.min(to + rest, editor.state.doc.length), insert: about.name };
          editor.dispatch({ changes, selection: { anchor: from + about.name.length }, userEvent: "input.complete" });
        },
      })),
    };
  };

  const hover = async ({ state }: EditorView, position: number): Promise<Tooltip | null> => {
    const found = await askAt("hover", state.doc, position);
    if (!found) return null;
    const range = rangeOf(state.doc, found.bytes);
    // A template's text has no range of its own, and without one the least move of the pointer closes its tooltip.
    const { from, to } = range.from < range.to ? range : (state.wordAt(position) ?? range);
    return { pos: from, end: to, create: () => ({ dom: describe(found.about, found.values) }) };
  };

  // CodeMirror drops a tooltip that it awaits at any redraw, so the key's tooltip is awaited here.
  let ready: Tooltip | null | undefined;
  const hoverAtCursor = () => {
    const { doc, selection } = view.state;
    void hover(view, selection.main.head).then((tooltip) => {
      if (view.state.doc !== doc || !view.state.selection.eq(selection)) return;
      ready = tooltip;
      activateHover(view, selection.main.head, 1, { until: (it) => it.docChanged || Boolean(it.selection) });
      ready = undefined;
    });
    return true;
  };
  const closeHover = () => {
    view.dispatch({ effects: closeHoverTooltips });
    return false;
  };

  const language = new Compartment();
  const followLanguage = EditorState.transactionExtender.of(({ docChanged, newDoc, startState }) => {
    const wanted = docChanged && languageOf(fileOf(newDoc.sliceString(0, 20_000)));
    return wanted && wanted !== language.get(startState) ? { effects: language.reconfigure(wanted) } : null;
  });

  const view: EditorView = new EditorView({
    parent,
    extensions: [
      language.of(languageOf("job.jl")),
      followLanguage,
      syntaxHighlighting(classHighlighter),
      lineNumbers(),
      EditorView.lineWrapping,
      highlightActiveLineGutter(),
      history(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      autocompletion({ override: [complete], icons: false }),
      hoverTooltip((_, position) => (ready === undefined ? hover(view, position) : ready), { hideOnChange: true }),
      // Tab is left to the browser, so that the keyboard can leave the editor.
      keymap.of([
        { key: "F8", run: nextDiagnostic },
        { key: "Mod-i", run: hoverAtCursor },
        { key: "Escape", run: closeHover },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": "Source" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ],
  });
  return view;
}

export function replaceText(view: EditorView, text: string): void {
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: text },
    selection: { anchor: 0 },
    scrollIntoView: true,
  });
}
