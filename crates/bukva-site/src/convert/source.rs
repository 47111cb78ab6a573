//! What the conversion keeps in mind of each text file, while the file itself stays on disk.

use std::borrow::Cow;
use std::path::Path;

use bukva::{Encoding, Policy};

use super::clues::{Clue, Origin};
use super::content::Content;
use super::decide::{Decided, Decision, Evidence, decide};
use super::obstacles;
use super::vocabulary::few_words;
use crate::css::{self, Comments};
use crate::file::Fingerprint;
use crate::kind::Kind;
use crate::outline::{Form, Link, Outline, Role, meant_by};
use crate::tree::Tree;
use crate::{Finding, link, parallel};

/// A text file of the site. Nothing in it changes once it is made.
pub(super) struct Source {
    pub kind: Kind,
    pub content: Content,
    pub decision: Decision,
    pub outline: Outline,
    /// What the server says of it, by its settings or by the file's own code.
    pub served: Option<Encoding>,
    /// For ASCII, the encoding that browsers are told.
    told: Option<Encoding>,
    /// Whether it goes beyond ASCII outside the comments of its code.
    pub has_live_text: bool,
    /// Its words beyond ASCII, if they are few.
    pub few_words: Vec<Vec<u8>>,
    pub links: Vec<Edge>,
    /// The names of the scripts and style sheets that it loads from outside the site.
    pub outside_names: Vec<String>,
    /// Why converting would harm it.
    pub obstacle: Option<Box<Finding>>,
}

/// A link to another file of the site.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub target: usize,
    pub role: Role,
    pub charset: Option<Encoding>,
    pub has_integrity: bool,
    /// False for each of the files that a computed include may mean.
    pub is_certain: bool,
}

impl Source {
    /// Reads the file at `index` of `tree`, unless it is binary, and gives its text too.
    pub fn read<'a>(
        tree: &Tree,
        index: usize,
        bytes: &'a [u8],
        kind: Kind,
        mut evidence: Evidence,
    ) -> Option<(Self, Cow<'a, str>)> {
        let mut decided = decide(bytes, kind, &evidence)?;
        let (mut outline, fingerprint) = parallel::join(
            bytes.len(),
            || Outline::read(&decided.text, kind),
            || Fingerprint::of(bytes),
        );
        // The file's own code is a clue too, but it can be read only once there is a text.
        if let Some(clue) = clue_in_code(&outline, &decided.text) {
            evidence.clues.retain(|known| known.origin != clue.origin);
            evidence.clues.push(clue);
            if decided.decision.is_open() {
                let first = std::mem::replace(&mut decided, decide(bytes, kind, &evidence)?);
                if first.reading != decided.reading {
                    outline = Outline::read(&decided.text, kind);
                }
            }
        }
        let Decided { text, reading, decision } = decided;
        let served = evidence.clues.iter().find(|clue| clue.origin == Origin::Server);
        let served = served.map(|clue| clue.encoding);
        let content = Content::new(bytes, fingerprint, reading, &text);
        let plain_links = std::mem::take(&mut outline.plain_links);
        let file = &tree.files[index];
        let (links, outside_names) =
            follow_links(&outline, plain_links, &text, &file.relative, tree);
        let has_live_text = !content.is_ascii
            && match kind {
                Kind::Css => css::has_live_text(&text, Comments::Block),
                Kind::Script => css::has_live_text(&text, Comments::BlockAndLine),
                _ => outline.code.has_live_text(&text),
            };
        let source = Self {
            kind,
            told: content.is_ascii.then(|| told(bytes, kind, served)).flatten(),
            few_words: if content.is_legacy() { few_words(bytes) } else { Vec::new() },
            content,
            decision,
            outline,
            served,
            has_live_text,
            links,
            outside_names,
            obstacle: None,
        };
        let obstacle = obstacles::find(&source, &file.shown(), bytes, &text);
        Some((Self { obstacle, ..source }, text))
    }

    /// The encoding that its text beyond ASCII is surely in.
    pub fn proved(&self) -> Option<Encoding> {
        let encoding = self.decision.encoding;
        (!self.content.is_ascii && encoding.is_ascii_compatible() && self.decision.is_sure)
            .then_some(encoding)
    }

    /// The encoding that it shows its neighbours to be in. A few lone characters show none, as
    /// letters in one encoding are signs in another.
    pub fn vote(&self) -> Option<Encoding> {
        let is_lone = |word: &Vec<u8>| word.len() == 1;
        let has_only_lone = !self.few_words.is_empty() && self.few_words.iter().all(is_lone);
        if has_only_lone && self.decision.declared.is_none() { None } else { self.proved() }
    }

    /// The encoding that it is surely in; for ASCII, the one that browsers are told.
    pub fn known(&self) -> Option<Encoding> {
        match self.content.is_ascii {
            true => self.told,
            false => self.decision.is_sure.then_some(self.decision.encoding),
        }
    }

    /// Whether it declares an encoding for itself.
    pub fn declares(&self) -> bool {
        self.outline.declarations.iter().any(|declaration| declaration.form != Form::Printed)
            || self.outline.sent_by_code().is_some()
    }

    /// Whether it is code that can read a request.
    pub fn is_handler(&self) -> bool {
        self.kind.is_code() && !self.outline.code.blocks.is_empty() || self.kind == Kind::Jsp
    }

    pub fn includes(&self) -> impl Iterator<Item = &Edge> {
        self.links.iter().filter(|edge| edge.role == Role::Include)
    }
}

