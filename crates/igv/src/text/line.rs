//! One node as `Node::dump` prints it: `138 CastPP === 205 38 [[ 263 140 ]] #Test * !jvms: Test::m @ bci:40 (line 154)`.

use crate::differ::Id;

/// While matching, the nodes of the old graph print as `o12`, and share their numbers with new ones.
const OLD: Id = 1 << 32;

#[derive(Clone, Debug, Default)]
pub(super) struct NodeLine<'a> {
    pub id: Id,
    pub kind: &'a str,
    /// `None` where only the number and the kind are given.
    pub inputs: Option<Vec<Option<Id>>>,
    pub spec: &'a str,
    pub jvms: &'a str,
}

impl<'a> NodeLine<'a> {
    /// Whatever stands before the number, such as the columns of `dump_bfs`, is passed over.
    pub fn parse(line: &'a str) -> Option<NodeLine<'a>> {
        let (head, rest) = line.split_once("===")?;
        let (inputs, rest) = rest.split_once("[[")?;
        let tail = rest.split_once("]]").map_or("", |(_, tail)| tail);
        let (spec, jvms) = tail.split_once("!jvms:").unwrap_or((tail, ""));
        let inputs = Some(slots(inputs)?);
        Some(NodeLine { inputs, spec: spec.trim(), jvms: jvms.trim(), ..NodeLine::brief(head)? })
    }

    /// Of text that ends in a number and a kind.
    pub fn brief(text: &'a str) -> Option<NodeLine<'a>> {
        let mut words = text.split(|c: char| c.is_whitespace() || c == '>').filter(|word| !word.is_empty()).rev();
        let kind = words.next().filter(|kind| kind.starts_with(|c: char| c.is_ascii_alphabetic()))?;
        Some(NodeLine { id: id(words.next()?)?, kind, ..NodeLine::default() })
    }

    /// The method, bci and line of the outermost frame.
    pub fn frame(&self) -> Option<(&'a str, i32, Option<u32>)> {
        let (before, after) = self.jvms.rsplit_once(" @ bci:")?;
        let line = after.split_once("(line ").and_then(|(_, rest)| rest.split(')').next()?.parse().ok());
        Some((before.split_whitespace().next_back()?, after.split_whitespace().next()?.parse().ok()?, line))
    }
}

/// `None` if the text is not a list of edges. Precedence edges take the slots after the required ones.
pub(super) fn slots(edges: &str) -> Option<Vec<Option<Id>>> {
    // Brackets stand around a call's arguments, a word before a result, and a bar before the precedence edges.
    let words = edges.split(|c: char| c.is_whitespace() || "()|[".contains(c));
    let input = |word: &str| match word {
        "_" | "NotANode" | "not_a_node" => Some(None),
        _ => id(word).map(Some),
    };
    words.filter(|word| !["", "returns", "exception"].contains(word)).map(input).collect()
}

fn id(word: &str) -> Option<Id> {
    let (digits, space) = word.strip_prefix('o').map_or((word, 0), |digits| (digits, OLD));
    Some(space + Id::from(digits.parse::<u32>().ok()?))
}
