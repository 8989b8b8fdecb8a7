//! A row of a boxed grid whose blanks are spaces, so that only its place tells what a digit belongs to.

use crate::notation::{EMPTY, Notation};

const BARS: [char; 2] = ['|', '!'];

/// `None` unless the cells can be evenly spaced between the bars in just one way.
pub fn marks(line: &str, notation: &Notation) -> Option<Vec<u8>> {
    let (columns, stacks) = (notation.kind.boxes().columns(), notation.kind.boxes().rows());
    let is_given = |c: char| c.is_ascii() && notation.value(c as u8).is_some_and(|value| value > 0);
    if !line.contains(BARS) || !line.chars().all(|c| c == ' ' || BARS.contains(&c) || is_given(c)) {
        return None;
    }
    let mut boxes: Vec<&str> = line.splitn(stacks + 3, BARS).collect();
    let is_outside = |text: &&str| text.trim().is_empty();
    if boxes.len() == stacks + 2 && is_outside(&boxes[0]) && is_outside(&boxes[stacks + 1]) {
        boxes = boxes[1..=stacks].to_vec();
    }
    let width = boxes.get(1).filter(|_| boxes.len() == stacks)?.len().max(boxes[0].len());
    if boxes[0].len() + 1 < width {
        return None;
    }
    // With no frame, the outer boxes may have lost the spaces at the ends of the line.
    let text: String = boxes
        .iter()
        .enumerate()
        .map(|(at, text)| match at {
            0 => format!("{text:>width$}"),
            _ if at + 1 == stacks => format!("{text:width$}"),
            _ => text.to_string(),
        })
        .collect();
    if text.len() != stacks * width {
        return None;
    }

    let givens = |marks: &[u8]| marks.iter().filter(|&&mark| mark != EMPTY).count();
    let spaced = |(margin, step): (usize, usize)| -> Option<Vec<u8>> {
        let other_margin = width.checked_sub(margin + (columns - 1) * step + 1)?;
        let is_even = margin.max(other_margin) <= 1 || margin + other_margin + 1 == step;
        let cells = text
            .as_bytes()
            .chunks(width)
            .flat_map(|text| (0..columns).map(move |at| text[margin + at * step]));
        Some(cells.collect())
            .filter(|marks: &Vec<u8>| is_even && givens(marks) == givens(text.as_bytes()))
    };
    let mut ways =
        (0..=2).flat_map(|margin| (1..=4).map(move |step| (margin, step))).filter_map(spaced);
    ways.next().filter(|first| first.contains(&EMPTY) && ways.all(|other| other == *first))
}
