// Wires the page together: each change asks jobc again, and shows what it answers.

import { acknowledge, copy, find } from "./dom.ts";
import { createEditor, replaceText } from "./editor.ts";
import { examples } from "./examples.ts";
import { Inputs } from "./inputs.ts";
import { ask } from "./jobc.ts";
import { fileOf } from "./languages.ts";
import { fromFragment, toDraft, toFragment } from "./link.ts";
import { clearOutput, showNote, showOutput, type View } from "./output.ts";
import { showProblems } from "./problems.ts";
import type { Diagnostic, Draft } from "./protocol.ts";

const PAUSE_MILLISECONDS = 150;
const STORAGE_KEY = "jobc-draft";

const main = find("main", HTMLElement);
const notice = find("notice", HTMLElement);
const example = find("example", HTMLSelectElement);
const nomad = find("nomad", HTMLSelectElement);
const sample = find("sample", HTMLTextAreaElement);
const views = find("views", HTMLFormElement).elements.namedItem("view") as RadioNodeList;
const inputs = new Inputs(edited);
const editor = createEditor(find("editor", HTMLElement), draft, edited);

/** Counts the changes, so that the answer to an old question is dropped. */
let revision = 0;

function draft(): Draft {
  return { text: editor.state.doc.toString(), inputs: inputs.values(), nomad: nomad.value, sample: sample.value };
}

function withoutSecrets(): Draft {
  return { ...draft(), inputs: inputs.values((input) => !input.is_secret) };
}

function open(opened: Draft): void {
  inputs.reset(opened.inputs);
  nomad.value = opened.nomad;
  if (nomad.selectedIndex < 0) nomad.value = "";
  sample.value = opened.sample;
  clearOutput();
  replaceText(editor, opened.text);
  edited();
}

function edited(): void {
  const { text } = draft();
  example.value = [...examples].find(([, it]) => it.text === text)?.[0] ?? "";
  find("file", HTMLElement).textContent = fileOf(text);
  find("format", HTMLButtonElement).hidden = fileOf(text) !== "job.jl";
  notice.hidden = true;
  // A link that stayed in the address bar would undo this change at a reload.
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  refreshSoon();
}

function refreshSoon(): void {
  const own = ++revision;
  main.ariaBusy = "true";
  setTimeout(() => void refresh(() => own !== revision), PAUSE_MILLISECONDS);
}

async function refresh(isStale: () => boolean): Promise<void> {
  const view = views.value as View;
  try {
    const declared = await ask("inputs", draft(), isStale);
    if (isStale()) return;
    if (declared) inputs.declare(declared);
    const problems = await ask("check", draft(), isStale);
    if (isStale()) return;
    showProblems(editor, problems);
    if (view === "import" && fileOf(draft().text) === "job.jl") {
      clearOutput();
      showNote("This is .jl already. Paste a job in Nomad's HCL or JSON to see it imported.");
    } else {
      const output = await ask(view, draft(), isStale);
      if (isStale()) return;
      showOutput(view, output, problems, editImport);
    }
  } catch (error) {
    if (isStale()) return;
    const { message } = error as Error;
    const failure: Diagnostic = { severity: "error", message, rule: "", help: null, location: null, repair: null };
    showProblems(editor, [failure]);
    showOutput(view, { texts: null, diagnostics: [] }, [], editImport);
  }
  main.ariaBusy = "false";
}

function editImport(text: string): void {
  views.value = "json";
  open({ ...draft(), text });
  editor.focus();
}

/** A link wins over what this tab held before a reload, and that over the first example. */
async function openAddress(): Promise<void> {
  const fragment = location.hash.slice(1);
  const linked = fragment ? await fromFragment(fragment).catch(() => undefined) : undefined;
  const opened = linked ?? (revision ? undefined : (stored() ?? examples.values().next().value));
  if (opened) open(opened);
  if (linked) history.replaceState(null, "", `#${fragment}`);
  notice.hidden = !fragment || Boolean(linked);
}

function stored(): Draft | undefined {
  try {
    return toDraft(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? ""));
  } catch {
    return undefined;
  }
}

example.append(...[...examples.keys()].map((name) => new Option(name)));
example.onchange = () => {
  const chosen = examples.get(example.value);
  if (chosen) open({ ...chosen, nomad: nomad.value });
};
nomad.onchange = sample.oninput = edited;

find("views", HTMLFormElement).onchange = () => {
  clearOutput();
  refreshSoon();
};

const formatter = find("format", HTMLButtonElement);
formatter.onclick = async () => {
  const { doc } = editor.state;
  const text = await ask("format", draft(), () => false).catch(() => null);
  if (text === null) acknowledge(formatter, "Mend the syntax first");
  else if (editor.state.doc === doc && text !== doc.toString()) replaceText(editor, text);
};

const sharer = find("share", HTMLButtonElement);
sharer.onclick = async () => {
  try {
    history.replaceState(null, "", `#${await toFragment(withoutSecrets())}`);
    acknowledge(sharer, (await copy(location.href)) ? "Link copied" : "Copy the address");
  } catch (error) {
    acknowledge(sharer, (error as Error).message);
  }
};

onhashchange = () => void openAddress();
onpagehide = () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(withoutSecrets()));
void openAddress();
