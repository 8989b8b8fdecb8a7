// Reads the trees, and follows the reader's choice of a tree and a node.

/**
 * @typedef {{symbols: string, cells: number[], peers: number[][], regions: number[], shaded: number[],
 *     cages: {sum: number, cells: number[]}[]}} Puzzle
 * @typedef {[rule: number, cellsAndDigits: number[], cellsAndSets: number[]]} Step
 * @typedef {[index: number, below: number, cell: number, digit: number, isGuess: number,
 *     result: number, failure: number, ...steps: Step[]]} StoredNode
 * @typedef {{about: {name: string, isCapped: boolean, texts: string[]}, nodes: StoredNode[]}} StoredTree
 * @typedef {"branch" | "dead-end" | "solution"} Result
 * @typedef {{index: number, position: number, below: number, cell: number, digit: number,
 *     isGuess: boolean, result: Result, failure: string, steps: Step[], parent: TreeNode | null,
 *     children: TreeNode[]}} TreeNode
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {Result[]} */
const RESULTS = ["branch", "dead-end", "solution"];
/** @type {{puzzle: Puzzle, trees: StoredTree[]}} */
const { puzzle, trees } = JSON.parse(byId("data").textContent ?? "");

/** A node's `index` is its place in the search, and its `position` its place on this page.
 * @param {StoredTree} tree */
function linked({ about, nodes }) {
  /** @type {TreeNode | null} */
  let parent = null;
  return nodes.map(([index, below, cell, digit, guess, result, failure, ...steps], position) => {
    while (parent && parent.index + parent.below < index) parent = parent.parent;
    /** @type {TreeNode} */
    const node = {
      ...{ index, position, below, cell, digit, steps, parent, children: [] },
      ...{ isGuess: guess === 1, result: RESULTS[result], failure: about.texts[failure] },
    };
    parent?.children.push(node);
    parent = node;
    return node;
  });
}

// It comes first, as the trees get the width that it leaves.
const gridView = new GridView(puzzle, byId("grid"), byId("cell"));
/** Each tree keeps its folds and its chosen node while another is shown. */
const searches = trees.map((tree) => {
  const nodes = linked(tree);
  return { ...tree.about, nodes, view: new TreeView(byId("tree"), nodes), chosen: nodes[0] };
});
const radios = [...byId("overview").querySelectorAll("input")];
const buttons = [...byId("jumps").querySelectorAll("button")];
const current = () => searches[radios.findIndex((radio) => radio.checked)];

/** Where each button and key leads from the chosen node, if anywhere.
 * @returns {Record<string, TreeNode | null | undefined>} */
function jumps() {
  const { nodes, chosen } = current();
  /** The first such node after the chosen one, or else from the start. @param {Result} result */
  const next = (result) =>
    nodes.find((node) => node.result === result && node.index > chosen.index) ?? nodes.find((node) => node.result === result);
  const [before, after] = [nodes[chosen.position - 1], nodes[chosen.position + 1]];
  return {
    ...{ start: nodes[0], guess: nodes.find((node) => node.isGuess), "dead-end": next("dead-end"), solution: next("solution") },
    ...{ before, after, ArrowLeft: before, ArrowRight: after, ArrowUp: chosen.parent, ArrowDown: chosen.children[0] },
  };
}

/** @param {TreeNode} node */
function resultInWords(node) {
  if (node.result === "solution") return "a solution";
  if (node.result === "dead-end") return `a dead end, as ${node.failure}`;
  return node.below > 0 ? `the search goes on, with ${counted(node.below, "node")} below` : "the node cap stops the search";
}

/** @param {TreeNode} node */
function stepsInWords(node) {
  /** @param {number[]} placement */
  const placing = ([cell, digit]) => `${puzzle.symbols[digit]} in ${gridView.nameOf(cell)}`;
  const choice = `${node.isGuess ? "Guess" : "The only choice left"}: ${placing([node.cell, node.digit])}.`;
  const work = node.steps.flatMap(([rule, placed, removed]) => {
    const name = current().texts[rule].replace(/^./, (letter) => letter.toUpperCase());
    const removals = pairs(removed).map(([cell, set]) => `${gridView.symbolsOf(set)} from ${gridView.nameOf(cell)}`);
    if (placed.length) return [`${name} put ${pairs(placed).map(placing).join(", ")}.`];
    return removals.length ? [`${name} remove ${removals.join("; ")}.`] : [];
  });
  const isLeftOut = node.below > 0 && node.children.length === 0;
  const leftOut = "The nodes below are left out, to keep this page small. explain --json has every node.";
  return [node.parent ? choice : "The givens are placed.", ...work, ...(isLeftOut ? [leftOut] : [])];
}

/** @param {TreeNode} node */
function choose(node) {
  const search = current();
  search.chosen = node;
  byId("heading").textContent = `${search.name}, node ${(node.index + 1).toLocaleString("en")}: ${resultInWords(node)}`;
  byId("steps").replaceChildren(...stepsInWords(node).map((text) => element("li", text)));
  search.view.draw(node);
  gridView.draw(node);
  const targets = jumps();
  for (const button of buttons) button.ariaDisabled = String(!targets[button.dataset.jump ?? ""]);
}

const redraw = () => choose(current().chosen);

byId("tree").addEventListener("click", (event) => {
  const { nodes, view } = current();
  const mark = /** @type {Element} */ (event.target).closest("[data-node]");
  if (!mark) return;
  const node = nodes[Number(mark.getAttribute("data-node"))];
  if (view.isFolded(node)) view.toggle(node);
  choose(node);
});
byId("tree").addEventListener("keydown", (event) => {
  const [{ view, chosen }, targets] = [current(), jumps()];
  if (event.key === "Enter") view.toggle(chosen);
  else if (!(event.key in targets)) return;
  event.preventDefault();
  choose(targets[event.key] ?? chosen);
});
for (const button of buttons) {
  button.addEventListener("click", () => choose(jumps()[button.dataset.jump ?? ""] ?? current().chosen));
}
byId("overview").addEventListener("change", redraw);
window.addEventListener("resize", redraw);
redraw();
