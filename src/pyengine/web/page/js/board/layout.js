// Where things are on the board, in units of one point's width.

import { pointAt } from "../game/points.js";
import { isTicTacToe } from "../game/words.js";

export class Layout {
  constructor(game, flip) {
    this.width = game.width;
    this.height = game.height;
    this.flip = flip;
    /** Tic-tac-toe has marks in squares, not stones on crossings. */
    this.marks = isTicTacToe(game);
    const longest = Math.max(this.width, this.height);
    this.labelSize = Math.max(0.019 * longest + 0.04, 0.1);
    this.margin = 2.1 * this.labelSize;
    this.fullWidth = this.width + 2 * this.margin;
    this.fullHeight = this.height + 2 * this.margin;
  }

  /** A row's place from the top of the screen; and the other way round. */
  row(y) {
    return this.flip ? this.height - 1 - y : y;
  }

  centre(name) {
    const { x, y } = pointAt(name);
    return { x, y: this.row(y) };
  }

  /** The attribute that puts a shape, drawn about the origin, on a point. */
  at(name) {
    const { x, y } = this.centre(name);
    return { transform: `translate(${x} ${y})` };
  }
}
