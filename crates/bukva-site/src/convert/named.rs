//! Legacy encodings that code or settings name. Only a person can tell what should change.

use std::ops::Range;

use bukva::Encoding;

use super::entry::is_never_converted;
use crate::Rule;
use crate::finding::Findings;
use crate::kind::Kind;
use crate::outline::{Outline, meant_by};
use crate::search::{contains_ignoring_case, find_any_ignoring_case};

/// Words after which code names an encoding.
const KEYWORDS: [&str; 12] = [
    "charset",
    "set names",
    "character set",
    "character_set",
    "encoding",
    "codepage",
    "iconv",
    "mb_",
    "htmlspecialchars",
    "htmlentities",
    "setlocale",
    "collate",
];

/// How far after a keyword to look.
const REACH: usize = 100;

/// The legacy encodings that a file's code or settings name, apart from its declarations.
pub(super) fn in_code(text: &str, kind: Kind, outline: &Outline) -> Findings {
    let everything = || Vec::from_iter(std::iter::once(0..text.len()));
    let (rule, regions) = match kind {
        Kind::ServerSettings => (Rule::ServerCharset, everything()),
        Kind::Program | Kind::Data => (Rule::CharsetInCode, everything()),
        _ => (Rule::CharsetInCode, [&outline.code.blocks[..], &outline.scripts].concat()),
    };
    let mut names: Vec<_> =
        regions.iter().flat_map(|region| legacy_names(text, region.clone())).collect();
    names.sort_by_key(|span| span.start);
    names.dedup();
    let mut updated: Vec<_> = outline.declarations.iter().map(|it| it.label.start).collect();
    updated.sort_unstable();
    let mut findings = Findings::default();
    names.retain(|name| is_never_converted(kind) || updated.binary_search(&name.start).is_err());
    for span in names {
        let name = &text[span.clone()];
        findings.add(rule, span, format_args!("`{name}` is named here, and is not changed"));
    }
    findings
}

/// The names of legacy encodings that follow a keyword on their line.
pub(super) fn legacy_names(text: &str, region: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let code = &text[region];
    find_any_ignoring_case(code.as_bytes(), KEYWORDS).filter_map(move |keyword| {
        let rest =
            code[keyword.end..code.floor_char_boundary(keyword.end + REACH)].lines().next()?;
        let mut words = rest.split(|it: char| !it.is_ascii_alphanumeric() && !"-_".contains(it));
        let word = words.find(|word| is_legacy_name(word, &code[keyword.clone()]))?;
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Some(start..start + word.len())
    })
}

fn is_legacy_name(word: &str, keyword: &str) -> bool {
    // Labels such as `greek`, `mac` and `l1` are ordinary words in code.
    let is_distinct = match word.bytes().filter(u8::is_ascii_digit).count() {
        0 => ["jis", "euc", "gbk"].iter().any(|part| contains_ignoring_case(word, part)),
        digits if digits == word.len() => keyword.eq_ignore_ascii_case("codepage"),
        _ => word.len() > 3,
    };
    // MySQL's collations start with their charset, as `cp1251_general_ci` does.
    let collated = word.strip_suffix("_ci").and_then(|it| it.split('_').next());
    is_distinct && meant_by(collated.unwrap_or(word)).is_some_and(|it| it != Encoding::UTF_8)
}
