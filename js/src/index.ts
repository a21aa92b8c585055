export { Board } from "./board.js";
export { Engine } from "./engine.js";
export type * from "./types.js";
