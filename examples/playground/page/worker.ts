// Runs jobc off the page's thread. The first message is the compiled module, and the rest are requests.

import type { Reply, Request } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  playground_reserve(bytes: number): number;
  playground_answer(): number;
  playground_buffer(): number;
}

function answer(jobc: Exports, request: Request): Reply {
  // JavaScript reads an address above 2 GiB as a negative number.
  const memory = (address: number, length: number) => new Uint8Array(jobc.memory.buffer, address >>> 0, length);
  // Rust takes no half of a surrogate pair.
  const wellFormed = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);
  const bytes = new TextEncoder().encode(JSON.stringify(request, wellFormed));
  memory(jobc.playground_reserve(bytes.length), bytes.length).set(bytes);
  const length = jobc.playground_answer();
  return JSON.parse(new TextDecoder().decode(memory(jobc.playground_buffer(), length))) as Reply;
}

function explain(trap: unknown): string {
  // The engine's own stack cannot grow. Firefox has another name for its overflow.
  return trap instanceof RangeError || (trap as Error).name === "InternalError"
    ? "this program nests too deeply for a browser's stack"
    : `jobc stopped, perhaps for lack of memory (${String(trap)})`;
}

onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  const instance = WebAssembly.instantiate(module);
  onmessage = async ({ data: request }: MessageEvent<Request>) => {
    try {
      postMessage(answer((await instance).exports as unknown as Exports, request));
    } catch (trap) {
      postMessage({ error: explain(trap) } satisfies Reply);
    }
  };
};
