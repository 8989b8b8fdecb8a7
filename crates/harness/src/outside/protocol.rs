//! Version 1 of the worker protocol. `docs/solvers.md` is its specification.
//!
//! ```text
//! worker   dokubench-worker 1
//! driver   solve COUNT MAX_SOLUTIONS MAX_NODES       and COUNT lines, each a puzzle
//! worker   SOLUTIONS SOLUTION NANOSECONDS NODES GUESSES [capped]        for each puzzle
//! ```

use std::io::{self, BufRead, Write};

use messages::words::excerpt;
use solver::Limits;
use solver::grid::{BoxShape, Puzzle, Solution, Symbols, plain_lines};

use crate::timing::{Ending, Outcome, Runner};

pub const GREETING: &str = "dokubench-worker 1";
/// No real count or time comes near this, and totals of larger numbers could overflow.
pub const LARGEST_NUMBER: u64 = (1 << 53) - 1;
const UNKNOWN: &str = "-";

pub fn request(puzzles: &[Puzzle], limits: &Limits) -> Vec<u8> {
    let (solutions, nodes) = (limits.max_solutions(), limits.max_nodes().unwrap_or(0));
    let mut bytes = format!("solve {} {solutions} {nodes}\n", puzzles.len()).into_bytes();
    bytes.extend(plain_lines(puzzles));
    bytes
}

pub fn parse_reply(line: &str) -> Option<Outcome> {
    let fields: Vec<&str> = line.split_ascii_whitespace().take(7).collect();
    let (&[solutions, solution, time, nodes, guesses], rest) = fields.split_first_chunk()?;
    let number = |field: &str| field.parse().ok().filter(|&number: &u64| number <= LARGEST_NUMBER);
    let optional =
        |field: &str| if field == UNKNOWN { Some(None) } else { number(field).map(Some) };
    Some(Outcome {
        solutions: number(solutions)?,
        // A grid with blanks is a wrong answer, not a broken protocol.
        solution: if solution == UNKNOWN {
            None
        } else {
            let digits: Vec<u8> = solution
                .bytes()
                .map(|symbol| Symbols::PLAIN.value(symbol))
                .collect::<Option<_>>()?;
            let side = digits.len().isqrt();
            Some((side >= 4 && side * side == digits.len()).then(|| Solution::new(&digits))?)
        },
        time_ns: Some(number(time)?),
        nodes: optional(nodes)?,
        guesses: optional(guesses)?,
        ending: match rest {
            [] => Ending::Finished,
            ["capped"] => Ending::Capped,
            _ => return None,
        },
    })
}

fn write_reply(outcome: &Outcome, out: &mut impl Write) -> io::Result<()> {
    fn shown(value: Option<impl ToString>) -> String {
        value.map_or_else(|| UNKNOWN.to_owned(), |value| value.to_string())
    }
    let Outcome { solutions, solution, nodes, guesses, time_ns, ending, .. } = outcome;
    let capped = match ending {
        Ending::Finished => "",
        Ending::Capped => " capped",
        Ending::Failed(cause) | Ending::TimedOut(cause) | Ending::Unsound(cause) => {
            return Err(io::Error::other(cause.to_string()));
        }
    };
    let grid = shown(solution.as_ref().map(|grid| Symbols::PLAIN.text(grid.digits())));
    let time = time_ns.unwrap_or(0);
    writeln!(out, "{solutions} {grid} {time} {} {}{capped}", shown(*nodes), shown(*guesses))
}

/// Answers requests until the input ends. The puzzles whose side `boxes` fits get those boxes.
pub fn serve(
    runner: &mut dyn Runner,
    boxes: Option<BoxShape>,
    input: impl BufRead,
    mut out: impl Write,
) -> io::Result<()> {
    writeln!(out, "{GREETING}")?;
    out.flush()?;
    let unexpected = |wanted: &str, line: &str| {
        io::Error::other(format!("expected {wanted}, not `{}`", excerpt(line)))
    };
    let (mut lines, mut outcomes) = (input.lines(), Vec::new());
    while let Some(line) = lines.next().transpose()? {
        let numbers = line
            .strip_prefix("solve ")
            .and_then(|rest| rest.split(' ').map(|n| n.parse().ok()).collect::<Option<Vec<u64>>>());
        let Some(&[count, solutions, nodes]) = numbers.as_deref() else {
            return Err(unexpected("`solve COUNT MAX_SOLUTIONS MAX_NODES`", &line));
        };
        let puzzles = (0..count).map(|_| {
            let line = lines.next().transpose()?.unwrap_or_default();
            let puzzle: Puzzle = line.parse().map_err(|_| unexpected("a puzzle", &line))?;
            Ok(puzzle.with_boxes(boxes))
        });
        let puzzles: Vec<Puzzle> = puzzles.collect::<io::Result<_>>()?;
        let limits = Limits::default().with_max_solutions(solutions).with_max_nodes(nodes);
        runner.run(&puzzles, &limits, &mut outcomes);
        outcomes.iter().try_for_each(|outcome| write_reply(outcome, &mut out))?;
        out.flush()?;
    }
    Ok(())
}
