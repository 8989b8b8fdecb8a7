// Times `auto` beside Interactive-Sudoku-Solver, by turns, on one thread and at solution limit 2.
//
//   node benches/iss.mjs DOKUBENCH CHECKOUT_OF_THE_PEER CORPUS...
//
// The corpora are in the plain form. Building each puzzle's solver counts on both sides.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const ROUNDS = 3;
const WARM_UP_MS = 3000;

const [binary, checkout, ...corpora] = process.argv.slice(2);
const { runSolve } = await import(pathToFileURL(resolve(checkout, "tools/lib/solver_analysis.js")).href);

/** @param {string | number} cell */
const cellName = (cell) => `R${Math.floor(Number(cell) / 9) + 1}C${(Number(cell) % 9) + 1}`;
/** @param {string} list */
const cellNames = (list) => list.split("-").map(cellName).join("~");

/** Each part of a plain form, in the peer's notation. @type {Record<string, (value: string) => string>} */
const PARTS = {
  regions: (map) => `.NoBoxes.Jigsaw~${map}`,
  diagonal: () => ".Diagonal~1.Diagonal~-1",
  windows: () => ".Windoku",
  disjoint: () => ".DisjointSets",
  units: (units) => units.replace(/([^/]+)\/?/g, (_, cells) => `.AllDifferent~${cellNames(cells)}`),
  cages: (cages) => cages.replace(/(\d+):([^/]+)\/?/g, (_, sum, cells) => `.Cage~${sum}~${cellNames(cells)}`),
};

/** @param {string} line */
function inPeersNotation(line) {
  const [givens, ...parts] = line.split("+");
  const placed = [...givens].map((digit, cell) => (digit === "." ? "" : `.~${cellName(cell)}_${digit}`));
  return [...parts.map((part) => PARTS[part.split("=")[0]](part.split("=")[1])), ...placed].join("");
}

/** @param {string} input */
function solveByPeer(input) {
  const { status } = runSolve({ name: "", input }, { maxBacktracks: 0, maxSolutions: 2 });
  if (status !== "unique") throw new Error(`the peer says ${status} of ${input}`);
}

/** In microseconds a puzzle. @param {string[]} inputs */
function timeOfPeer(inputs) {
  const start = performance.now();
  inputs.forEach(solveByPeer);
  return ((performance.now() - start) * 1000) / inputs.length;
}

/** In microseconds a puzzle. @param {string} corpus */
function timeOfOurs(corpus) {
  const folder = mkdtempSync(join(tmpdir(), "iss-"));
  const flags = ["-v", "auto", "-j", "1", "--max-nodes", "0", "--repeat", "1", "-o", folder];
  execFileSync(binary, ["run", corpus, ...flags], { stdio: "ignore" });
  const [names, values] = readFileSync(join(folder, "summary.csv"), "utf8").split("\n").map((row) => row.split(","));
  rmSync(folder, { recursive: true });
  return Number(values[names.indexOf("ns_per_puzzle")]) / 1000;
}

console.log("| Corpus | The peer | `auto` | Ratio |\n|---|---:|---:|---:|");
for (const corpus of corpora) {
  const inputs = readFileSync(corpus, "utf8").trim().split("\n").map(inPeersNotation);
  const start = performance.now();
  for (let at = 0; performance.now() - start < WARM_UP_MS; at++) solveByPeer(inputs[at % inputs.length]);
  const rounds = Array.from({ length: ROUNDS }, () => [timeOfPeer(inputs), timeOfOurs(corpus)]);
  const [peer, ours] = [0, 1].map((side) => Math.min(...rounds.map((round) => round[side])));
  console.log(`| ${basename(corpus)} | ${peer.toFixed(0)} µs | ${ours.toFixed(1)} µs | ${(peer / ours).toFixed(1)}× |`);
}
