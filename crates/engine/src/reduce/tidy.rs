//! Lays out what the cuts have left: one statement to a line, indented by its depth.

use std::collections::BTreeMap;

use crate::outline::Outline;
use crate::tokens::{headers, is_word};

pub(super) struct Tidy {
    pub text: String,
    /// For each line that had a token, the line that the first of them is on now.
    pub lines: BTreeMap<u32, u32>,
}

pub(super) fn tidy(source: &str) -> Tidy {
    let outline = Outline::of(source);
    let (mut text, mut lines) = (String::new(), BTreeMap::new());
    let (mut old_line, mut new_line, mut read) = (1, 1, 0);
    // The open brackets; for a block, whether it holds members.
    let (mut open, mut unit_start): (Vec<Option<bool>>, _) = (Vec::new(), 0);
    let mut breaks = 0;
    for at in outline.all() {
        let (word, span, written) = (outline.words[at], &outline.spans[at], text.len());
        let closes = outline.partner[at] < at;
        if closes && open.pop().flatten().is_some() {
            breaks = usize::from(outline.partner[at] + 1 < at);
        }
        if breaks > 0 {
            unit_start = at;
            let in_members = open.last().is_none_or(|&block| block == Some(true));
            let follows_body = outline.partner[at - 1] + 2 < at;
            let is_set_off =
                in_members && !closes && outline.words[at - 1] != "{" && (follows_body || has_body(&outline, at));
            text += &"\n".repeat(if is_set_off { 2 } else { breaks });
            text += &"    ".repeat(open.iter().flatten().count());
        } else if at > 0 && is_spaced(&outline, at) {
            text.push(' ');
        }
        old_line += source[read..span.start].matches('\n').count() as u32;
        new_line += text[written..].matches('\n').count() as u32;
        lines.entry(old_line).or_insert(new_line);
        (read, new_line) = (span.start, new_line + word.matches('\n').count() as u32);
        text += word;

        let in_block = open.last().is_none_or(Option::is_some);
        let next = outline.word(at + 1);
        breaks = usize::from(match word {
            ";" => in_block,
            "{" => outline.is_block[at],
            "}" if outline.is_block[at] => {
                let ends_do = next == "while" && outline.word(outline.partner[at].wrapping_sub(1)) == "do";
                in_block && outline.starts_unit(at + 1) && !ends_do && !matches!(next, "else" | "catch" | "finally")
            }
            _ => false,
        });
        if outline.partner[at] > at {
            open.push(outline.is_block[at].then(|| outline.class_name(unit_start..at).is_some()));
        }
    }
    text.push('\n');
    headers(source).for_each(|header| text += &format!("{}\n", &source[header]));
    Tidy { text, lines }
}

/// Whether the member that starts here has a block with something in it.
fn has_body(outline: &Outline, start: usize) -> bool {
    let end =
        outline.outermost(start..outline.words.len()).find(|&at| outline.words[at] == ";" || outline.is_block[at]);
    end.is_some_and(|at| outline.partner[at] > at + 1)
}

/// The author's spacing stays, except for the gaps that cuts leave.
fn is_spaced(outline: &Outline, at: usize) -> bool {
    match (outline.words[at - 1], outline.words[at]) {
        ("(" | "[" | "{", _) | (_, ")" | "]" | "}" | "," | ";") | (")", ".") => false,
        (_, "{") if outline.is_block[at] => true,
        ("}", next) if next.starts_with(is_word) => true,
        _ => outline.spans[at - 1].end < outline.spans[at].start,
    }
}
