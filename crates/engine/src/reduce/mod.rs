//! Shrinks a program while something stays true of it.

mod cuts;

use crate::tokens::{cut, is_comment, tokens};

/// Cuts statements, members, parameters and operands out of `source` for as long as `holds` accepts the rest.
pub fn reduce(source: &str, mut holds: impl FnMut(&str) -> bool) -> String {
    let mut best = source.to_owned();
    let mut adopt = |best: &mut String, smaller: String| {
        let is_better = smaller.len() < best.len() && holds(&smaller);
        if is_better {
            *best = smaller;
        }
        is_better
    };
    // A jtreg header holds flags.
    let is_remark = |text: &str| is_comment(text) && !text.contains("@test");
    adopt(&mut best, cut(source, tokens(source).into_iter().filter(|span| is_remark(&source[span.clone()]))));
    let mut has_shrunk = true;
    while std::mem::take(&mut has_shrunk) {
        let (mut cuts, mut next) = (cuts::cuts(&best), 0);
        // After a success the list is new, but much like the old: going on from the same place avoids a quadratic cost.
        while let Some(ranges) = cuts.get(next) {
            let smaller = cut(&best, ranges.iter().cloned());
            if adopt(&mut best, smaller) {
                (cuts, has_shrunk) = (cuts::cuts(&best), true);
            } else {
                next += 1;
            }
        }
    }
    let tidy = best.lines().map(str::trim_end).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect();
    adopt(&mut best, tidy);
    best
}
