// Draws the grid at a node, by replaying the choices and steps from the root.
/* exported GridView */

/** @typedef {{sets: number[], isPlaced: boolean[]}} Grid */

/** @param {string} tag @param {string} text @param {string} [className] */
function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** @param {number[]} flat */
const pairs = (flat) => flat.flatMap((first, at) => (at % 2 ? [] : [[first, flat[at + 1]]]));

class GridView {
  /** @param {Puzzle} puzzle @param {HTMLElement} board @param {HTMLElement} caption */
  constructor(puzzle, board, caption) {
    this.puzzle = puzzle;
    this.board = board;
    this.caption = caption;
    this.side = puzzle.symbols.length;
    /** The cell that the caption describes. @type {number | null} */
    this.inspected = null;
    /** @type {[TreeNode, number | null, Reason | null] | null} */
    this.shown = null;
    board.style.setProperty("--side", String(this.side));
    board.style.setProperty("--across", String(Math.ceil(Math.sqrt(this.side))));
    board.classList.toggle("caged", puzzle.cages.length > 0);
    board.addEventListener("click", (event) => {
      const box = /** @type {HTMLElement} */ (event.target).closest("[data-cell]");
      if (box) this.inspect(Number(box.getAttribute("data-cell")));
    });
    board.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.side, ArrowDown: this.side }[event.key];
      if (!step) return;
      event.preventDefault();
      const cells = this.side ** 2;
      this.inspect(this.inspected === null ? 0 : (this.inspected + step + cells) % cells);
    });
  }

  /** @param {number} cell */
  inspect(cell) {
    this.inspected = cell;
    if (this.shown) this.draw(...this.shown);
    this.scrollTo(".inspected");
  }

  /** Draws a step, or with `null` the whole node. The choice is step 0.
   * @param {TreeNode} node @param {number | null} step @param {Reason | null} reason */
  show(node, step, reason) {
    this.shown = [node, step, reason];
    this.draw(node, step, reason);
    this.scrollTo(".reason", ".unit", step === null ? ".chosen" : ".new");
  }

  /** Brings into view the first cell of the first kind that has any. @param {string[]} kinds */
  scrollTo(...kinds) {
    const { board } = this;
    const box = kinds.map((kind) => board.querySelector(kind)).find(Boolean);
    if (!box) return;
    const [own, pane] = [box, board].map((each) => each.getBoundingClientRect());
    /** @param {number} at @param {number} room */
    const shift = (at, room) => (at < own.width / 2 || at > room - own.width ? at - room / 3 : 0);
    board.scrollBy(shift(own.x - pane.x, board.clientWidth), shift(own.y - pane.y, board.clientHeight));
  }

  /** @param {number} cell */
  placeOf(cell) {
    return [Math.floor(cell / this.side), cell % this.side];
  }

  /** @param {number} cell */
  nameOf(cell) {
    const [row, column] = this.placeOf(cell);
    return `r${row + 1}c${column + 1}`;
  }

  /** @param {number} set */
  symbolsOf(set) {
    return [...this.puzzle.symbols].filter((_, digit) => (set >> digit) & 1).join(", ");
  }

  /** @param {Grid} grid @param {number} cell @param {number} digit */
  place(grid, cell, digit) {
    for (const peer of this.puzzle.peers[cell]) {
      if (!grid.isPlaced[peer]) grid.sets[peer] &= ~(1 << digit);
    }
    grid.sets[cell] = 1 << digit;
    grid.isPlaced[cell] = true;
  }

  /** The grid after a node's rules, or with `null` the givens alone.
   * @param {TreeNode | null} node @param {number} [steps] How many of them are done. @returns {Grid} */
  gridAfter(node, steps) {
    if (!node) {
      const { cells } = this.puzzle;
      const grid = { sets: [...cells], isPlaced: cells.map((set) => set !== 0 && (set & (set - 1)) === 0) };
      cells.forEach((set, cell) => grid.isPlaced[cell] && this.place(grid, cell, Math.log2(set)));
      return grid;
    }
    const grid = this.gridAfter(node.parent);
    if (node.parent) this.place(grid, node.cell, node.digit);
    for (const [, placed, removed] of node.steps.slice(0, steps)) {
      for (const [cell, digit] of pairs(placed)) this.place(grid, cell, digit);
      for (const [cell, set] of pairs(removed)) grid.sets[cell] &= ~set;
    }
    return grid;
  }

  /** Each candidate in its own place. @param {number} had @param {number} has */
  candidates(had, has) {
    return [...this.puzzle.symbols].map((symbol, digit) => {
      const [wasThere, isThere] = [had, has].map((set) => (set >> digit) & 1);
      return element(wasThere && !isThere ? "s" : "span", wasThere ? symbol : "");
    });
  }

  /** @param {number} cell */
  cageOf(cell) {
    return this.puzzle.cages.find(({ cells }) => cells.includes(cell));
  }

  /** The piece of its cage's outline, and in the first cell the sum. @param {number} cell */
  cageMarks(cell) {
    const cage = this.cageOf(cell);
    if (!cage) return [];
    const outline = element("i", "", "cage");
    const column = cell % this.side;
    const around = [cell - this.side, column + 1 < this.side ? cell + 1 : -1, cell + this.side, column > 0 ? cell - 1 : -1];
    const isEdge = around.map((other) => !cage.cells.includes(other));
    outline.style.borderWidth = isEdge.map((edge) => (edge ? "1px" : "0")).join(" ");
    outline.style.inset = isEdge.map((edge) => (edge ? "2px" : "0")).join(" ");
    return cage.sum && cell === cage.cells[0] ? [outline, element("b", String(cage.sum), "sum")] : [outline];
  }

  /** @param {TreeNode} node @param {number | null} step @param {Reason | null} reason */
  draw(node, step, reason) {
    const [givens, after] = [this.gridAfter(null), this.gridAfter(node, step ?? undefined)];
    const before = step ? this.gridAfter(node, step - 1) : this.gridAfter(node.parent);
    const [side, { regions, shaded }] = [this.side, this.puzzle];
    const [, , cells = [], units = []] = reason ?? [];
    const inUnits = new Set(units.flatMap((unit) => this.puzzle.units[unit]));
    // A number spans its row or column, so that it can stay in view while the grid scrolls.
    const numbers = Array.from({ length: side }, (_, at) => at + 1).flatMap((number) => {
      const [ofRow, ofColumn] = ["row", "column"].map((line) => element("div", String(number), `number ${line}`));
      [ofRow.style.gridRow, ofColumn.style.gridColumn] = [String(number + 1), String(number + 1)];
      return [ofRow, ofColumn];
    });
    const boxes = after.sets.map((set, cell) => {
      const [[row, column], isPlaced] = [this.placeOf(cell), after.isPlaced[cell]];
      const box = element("div", isPlaced ? this.symbolsOf(set) : "", "cell");
      box.dataset.cell = String(cell);
      box.style.gridArea = `${row + 2} / ${column + 2}`;
      const marks = {
        given: givens.isPlaced[cell],
        placed: isPlaced && !givens.isPlaced[cell],
        open: !isPlaced,
        new: isPlaced && !before.isPlaced[cell],
        chosen: node.parent !== null && cell === node.cell,
        inspected: cell === this.inspected,
        empty: set === 0,
        reason: cells.includes(cell),
        unit: inUnits.has(cell),
        top: row === 0,
        left: column === 0,
        right: column === side - 1 || regions[cell + 1] !== regions[cell],
        bottom: regions[cell + side] !== regions[cell],
        shaded: shaded.includes(cell),
      };
      for (const [name, applies] of Object.entries(marks)) box.classList.toggle(name, applies);
      if (!isPlaced) box.append(...this.candidates(before.sets[cell], set));
      else if (set === 0) box.append(element("s", this.symbolsOf(this.lostDigit(node, cell))));
      box.append(...this.cageMarks(cell));
      return box;
    });
    this.board.classList.toggle("failed", step === null);
    this.board.replaceChildren(...boxes, ...numbers);
    this.caption.textContent = this.describe(node, before, after);
  }

  /** The digit that a rule took from a placed cell, as a set. @param {TreeNode} node @param {number} cell */
  lostDigit(node, cell) {
    return node.steps.flatMap(([, , removed]) => pairs(removed)).reduce((lost, [at, set]) => (at === cell ? set : lost), 0);
  }

  /** @param {TreeNode} node @param {Grid} before @param {Grid} after */
  describe(node, before, after) {
    const cell = this.inspected;
    if (cell === null) return "Click a cell, or use the arrow keys, to list its candidates.";
    const sum = this.cageOf(cell)?.sum;
    const [name, set] = [this.nameOf(cell) + (sum ? `, in a cage of ${sum},` : ""), after.sets[cell]];
    if (after.isPlaced[cell] && !set) return `${name} held ${this.symbolsOf(this.lostDigit(node, cell))}, which is ruled out here.`;
    if (after.isPlaced[cell]) return `${name} holds ${this.symbolsOf(set)}.`;
    const removed = this.symbolsOf(before.sets[cell] & ~set);
    return `${name} may hold ${this.symbolsOf(set) || "nothing"}${removed && `; it lost ${removed} here`}.`;
  }
}
