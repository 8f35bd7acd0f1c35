//! The pieces that might be cut out of a program. The front end weeds out the cuts that are not Java.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::tokens::{is_comment, is_word, tokens};

/// Byte ranges, in order, that go together.
pub(super) type Cut = Vec<Range<usize>>;

const OPERATORS: [&str; 13] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>", "&&", "||"];

/// Every cut, the largest first.
pub(super) fn cuts(source: &str) -> Vec<Cut> {
    let text = Text::of(source);
    let mut cuts: Vec<Cut> = text.statement_cuts();
    cuts.extend(text.parameter_cuts());
    cuts.extend(text.operand_cuts());
    let bytes = |tokens: Range<usize>| text.spans[tokens.start].start..text.spans[tokens.end - 1].end;
    let mut cuts: Vec<Cut> = cuts.into_iter().map(|cut| cut.into_iter().map(bytes).collect()).collect();
    cuts.sort_by_key(|cut| Reverse(cut.iter().map(Range::len).sum::<usize>()));
    cuts
}

/// Ranges here count tokens.
struct Text<'a> {
    words: Vec<&'a str>,
    spans: Vec<Range<usize>>,
    /// For a bracket its partner, and for any other token itself.
    partner: Vec<usize>,
}

impl<'a> Text<'a> {
    fn of(source: &'a str) -> Text<'a> {
        let mut spans = tokens(source);
        spans.retain(|span| !is_comment(&source[span.clone()]));
        let words: Vec<&str> = spans.iter().map(|span| &source[span.clone()]).collect();
        let mut partner: Vec<usize> = (0..words.len()).collect();
        let mut open = Vec::new();
        for (at, &word) in words.iter().enumerate() {
            match word {
                "(" | "[" | "{" => open.push(at),
                ")" | "]" | "}" => open.pop().into_iter().for_each(|start| partner.swap(start, at)),
                _ => {}
            }
        }
        Text { words, spans, partner }
    }

    /// Splits after each of `ends` that is not inside brackets.
    fn split(&self, range: Range<usize>, ends: &[&str]) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut at) = (Vec::new(), range.start, range.start);
        while at < range.end {
            at = self.partner[at].max(at) + 1;
            if ends.contains(&self.words[at - 1]) || at >= range.end {
                parts.push(start..at);
                start = at;
            }
        }
        parts
    }

    fn insides(&self, bracket: &'a str) -> impl Iterator<Item = Range<usize>> {
        (0..self.words.len()).filter(move |&at| self.words[at] == bracket).map(|at| at + 1..self.partner[at])
    }

    /// Runs of statements or members, and the wrapping around a block.
    fn statement_cuts(&self) -> Vec<Cut> {
        let mut cuts = Vec::new();
        for block in self.insides("{").chain(std::iter::once(0..self.words.len())) {
            let units = self.split(block, &[";", "}"]);
            let lengths = std::iter::successors(Some(units.len()), |&length| (length > 3).then_some(length / 2));
            // Pairs and triples at every offset catch an `if` with its `else`, and a variable with its use.
            let runs = lengths.filter(|&length| length > 3).flat_map(|length| units.chunks(length));
            for run in runs.chain((1..=3).flat_map(|length| units.windows(length))) {
                cuts.push(std::iter::once(run[0].start..run[run.len() - 1].end).collect());
            }
            for unit in units.iter().filter(|unit| self.words[unit.end - 1] == "}") {
                let (open, close) = (self.partner[unit.end - 1], unit.end - 1);
                cuts.extend((open < close).then(|| vec![unit.start..open + 1, close..unit.end]));
            }
        }
        cuts
    }

    /// The same position in every list that follows one name: a parameter, with its arguments.
    fn parameter_cuts(&self) -> Vec<Cut> {
        let mut cuts: BTreeMap<(&str, usize), Cut> = BTreeMap::new();
        for list in self.insides("(").filter(|list| list.start > 1 && self.words[list.start - 2].starts_with(is_word)) {
            let items = self.split(list.clone(), &[","]);
            for (position, item) in items.iter().enumerate() {
                let takes_comma_before = position > 0 && position + 1 == items.len();
                let start = item.start - usize::from(takes_comma_before);
                cuts.entry((self.words[list.start - 2], position)).or_default().push(start..item.end);
            }
        }
        cuts.into_values().collect()
    }

    /// A binary operator with one of its operands.
    fn operand_cuts(&self) -> Vec<Cut> {
        let in_operand = |at: usize| match self.words[at] {
            "return" | "{" | "}" => false,
            word => word == "." || word.starts_with(is_word) || word.starts_with(['"', '\'']) || self.partner[at] != at,
        };
        let mut cuts = Vec::new();
        for operator in (0..self.words.len()).filter(|&at| OPERATORS.contains(&self.words[at])) {
            let (mut start, mut end) = (operator, operator + 1);
            while start > 0 && in_operand(start - 1) && self.partner[start - 1] < start {
                start = self.partner[start - 1];
            }
            while end < self.words.len() && in_operand(end) && self.partner[end] >= end {
                end = self.partner[end] + 1;
            }
            cuts.extend([operator..end, start..operator + 1].map(|range| std::iter::once(range).collect()));
        }
        cuts
    }
}
