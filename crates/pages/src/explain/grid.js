// Draws the grid at a node, by replaying the choices and steps from the root.
/* exported GridView */

/** @typedef {{sets: number[], isPlaced: boolean[]}} Grid */

/** @param {string} tag @param {string} text @param {string} [className] */
function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** @param {number[]} flat */
const pairs = (flat) => flat.flatMap((first, at) => (at % 2 ? [] : [[first, flat[at + 1]]]));

/** In pixels. Smaller digits cannot be read. */
const SMALLEST_DIGIT = 8;

class GridView {
  /** @param {Puzzle} puzzle @param {HTMLElement} board @param {HTMLElement} caption */
  constructor(puzzle, board, caption) {
    this.puzzle = puzzle;
    this.board = board;
    this.caption = caption;
    this.side = puzzle.symbols.length;
    /** The cell that the caption describes. @type {number | null} */
    this.inspected = null;
    /** @type {TreeNode | null} */
    this.node = null;
    board.style.setProperty("--side", String(this.side));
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
    if (this.node) this.draw(this.node);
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
   * @param {TreeNode | null} node @returns {Grid} */
  gridAfter(node) {
    if (!node) {
      const { cells } = this.puzzle;
      const grid = { sets: [...cells], isPlaced: cells.map((set) => set !== 0 && (set & (set - 1)) === 0) };
      cells.forEach((set, cell) => grid.isPlaced[cell] && this.place(grid, cell, Math.log2(set)));
      return grid;
    }
    const grid = this.gridAfter(node.parent);
    if (node.parent) this.place(grid, node.cell, node.digit);
    for (const [, placed, removed] of node.steps) {
      for (const [cell, digit] of pairs(placed)) this.place(grid, cell, digit);
      for (const [cell, set] of pairs(removed)) grid.sets[cell] &= ~set;
    }
    return grid;
  }

  /** Each candidate in its own place. Where that is too small to read, the first few in a row.
   * @param {number} had @param {number} has @param {boolean} isCramped */
  candidates(had, has, isCramped) {
    const all = [...this.puzzle.symbols].map((symbol, digit) => {
      const [wasThere, isThere] = [had, has].map((set) => (set >> digit) & 1);
      return element(wasThere && !isThere ? "s" : "span", wasThere ? symbol : "");
    });
    const written = all.filter((mark) => mark.textContent);
    if (!isCramped) return all;
    return written.length <= 4 ? written : [...written.slice(0, 3), element("span", "…")];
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

  /** @param {TreeNode} node */
  draw(node) {
    this.node = node;
    const [givens, before, after] = [null, node.parent, node].map((each) => this.gridAfter(each));
    const [side, { regions, shaded }] = [this.side, this.puzzle];
    const across = Math.ceil(Math.sqrt(side));
    const isCramped = this.board.clientWidth / (side + 1) / across < SMALLEST_DIGIT;
    this.board.style.setProperty("--across", String(isCramped ? 2 : across));
    const numbers = Array.from({ length: side }, (_, at) => element("div", String(at + 1), "number"));
    const boxes = after.sets.flatMap((set, cell) => {
      const [[row, column], isPlaced] = [this.placeOf(cell), after.isPlaced[cell]];
      const box = element("div", isPlaced ? this.symbolsOf(set) : "", "cell");
      box.dataset.cell = String(cell);
      const marks = {
        given: givens.isPlaced[cell],
        placed: isPlaced && !givens.isPlaced[cell],
        open: !isPlaced,
        new: isPlaced && !before.isPlaced[cell],
        chosen: node.parent !== null && cell === node.cell,
        inspected: cell === this.inspected,
        empty: set === 0,
        top: row === 0,
        left: column === 0,
        right: column === side - 1 || regions[cell + 1] !== regions[cell],
        bottom: regions[cell + side] !== regions[cell],
        shaded: shaded.includes(cell),
        caged: this.puzzle.cages.length > 0,
      };
      for (const [name, applies] of Object.entries(marks)) box.classList.toggle(name, applies);
      if (!isPlaced) box.append(...this.candidates(before.sets[cell], set, isCramped));
      box.append(...this.cageMarks(cell));
      return column === 0 ? [numbers[row].cloneNode(true), box] : [box];
    });
    this.board.replaceChildren(element("div", ""), ...numbers, ...boxes);
    this.caption.textContent = this.describe(before, after);
  }

  /** @param {Grid} before @param {Grid} after */
  describe(before, after) {
    const cell = this.inspected;
    if (cell === null) return "Click a cell, or use the arrow keys, to list its candidates.";
    const sum = this.cageOf(cell)?.sum;
    const [name, set] = [this.nameOf(cell) + (sum ? `, in a cage of ${sum},` : ""), after.sets[cell]];
    if (after.isPlaced[cell]) return `${name} holds ${this.symbolsOf(set)}.`;
    const removed = this.symbolsOf(before.sets[cell] & ~set);
    return `${name} may hold ${this.symbolsOf(set) || "nothing"}${removed && `; it lost ${removed} here`}.`;
  }
}
