//! More search, or dearer steps: a ratio of times is the ratio of steps times that of the cost of each.

use messages::words::ratio;

use super::factor::{Metric, SLIGHT};

/// The steps that two solvers took on the same puzzles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Work {
    step: Metric,
    old: u64,
    new: u64,
}

impl Work {
    /// Each is the old solver's total, and then the new one's. Nodes are used if both count them, or else guesses.
    pub fn of(nodes: [Option<u64>; 2], guesses: [Option<u64>; 2]) -> Option<Self> {
        let both = |step, [old, new]: [Option<u64>; 2]| Some(Self { step, old: old?, new: new? });
        // A library that counts nothing leaves its guesses at zero.
        let is_counted = |work: &Self| work.old > 0 && work.new > 0;
        both(Metric::Nodes, nodes).or(both(Metric::Guesses, guesses)).filter(is_counted)
    }

    /// New ÷ old steps.
    pub fn ratio(self) -> f64 {
        self.new as f64 / self.old as f64
    }

    /// Why the new solver takes `time` times as long as the old one. It has no full stop, and its larger cause comes first.
    pub fn reason_for(self, time: f64) -> String {
        let (steps, cost) = (self.ratio(), time / self.ratio());
        let (noun, verb, fewer, more) = match self.step {
            Metric::Guesses => ("guess", "guesses", "less often", "as often"),
            _ => ("node", "searches", "fewer nodes", "as many nodes"),
        };
        let search = match steps {
            ..0.995 => format!("it {verb} {}× {fewer}", ratio(1.0 / steps)),
            _ => format!("it {verb} {}× {more}", ratio(steps)),
        };
        let each = match cost {
            _ if (1.0 / SLIGHT..=SLIGHT).contains(&cost) => {
                format!("each {noun} costs about the same")
            }
            ..0.1 => format!("each {noun} is {}× cheaper", ratio(1.0 / cost)),
            _ => format!("each {noun} costs {}× as much", ratio(cost)),
        };
        if self.old == self.new {
            return format!("The search is the same, and {each}");
        }
        let (cause, rest) =
            if (steps > cost) == (time > 1.0) { (search, each) } else { (each, search) };
        format!("{} because {cause}; {rest}", change_in_speed(time))
    }
}

/// `2.0× slower`, for a new time that is `time` times the old one.
pub fn change_in_speed(time: f64) -> String {
    match time > 1.0 {
        true => format!("{}× slower", ratio(time)),
        false => format!("{}× faster", ratio(1.0 / time)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_larger_cause_comes_first() {
        let reason = |old, new, time| {
            Work::of([None, Some(1)], [Some(old), Some(new)]).unwrap().reason_for(time)
        };
        assert_eq!(
            reason(10, 23, 2.0),
            "2.0× slower because it guesses 2.3× as often; each guess costs 0.87× as much"
        );
        assert_eq!(
            reason(10, 11, 2.2),
            "2.2× slower because each guess costs 2.0× as much; it guesses 1.10× as often"
        );
        assert_eq!(
            reason(10, 5, 0.5),
            "2.0× faster because it guesses 2.0× less often; each guess costs about the same"
        );
        assert_eq!(
            reason(10, 10, 1.8),
            "The search is the same, and each guess costs 1.80× as much"
        );
        assert_eq!(Work::of([None; 2], [Some(0); 2]), None);
    }
}
