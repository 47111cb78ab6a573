//! Checks the files of a tree, each alone and then against those that it loads.

use std::collections::BTreeMap;

use bukva::Encoding;

use super::Surroundings;
use super::bytes::{misreading, refutes};
use super::document::{Checked, Edge, Origin, inspect};
use super::headers::{Headers, Sent};
use crate::file::File;
use crate::htaccess::Server;
use crate::kind::Kind;
use crate::outline::{Outline, Role};
use crate::search::first_non_ascii;
use crate::tree::Tree;
use crate::{Error, Finding, Progress, Rule, Settings, parallel};

pub(super) struct Site<'a> {
    pub settings: &'a Settings,
    pub server: Server,
    pub tree: Tree,
    /// Set if the files are to be fixed.
    pub surroundings: Option<&'a Surroundings>,
}

/// A file's result: `None` if it is not one that we check.
type Outcome = Result<Option<Checked>, Error>;

impl Site<'_> {
    /// One outcome for each file of the tree.
    pub fn check(&self, progress: Progress) -> Vec<Outcome> {
        let headers = Headers::follow(&self.tree, &self.server, progress);
        let mut outcomes = parallel::map("checking", progress, &self.tree.files, |index, file| {
            self.check_file(file, headers.sent[index])
        });
        let checked: Vec<_> =
            outcomes.iter().map(|outcome| outcome.as_ref().ok()?.as_ref()).collect();
        let (excused, offers) = (excuses(&checked), offers(&checked));
        let edges = present(&checked).flat_map(|(_, page)| &page.links);
        let hashed: Vec<_> =
            edges.filter(|edge| edge.has_integrity).filter_map(|edge| edge.target).collect();
        let loading_legacy = pages_that_load_legacy_text(&checked);
        let inherited =
            parallel::map("comparing", progress, &offers, |_, &((heir, offered), page)| {
                self.check_inheritance(&self.tree.files[heir], offered, &self.tree.files[page])
                    .map(|finding| (heir, finding))
            });
        let is_wanted = |(index, finding): &(usize, Finding)| {
            self.settings.reports(
                finding.rule,
                &self.tree.real_root,
                &self.tree.files[*index].relative,
            )
        };
        for (index, finding) in
            inherited.into_iter().flatten().chain(headers.findings).filter(is_wanted)
        {
            if let Ok(Some(checked)) = &mut outcomes[index] {
                checked.findings.push(finding);
            }
        }
        for (index, rule) in excused {
            if let Ok(Some(checked)) = &mut outcomes[index] {
                checked.findings.retain(|finding| finding.rule != rule);
                checked.fixes.retain(|fix| fix.0 != rule);
            }
        }
        // Browsers refuse a file whose bytes no longer match its tag's `integrity`.
        for index in hashed {
            if let Ok(Some(checked)) = &mut outcomes[index] {
                checked.withdraw_fixes(|_| true);
            }
        }
        for index in loading_legacy {
            if let Ok(Some(checked)) = &mut outcomes[index] {
                checked.withdraw_fixes(adds_meta);
            }
        }
        for (file, outcome) in self.tree.files.iter().zip(&mut outcomes) {
            if let (Some(surroundings), Ok(Some(checked))) = (self.surroundings, outcome) {
                self.consider(surroundings, file, checked);
            }
        }
        outcomes
    }

    /// Withdraws the fixes that a page outside the tree rules out.
    fn consider(&self, surroundings: &Surroundings, file: &File, checked: &mut Checked) {
        let path = || self.tree.real_root.join(&file.relative);
        if !file.kind.is_html() && !checked.fixes.is_empty() && surroundings.hashes(&path()) {
            checked.withdraw_fixes(|_| true);
        }
        if checked.fixes.iter().any(|(rule, _)| adds_meta(*rule)) && surroundings.includes(&path())
        {
            checked.withdraw_fixes(adds_meta);
            checked.findings.retain(|finding| !adds_meta(finding.rule));
        }
    }

    fn check_file(&self, file: &File, sent: Sent) -> Outcome {
        let root = &self.tree.real_root;
        if self.settings.excludes(root, &file.relative) {
            return Ok(None);
        }
        let is_checked = |kind: Kind| match file.kind {
            // Whatever else has no telling name may be any program's data.
            _ if self.tree.is_one_file => kind != Kind::Htaccess,
            Kind::Unknown => kind.is_markup(),
            // A log holds whatever visitors sent.
            _ => kind != Kind::Htaccess && file.relative.extension().is_none_or(|end| end != "log"),
        };
        let Some((kind, bytes)) = file.read_text(is_checked)? else { return Ok(None) };
        let kind = self.server.kind_of(&file.relative, kind);
        let told = self.told(file, kind, sent);
        let origin = Origin {
            name: &file.shown(),
            kind,
            sniffer: kind.sniffer(told.map(|(encoding, _)| encoding)),
            sender: told.map_or("", |(_, sender)| sender),
            content_types: &[],
            wants: &|rule| self.settings.reports(rule, root, &file.relative),
        };
        let follow = |outline: &Outline, text: &str| {
            let loaded = outline.links.iter().filter(|link| link.role != Role::Page);
            let edges = loaded.map(|link| Edge {
                target: outline.target(link, text, &file.relative, &self.tree),
                role: link.role,
                is_style_sheet: link.is_style_sheet,
                has_integrity: link.has_integrity,
                charset: link.named_encoding(text),
            });
            edges.collect()
        };
        Ok(inspect(&bytes, origin, follow))
    }

    /// The charset in the file's Content-Type, and who names it.
    fn told(&self, file: &File, kind: Kind, sent: Sent) -> Option<(Encoding, &'static str)> {
        match sent {
            _ if kind.is_foreign() => None,
            Sent::Known(encoding) if kind.is_html() => {
                Some((encoding, "the header that code sends says"))
            }
            Sent::Unknown if kind.is_server_page() => None,
            _ if self.server.runs_php(&file.relative) => self.server.told_of_script(&file.relative),
            _ => {
                let takes_default = kind != Kind::Text || Kind::is_shown_as_text(&file.relative);
                let directive = self.server.directive_for(&file.relative, kind)?;
                (takes_default || !directive.is_default())
                    .then_some((directive.told?, ".htaccess says"))
            }
        }
    }

    /// Whether the bytes of `heir` refute the encoding that `page` has it read in.
    fn check_inheritance(&self, heir: &File, offered: Encoding, page: &File) -> Option<Finding> {
        let (kind, bytes) = heir.read_text(|_| true).ok()??;
        let document = kind.sniffer(Some(offered)).decode(&bytes).ok()?;
        let actual = document.verdict.encoding;
        let effect = misreading(&bytes, offered, actual)
            .filter(|_| refutes(&document.verdict, offered, &bytes))?;
        let message = format!(
            "{} has this read as {offered}, but the bytes are {actual}; {effect}",
            page.shown()
        );
        let finding = Finding::new(Rule::InheritedEncoding, &heir.shown(), message);
        let mut finding = finding.at(&document.text, first_non_ascii(&document.text)?);
        if !kind.is_static() {
            finding.quote_only_the_place();
        }
        Some(finding)
    }
}

