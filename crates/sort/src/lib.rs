//! Stable sorting that adds little code for each use.
//!
//! Each call of a slice's own `sort` compiles to about 6 kB of WebAssembly. These methods share one copy, which sorts
//! positions.

use std::cmp::Ordering;

/// Up to this length, insertion is quicker than sorting positions.
const SHORT: usize = 20;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Works each key out once.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if self.len() > SHORT {
            let sources = sorted_positions(self.len(), &|a, b| compare(&self[a], &self[b]));
            return permute(self, sources);
        }
        for mut at in 1..self.len() {
            while at > 0 && compare(&self[at - 1], &self[at]).is_gt() {
                self.swap(at - 1, at);
                at -= 1;
            }
        }
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        permute(self, sorted_positions(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
    }
}

#[inline(never)]
fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

/// Brings the item at `sources[at]` to `at`, one cycle at a time.
fn permute<T>(items: &mut [T], mut sources: Vec<usize>) {
    for start in 0..items.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            items.swap(at, source);
            at = source;
        }
    }
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    for length in 0..100u32 {
        let items: Vec<(u32, u32)> = (0..length).map(|at| ((at * at * 31 + at * length) % 17, at)).collect();
        let (mut expected, mut plain, mut cached) = (items.clone(), items.clone(), items);
        expected.sort_by_key(|item| item.0);
        plain.order_by_key(|item| item.0);
        cached.order_by_cached_key(|item| item.0);
        assert_eq!([plain, cached], [&expected[..]; 2]);
    }
}
