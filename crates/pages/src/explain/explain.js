// Reads the trees, and follows the reader's choice of a tree and a node.

/**
 * @typedef {{symbols: string, cells: number[], peers: number[][], units: number[][], regions: number[], shaded: number[],
 *     cages: {sum: number, cells: number[]}[]}} Puzzle
 * @typedef {[reason: number, cellsAndDigits: number[], cellsAndSets: number[]]} Step
 * @typedef {[rule: string, text: string, cells: number[], units: number[]]} Reason
 * @typedef {[index: number, below: number, cell: number, digit: number, isGuess: number,
 *     result: number, failure: number, ...steps: Step[]]} StoredNode
 * @typedef {{about: {name: string, meaning: string, isCapped: boolean}, reasons: Reason[],
 *     nodes: StoredNode[]}} StoredTree
 * @typedef {"branch" | "dead-end" | "solution"} Result
 * @typedef {{index: number, position: number, below: number, cell: number, digit: number,
 *     isGuess: boolean, result: Result, failure: Reason | null, steps: Step[], parent: TreeNode | null,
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
function linked({ reasons, nodes }) {
  /** @type {TreeNode | null} */
  let parent = null;
  return nodes.map(([index, below, cell, digit, guess, result, failure, ...steps], position) => {
    while (parent && parent.index + parent.below < index) parent = parent.parent;
    /** @type {TreeNode} */
    const node = {
      ...{ index, position, below, cell, digit, steps, parent, children: [] },
      ...{ isGuess: guess === 1, result: RESULTS[result], failure: RESULTS[result] === "dead-end" ? reasons[failure] : null },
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
  return { ...tree.about, reasons: tree.reasons, nodes, view: new TreeView(byId("tree"), nodes), chosen: nodes[0] };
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
  if (node.failure) return `a dead end, as ${node.failure[1]}`;
  return node.below > 0 ? `the search goes on, with ${counted(node.below, "node")} below` : "the node cap stops the search";
}

/** The choice, each step, and then the node as a whole. @param {TreeNode} node */
function stepsInWords(node) {
  /** @param {number[]} placement */
  const placing = ([cell, digit]) => `${puzzle.symbols[digit]} in ${gridView.nameOf(cell)}`;
  const choice = `${node.isGuess ? "Guess" : "The only choice left"}: ${placing([node.cell, node.digit])}.`;
  const work = node.steps.map(([reason, placed, removed]) => {
    const [rule, because] = current().reasons[reason];
    /** The cells that lost each set. @type {Map<number, string[]>} */
    const losers = new Map();
    for (const [cell, set] of pairs(removed)) losers.set(set, [...(losers.get(set) ?? []), gridView.nameOf(cell)]);
    const removals = [...losers].map(([set, cells]) => `${gridView.symbolsOf(set)} from ${cells.join(", ")}`);
    const action = placed.length ? `put ${pairs(placed).map(placing).join(", ")}` : `remove ${removals.join("; ")}`;
    return `${rule.replace(/^./, (letter) => letter.toUpperCase())} ${action}${because}.`;
  });
  const isLeftOut = node.below > 0 && node.children.length === 0;
  const leftOut = isLeftOut ? " They are left out, to keep this page small. explain --json has every node." : "";
  return [node.parent ? choice : "The givens are placed.", ...work, `In the end: ${resultInWords(node)}.${leftOut}`];
}

const stepButtons = () => [...byId("steps").querySelectorAll("button")];

/** @param {number} line Its place in the list of steps. */
function showStep(line) {
  const { chosen, reasons } = current();
  stepButtons().forEach((button, at) => (button.ariaCurrent = String(at === line)));
  const step = chosen.steps[line - 1];
  if (line > chosen.steps.length) gridView.show(chosen, null, chosen.failure);
  else gridView.show(chosen, line, step ? reasons[step[0]] : null);
}

/** @param {string} text @param {number} line */
function stepItem(text, line) {
  const [item, button] = [element("li", ""), element("button", text)];
  for (const type of ["click", "focus"]) button.addEventListener(type, () => showStep(line));
  button.addEventListener("keydown", (event) => {
    const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!move) return;
    event.preventDefault();
    stepButtons()[line + move]?.focus();
  });
  item.append(button);
  return item;
}

/** @param {TreeNode} node */
function choose(node) {
  const search = current();
  search.chosen = node;
  byId("heading").textContent = `${search.name}, node ${(node.index + 1).toLocaleString("en")}: ${resultInWords(node)}`;
  byId("meaning").textContent = search.meaning;
  byId("steps").replaceChildren(...stepsInWords(node).map(stepItem));
  byId("steps").scrollTop = 0;
  search.view.draw(node);
  showStep(node.steps.length + 1);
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
for (const id of ["tree", "jumps"]) {
  byId(id).addEventListener("keydown", (event) => {
    const [{ view, chosen }, targets] = [current(), jumps()];
    if (event.key === "Enter" && id === "tree") view.toggle(chosen);
    else if (!(event.key in targets)) return;
    event.preventDefault();
    choose(targets[event.key] ?? chosen);
  });
}
for (const button of buttons) {
  button.addEventListener("click", () => {
    // Safari does not focus a button that is clicked, and the arrow keys need that.
    button.focus();
    choose(jumps()[button.dataset.jump ?? ""] ?? current().chosen);
  });
}
byId("overview").addEventListener("change", redraw);
window.addEventListener("resize", () => current().view.draw(current().chosen));
redraw();
