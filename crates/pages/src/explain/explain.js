// Shows the grid at the chosen node, by replaying the choices and steps from the root.

/**
 * @typedef {[rule: number, cellsAndDigits: number[], cellsAndSets: number[]]} Step
 * @typedef {[parent: number, cell: number, digit: number, isGuess: number]} Choice
 * @typedef {[number: number, below: number, choice: Choice | null, steps: Step[], fate: string,
 *     failure: string | null]} TreeNode
 * @typedef {{name: string, nodes: TreeNode[]}} Tree
 * @typedef {{symbols: string, box: [number, number], cells: number[], rules: string[],
 *     trees: Tree[]}} Data
 * @typedef {{sets: number[], isPlaced: boolean[]}} Grid
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const side = data.symbols.length;
const [high, wide] = data.box;
const svg = /** @type {SVGSVGElement} */ (byId("trees").firstElementChild);
const dots = [...svg.querySelectorAll("circle")];
const mark = document.createElementNS(svg.namespaceURI, "circle");
let chosen = { tree: 0, node: 0 };

/** @param {number} cell */
const placeOf = (cell) => [Math.floor(cell / side), cell % side];
/** @param {number} cell */
const cellName = (cell) => `r${placeOf(cell)[0] + 1}c${placeOf(cell)[1] + 1}`;
/** @param {number} set */
const symbolsOf = (set) => [...data.symbols].filter((_, digit) => (set >> digit) & 1).join(", ");
/** @param {number[]} flat */
const pairs = (flat) => flat.flatMap((first, at) => (at % 2 ? [] : [[first, flat[at + 1]]]));

/** @param {Grid} grid @param {number} cell @param {number} digit */
function place(grid, cell, digit) {
  const [row, column] = placeOf(cell);
  const [top, left] = [row - (row % high), column - (column % wide)];
  for (let at = 0; at < side; at++) {
    const inBox = (top + Math.floor(at / wide)) * side + left + (at % wide);
    for (const peer of [row * side + at, at * side + column, inBox]) {
      if (!grid.isPlaced[peer]) grid.sets[peer] &= ~(1 << digit);
    }
  }
  grid.sets[cell] = 1 << digit;
  grid.isPlaced[cell] = true;
}

/** The grid after a node's rules, or with `null` the givens alone.
 * @param {Tree} tree @param {number | null} node @returns {Grid} */
function gridAfter(tree, node) {
  if (node === null) {
    const isPlaced = data.cells.map((set) => set !== 0 && (set & (set - 1)) === 0);
    const grid = { sets: [...data.cells], isPlaced };
    data.cells.forEach((set, cell) => isPlaced[cell] && place(grid, cell, Math.log2(set)));
    return grid;
  }
  const [, , choice, steps] = tree.nodes[node];
  const grid = gridAfter(tree, choice && choice[0]);
  if (choice) place(grid, choice[1], choice[2]);
  for (const [, placed, removed] of steps) {
    for (const [cell, digit] of pairs(placed)) place(grid, cell, digit);
    for (const [cell, set] of pairs(removed)) grid.sets[cell] &= ~set;
  }
  return grid;
}

/** @param {string} tag @param {string} text */
function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** @param {Tree} tree @param {number} node */
function drawGrid(tree, node) {
  const choice = tree.nodes[node][2];
  const givens = gridAfter(tree, null);
  const [before, after] = [gridAfter(tree, choice && choice[0]), gridAfter(tree, node)];
  const cells = after.sets.map((set, cell) => {
    const [row, column] = placeOf(cell);
    const isPlaced = after.isPlaced[cell];
    const box = element("div", isPlaced ? symbolsOf(set) : "");
    box.title = cellName(cell);
    box.classList.add(givens.isPlaced[cell] ? "given" : isPlaced ? "placed" : "open");
    box.classList.toggle("new", isPlaced && !before.isPlaced[cell]);
    box.classList.toggle("chosen", cell === choice?.[1]);
    box.classList.toggle("empty", set === 0);
    box.classList.toggle("right", column % wide === wide - 1 && column < side - 1);
    box.classList.toggle("bottom", row % high === high - 1 && row < side - 1);
    for (let digit = 0; digit < side && !isPlaced; digit++) {
      const [had, has] = [before.sets[cell], set].map((digits) => (digits >> digit) & 1);
      box.append(element(had && !has ? "s" : "span", had ? data.symbols[digit] : ""));
    }
    return box;
  });
  byId("grid").replaceChildren(...cells);
}