fn clue_in_code(outline: &Outline, text: &str) -> Option<Clue> {
    if let Some(sent) = outline.sent_by_code() {
        return Some(Clue::new(Origin::Server, sent));
    }
    let printed = outline.declarations.iter().find(|declaration| declaration.form == Form::Printed);
    match printed.and_then(|printed| meant_by(&text[printed.label.clone()])) {
        Some(printed) => Some(Clue::new(Origin::PrintedMarkup, printed)),
        None => Some(Clue::new(Origin::Assigned, outline.facts.only_assigned()?)),
    }
}

/// The encoding that browsers are told to use, or else the one that a failed declaration meant.
fn told(bytes: &[u8], kind: Kind, served: Option<Encoding>) -> Option<Encoding> {
    [Policy::Browser, Policy::Recover].into_iter().find_map(|policy| {
        let verdict = kind.sniffer(served).policy(policy).sniff(bytes);
        let is_guess = matches!(verdict.source, bukva::Source::Detected | bukva::Source::Default);
        (!is_guess || kind == Kind::Xml).then_some(verdict.encoding)
    })
}

/// The file's links into the site, and the names of the scripts and style sheets outside it.
fn follow_links(
    outline: &Outline,
    plain_links: Vec<std::ops::Range<usize>>,
    text: &str,
    from: &Path,
    tree: &Tree,
) -> (Vec<Edge>, Vec<String>) {
    let (mut edges, mut outside_names) = (Vec::new(), Vec::new());
    // They only show which files are near each other, and which are opened.
    let plain_links = if tree.files.len() > 1 { plain_links } else { Vec::new() };
    let plain_links = plain_links.into_iter().map(|url| Link::bare(Role::Page, url));
    for link in plain_links.chain(outline.links.iter().cloned()) {
        let (role, has_integrity, charset) =
            (link.role, link.has_integrity, link.named_encoding(text));
        let edge = |target, is_certain| Edge { target, role, charset, has_integrity, is_certain };
        match outline.target(&link, text, from, tree) {
            Some(target) => edges.push(edge(target, true)),
            None if matches!(role, Role::Asset | Role::Import) => {
                outside_names.push(link::file_name_in(&link.url(text)).to_lowercase());
            }
            None => {
                let targets = link.possible_targets(from, tree);
                edges.extend(targets.into_iter().map(|target| edge(target, false)));
            }
        }
    }
    edges.sort_unstable();
    edges.dedup();
    edges.shrink_to_fit();
    (edges, outside_names)
}
