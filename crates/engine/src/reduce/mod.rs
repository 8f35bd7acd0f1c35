//! Shrinks a program along its syntax while something stays true of it.

mod cuts;
mod oracle;
mod reduction;
mod slices;
mod tidy;

use cuts::{Cut, Rank};
pub use reduction::Reduction;

use crate::tokens::{cut, is_comment, is_header, tokens};

/// Cuts `source` down for as long as `holds` accepts the rest. [`Reduction`] does this for a finding.
pub fn reduce(source: &str, mut holds: impl FnMut(&str) -> bool) -> String {
    let mut best = Some(stripped(source)).filter(|it| holds(it)).unwrap_or_else(|| source.to_owned());
    let mut has_shrunk = true;
    while std::mem::take(&mut has_shrunk) {
        let mut pass = Pass::default();
        while let Some(cut) = pass.next(&best) {
            if let Some(smaller) = Some(cut.apply(&best)).filter(|it| holds(it)) {
                (best, has_shrunk) = (smaller, true);
                pass.source_changed();
            }
        }
    }
    Some(tidy::tidy(&best).text).filter(|it| holds(it)).unwrap_or(best)
}

/// Without what never reaches the bytecode. A jtreg header stays, since it holds flags.
fn stripped(source: &str) -> String {
    let is_remark = |text: &str| is_comment(text) && !is_header(text);
    let bare = cut(source, tokens(source).into_iter().filter(|span| is_remark(&source[span.clone()])));
    cut(&bare, cuts::unchecked(&bare))
}

/// One walk through the cuts, from the largest to the smallest.
#[derive(Default)]
struct Pass {
    /// The last comes next.
    left: Option<Vec<Cut>>,
    reached: Option<Rank>,
}

impl Pass {
    fn next(&mut self, source: &str) -> Option<Cut> {
        // Going on from the same rank after a success avoids a quadratic cost.
        let is_ahead = |cut: &Cut| self.reached.is_none_or(|reached| cut.rank() >= reached);
        let cut =
            self.left.get_or_insert_with(|| cuts::cuts(source).into_iter().rev().filter(is_ahead).collect()).pop()?;
        self.reached = Some(cut.rank());
        Some(cut)
    }

    fn source_changed(&mut self) {
        self.left = None;
    }
}
