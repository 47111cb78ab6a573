//! The charset that each file's code sends, which may be set in another file.

use std::collections::BTreeSet;

use bukva::Encoding;

use crate::code::flow::Flow;
use crate::code::{Facts, Use, Value};
use crate::file::File;
use crate::htaccess::Server;
use crate::kind::Kind;
use crate::outline::{Outline, Role};
use crate::tree::Tree;
use crate::{Finding, Progress, Rule, parallel};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sent {
    /// No code that the file runs with names a charset.
    Nothing,
    Known(Encoding),
    /// It is one of several, or is computed, or is set by code that we cannot tie to the file.
    Unknown,
}

pub(super) struct Headers {
    /// One for each file of the tree.
    pub sent: Vec<Sent>,
    /// The legacy labels that take effect, each with the index of its file.
    pub findings: Vec<(usize, Finding)>,
}

struct Code {
    facts: Facts,
    is_page: bool,
    /// `None` for an include that is not found.
    includes: Vec<Option<usize>>,
}

impl Headers {
    pub fn follow(tree: &Tree, server: &Server, progress: Progress) -> Self {
        let codes = parallel::map("following", progress, &tree.files, |_, file| {
            with_outline(file, server, |outline, text| {
                let includes = outline.links.iter().filter(|link| link.role == Role::Include);
                let includes =
                    includes.map(|link| outline.target(link, text, &file.relative, tree));
                Code {
                    includes: includes.collect(),
                    is_page: outline.opens_page,
                    facts: outline.facts,
                }
            })
        });
        let present =
            || codes.iter().enumerate().filter_map(|(index, code)| Some((index, code.as_ref()?)));
        let mut flow = Flow::new(present().map(|(index, code)| (index, &code.facts)));
        let (mut own, mut legacy) = (vec![Sent::Nothing; codes.len()], BTreeSet::new());
        for (index, code) in present() {
            for setting in &code.facts.settings {
                let labels = flow.labels(index, &setting.values);
                let is_header = setting.used_for == Use::Header;
                if is_header {
                    let each = labels.iter().map(|(_, label)| match code.facts.exports(label) {
                        true => Sent::Unknown,
                        false => Sent::Known(label.encoding),
                    });
                    own[index] = own[index].and(each.reduce(Sent::and).unwrap_or(Sent::Unknown));
                }
                // A header that is spelt out is a declaration, which has rules of its own.
                let is_declaration = matches!(&setting.values[..], [Value::Label(label)] if label.span == setting.place);
                if is_header && !is_declaration || setting.used_for == Use::MySql {
                    let labels = labels.into_iter().filter(|(_, label)| label.is_legacy());
                    legacy.extend(
                        labels.map(|(holder, label)| (holder, label.span.start, label.span.end)),
                    );
                }
            }
        }
        let findings = legacy.into_iter().filter_map(|(index, start, end)| {
            let file = &tree.files[index];
            with_outline(file, server, |_, text| {
                let message = format!("this sets `{}`, not UTF-8", text.get(start..end)?);
                let mut finding =
                    Finding::new(Rule::LegacyEncoding, &file.shown(), message).at(text, start..end);
                finding.quote_only_the_place();
                Some((index, finding))
            })?
        });
        Self { findings: findings.collect(), sent: share(&codes, &own) }
    }
}

impl Sent {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, only) | (only, Self::Nothing) => only,
            _ if self == other => self,
            _ => Self::Unknown,
        }
    }
}

fn with_outline<T>(
    file: &File,
    server: &Server,
    work: impl FnOnce(Outline, &str) -> T,
) -> Option<T> {
    let kind = server.kind_of(&file.relative, file.kind);
    if !kind.is_server_page() && kind != Kind::Settings {
        return None;
    }
    let (_, bytes) = file.read_text(|_| true).ok()??;
    let text = kind.sniffer(None).decode(&bytes).ok()?.text;
    Some(work(Outline::read(&text, kind), &text))
}

/// Gives each file that has no header of its own that of the files that includes join it to.
fn share(codes: &[Option<Code>], own: &[Sent]) -> Vec<Sent> {
    let mut joined = vec![Vec::new(); codes.len()];
    for (index, code) in codes.iter().enumerate() {
        for &target in code.iter().flat_map(|code| &code.includes).flatten() {
            joined[index].push(target);
            joined[target].push(index);
        }
    }
    // A library that sends a header may be loaded in ways that we do not see.
    let is_library = |code: &Option<Code>| code.as_ref().is_some_and(|code| !code.is_page);
    let has_loose_header = codes.iter().zip(own).zip(&joined).any(|((code, own), joined)| {
        is_library(code) && *own != Sent::Nothing && !joined.is_empty()
    });
    let (mut sent, mut is_seen) = (own.to_vec(), vec![false; codes.len()]);
    for first in 0..codes.len() {
        let (mut group, mut pending) = (Vec::new(), vec![first]);
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_seen[index], true) {
                group.push(index);
                pending.extend(&joined[index]);
            }
        }
        let mut includes =
            group.iter().flat_map(|&index| &codes[index]).flat_map(|code| &code.includes);
        let shared = match group.iter().map(|&index| own[index]).fold(Sent::Nothing, Sent::and) {
            Sent::Nothing if has_loose_header || includes.any(Option::is_none) => Sent::Unknown,
            shared => shared,
        };
        for index in group.into_iter().filter(|&index| own[index] == Sent::Nothing) {
            sent[index] = shared;
        }
    }
    sent
}
