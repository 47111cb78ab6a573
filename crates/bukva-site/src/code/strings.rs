//! Charsets that are named inside a string: headers, SQL, and markup that code prints.

use std::ops::Range;

use bukva::Encoding;

use super::facts::{Label, Use, Value};
use super::lexer::{Class, Language, is_in_name};
use super::reader::{Reader, suggests_charset};
use crate::search::{contains_ignoring_case, find_any_ignoring_case};

/// Words that the name of an encoding follows.
const KEYWORDS: [&str; 8] = [
    "charset",
    "set names",
    "character set",
    "character_set",
    "collat",
    "coding",
    "codepage",
    "code_page",
];

/// How far back from a keyword its tag or media type may start.
const REACH: usize = 120;

impl Reader<'_> {
    pub(super) fn read_string(&mut self, at: usize) {
        let span = self.span(at);
        let whole = self.label(span.clone()).or_else(|| self.label_of_locale(at));
        if let Some(label) = whole {
            return self.mention(label, at);
        }
        if span.len() < "charset=".len() {
            return;
        }
        let string = &self.text[..span.end];
        for keyword in find_any_ignoring_case(self.word(at).as_bytes(), KEYWORDS) {
            let keyword = span.start + keyword.start..span.start + keyword.end;
            let Some(start) = value_start(string, keyword.clone()) else { continue };
            let label = label_from(string, start);
            match (self.use_of(keyword.clone(), at), label) {
                (Some(used_for), Some(label)) => {
                    self.facts.set(used_for, label.span.clone(), vec![Value::Label(label)]);
                }
                (Some(used_for), None) => {
                    if let Some(values) = self.computed(&string[start..], at) {
                        self.facts.set(used_for, keyword, values);
                    }
                }
                (None, Some(label)) => self.mention(label, at),
                (None, None) => {}
            }
        }
    }

    /// The charset in `setlocale(LC_ALL, 'ru_RU.CP1251')`.
    fn label_of_locale(&self, at: usize) -> Option<Label> {
        let (span, word) = (self.span(at), self.word(at));
        let is_locale = matches!(word.as_bytes(), [_, _, b'_', _, _, b'.', ..]);
        is_locale.then(|| self.label(span.start + "ru_RU.".len()..span.end))?
    }

    /// Code that has a label beside UTF-8 or a charset's name, knows of several.
    fn mention(&mut self, label: Label, at: usize) {
        let is_compared =
            [at.wrapping_sub(1), at + 1].iter().any(|&at| self.class(at) == Class::Compare)
                || self.is_any(at.wrapping_sub(1), &["case"]);
        if is_compared {
            return self.facts.compared.push(label);
        }
        let is_defined = self.is_any(at.wrapping_sub(4), &["define"]);
        let after = (at + 1..at + 16).take_while(|&at| self.class(at) != Class::End);
        let before = self.before(at).take_while(|&at| self.word(at) != "=").take(12);
        let is_choice = before.chain(after).any(|at| match self.class(at) {
            Class::String
                if Label::at(self.text, self.span(at)).is_some_and(|other| !other.is_legacy()) =>
            {
                true
            }
            _ => suggests_charset(self.word(at)) && self.word(at + 1) != "(",
        });
        let is_number = self.text[label.span.clone()].bytes().all(|byte| byte.is_ascii_digit());
        // Java and Visual Basic encode mail from Unicode, in whatever charset they are told.
        let is_mail = self.language != Language::Php
            && self.before(at).any(|at| contains_ignoring_case(self.word(at), "mail"));
        if label.is_legacy() && (is_defined || !is_choice) && !is_number && !is_mail {
            self.facts.mentions.push(label);
        }
    }

    /// What the charset after `keyword` is for, in the string at `at`.
    fn use_of(&self, keyword: Range<usize>, at: usize) -> Option<Use> {
        let start = self.text.ceil_char_boundary(keyword.start.saturating_sub(REACH));
        let lead_in = self.text[start.max(self.span(at).start)..keyword.start].to_ascii_lowercase();
        let tag = lead_in.rsplit_once('<').map(|(_, tag)| tag).filter(|tag| !tag.contains('>'));
        let is_postgres = || {
            lead_in.contains("pgsql:") || self.before(at).any(|at| self.word(at).starts_with("pg_"))
        };
        let database = || if is_postgres() { Use::Text } else { Use::MySql };
        let is_statement = lead_in.trim_start().starts_with("set ");
        let rest = &self.text[keyword.end..];
        match (&*self.text[keyword].to_ascii_lowercase(), tag) {
            ("set names", _) => Some(database()),
            ("character_set", _) => {
                let scopes = ["_client", "_results", "_connection"];
                let starts_with = |scope: &&str| {
                    rest.get(..scope.len()).is_some_and(|next| next.eq_ignore_ascii_case(scope))
                };
                scopes.iter().any(starts_with).then_some(Use::MySql)
            }
            ("character set" | "collat" | "coding" | "charset", None) if is_statement => {
                Some(database())
            }
            ("coding", Some(tag)) if tag.starts_with("?xml") => Some(Use::Declaration),
            ("charset", Some(tag)) if tag.starts_with("meta") => Some(Use::Declaration),
            ("charset", Some(tag)) if tag.starts_with("script") || tag.starts_with("link") => {
                Some(Use::Text)
            }
            ("charset", None) if lead_in.ends_with([';', ':']) && self.is_in_dsn(&lead_in, at) => {
                Some(database())
            }
            ("charset", None) => self.use_of_content_type(&lead_in, at),
            _ => None,
        }
    }

    fn is_in_dsn(&self, lead_in: &str, at: usize) -> bool {
        let is_dsn = |piece: &str| piece.contains("mysql:") || piece.contains("dbname=");
        is_dsn(lead_in) || self.before(at).any(|at| is_dsn(self.word(at)))
    }

    fn use_of_content_type(&self, lead_in: &str, at: usize) -> Option<Use> {
        let is_sender = |at: usize| {
            let is_member = self.class(at.wrapping_sub(1)) == Class::Member;
            match self.language {
                Language::Php => !is_member && self.is_any(at, &["header"]),
                Language::Script => self.is_any(at, &["print"]),
                _ => self.is_any(at, &["contentType", "setContentType", "addHeader", "setHeader"]),
            }
        };
        let is_media_type = |piece: &str| {
            let words = ["content-type", "text/", "application/"];
            find_any_ignoring_case(piece.as_bytes(), words).next().is_some()
        };
        if self.before(at).any(is_sender) {
            let is_page = lead_in.contains("html") || !lead_in.contains('/');
            return Some(if is_page { Use::Header } else { Use::Download });
        }
        is_media_type(lead_in).then_some(Use::Text)
    }

    /// The values that code puts at `rest`, which is the end of the string at `at`. It is `None` if
    /// code puts nothing there.
    fn computed(&self, rest: &str, at: usize) -> Option<Vec<Value>> {
        let end = self.span(at).end;
        if rest.is_empty() {
            let is_joined = matches!(self.class(at + 1), Class::Join | Class::Comma);
            is_joined.then(|| self.values(self.extent(at + 2, Class::Join)))
        } else if rest.starts_with("%s") {
            let index = self.word(at).matches("%s").count() - rest.matches("%s").count();
            Some(self.values(self.arguments(at + 1).nth(index).unwrap_or_default()))
        } else {
            let word = placeholder_at(&self.text[..end], end - rest.len())?;
            Some(vec![self.variable(word)])
        }
    }
}