/** @param {Tree} tree @param {number} node @returns {string[]} */
function sentences(tree, node) {
  const [number, below, choice, steps, fate, failure] = tree.nodes[node];
  const start = choice
    ? `${choice[3] ? "Guess" : "The last choice left"}: ${data.symbols[choice[2]]} in ${cellName(choice[1])}.`
    : "The givens are placed.";
  const work = steps.flatMap(([rule, placed, removed]) => {
    const placings = pairs(placed).map(([cell, digit]) => `${data.symbols[digit]} in ${cellName(cell)}`);
    const removals = pairs(removed).map(([cell, set]) => `${symbolsOf(set)} from ${cellName(cell)}`);
    const name = data.rules[rule][0].toUpperCase() + data.rules[rule].slice(1);
    if (placings.length) return [`${name} put ${placings.join(", ")}.`];
    return removals.length ? [`${name} remove ${removals.join("; ")}.`] : [];
  });
  const isFolded = below > 0 && tree.nodes[node + 1]?.[0] !== number + 1;
  const end = {
    branch: `The search goes on, with ${below.toLocaleString("en")} more below${isFolded ? ", folded up here" : ""}.`,
    "dead-end": `Dead end: ${failure}.`,
    solution: "The grid is full: a solution.",
  }[fate];
  return [start, ...work, end ?? ""];
}

/** @param {number} tree @param {number | undefined} node */
function choose(tree, node) {
  const dot = dots.find((dot) => dot.dataset.node === `${tree} ${node}`);
  if (!dot || node === undefined) return;
  chosen = { tree, node };
  const own = data.trees[tree];
  byId("heading").textContent = `${own.name}, node ${own.nodes[node][0].toLocaleString("en")}`;
  byId("steps").replaceChildren(...sentences(own, node).map((text) => element("li", text)));
  drawGrid(own, node);
  for (const name of ["cx", "cy"]) mark.setAttribute(name, dot.getAttribute(name) ?? "");
  mark.setAttribute("r", String(dot.r.baseVal.value + 4));
  dot.parentElement?.append(mark);
}

/** False if the key means nothing here.
 * @param {string} key */
function move(key) {
  const { tree, node } = chosen;
  const nodes = data.trees[tree].nodes;
  /** @type {Record<string, number | undefined>} */
  const targets = {
    ArrowUp: nodes[node][2]?.[0],
    ArrowDown: nodes[node + 1]?.[2]?.[0] === node ? node + 1 : node,
    ArrowLeft: node - 1,
    ArrowRight: node + 1,
  };
  choose(tree, targets[key]);
  return key in targets;
}

// Dots can be too small to hit, so a click takes the nearest.
svg.addEventListener("click", (event) => {
  const distances = dots.map((dot) => {
    const { x, y, width, height } = dot.getBoundingClientRect();
    return Math.hypot(x + width / 2 - event.clientX, y + height / 2 - event.clientY);
  });
  const nearest = dots[distances.indexOf(distances.reduce((a, b) => Math.min(a, b)))];
  const [tree, node] = (nearest.dataset.node ?? "").split(" ").map(Number);
  choose(tree, node);
});
byId("trees").tabIndex = 0;
byId("trees").addEventListener("keydown", (event) => move(event.key) && event.preventDefault());
for (const button of document.querySelectorAll("button")) {
  button.addEventListener("click", () => move(button.dataset.key ?? ""));
}
byId("zoom").addEventListener("input", (event) => {
  const zoom = 2 ** Number(/** @type {HTMLInputElement} */ (event.target).value);
  svg.style.width = `calc(min(100%, ${svg.viewBox.baseVal.width}px) * ${zoom})`;
  mark.scrollIntoView({ block: "nearest", inline: "center" });
});
svg.style.width = `min(100%, ${svg.viewBox.baseVal.width}px)`;
mark.id = "mark";
byId("grid").style.cssText = `--side: ${side}; --across: ${Math.ceil(Math.sqrt(side))}`;
choose(0, 0);
