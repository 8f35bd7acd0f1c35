//! The gallery's entries. The first is compiled in, and the others come with the page's second part.

use tidepool_gallery::{Entry, Example, FIRST_ENTRY, FIRST_EXAMPLE, find_among, gallery_of};

use crate::glue;

pub fn gallery() -> Vec<Example> {
    with_entries(gallery_of)
}

pub fn find_example(name: &str) -> Option<Example> {
    if name == FIRST_EXAMPLE {
        find_among(&[FIRST_ENTRY], name)
    } else {
        with_entries(|entries| find_among(entries, name))
    }
}

fn with_entries<T>(read: impl FnOnce(&[Entry]) -> T) -> T {
    let texts = glue::gallery_texts();
    read(&Vec::from_iter(texts.as_chunks().0.iter().map(|[name, tour, source]| (&**name, &**tour, &**source))))
}
