// A draft as the fragment of a link, which a browser never sends: JSON, deflated, in base64url.

import type { Draft } from "./protocol.ts";

/** A short link can inflate to gigabytes. */
const MOST_BYTES = 1 << 20;

export async function toFragment(draft: Draft): Promise<string> {
  const json = new Blob([JSON.stringify(draft)]);
  if (json.size > MOST_BYTES) throw new Error("Too long for a link");
  const bytes = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Fails if the fragment is cut short, too large, or not a draft. */
export async function fromFragment(fragment: string): Promise<Draft> {
  const bytes = Uint8Array.from(atob(fragment.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new Error("the link holds too much");
      out.enqueue(chunk);
    },
  });
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return toDraft(await new Response(inflated.pipeThrough(bounded)).json());
}

export function toDraft(json: unknown): Draft {
  const { text, nomad, sample, inputs } = json as Record<string, unknown>;
  if (typeof text !== "string") throw new Error("the link holds no text");
  const orEmpty = (value: unknown) => (typeof value === "string" ? value : "");
  const given = Object.entries(inputs ?? {}).map(([name, value]) => [name, orEmpty(value)] as const);
  return { text, nomad: orEmpty(nomad), sample: orEmpty(sample), inputs: Object.fromEntries(given) };
}
