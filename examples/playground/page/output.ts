// The right-hand pane: the JSON, the rendered templates, or the import.

import { acknowledge, copy, element, find } from "./dom.ts";
import { coloured } from "./languages.ts";
import { wording } from "./problems.ts";
import type { Diagnostic, Output } from "./protocol.ts";

export type View = "json" | "templates" | "import";

/** Colouring and laying out more would hold up the page. "Copy" still gives all. */
const MOST_CHARACTERS = 100_000;
const MOST_TEXTS = 100;

const results = find("results", HTMLElement);
const notes = find("notes", HTMLElement);

export function showNote(text: string): void {
  notes.replaceChildren(element("p", {}, text));
}

export function clearOutput(): void {
  notes.replaceChildren();
  results.replaceChildren();
}

function section(view: View, title: string, text: string, room: number, edit: (text: string) => void): HTMLElement {
  const copier = element("button", { ariaLabel: `Copy ${title}` }, "Copy");
  copier.onclick = async () => acknowledge(copier, (await copy(text)) ? "Copied" : "Not allowed");
  const editor = view === "import" ? [element("button", { onclick: () => edit(text) }, "Edit this")] : [];
  const shown = text.slice(0, room);
  const code = view === "templates" ? element("pre", {}, shown) : coloured(shown, view === "json" ? "job.json" : "job.jl");
  const rest = shown === text ? [] : [element("p", { className: "cut" }, "This is cut short. Copy gives all of it.")];
  return element("article", {}, element("header", {}, element("h2", {}, title), ...editor, copier), code, ...rest);
}

/** `known` are the diagnostics that the editor already shows. `edit` puts a text in the editor. */
export function showOutput(view: View, output: Output, known: Diagnostic[], edit: (text: string) => void): void {
  // An import repeats some errors as warnings.
  const isNew = ({ message, severity }: Diagnostic) =>
    !known.some((it) => it.message === message && (it.severity === severity || it.severity === "error"));
  const news = output.diagnostics.filter(isNew);
  notes.replaceChildren(...news.map((it) => element("p", { className: it.severity }, wording(it))));
  // The last good result stays in sight, so that the pane does not flicker at each key.
  results.inert = !output.texts;
  if (!output.texts) {
    const note = results.hasChildNodes() ? "This is out of date until the errors are mended." : "Mend the errors to see this.";
    if (news.length === 0) showNote(note);
    return;
  }
  const texts = output.texts.slice(0, MOST_TEXTS);
  results.replaceChildren(...texts.map(([title, text]) => section(view, title, text, MOST_CHARACTERS / texts.length, edit)));
  if (texts.length === 0) showNote("No task here has a template.");
  if (texts.length < output.texts.length) showNote(`These are the first ${texts.length} of ${output.texts.length}.`);
}
