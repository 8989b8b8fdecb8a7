//! The variant that a mistyped name was meant to be.

use messages::error::nearest;
use solver::engines::Engine;
use solver::search::{Branching, Model, NameError, RuleSet};

/// A course's words, each with ours.
const TEXTBOOK_WORDS: [(&str, &str); 9] = [
    ("backtracking", "first"),
    ("backtrack", "first"),
    ("bt", "first"),
    ("fc", "forward"),
    ("forward-checking", "forward"),
    ("ac3", "naked"),
    ("ac-3", "naked"),
    ("arc-consistency", "naked"),
    ("mac", "naked"),
];

fn our_word_for(word: &str) -> Option<&'static str> {
    TEXTBOOK_WORDS
        .iter()
        .find(|(theirs, _)| theirs.eq_ignore_ascii_case(word))
        .map(|&(_, ours)| ours)
}

pub fn is_from_a_textbook(spec: &str) -> bool {
    spec.split('+').any(|word| our_word_for(word).is_some())
}

/// Mends each word, and then the whole. `None` if any word is like none of ours.
pub fn nearest_variant(spec: &str) -> Option<String> {
    let rules = || RuleSet::vocabulary().map(|(word, _)| word).chain([Model::RESCAN]);
    let branchings = Branching::ALL.map(Branching::word);
    let everything = || rules().chain(branchings).chain(Engine::ALL.map(Engine::name));
    let mended = |word| our_word_for(word).or_else(|| nearest(word, everything()));
    let words: Vec<&str> = spec.split(['+', ',', ' ']).map(mended).collect::<Option<_>>()?;
    if let Some(engine) = Engine::ALL.iter().find(|engine| words[0] == engine.name()) {
        return Some(engine.name().to_owned());
    }
    // Of two branchings, the later one in the table refines the other.
    let named = branchings.into_iter().rfind(|branching| words.contains(branching));
    let branching = named.unwrap_or(if is_from_a_textbook(spec) || words == ["forward"] {
        "first"
    } else {
        "mrv"
    });
    let rules = words.iter().filter(|word| rules().any(|rule| rule == **word));
    match rules.fold(branching.to_owned(), |name, word| name + "+" + word).parse::<Model>() {
        Ok(model) | Err(NameError::NeedsSingles { instead: model, .. }) => Some(model.to_string()),
        Err(_) => Some(branching.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_name_is_valid() {
        for (typed, meant) in [
            ("mvr+singels", "mrv+singles"),
            ("lane", "lanes"),
            ("singles+locked", "mrv+singles+locked"),
            ("mrv+xwing", "mrv+singles+x-wing"),
            ("hidden+first", "first+hidden"),
            ("AC3", "first+naked"),
            ("backtracking+fc+mrv+degree+lcv", "degree+forward+lcv"),
        ] {
            assert_eq!(nearest_variant(typed).unwrap(), meant);
            assert!(super::super::Variant::parse(meant).is_ok());
        }
        assert_eq!(["main", "HEAD", ""].map(nearest_variant), [None, None, None]);
    }
}
