// Emscripten writes this module: see build.sh.
import type { Core } from "./core.js";

export default function createCore(options: {
  instantiateWasm(imports: WebAssembly.Imports, done: (made: WebAssembly.Instance) => void): void;
  mustStop: unknown;
}): Promise<Core>;
