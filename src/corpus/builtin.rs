//! The datasets inside the binary. Their puzzles never change: stored runs refer to them by name.

use crate::error::{Error, Result, nearest};

#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub summary: &'static str,
    pub text: &'static str,
    /// Generated sets are the default datasets.
    pub generated: bool,
}

macro_rules! builtin {
    ($name:literal, $generated:literal, $summary:literal) => {
        Builtin {
            name: concat!("builtin:", $name),
            summary: $summary,
            text: include_str!(concat!("../../datasets/", $name, ".txt")),
            generated: $generated,
        }
    };
}

pub const BUILTINS: &[Builtin] = &[
    builtin!("easy", true, "singles suffice"),
    builtin!("minimal", true, "one solution, and no clue can go"),
    builtin!("hard", true, "one solution, and searched for to cost many nodes"),
    builtin!("multi", true, "two or more solutions"),
    builtin!("unsolvable", true, "no solution, though no two givens clash"),
    builtin!("poj3074", false, "the two samples of problem 3074 of the POJ judge"),
];

impl Builtin {
    pub const PREFIX: &str = "builtin:";

    pub fn named(name: &str) -> Result<&'static Self> {
        BUILTINS.iter().find(|builtin| builtin.name == name).ok_or_else(|| {
            let nearest = nearest(name, BUILTINS.iter().map(|builtin| builtin.name));
            Error::new(format_args!("there is no dataset `{name}`; the nearest is `{nearest}`"))
        })
    }
}
