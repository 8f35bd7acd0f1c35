//! The class library's Java sources.

static CLASSES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// The classes that have fixed ids, in the order of those ids.
pub const FIRST_CLASSES: [&str; 6] = [
    "java/lang/Object",
    "java/lang/String",
    "java/lang/Throwable",
    "java/lang/Class",
    "java/lang/Cloneable",
    "java/io/Serializable",
];

pub fn source(class: &str) -> Option<&'static str> {
    CLASSES.binary_search_by_key(&class, |entry| entry.0).ok().map(|found| CLASSES[found].1)
}

#[cfg(test)]
pub fn class_names() -> impl Iterator<Item = &'static str> {
    CLASSES.iter().map(|entry| entry.0)
}

/// What the VM itself uses: classes that it instantiates, and methods that it calls.
pub fn roots() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    let lines = include_str!("../library/roots.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split_once('.').map_or((line, None), |(class, method)| (class, Some(method))))
}
