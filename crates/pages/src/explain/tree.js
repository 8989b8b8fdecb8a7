// Draws one tree at its own scale, with the subtrees that are not open as folds.
/* exported TreeView */

/** The least and the most pixels between two leaves, and between two levels. */
const [LEAF, LEVEL] = [[18, 48], [16, 44]];
const MARGIN = 18;
/** About how many more leaves show when a fold is opened. */
const LEAVES_OF_A_FOLD = 8;
const SHAPES = {
  branch: "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  "dead-end": "M-4-4l8 8m0-8l-8 8",
  solution: "M0-9l2.4 6 6.2.2-4.8 4 1.6 6.2-5.4-3.6-5.4 3.6 1.6-6.2-4.8-4 6.2-.2z",
  fold: "M0-6l7 13h-14z",
};

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

class TreeView {
  /** @param {HTMLElement} pane @param {TreeNode[]} nodes */
  constructor(pane, nodes) {
    this.pane = pane;
    this.nodes = nodes;
    /** The nodes whose children are drawn. @type {Set<TreeNode>} */
    this.open = new Set();
    /** @type {Set<TreeNode>} */
    this.solutionPath = new Set();
    let onPath = nodes.find((node) => node.result === "solution") ?? null;
    for (; onPath; onPath = onPath.parent) this.solutionPath.add(onPath);
    this.solutionPath.forEach((node) => this.open.add(node));
    this.unfold(nodes[0], Math.floor((pane.clientWidth - 2 * MARGIN) / LEAF[0]));
  }

  /** @param {TreeNode} node */
  isFolded(node) {
    return node.below > 0 && !(this.open.has(node) && node.children.length > 0);
  }

  /** Opens a node, and then the levels below it until about so many leaves show.
   * @param {TreeNode} top @param {number} leaves */
  unfold(top, leaves) {
    const queue = [top];
    let shown = this.leavesUnder(top);
    for (const node of queue) {
      if (!this.open.has(node)) {
        if (node !== top && shown >= leaves) continue;
        this.open.add(node);
        shown += Math.max(node.children.length - 1, 0);
      }
      queue.push(...node.children);
    }
  }

  /** @param {TreeNode} node @returns {number} */
  leavesUnder(node) {
    const children = this.open.has(node) ? node.children : [];
    return children.reduce((sum, child) => sum + this.leavesUnder(child), 0) || 1;
  }

  /** @param {TreeNode} node */
  toggle(node) {
    if (this.isFolded(node)) this.unfold(node, LEAVES_OF_A_FOLD);
    else this.open.delete(node);
  }

  /** Where each node that shows goes, in leaves across and levels down. */
  layOut() {
    /** @type {Map<TreeNode, [number, number]>} */
    const places = new Map();
    let [leaves, deepest] = [0, 0];
    /** @param {TreeNode} node @param {number} level @returns {number} */
    const visit = (node, level) => {
      const below = (this.open.has(node) ? node.children : []).map((child) => visit(child, level + 1));
      const across = below.length ? (below[0] + below[below.length - 1]) / 2 : leaves++ + 0.5;
      deepest = Math.max(deepest, level);
      places.set(node, [across, level]);
      return across;
    };
    visit(this.nodes[0], 0);
    return { places, leaves, deepest };
  }

  /** @param {TreeNode} chosen */
  draw(chosen) {
    for (let above = chosen.parent; above; above = above.parent) this.open.add(above);
    const [{ pane }, { places, leaves, deepest }] = [this, this.layOut()];
    /** @param {number} room @param {number} count @param {number[]} bounds */
    const spacing = (room, count, [least, most]) => Math.max(least, Math.min(most, (room - 2 * MARGIN) / count));
    const [leaf, level] = [spacing(pane.clientWidth, leaves, LEAF), spacing(pane.clientHeight, deepest, LEVEL)];
    /** @param {TreeNode} node */
    const pointOf = (node) => {
      const [across, down] = places.get(node) ?? [0, 0];
      return [MARGIN + across * leaf, MARGIN + down * level];
    };
    /** @param {TreeNode[]} nodes */
    const edges = (nodes) => nodes.map((node) => (node.parent ? `M${pointOf(node.parent)}L${pointOf(node)}` : "")).join("");
    const shown = [...places.keys()];
    const marks = shown.map((node) => {
      const kind = this.isFolded(node) ? "fold" : node.result;
      const mark = shape("g", { class: kind, "data-node": node.position, transform: `translate(${pointOf(node)})` });
      // The rectangles take the clicks, and never overlap.
      mark.append(shape("rect", { x: -leaf / 2, y: -level / 2, width: leaf, height: level }), shape("path", { d: SHAPES[kind] }));
      return mark;
    });
    const [x, y] = pointOf(chosen);
    const svg = shape("svg", { width: Math.floor(2 * MARGIN + leaves * leaf), height: Math.floor(2 * MARGIN + deepest * level) });
    svg.append(
      shape("path", { class: "edges", d: edges(shown) }),
      shape("path", { class: "edges path", d: edges(shown.filter((node) => this.solutionPath.has(node))) }),
      ...marks,
      shape("circle", { id: "mark", cx: x, cy: y, r: 11 }),
    );
    const { scrollLeft, scrollTop } = pane;
    pane.replaceChildren(svg);
    /** @param {number} at @param {number} start @param {number} room */
    const scrolled = (at, start, room) => (at < start + MARGIN || at > start + room - MARGIN ? at - room / 2 : start);
    pane.scrollTo(scrolled(x, scrollLeft, pane.clientWidth), scrolled(y, scrollTop, pane.clientHeight));
  }
}
