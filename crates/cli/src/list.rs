//! `dokubench list`.

use corpus::BUILTINS;
use harness::variant::SUITES;
use messages::error::Result;
use messages::words::counted;
use solver::engines::Engine;
use solver::search::{Branching, Model, Rule, RuleSet};

use super::{Exit, console};

pub fn run() -> Result<Exit> {
    let mut text = String::new();
    let mut line = |kind: &str, name: &str, summary: &str| {
        text += &format!("{kind:<10} {name:<19} {summary}\n")
    };
    for branching in Branching::ALL {
        line("branching", branching.word(), branching.summary());
    }
    for &rule in Rule::ALL {
        let need = if RuleSet::of(&[rule]).advanced().is_empty() { "" } else { " (needs singles)" };
        match rule.braid_length() {
            None => line("rule", rule.word(), &format!("{}{need}", rule.summary())),
            Some(2) => {
                let summary = rule.summary().replace('2', "N");
                line("rule", "braid-N", &format!("{summary}; N is from 2 to 30{need}"))
            }
            Some(_) => {}
        }
    }
    for (word, rules) in RuleSet::ALIASES {
        line("alias", word, &rules.iter().map(Rule::word).collect::<Vec<_>>().join("+"));
    }
    line(
        "modifier",
        Model::RESCAN,
        "keep no table of candidates (only first+rescan and mrv+rescan)",
    );
    line(
        "modifier",
        Model::GENERAL,
        "search 9x9 puzzles as other sizes are searched, and not on vectors",
    );
    for engine in Engine::ALL {
        line("engine", engine.name(), engine.summary());
    }
    for suite in SUITES {
        let summary = format!("for {}: {}", suite.kinds.phrase(), suite.variants.join(", "));
        line("suite", suite.name, &summary);
    }
    for builtin in BUILTINS {
        let puzzles = counted(builtin.text.lines().count() as u64, "puzzle");
        line("dataset", builtin.name, &format!("{puzzles}: {}", builtin.summary));
    }
    console::print(text).map(|()| Exit::Done)
}
