//! The datasets inside the binary. Their puzzles never change: stored runs refer to them by name.

use crate::error::{Error, Result, suggestion};

#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub summary: &'static str,
    pub text: &'static str,
    pub is_default: bool,
}

macro_rules! builtin {
    ($name:literal, $is_default:literal, $summary:literal) => {
        Builtin {
            name: concat!("builtin:", $name),
            summary: $summary,
            text: include_str!(concat!("../datasets/", $name, ".txt")),
            is_default: $is_default,
        }
    };
}

pub const BUILTINS: &[Builtin] = &[
    builtin!("easy", true, "singles suffice"),
    builtin!("minimal", true, "one solution, and no clue can go"),
    builtin!("hard", true, "one solution, and searched for to cost many nodes"),
    builtin!("multi", true, "two or more solutions"),
    builtin!("unsolvable", true, "no solution, though no two givens clash"),
    builtin!("16x16", false, "16x16, with one solution, and no clue can go"),
    builtin!("pencilmarks", false, "pencilmarks, with one solution, and no clue can go"),
    builtin!("killer", false, "killers, with one solution, and no given can go"),
    builtin!("jigsaw", false, "jigsaws, with one solution, and no clue can go"),
    builtin!("poj3074", false, "the two samples of problem 3074 of the POJ judge"),
];

impl Builtin {
    pub const PREFIX: &str = "builtin:";

    pub fn named(name: &str) -> Result<&'static Self> {
        BUILTINS.iter().find(|builtin| builtin.name == name).ok_or_else(|| {
            let instead = suggestion(name, BUILTINS.iter().map(|builtin| builtin.name));
            Error::new(format_args!("there is no dataset `{name}`; {instead}"))
        })
    }
}
