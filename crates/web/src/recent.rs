//! Recent work. An entry is keyed by its content, so two tabs can never overwrite each other's.

use std::hash::{DefaultHasher, Hash, Hasher};

use tidepool_protocol::{Reproducer, Tour};
use tidepool_sort::Order;

use crate::storage;

const PREFIX: &str = "work.";

pub struct Entry {
    pub key: String,
    /// Milliseconds since 1970.
    pub time: u64,
    pub title: String,
    pub fragment: String,
}

/// Bug switches are left out: flipping one makes no new piece of work.
pub fn key_of(reproducer: &Reproducer, tour: &Tour) -> String {
    let mut hasher = DefaultHasher::new();
    serde_json::to_string(&reproducer.fixed()).ok().hash(&mut hasher);
    serde_json::to_string(tour).ok().hash(&mut hasher);
    format!("{PREFIX}{:016x}", hasher.finish())
}

/// Stores an entry in place of an earlier state of the same work. Returns whether it will outlast the page.
pub fn save(key: &str, earlier: &str, title: &str, fragment: &str) -> bool {
    let stored = storage::set(key, &format!("{} {fragment} {title}", js_sys::Date::now() as u64));
    // With the storage full, the earlier state is the newest one that lasts.
    if earlier != key && (stored || storage::get(earlier).is_some_and(|value| !storage::set(earlier, &value))) {
        storage::remove(earlier);
    }
    stored
}

/// Newest first.
pub fn list() -> Vec<Entry> {
    let entry = |key: String| {
        let value = storage::get(&key)?;
        let (time, rest) = value.split_once(' ')?;
        let (fragment, title) = rest.split_once(' ')?;
        Some(Entry { key, time: time.parse().ok()?, title: title.to_owned(), fragment: fragment.to_owned() })
    };
    let mut entries: Vec<_> =
        storage::keys().into_iter().filter(|key| key.starts_with(PREFIX)).filter_map(entry).collect();
    entries.order_by_key(|entry| std::cmp::Reverse(entry.time));
    entries
}
