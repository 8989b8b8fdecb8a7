//! Named lists of variants. A name may have several, each for some kinds of puzzle.

use corpus::error::{Result, bail, suggestion};
use solver::grid::Kind;

use super::Variant;

pub struct Suite {
    pub name: &'static str,
    pub kinds: Kinds,
    pub variants: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kinds {
    Classic,
    Small,
    NineByNine,
    All,
}

pub const TEXTBOOK: &str = "textbook";

/// Of those with one name, the first that fits every dataset is used.
pub const SUITES: &[Suite] = &[
    Suite {
        name: "ladder",
        kinds: Kinds::Classic,
        variants: &[
            "first",
            "mrv",
            "first+hidden",
            "mrv+hidden",
            "mrv+singles",
            "mrv+singles+locked",
            "lanes",
        ],
    },
    Suite {
        name: "ladder",
        kinds: Kinds::Small,
        variants: &["first", "mrv", "mrv+hidden", "mrv+singles", "mrv+singles+locked", "auto"],
    },
    Suite {
        name: "ladder",
        kinds: Kinds::All,
        variants: &[
            "degree+singles",
            "degree+singles+locked",
            "degree+singles+locked+hidden-pair",
            "degree+singles+locked+alldiff",
            "degree+singles+locked+alldiff+probe",
            "auto",
        ],
    },
    Suite {
        name: "classic",
        kinds: Kinds::All,
        variants: &[
            "first+rescan",
            "first",
            "first+naked",
            "mrv+rescan",
            "mrv",
            "first+hidden",
            "first+singles",
            "widest+singles",
            "mrv+hidden",
            "mrv+singles",
        ],
    },
    Suite {
        name: TEXTBOOK,
        kinds: Kinds::All,
        variants: &[
            "backtracking=first",
            "forward-checking=first+forward",
            "AC-3=first+forward+naked",
            "MRV=mrv+forward+naked",
            "degree=degree+forward+naked",
            "LCV=degree+forward+naked+lcv",
        ],
    },
    Suite {
        name: "engines",
        kinds: Kinds::NineByNine,
        variants: &["mrv+singles+locked", "dlx", "lanes", "band"],
    },
    Suite {
        name: "engines",
        kinds: Kinds::All,
        variants: &["degree+singles+locked+alldiff", "dlx", "learn", "auto"],
    },
];

impl Kinds {
    fn include(self, kind: Kind) -> bool {
        match self {
            Self::Classic => kind.is_classic(),
            Self::NineByNine => kind.side() == 9,
            Self::Small => kind.side() <= 9 && kind != Kind::Pencilmarks,
            Self::All => true,
        }
    }

    pub fn phrase(self) -> &'static str {
        match self {
            Self::Classic => "classic 9x9",
            Self::NineByNine => "9x9 with pencilmarks or not",
            Self::Small => "up to 9x9",
            Self::All => "any kind",
        }
    }
}

pub fn suite(name: &str, kinds: &[Kind]) -> Result<Vec<Variant>> {
    let fits =
        |suite: &&Suite| suite.name == name && kinds.iter().all(|&kind| suite.kinds.include(kind));
    let Some(suite) = SUITES.iter().find(fits) else {
        let instead = suggestion(name, SUITES.iter().map(|suite| suite.name));
        bail!("there is no suite `{name}`; {instead}");
    };
    suite.variants.iter().map(|name| Variant::parse(name)).collect()
}
