// Asks the worker one question at a time, and replaces a worker that fails or takes too long.

import { fileOf } from "./languages.ts";
import type { Answers, Draft, Reply, Request } from "./protocol.ts";

const MOST_SECONDS = 10;

const module = fetch("jobc.wasm").then(async (response) => WebAssembly.compile(await response.arrayBuffer()));
let worker: Worker | undefined;
let lastTurn: Promise<unknown> = Promise.resolve();

async function start(): Promise<Worker> {
  const compiled = await module.catch((error: unknown) => {
    throw new Error(`jobc could not be loaded (${String(error)})`);
  });
  const started = new Worker("worker.js");
  started.postMessage(compiled);
  return started;
}

async function send(request: Request): Promise<unknown> {
  const running = (worker ??= await start());
  const { promise, resolve } = Promise.withResolvers<Reply>();
  const timer = setTimeout(resolve, MOST_SECONDS * 1000, {
    error: `this program takes more than ${MOST_SECONDS} seconds, so it was stopped`,
  });
  running.onmessage = ({ data }: MessageEvent<Reply>) => resolve(data);
  running.onerror = () => resolve({ error: "jobc's worker could not run" });
  running.postMessage(request);
  const reply = await promise;
  clearTimeout(timer);
  if ("answer" in reply) return reply.answer;
  // A trap leaves the module's memory in any state.
  running.terminate();
  worker = undefined;
  throw new Error(reply.error);
}

/** Fails with a message for the user. A question that is stale when its turn comes fails unasked. */
export function ask<Question extends keyof Answers>(
  question: Question,
  draft: Draft,
  isStale: () => boolean,
  offset = 0,
): Promise<Answers[Question]> {
  // jobc would drop a byte-order mark, and so count each place one off.
  const text = draft.text.replace(/^\uFEFF/, " ");
  const turn = lastTurn.then(() => {
    if (isStale()) throw new Error("the text has changed");
    return send({ ...draft, text, question, file: fileOf(text), offset });
  });
  lastTurn = turn.catch(() => undefined);
  return turn as Promise<Answers[Question]>;
}
