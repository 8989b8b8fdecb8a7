//! `dokubench.toml`: defaults for the flags of the commands that measure.

use std::fmt::Display;
use std::io::ErrorKind;
use std::num::{NonZeroU32, NonZeroU64};
use std::path::Path;

use commands::{CONFIG_FILE as FILE, Label, Observer};
use harness::variant::Switch;
use messages::error::{Context, Error, Result, bail};
use results::record::{Role, Setting};
use serde::Deserialize;
use toml::{Table, Value};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    pub datasets: Vec<String>,
    pub variants: Vec<String>,
    pub solver: Option<String>,
    pub build: Option<String>,
    switches: Table,
    with: Table,
    rules: Table,
    branchings: Table,
    pub take: Option<NonZeroU64>,
    pub sample: Option<NonZeroU64>,
    pub isomorphs: Option<NonZeroU32>,
    pub seed: Option<u64>,
    pub max_solutions: Option<NonZeroU64>,
    pub max_nodes: Option<u64>,
    pub timeout: Option<f64>,
    pub threshold: Option<f64>,
    pub budget: Option<f64>,
}

impl Config {
    /// That of the working directory, or else an empty one.
    pub fn load(observer: &dyn Observer) -> Result<Self> {
        let text = match std::fs::read_to_string(FILE) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            text => text.cannot("read", Path::new(FILE))?,
        };
        let config = toml::from_str(&text).map_err(|cause| {
            Error::new(format_args!("{FILE}: {}", cause.to_string().trim_end()))
        })?;
        observer.tell(Label::Note, &format!("using {FILE}"));
        Ok(config)
    }

    pub fn switches(&self) -> Result<Vec<Switch>> {
        let switch = |(name, text): (&String, &Value)| {
            Ok(Switch { name: name.clone(), text: text_of(name, text)? })
        };
        self.switches.iter().map(switch).collect()
    }

    /// Each as `--rule` or `--branch` takes it.
    pub fn functions(&self, role: Role) -> Result<Vec<String>> {
        let table = if role == Role::Rule { &self.rules } else { &self.branchings };
        table.iter().map(|(name, place)| Ok(format!("{name}={}", text_of(name, place)?))).collect()
    }

    pub fn settings(&self) -> Result<Vec<Setting>> {
        let setting = |(name, values): (&String, &Value)| {
            let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice);
            let values = values.iter().map(|value| text_of(name, value)).collect::<Result<_>>()?;
            Ok(Setting { name: name.clone(), values })
        };
        self.with.iter().map(setting).collect()
    }
}

fn text_of(key: &str, value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        other => {
            bail!("{FILE}: `{key}` has a value of type {}; write it in quotes", other.type_str())
        }
    }
}

/// A key's value, as its flag would read it.
pub fn as_flag<T>(
    key: &str,
    value: Option<impl Display>,
    parse: fn(&str) -> Result<T, &'static str>,
) -> Result<Option<T>> {
    let parsed = value.map(|value| parse(&value.to_string())).transpose();
    parsed.map_err(|cause| Error::new(format_args!("{FILE}: `{key}`: {cause}")))
}
