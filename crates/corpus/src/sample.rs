//! A sample is the puzzles with the least keys. A key depends only on the seed and the puzzle's index.

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub type Key = (u64, u64);

pub fn key(index: u64, seed: u64) -> Key {
    (xxh3_64_with_seed(&index.to_le_bytes(), seed), index)
}

/// The largest key in a sample of `size` from `total` puzzles. Only a 65,536th of the keys are kept.
pub fn largest_key(size: u64, total: u64, seed: u64) -> Key {
    let keys = || (1..=total).map(|index| key(index, seed));
    let bucket_of = |(hash, _): &Key| (hash >> 48) as usize;
    let mut counts = vec![0; 1 << 16];
    keys().for_each(|key| counts[bucket_of(&key)] += 1);
    let mut left = size;
    for (bucket, &count) in counts.iter().enumerate() {
        if left <= count {
            let mut keys: Vec<Key> = keys().filter(|key| bucket_of(key) == bucket).collect();
            keys.sort_unstable();
            return keys[left as usize - 1];
        }
        left -= count;
    }
    (u64::MAX, u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_key_lets_in_just_the_sample() {
        for (size, total) in [(1, 1), (1, 300_000), (123_456, 300_000), (300_000, 300_000), (9, 5)]
        {
            let largest = largest_key(size, total, size);
            let chosen = (1..=total).filter(|&index| key(index, size) <= largest);
            assert_eq!(chosen.count() as u64, size.min(total));
        }
    }
}
