//! Every combination of some settings of the user's solver.

use serde::{Deserialize, Serialize};

/// The mixes are a run's first variants. The last setting changes fastest among them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Mixes {
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    pub values: Vec<String>,
}

impl Mixes {
    pub fn is_empty(&self) -> bool {
        self.settings.is_empty()
    }

    pub fn count(&self) -> usize {
        self.settings.iter().map(|setting| setting.values.len()).fold(1, usize::saturating_mul)
    }

    /// The position of the value that a mix gives a setting.
    pub fn value_in(&self, mix: usize, setting: usize) -> usize {
        mix / self.stride(setting) % self.settings[setting].values.len()
    }

    /// Each mix with a setting's first value, beside the same mix with `value`.
    pub fn steps_to(&self, setting: usize, value: usize) -> Vec<(usize, usize)> {
        let starts = (0..self.count()).filter(|&mix| self.value_in(mix, setting) == 0);
        starts.map(|mix| (mix, mix + value * self.stride(setting))).collect()
    }

    /// Each setting with each of its values but the first, by their positions.
    pub fn alternatives(&self) -> impl Iterator<Item = (usize, usize)> {
        let of_setting = |(at, setting): (usize, &Setting)| {
            (1..setting.values.len()).map(move |value| (at, value))
        };
        self.settings.iter().enumerate().flat_map(of_setting)
    }

    /// Such as `cc=clang`.
    pub fn assignment(&self, setting: usize, value: usize) -> String {
        let Setting { name, values } = &self.settings[setting];
        messages::words::printable(&format!("{name}={}", values[value]))
    }

    fn stride(&self, setting: usize) -> usize {
        self.settings[setting + 1..].iter().map(|later| later.values.len()).product()
    }
}
