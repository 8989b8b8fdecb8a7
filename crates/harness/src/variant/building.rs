//! Making the builds of some variants, and making sure that each measures its own.

use std::collections::BTreeMap;

use messages::error::{Error, Result, bail};
use messages::words::{listed, some_of};
use solver::Stop;

use super::Variant;
use crate::builds::Builder;
use crate::observer::{Label, Observer};
use crate::outside::Outside;

/// A variant that has a build.
struct Built<'a> {
    name: &'a str,
    outside: &'a Outside,
    builder: &'a Builder,
}

/// Makes every build that is not made yet.
///
/// Two builds that give the same bytes may both have been stale, so those are made again from clean.
pub fn build_all<'a>(
    variants: impl IntoIterator<Item = &'a Variant>,
    observer: &dyn Observer,
) -> Result<()> {
    let (announce, stop) = (|what: &str| observer.tell(Label::Building, what), &observer.stop());
    let built = variants.into_iter().filter_map(|variant| {
        let outside = variant.outside()?;
        Some(Built { name: &variant.name, outside, builder: outside.builder()? })
    });
    let all: Vec<Built> = built.collect();
    // A solver that has run may have changed a file that it names.
    all.iter().for_each(|each| each.outside.renew_digest());
    let waiting = distinct(all.iter().filter(|each| !each.builder.is_built()));
    for (at, each) in waiting.iter().enumerate() {
        match waiting.len() {
            1 => announce(each.name),
            count => announce(&format!("{} ({} of {count})", each.name, at + 1)),
        }
        each.build(false, stop)?;
    }
    if let Some(each) = all.iter().find(|each| each.outside.has_changed()) {
        bail!(
            "another build overwrote the solver of {}; have --build write to `{{out}}`, and put `{{out}}` in --solver",
            each.name
        );
    }
    for twins in with_same_bytes(&all) {
        for each in twins.into_iter().filter(|each| !each.builder.is_from_clean()) {
            announce(&format!(
                "{} again from clean, as another build gave the same bytes",
                each.name
            ));
            each.build(true, stop)?;
        }
    }
    for twins in with_same_bytes(&all) {
        let others = listed(some_of(twins[1..].iter().map(|each| each.name.to_owned()), 3));
        twins[0].outside.remark_on_same_bytes(&others);
    }
    Ok(())
}

impl Built<'_> {
    fn build(&self, from_clean: bool, stop: &Stop) -> Result<()> {
        self.outside
            .build(from_clean, stop)
            .map_err(|cause| Error::new(format_args!("cannot build {}: {cause}", self.name)))
    }
}

/// The first variant of each build.
fn distinct<'a, 'b>(variants: impl Iterator<Item = &'b Built<'a>>) -> Vec<&'b Built<'a>> {
    let mut seen = std::collections::HashSet::new();
    variants.filter(|each| seen.insert(std::ptr::from_ref(each.builder))).collect()
}

fn with_same_bytes<'a, 'b>(all: &'b [Built<'a>]) -> Vec<Vec<&'b Built<'a>>> {
    let mut by_digest = BTreeMap::<String, Vec<&Built>>::new();
    all.iter()
        .filter(|each| each.outside.names_own_file())
        .for_each(|each| by_digest.entry(each.outside.digest()).or_default().push(each));
    by_digest
        .into_values()
        .map(|same| distinct(same.into_iter()))
        .filter(|same| same.len() > 1)
        .collect()
}
