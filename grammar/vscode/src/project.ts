import { existsSync } from "node:fs";
import { dirname, extname, join } from "node:path";

/** Julia owns `.jl`, except under a folder that has `jobc.toml`. */
export function isJobcFile(path: string): boolean {
  return extname(path) === ".jl" && hasProjectAbove(path);
}

function hasProjectAbove(path: string): boolean {
  const folder = dirname(path);
  return folder !== path && (existsSync(join(folder, "jobc.toml")) || hasProjectAbove(folder));
}
