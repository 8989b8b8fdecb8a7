//! Numbers as people read them.

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 puzzle`, `2 puzzles`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {}", grouped(count), noun_for(count, noun))
}

/// The noun, in the plural unless the count is 1.
pub fn noun_for(count: u64, noun: &str) -> String {
    format!("{noun}{}", if count == 1 { "" } else { "s" })
}

/// Three significant figures, or all the figures before the point.
pub fn rounded(value: f64) -> String {
    if value >= 99.95 || value <= 0.0 {
        return grouped(value.round() as u128);
    }
    let decimals = 2 - (value * 1.0005).log10().floor() as i32;
    format!("{value:.*}", decimals.clamp(0, 9) as usize)
}

pub fn duration(nanoseconds: f64) -> String {
    let units = [(3.6e12, "h"), (6e10, "min"), (1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let fits = |&(size, _): &(f64, &str)| nanoseconds >= size * 0.9995;
    let (size, unit) = units.into_iter().find(fits).unwrap_or((1.0, "ns"));
    format!("{} {unit}", rounded(nanoseconds / size))
}

pub fn megabytes(bytes: f64) -> String {
    format!("{} MB", rounded(bytes / 1e6))
}

/// `1.07`, `6.0` and `238`: as many figures as a ratio of times can bear.
pub fn ratio(value: f64) -> String {
    match value {
        ..1.995 => format!("{value:.2}"),
        ..9.95 => format!("{value:.1}"),
        _ => grouped(value.round() as u128),
    }
}

/// Long names lose their middle: variants differ at the end, and start alike.
pub fn shortened(text: &str, most: usize) -> String {
    let characters: Vec<char> = printable(text).chars().collect();
    if characters.len() <= most {
        return characters.into_iter().collect();
    }
    let (head, tail) = (most / 3, most - most / 3 - 1);
    characters[..head].iter().chain(&['…']).chain(&characters[characters.len() - tail..]).collect()
}

/// Lines of up to so many characters. Names have no spaces, so they may break after a sign.
pub fn lines(text: &str, characters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in printable(text).split_inclusive([' ', '+', '_', ':']) {
        let piece: Vec<char> = piece.chars().collect();
        for part in piece.chunks(characters + 1).map(String::from_iter) {
            match lines.last_mut() {
                Some(line) if (line.clone() + part.trim_end()).chars().count() <= characters => {
                    *line += &part
                }
                _ => lines.push(part),
            }
        }
    }
    lines
}

/// The first `most` items, and then how many more there are.
pub fn some_of(items: impl IntoIterator<Item = String>, most: usize) -> Vec<String> {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > most + 1 {
        let more = items.split_off(most).len() as u64;
        items.push(format!("{} more", grouped(more)));
    }
    items
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub fn those_that_apply<T>(items: impl IntoIterator<Item = (bool, T)>) -> Vec<T> {
    items.into_iter().filter_map(|(applies, item)| applies.then_some(item)).collect()
}

/// Users' text with nothing in it that a terminal would act on, or that XML forbids.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// The start of some text, fit to quote in a message.
pub fn excerpt(text: &str) -> String {
    // A tab is an ordinary separator, and must not look like damage.
    let quote = |text: &str| printable(&text.replace('\t', " "));
    match text.char_indices().nth(100) {
        Some((cut, _)) => quote(&text[..cut]) + "…",
        None => quote(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_three_figures_across_powers_of_ten() {
        let shown = [0.012_34, 0.999_9, 9.996, 12.34, 99.96, 12_345.6].map(rounded);
        assert_eq!(shown, ["0.0123", "1.00", "10.0", "12.3", "100", "12,346"]);
        assert_eq!(
            [0.97, 1.996, 6.04, 9.96, 1905.2].map(ratio),
            ["0.97", "2.0", "6.0", "10", "1,905"]
        );
        assert_eq!([412.0, 999.9, 2.5e7].map(duration), ["412 ns", "1.00 µs", "25.0 ms"]);
    }
}
