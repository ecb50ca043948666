import { commands, languages, window, workspace } from "vscode";
import type { ExtensionContext, TextDocument } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { isJobcFile } from "./project.ts";

const SERVED = [
  { scheme: "file", language: "jobc" },
  { scheme: "file", pattern: "**/*.{nomad,nomad.hcl}" },
];

/** A change of language opens the document again, and the user's choice must then stand. */
const seen = new WeakSet<TextDocument>();

let client: LanguageClient | undefined;

export function activate(context: ExtensionContext): void {
  context.subscriptions.push(
    workspace.onDidOpenTextDocument(open),
    commands.registerCommand("jobc.restart", restart),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("jobc.path")) await restart();
    }),
  );
  workspace.textDocuments.forEach(open);
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.dispose();
}

async function restart(): Promise<void> {
  await deactivate();
  workspace.textDocuments.forEach(open);
}

function open(document: TextDocument): void {
  const isNew = !seen.has(document);
  seen.add(document);
  if (languages.match(SERVED, document) > 0) {
    client ??= start();
  } else if (isNew && document.uri.scheme === "file" && isJobcFile(document.uri.fsPath)) {
    void languages.setTextDocumentLanguage(document, "jobc");
  }
}

function start(): LanguageClient {
  const command = workspace.getConfiguration("jobc").get("path", "jobc");
  const server = { command, args: ["lsp"] };
  const started = new LanguageClient("jobc", server, { documentSelector: SERVED });
  started.start().catch(() => {
    const advice = "Put jobc on PATH, or set jobc.path.";
    void window.showErrorMessage(`"${command} lsp" did not start. ${advice}`);
  });
  return started;
}