fn adds_meta(rule: Rule) -> bool {
    matches!(rule, Rule::MissingDeclaration | Rule::UndeclaredAscii)
}

/// The pages whose meta would have a legacy script, style sheet or frame read as UTF-8.
fn pages_that_load_legacy_text(checked: &[Option<&Checked>]) -> Vec<usize> {
    let inherits_legacy = |edge: &Edge| {
        let heir = edge.target.and_then(|target| checked[target]);
        edge.charset.is_none()
            && heir.is_some_and(|heir| {
                heir.told.is_none() && heir.has_live_text && !heir.reading.is_utf8()
            })
    };
    let pages = present(checked).filter(|(_, page)| page.links.iter().any(inherits_legacy));
    pages.map(|(index, _)| index).collect()
}

/// The files that were checked, with their indices.
fn present<'a>(checked: &[Option<&'a Checked>]) -> impl Iterator<Item = (usize, &'a Checked)> {
    checked.iter().enumerate().filter_map(|(index, file)| Some((index, (*file)?)))
}

/// Each file that is offered an encoding other than its own, with the first page that offers it.
fn offers(checked: &[Option<&Checked>]) -> Vec<((usize, Encoding), usize)> {
    let mut offers = BTreeMap::new();
    for (index, page) in present(checked) {
        for edge in page.links.iter().filter(|edge| edge.role != Role::Frame) {
            let Some((target, offered)) = edge.target.zip(edge.charset.or(page.told)) else {
                continue;
            };
            let is_garbled = |heir: &Checked| {
                let inherits = heir.told.is_none() || edge.role == Role::Include;
                inherits && heir.has_live_text && heir.reading.encoding != offered
            };
            if checked[target].is_some_and(is_garbled) {
                offers.entry((target, offered)).or_insert(index);
            }
        }
    }
    offers.into_iter().collect()
}

/// The findings that a file's place in the site shows to be false alarms.
fn excuses(checked: &[Option<&Checked>]) -> Vec<(usize, Rule)> {
    const FOR_WHOLE_PAGES: [Rule; 3] =
        [Rule::MissingDeclaration, Rule::UndeclaredAscii, Rule::MissingDirection];
    let edges = present(checked).flat_map(|(_, page)| &page.links);
    let includes = edges.filter(|edge| edge.role == Role::Include).filter_map(|edge| edge.target);
    let styled =
        styled_for_direction(checked).into_iter().map(|page| (page, Rule::MissingDirection));
    includes.flat_map(|index| FOR_WHOLE_PAGES.map(|rule| (index, rule))).chain(styled).collect()
}

/// The files that load, through any chain of imports, a style sheet that sets the direction or one
/// that we cannot read.
fn styled_for_direction(checked: &[Option<&Checked>]) -> Vec<usize> {
    let (mut loaders, mut pending) = (vec![Vec::new(); checked.len()], Vec::new());
    for (index, file) in present(checked) {
        for edge in file.links.iter().filter(|edge| edge.is_style_sheet) {
            match edge
                .target
                .filter(|&target| checked[target].is_some_and(|sheet| !sheet.sets_direction))
            {
                Some(sheet) => loaders[sheet].push(index),
                None => pending.push(index),
            }
        }
    }
    let mut styled = Vec::new();
    while let Some(index) = pending.pop() {
        styled.push(index);
        pending.append(&mut loaders[index]);
    }
    styled
}
