// Diagnostics, as marks in the editor and as a list under it, each with its fix.

import { setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

import { element, find, prose } from "./dom.ts";
import { fileOf } from "./languages.ts";
import type { Diagnostic, Place, Position } from "./protocol.ts";

const LONGEST_LABEL = 24;

function offsetOf(doc: Text, { line, column }: Position): number {
  const { from, text } = doc.line(Math.min(line, doc.lines));
  let units = 0;
  for (let left = column - 1; left > 0 && units < text.length; left--) {
    units += (text.codePointAt(units) ?? 0) > 0xffff ? 2 : 1;
  }
  return from + units;
}

/** None for a place that is elsewhere, such as in an input. */
function rangeOf(doc: Text, place: Place | null): { from: number; to: number } | undefined {
  if (place?.file !== fileOf(doc.sliceString(0, 20_000))) return undefined;
  return { from: offsetOf(doc, place.start), to: offsetOf(doc, place.end) };
}

function fixOf(view: EditorView, { repair }: Diagnostic): { name: string; apply: () => void } | undefined {
  const { doc } = view.state;
  const changes = (repair?.edits ?? []).flatMap((edit) => {
    const range = rangeOf(doc, edit);
    return range ? [{ ...range, insert: edit.text }] : [];
  });
  if (!changes[0] || changes.length !== repair?.edits.length) return undefined;
  const text = changes[0].insert.trim();
  const isShort = changes.length === 1 && changes[0].from < changes[0].to && text.length <= LONGEST_LABEL;
  return {
    name: isShort ? (text ? `Change to ${text}` : "Remove") : "Apply the fix",
    apply() {
      // The ranges hold only for the text that was checked.
      if (view.state.doc === doc) view.dispatch({ changes, scrollIntoView: true });
      view.focus();
    },
  };
}

export function wording({ message, help, rule }: Diagnostic): HTMLElement {
  const advice = help ? [element("span", { className: "help" }, ...prose(help)), " "] : [];
  const name = element("span", { className: "rule" }, rule);
  return element("span", { className: "wording" }, element("span", {}, ...prose(message)), " ", ...advice, name);
}

function row(view: EditorView, diagnostic: Diagnostic): HTMLElement {
  const { location, severity } = diagnostic;
  const [range, fix] = [rangeOf(view.state.doc, location), fixOf(view, diagnostic)];
  const item = element("li", { className: severity }, element("span", { className: "severity" }, severity));
  if (range && location) {
    const onclick = () => {
      view.dispatch({ selection: { anchor: Math.min(range.from, view.state.doc.length) }, scrollIntoView: true });
      view.focus();
    };
    const { line, column } = location.start;
    item.append(element("button", { className: "place", onclick, ariaLabel: `Go to line ${line}` }, `${line}:${column}`));
  }
  item.append(wording(diagnostic));
  if (fix) item.append(element("button", { className: "fix", onclick: fix.apply }, fix.name));
  return item;
}

/** The diagnostics must be of the editor's present text. */
export function showProblems(view: EditorView, diagnostics: Diagnostic[]): void {
  const marks = diagnostics.flatMap((diagnostic) => {
    const [range, fix] = [rangeOf(view.state.doc, diagnostic.location), fixOf(view, diagnostic)];
    const { severity, message } = diagnostic;
    const renderMessage = () => wording(diagnostic);
    return range ? [{ ...range, severity, message, renderMessage, actions: fix ? [fix] : [] }] : [];
  });
  view.dispatch(setDiagnostics(view.state, marks));
  find("problems", HTMLUListElement).replaceChildren(...diagnostics.map((it) => row(view, it)));

  const counts = (["error", "warning"] as const).flatMap((severity) => {
    const count = diagnostics.filter((it) => it.severity === severity).length;
    return count ? [`${count} ${severity}${count > 1 ? "s" : ""}`] : [];
  });
  const status = find("status", HTMLElement);
  status.textContent = counts.join(", ") || "No problems";
  status.className = diagnostics.some((it) => it.severity === "error") ? "error" : counts[0] ? "warning" : "fine";
}