/// Where the value of `keyword` starts, past the rest of its word, any `=` and any quotes.
fn value_start(text: &str, keyword: Range<usize>) -> Option<usize> {
    let word = &text[keyword.clone()];
    let rest = text[keyword.end..]
        .trim_start_matches(|next: char| next.is_ascii_alphabetic() || next == '_');
    let value = rest.trim_start_matches([' ', '\t', '=', ':', '(', '"', '\'', '\\']);
    let gap = &rest[..rest.len() - value.len()];
    let is_sql = word.contains(' ') || word.eq_ignore_ascii_case("collat");
    let is_set = gap.contains(['=', ':', '(']) || !gap.is_empty() && (is_sql || !value.is_empty());
    is_set.then_some(text.len() - value.len())
}

fn label_from(text: &str, start: usize) -> Option<Label> {
    let is_in_label = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    Label::at(text, start..start + text[start..].bytes().take_while(is_in_label).count())
}

/// The legacy labels in `region` that follow a word such as `charset`, each with that word.
pub(crate) fn labels_after_keywords(
    text: &str,
    region: Range<usize>,
) -> impl Iterator<Item = (Range<usize>, Label)> {
    let text = &text[..region.end];
    find_any_ignoring_case(&text.as_bytes()[region.start..], KEYWORDS).filter_map(move |keyword| {
        let keyword = region.start + keyword.start..region.start + keyword.end;
        let label = label_from(text, value_start(text, keyword.clone())?)?;
        (label.encoding != Encoding::UTF_8).then_some((keyword, label))
    })
}

/// The last word of the placeholder at `start`, such as `charset` in `{$config.charset}`.
pub(crate) fn placeholder_at(text: &str, start: usize) -> Option<Range<usize>> {
    const LONGEST: usize = 80;
    let rest = &text.as_bytes()[start..text.len().min(start + LONGEST)];
    let length = match rest {
        [b'{', ..] | [b'$' | b'#', b'{', ..] => memchr::memchr2(b'}', b'|', rest)?,
        [b'[', ..] => memchr::memchr(b']', rest)?,
        [b'$' | b'%' | b'#' | b'@', ..] | [b'_', b'_', ..] => {
            let is_inside = |&(at, &byte): &(usize, &u8)| {
                is_in_name(byte) || b"$%#@[]-".contains(&byte) || rest[..=at].ends_with(b"->")
            };
            rest.iter().enumerate().take_while(is_inside).count()
        }
        _ => return None,
    };
    // A bracket that closes only in a later tag is no part of a placeholder.
    if rest[..length].iter().skip_while(|&&byte| byte != b'>').any(|&byte| byte == b'<') {
        return None;
    }
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let end = rest[..length].iter().rposition(is_in_word)? + 1;
    let word = rest[..end].iter().rev().take_while(|byte| is_in_word(byte)).count();
    Some(start + end - word..start + end)
}
