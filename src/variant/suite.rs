//! Named lists of variants.

use super::Variant;
use crate::error::{Result, bail, nearest};

pub const SUITES: &[(&str, &[&str])] = &[
    (
        "ladder",
        &[
            "first",
            "mrv",
            "first+hidden",
            "mrv+hidden",
            "mrv+singles",
            "mrv+singles+locked",
            "lanes",
        ],
    ),
    (
        "classic",
        &[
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
    ),
    ("engines", &["mrv+singles+locked", "dlx", "lanes", "band"]),
];

pub fn suite(name: &str) -> Result<Vec<Variant>> {
    let Some((_, variants)) = SUITES.iter().find(|(known, _)| *known == name) else {
        let nearest = nearest(name, SUITES.iter().map(|&(name, _)| name));
        bail!("there is no suite `{name}`; the nearest is `{nearest}`");
    };
    variants.iter().map(|name| Variant::parse(name)).collect()
}
