//! Named lists of variants. A name may have several, each for some kinds of puzzle.

use messages::error::{Result, bail, suggestion};
use solver::grid::{Kind, Part};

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
    UpToNine,
    NineByNine,
    All,
    /// These three apply if any dataset has such puzzles.
    Killer,
    Jigsaw,
    ExtraUnits,
}

pub const TEXTBOOK: &str = "textbook";

/// Of those with one name, the first that fits the datasets is used.
pub const SUITES: &[Suite] = &[
    Suite {
        name: "ladder",
        kinds: Kinds::Killer,
        variants: &[
            "degree+singles+bounds",
            "degree+singles+bounds+combinations",
            "degree+singles+bounds+combinations+innies",
            "degree+singles+bounds+combinations+required+innies",
            "degree+singles+locked+bounds+combinations+required+innies",
            "auto",
        ],
    },
    Suite {
        name: "ladder",
        kinds: Kinds::Jigsaw,
        variants: &[
            "degree+singles",
            "degree+singles+locked",
            "degree+singles+locked+common-peers",
            "degree+singles+locked+leftovers",
            "degree+singles+locked+alldiff",
            "auto",
        ],
    },
    Suite {
        name: "ladder",
        kinds: Kinds::ExtraUnits,
        variants: &[
            "degree+naked",
            "degree+singles",
            "degree+singles+locked",
            "degree+singles+locked+common-peers",
            "degree+singles+locked+alldiff",
            "auto",
        ],
    },
    Suite {
        name: "engines",
        kinds: Kinds::Killer,
        variants: &["degree+singles+locked+bounds+combinations+required+innies", "auto"],
    },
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
        name: "techniques",
        kinds: Kinds::Killer,
        variants: &[
            "sums=degree+singles+bounds+combinations",
            "up-to-innies=degree+singles+bounds+combinations+required+innies",
            "up-to-locked=degree+singles+locked+bounds+combinations+required+innies",
            "up-to-quads=degree+singles+locked+bounds+combinations+required+innies+naked-quad+hidden-quad",
            "up-to-fish=degree+singles+locked+bounds+combinations+required+innies+naked-quad+hidden-quad+jellyfish",
            "up-to-chains=degree+singles+locked+bounds+combinations+required+innies+naked-quad+hidden-quad+jellyfish+chains",
            "up-to-trial=degree+singles+locked+bounds+combinations+required+innies+naked-quad+hidden-quad+jellyfish+chains+trial",
        ],
    },
    Suite {
        name: "techniques",
        kinds: Kinds::UpToNine,
        variants: &[
            "singles=mrv+singles",
            "up-to-locked=mrv+singles+locked",
            "up-to-naked-quads=mrv+singles+locked+naked-quad",
            "up-to-hidden-quads=mrv+singles+locked+naked-quad+hidden-quad",
            "up-to-fish=mrv+singles+locked+naked-quad+hidden-quad+jellyfish",
            "up-to-templates=mrv+singles+locked+naked-quad+hidden-quad+jellyfish+templates",
            "up-to-chains=mrv+singles+locked+naked-quad+hidden-quad+jellyfish+templates+chains",
            "up-to-trial=mrv+singles+locked+naked-quad+hidden-quad+jellyfish+templates+chains+trial",
        ],
    },
    Suite {
        name: "techniques",
        kinds: Kinds::All,
        variants: &[
            "singles=degree+singles",
            "up-to-locked=degree+singles+locked",
            "up-to-naked-quads=degree+singles+locked+naked-quad",
            "up-to-hidden-quads=degree+singles+locked+naked-quad+hidden-quad",
            "up-to-fish=degree+singles+locked+naked-quad+hidden-quad+jellyfish",
            "up-to-chains=degree+singles+locked+naked-quad+hidden-quad+jellyfish+chains",
            "up-to-trial=degree+singles+locked+naked-quad+hidden-quad+jellyfish+chains+trial",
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
    fn fit(self, kinds: &[Kind]) -> bool {
        let all = |test: fn(&Kind) -> bool| kinds.iter().all(test);
        let any = |test: fn(&Kind) -> bool| kinds.iter().any(test);
        match self {
            Self::Classic => all(Kind::is_classic),
            Self::NineByNine => all(|kind| kind.fits_board()),
            Self::Small => all(|kind| kind.side() <= 9 && *kind != Kind::Pencilmarks),
            Self::UpToNine => all(|kind| kind.side() <= 9),
            Self::All => true,
            Self::Killer => any(|kind| kind.parts().has(Part::Cages)),
            Self::Jigsaw => any(|kind| kind.parts().has(Part::Regions)),
            Self::ExtraUnits => any(|kind| kind.parts().has_extra_units()),
        }
    }

    pub fn phrase(self) -> &'static str {
        match self {
            Self::Classic => "classic 9x9",
            Self::NineByNine => "9x9 with pencilmarks or not",
            Self::Small => "up to 9x9",
            Self::UpToNine => "up to 9x9, with pencilmarks or not",
            Self::All => "any kind",
            Self::Killer => "killers",
            Self::Jigsaw => "jigsaws",
            Self::ExtraUnits => "extra units",
        }
    }
}

pub fn suite(name: &str, kinds: &[Kind]) -> Result<Vec<Variant>> {
    let fits = |suite: &&Suite| suite.name == name && suite.kinds.fit(kinds);
    let Some(suite) = SUITES.iter().find(fits) else {
        let instead = suggestion(name, SUITES.iter().map(|suite| suite.name));
        bail!("there is no suite `{name}`; {instead}");
    };
    suite.variants.iter().map(|name| Variant::parse(name)).collect()
}
