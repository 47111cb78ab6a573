//! Calls that count on the old encoding without naming it. Only a person can mend them.

use std::ops::Range;

use super::facts::Hazard;
use super::lexer::{Class, Language};
use super::reader::Reader;
use crate::search::find_any_ignoring_case;

/// Parts of the names that programmers give to text that people write.
const PROSE: [&str; 12] = [
    "title", "subject", "text", "descr", "message", "comment", "summary", "body", "content",
    "intro", "titre", "excerpt",
];

impl Reader<'_> {
    /// Notes the call at `at` if it is a hazard. `function` is in lower case.
    pub(super) fn read_hazard(&mut self, at: usize, function: &str, arguments: &[Range<usize>]) {
        if self.language != Language::Php || self.class(at.wrapping_sub(1)) == Class::Member {
            return;
        }
        let has_letters = |index: usize| {
            let mut tokens = arguments.get(index).cloned().unwrap_or_default();
            self.class(tokens.start) == Class::String
                && tokens.any(|at| self.class(at) == Class::String && !self.word(at).is_ascii())
        };
        let hazard = match function {
            "mysql_connect" | "mysql_pconnect" | "mysqli_connect" | "mysqli" | "pdo"
            | "pg_connect" => Hazard::Connection,
            "utf8_encode" | "utf8_decode" | "convert_cyr_string" => Hazard::Transcoding,
            "md5" | "sha1" | "crc32" | "crypt" if has_letters(0) => Hazard::Hash,
            "hash" if has_letters(1) => Hazard::Hash,
            "substr" if has_letters(0) || self.cuts_prose(arguments) => Hazard::Bytewise,
            "ord" | "str_split" | "strlen" | "strspn" | "strtolower" | "strtoupper" | "strtr"
            | "ucfirst" | "strrev" | "trim"
                if has_letters(0) || has_letters(1) =>
            {
                Hazard::Bytewise
            }
            _ if is_pattern_function(function) && has_letters(0) && self.has_byte_class(at + 2) => {
                Hazard::Bytewise
            }
            _ => return,
        };
        self.facts.hazards.push((self.span(at), hazard));
    }

    /// Whether this is the likes of `substr($title, 0, 20)`. A shorter cut looks at a prefix.
    fn cuts_prose(&self, arguments: &[Range<usize>]) -> bool {
        const SHORTEST_CUT: usize = 10;
        let [text, start, length] = arguments else { return false };
        let is_prose =
            |at| find_any_ignoring_case(self.word(at).as_bytes(), PROSE).next().is_some();
        let is_long =
            self.word(length.start).parse().is_ok_and(|bytes: usize| bytes >= SHORTEST_CUT);
        self.word(start.start) == "0" && is_long && text.clone().any(is_prose)
    }

    /// Whether the pattern at `at` has letters beyond ASCII in a class, and lacks the `u` flag.
    fn has_byte_class(&self, at: usize) -> bool {
        let pattern = self.word(at);
        let flags = pattern.rsplit(|last: char| !last.is_ascii_alphabetic()).next();
        let mut classes = pattern.split('[').skip(1).filter_map(|rest| rest.split(']').next());
        !flags.is_some_and(|flags| flags.contains('u')) && classes.any(|class| !class.is_ascii())
    }
}

fn is_pattern_function(function: &str) -> bool {
    function.starts_with("preg_") || function.starts_with("ereg")
}
