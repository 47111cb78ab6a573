//! The encoding menu that browsers once had, with a preview of each choice.

use std::collections::HashSet;

use super::Sniffer;
use super::mixed::is_break;
use crate::{Candidate, Encoding, Status};

/// How many characters of the page a preview shows.
const PREVIEW: usize = 48;
const BOM: &str = "\u{feff}";

/// A choice in the menu.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct MenuItem {
    /// The encoding, and how well the bytes alone support it.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub candidate: Candidate,
    /// A line of the page, read in it.
    pub preview: String,
}

impl Sniffer {
    /// The verdict's encoding, then every other that is plausible or declared, best first.
    ///
    /// All the previews are of one line: the one that best tells the choices apart.
    pub fn menu(&self, bytes: &[u8]) -> Vec<MenuItem> {
        let mut candidates = self.candidates(bytes);
        if candidates.is_empty() {
            return Vec::new();
        }
        let verdict = self.sniff(bytes);
        let chosen = verdict.prohibited.unwrap_or(verdict.encoding);
        let claims = self.claims(bytes);
        let bytes = &bytes[..bytes.len().min(2 * Self::DEFAULT_WINDOW)];
        for encoding in claims.iter().filter_map(|claim| claim.encoding).chain([chosen]) {
            if candidates.iter().all(|listed| listed.encoding != encoding) {
                // The detector lists each reading once, under its commonest encoding.
                let text = encoding.decode(bytes);
                let twin = candidates.iter().find(|listed| listed.encoding.decode(bytes) == text);
                let unsupported = Candidate { encoding, language: None, confidence: 0.0 };
                candidates.push(twin.map_or(unsupported, |&twin| Candidate { encoding, ..twin }));
            }
        }
        candidates.retain(|candidate| {
            candidate.encoding != Encoding::REPLACEMENT
                && candidate.encoding.status() != Status::Unsupported
        });
        candidates.sort_by_key(|candidate| candidate.encoding != chosen);

        // A byte order mark before a tag or a line end would pass for a line outside ASCII.
        let unmarked = bytes.strip_prefix(BOM.as_bytes()).unwrap_or(bytes);
        let line =
            most_distinct_line(unmarked, candidates.iter().map(|candidate| candidate.encoding));
        let preview = |encoding: Encoding| {
            if encoding.is_ascii_compatible() && chosen.is_ascii_compatible() {
                return excerpt(&encoding.decode(line));
            }
            let text = encoding.decode(bytes);
            let text = text.trim_start_matches(BOM).as_bytes();
            excerpt(&String::from_utf8_lossy(most_distinct_line(text, [].into_iter())))
        };
        candidates
            .into_iter()
            .map(|candidate| MenuItem { candidate, preview: preview(candidate.encoding) })
            .collect()
    }
}

/// Of the first lines with non-ASCII bytes, the one that reads in the most different ways.
fn most_distinct_line(bytes: &[u8], encodings: impl Iterator<Item = Encoding> + Clone) -> &[u8] {
    let lines = || bytes.split(|&byte| is_break(byte));
    let rank = |line: &[u8]| {
        let readings: HashSet<_> =
            encodings.clone().map(|encoding| excerpt(&encoding.decode(line))).collect();
        (
            !line.contains(&b'='),
            readings.len(),
            line.iter().filter(|byte| !byte.is_ascii()).take(PREVIEW / 2).count(),
        )
    };
    let best = lines()
        .filter(|line| !line.is_ascii())
        .take(200)
        .min_by_key(|line| std::cmp::Reverse(rank(line)));
    best.or_else(|| lines().take(200).max_by_key(|line| line.len())).unwrap_or_default()
}

/// The part of a line from just before its first non-ASCII character.
fn excerpt(line: &str) -> String {
    let line = line.trim_start_matches(BOM).trim();
    let first = line.bytes().position(|byte| !byte.is_ascii()).unwrap_or(0);
    let start = line[..first.saturating_sub(PREVIEW / 4)].rfind(' ').map_or(0, |at| at + 1);
    line[start.max(first.saturating_sub(PREVIEW / 2))..].chars().take(PREVIEW).collect()
}
