//! The solver's types in `run.json`. Most are stored as the text that a user would type.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use solver::grid::{BoxShape, Kind, PartSet};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Kind", rename_all = "lowercase")]
pub enum StoredKind {
    #[serde(rename = "boxes", with = "self")]
    Givens(BoxShape),
    Pencilmarks,
    Constrained(
        #[serde(serialize_with = "serialize", deserialize_with = "boxes_or_rows")] BoxShape,
        #[serde(with = "self")] PartSet,
    ),
}

fn boxes_or_rows<'a, D: Deserializer<'a>>(from: D) -> Result<BoxShape, D::Error> {
    let text = String::deserialize(from)?;
    let rows = text.strip_prefix("1x").and_then(|side| BoxShape::whole_rows(side.parse().ok()?));
    rows.map_or_else(|| text.parse().map_err(Error::custom), Ok)
}

pub fn serialize<S: Serializer>(value: &impl Display, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(value)
}

pub fn deserialize<'a, D: Deserializer<'a>, T: FromStr<Err: Display>>(
    from: D,
) -> Result<T, D::Error> {
    String::deserialize(from)?.parse().map_err(Error::custom)
}

pub mod optional {
    use super::*;

    pub fn serialize<S: Serializer>(
        value: &Option<impl Display>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        value.as_ref().map(ToString::to_string).serialize(out)
    }

    pub fn deserialize<'a, D: Deserializer<'a>, T: FromStr<Err: Display>>(
        from: D,
    ) -> Result<Option<T>, D::Error> {
        Option::<String>::deserialize(from)?
            .map(|text| text.parse().map_err(Error::custom))
            .transpose()
    }
}
