//! Guessing which other character a file may use for its blanks.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::diagnose::{is_blank, is_box_drawing};

/// These hold text together, and so are never a blank.
const PUNCTUATION: &str = ",;:=|!/\"'`()[]{}<>\u{fffd}";
const MAX_GUESSES: usize = 3;

fn may_be_cell(character: char) -> bool {
    let is_layout =
        character.is_whitespace() || character.is_control() || is_box_drawing(character);
    !is_layout && !PUNCTUATION.contains(character)
}

/// The characters with no other job that come most often after a digit or after themselves.
pub fn likely(text: &str) -> Vec<char> {
    let (mut counts, mut before) = (BTreeMap::<char, usize>::new(), ' ');
    for character in text.chars().filter(|&character| may_be_cell(character)) {
        let is_new = !character.is_ascii_digit() && !is_blank(character);
        if is_new && (before.is_ascii_digit() || before == character) {
            *counts.entry(character).or_default() += 1;
        }
        before = character;
    }
    let mut characters: Vec<char> = counts.keys().copied().collect();
    characters.sort_by_key(|character| Reverse(counts[character]));
    characters.truncate(MAX_GUESSES);
    characters
}
