//! The answer checker, at every SIMD level.

use dokubench_solver::grid::{Puzzle, UNITS, solves_classic};
use dokubench_solver::random::{Purpose, Rng};
use dokubench_solver::{samples, simd};

fn naive(grid: &[u8; 81], givens: &[u8; 81]) -> bool {
    let has = |unit: &[u8; 9], digit| unit.iter().any(|&cell| grid[cell as usize] == digit);
    UNITS.iter().all(|unit| (1..=9).all(|digit| has(unit, digit)))
        && givens.iter().zip(grid).all(|(&given, &digit)| given == 0 || given == digit)
}

#[test]
fn agrees_with_a_naive_checker_on_spoiled_grids() {
    let text = "527389416819426735436751829375692184194538267268174593643217958951843672782965341";
    let solution: Puzzle = text.parse().unwrap();
    let mut rng = Rng::new(Purpose::Generate, 1, [0, 0]);
    let mut verdicts = [0; 2];
    for _ in 0..20_000 {
        let mut grid = *solution.classic().unwrap();
        let (a, b) = (rng.below(9), rng.below(9));
        let unit = UNITS[rng.below(27)].map(usize::from);
        match rng.below(4) {
            0 => grid[rng.below(81)] = rng.below(12) as u8,
            1 => grid.swap(unit[a], unit[b]),
            2 => (0..9).for_each(|i| grid.swap(a * 9 + i, b * 9 + i)),
            _ => (0..9).for_each(|i| grid.swap(i * 9 + a, i * 9 + b)),
        }
        let givens = [[0; 81], *samples::easy().classic().unwrap()][rng.below(2)];
        let expected = naive(&grid, &givens);
        for level in simd::available_levels() {
            assert_eq!(solves_classic(level, &grid, &givens), expected);
        }
        verdicts[usize::from(expected)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
}
