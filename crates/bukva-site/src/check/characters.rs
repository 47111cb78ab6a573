//! Rules for single characters, wherever in a file they stand.

use super::document::{Document, Sink};
use crate::Rule;
use crate::kind::Kind;

pub(super) fn check(document: &Document, sink: &mut Sink) {
    // Scripts have uses for odd characters, and no standard forbids them in plain text.
    if document.origin.kind.is_plain() {
        return;
    }
    let text = document.masked;
    for at in suspects(text.as_bytes()) {
        let Some(character) = text[at..].chars().next() else { continue };
        let Some((rule, what)) = classify(character, document) else { continue };
        let scripts = &document.outline.scripts;
        let script = scripts.get(scripts.partition_point(|script| script.end <= at));
        if rule == Rule::ControlCharacter || !script.is_some_and(|script| script.contains(&at)) {
            let message = format_args!("U+{:04X} {what}", u32::from(character));
            sink.add(rule, at..at + character.len_utf8(), message);
        }
    }
}

/// The offsets of the characters whose first byte could be that of an odd one.
fn suspects(bytes: &[u8]) -> impl Iterator<Item = usize> {
    const BLOCK: usize = 64;
    // With no early exit, here or in `may_start_odd`, the compiler tests a block in vector registers.
    let has_any = |block: &[u8]| block.iter().fold(false, |any, &byte| any | may_start_odd(byte));
    let blocks =
        (0..).step_by(BLOCK).zip(bytes.chunks(BLOCK)).filter(move |block| has_any(block.1));
    let offsets = blocks.flat_map(|(start, block)| start..start + block.len());
    offsets.filter(|&at| may_start_odd(bytes[at]))
}

fn may_start_odd(byte: u8) -> bool {
    (byte < b' ') & (byte != b'\n') & (byte != b'\r') & (byte != b'\t')
        | (byte == 0x7f)
        | (byte == 0xc2)
        | (byte >= 0xee)
}

fn classify(character: char, document: &Document) -> Option<(Rule, &'static str)> {
    match character {
        '\u{c}' if document.origin.kind != Kind::Xml => None,
        '\u{feff}' => Some((Rule::StrayBom, "is a byte order mark that is not at the start")),
        '\u{fffd}' if document.verdict.malformed == 0 => {
            Some((Rule::ReplacementCharacter, "stands for a character that was lost"))
        }
        _ if character.is_control() => {
            Some((Rule::ControlCharacter, "is a control character; visitors see a box, or nothing"))
        }
        _ if matches!(character, '\u{fdd0}'..='\u{fdef}')
            || u32::from(character) & 0xfffe == 0xfffe =>
        {
            Some((Rule::ControlCharacter, "is a noncharacter; visitors see a box"))
        }
        '\u{e000}'..='\u{f8ff}' | '\u{f0000}'.. => {
            Some((Rule::PrivateUse, "is a private-use character"))
        }
        _ => None,
    }
}
