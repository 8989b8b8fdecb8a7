//! Reading `KIND[,OPTION]...:WHAT`, and the hints for what people type instead.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use messages::error::{Result, bail, suggestion};
use solver::grid::TextForm;

use super::call::PUZZLE;
use super::digest::on_path;
use super::{Encoding, WorkerRequest};

const SCHEMES: [(&str, &[&str]); 4] = [
    ("cmd", &["end", "zeros", "grids", "spaces", "count-first", "each", "batch"]),
    ("lib", &["flags=N", "count-only"]),
    ("worker", &["count-only"]),
    ("sat", &["encoding=minimal", "encoding=extended", "encoding=reduced"]),
];

#[derive(Clone)]
pub enum Form {
    Command {
        words: Vec<OsString>,
        options: CommandOptions,
    },
    Library {
        path: PathBuf,
        symbol: String,
        flags: u32,
        count_only: bool,
    },
    Worker {
        words: Vec<OsString>,
        count_only: bool,
    },
    Sat {
        words: Vec<OsString>,
        encoding: Encoding,
    },
    /// A built-in variant, served by some build of dokubench.
    Served {
        program: Vec<OsString>,
        request: WorkerRequest,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CommandOptions {
    pub text: TextForm,
    pub count_first: bool,
    pub end: bool,
    pub each: bool,
    pub batch: bool,
}

/// Whether `text` starts with a kind and an option, so that an `=` in it ends no label.
pub fn starts_with_options(text: &str) -> bool {
    text.split_once(',').is_some_and(|(first, _)| SCHEMES.iter().any(|&(kind, _)| kind == first))
}

impl Form {
    /// `None` if the spec is not that of an outside solver.
    pub fn parse(spec: &str) -> Result<Option<Self>> {
        let Some((head, rest)) = spec.split_once(':') else { return Ok(None) };
        let mut options: Vec<&str> = head.split(',').map(str::trim).collect();
        let kind = options.remove(0);
        let Some((_, known)) = SCHEMES.iter().find(|(name, _)| *name == kind) else {
            bail!("`{kind}:` is no kind of solver: there are cmd:, lib:, worker: and sat:")
        };
        let is_known = |option: &&str| {
            known.contains(option) || (kind == "lib" && option.starts_with("flags="))
        };
        if let Some(option) = options.iter().find(|option| !is_known(option)) {
            let name = option.split('=').next().unwrap_or_default();
            let has_it = |(_, known): &&(&str, &[&str])| {
                known.iter().any(|known| known.split('=').next() == Some(name))
            };
            if let Some((other, _)) =
                SCHEMES.iter().find(has_it).filter(|(other, _)| *other != kind)
            {
                bail!("`{option}` is an option of {other}:, and not of {kind}:");
            }
            let instead = suggestion(option, known.iter().copied());
            bail!("`{option}` is no option of {kind}:; {instead}");
        }
        let has =
            |option: &str| options.contains(&option) || (option == "each" && rest.contains(PUZZLE));
        let words = || match shell_words::split(rest) {
            Ok(words) if words.is_empty() => bail!("`{spec}` names no program"),
            Ok(words) => Ok(words.into_iter().map(OsString::from).collect()),
            Err(cause) => bail!("cannot split `{spec}` into words: {cause}"),
        };
        let count_only = has("count-only");
        Ok(Some(match kind {
            "cmd" if has("each") && has("batch") => {
                bail!("`{spec}` cannot have `batch` beside `each` or `{PUZZLE}`")
            }
            "cmd" => Self::Command { words: words()?, options: CommandOptions::of(has) },
            "worker" => Self::Worker { words: words()?, count_only },
            "sat" if options.len() > 1 => bail!("`{spec}` can have only one encoding"),
            "sat" => {
                let is_named = |encoding: &Encoding| has(&format!("encoding={}", encoding.name()));
                let encoding = Encoding::ALL.into_iter().find(is_named);
                Self::Sat { words: words()?, encoding: encoding.unwrap_or(Encoding::Reduced) }
            }
            _ => {
                let flags = options
                    .iter()
                    .rev()
                    .find_map(|option| option.strip_prefix("flags="))
                    .unwrap_or("0");
                let Ok(flags) = flags.parse() else {
                    bail!("`flags={flags}` needs a whole number from 0 to {}", u32::MAX)
                };
                let (path, symbol) = rest.rsplit_once('#').unwrap_or_default();
                if path.is_empty() || symbol.is_empty() {
                    bail!("`{spec}` needs a path and a symbol: lib:PATH#SYMBOL");
                }
                Self::Library { path: path.into(), symbol: symbol.to_owned(), flags, count_only }
            }
        }))
    }
}

impl CommandOptions {
    fn of(has: impl Fn(&str) -> bool) -> Self {
        Self {
            text: TextForm { zeros: has("zeros"), grids: has("grids"), spaces: has("spaces") },
            count_first: has("count-first"),
            end: has("end"),
            each: has("each"),
            batch: has("batch"),
        }
    }

    pub fn words(self) -> Vec<&'static str> {
        let Self { text, count_first, end, each, batch } = self;
        let are_set = [end, text.zeros, text.grids, text.spaces, count_first, each, batch];
        let all = SCHEMES[0].1.iter().zip(are_set);
        all.filter_map(|(&word, is_set)| is_set.then_some(word)).collect()
    }

    /// Every choice of the options that change what a program is sent, fewest first.
    pub fn all() -> Vec<Self> {
        let options = &SCHEMES[0].1[..6];
        let chosen = |set: u32| {
            Self::of(|word| {
                options.iter().position(|&known| known == word).is_some_and(|at| set >> at & 1 == 1)
            })
        };
        let mut sets: Vec<u32> = (0..1 << options.len()).collect();
        sets.sort_by_key(|set| set.count_ones());
        sets.into_iter().map(chosen).collect()
    }
}

/// If a command seems to have been written for a shell, how to get one.
pub fn shell_hint(spec: &str) -> Option<String> {
    let (head, command) = spec.split_once(':')?;
    let words = shell_words::split(command).ok()?;
    let is_assignment = |word: &str| {
        word.split_once('=')
            .is_some_and(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || c == '_'))
    };
    let is_syntax = |word: &str| {
        word.starts_with(['~', '<', '>', '|']) || word.starts_with("2>") || word == "&&"
    };
    // A word that was typed in quotes is meant as it stands.
    let is_bare = |word: &str| command.split_whitespace().any(|typed| typed == word);
    let sign = words
        .iter()
        .enumerate()
        .find(|&(at, word)| (at == 0 && is_assignment(word)) || (is_syntax(word) && is_bare(word)))?
        .1;
    let cure = match sign.starts_with('~') {
        true => "write the whole path".to_owned(),
        false => format!("for one, write `{head}:sh -c {}`", shell_words::quote(command)),
    };
    Some(format!("no shell runs the command, so `{sign}` means nothing special; {cure}"))
}

/// What to type, if something that is no variant looks like a program or a library.
pub fn spec_hint(text: &str) -> Option<String> {
    let program = text.split_whitespace().next()?;
    if text.contains(".so") && (text.ends_with(".so") || text.contains('#')) {
        Some(format!("lib:{text}{}", if text.contains('#') { "" } else { "#SYMBOL" }))
    } else if !program.contains('/') && Path::new(program).is_file() {
        Some(format!("cmd:./{text}"))
    } else {
        (program.contains('/') || on_path(Path::new(program)).is_some())
            .then(|| format!("cmd:{text}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unquoted_shell_syntax_gets_a_hint() {
        for spec in
            ["cmd:N=1 solve", "cmd:~/solve", "cmd:solve < in", "sat:solve | tail", "lib:~/a.so#f"]
        {
            assert!(shell_hint(spec).is_some_and(|hint| hint.starts_with("no shell")), "{spec}");
        }
        for spec in ["cmd:solve --mode=fast", "cmd:sh -c 'a | b'", "cmd:tr -d '|'", "cmd:./a=b"] {
            assert_eq!(shell_hint(spec), None, "{spec}");
        }
    }
}
