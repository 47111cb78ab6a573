//! The edits that one file needs, and what a person has to look at in it.

mod code;
mod declarations;
mod directives;
mod forced;
mod links;
mod query;
mod requests;
mod serialized;

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use super::Forms;
use super::holds::Holds;
use super::recipe::Recipe;
use super::relabel::Relabelling;
use super::site::Site;
use super::source::Source;
use super::ties::Ties;
use crate::edit::Edit;
use crate::finding::Locator;
use crate::kind::Kind;
use crate::outline::Outline;
use crate::{Error, Finding, Rule};

#[derive(Default)]
pub(super) struct Draft {
    /// `None` if the file is right as it is, or is held.
    pub recipe: Option<Recipe>,
    pub findings: Vec<Finding>,
}

/// Why a draft fails its proof, and what to do.
type Failure = (&'static str, &'static str);

/// What the earlier stages found.
pub(super) struct Context<'a> {
    site: &'a Site,
    relabelling: &'a Relabelling,
    holds: &'a Holds,
    ties: &'a [Ties],
    forms: Forms,
    /// The kinds of the server code that is not held, which may handle any form.
    languages: Vec<Kind>,
    /// Whether any legacy text is converted that code could send, and whether any JSP is.
    converts_templates: bool,
    converts_jsp: bool,
    /// The folders that have a page in them.
    page_folders: HashSet<&'a Path>,
}

impl<'a> Context<'a> {
    pub fn new(
        site: &'a Site,
        relabelling: &'a Relabelling,
        holds: &'a Holds,
        ties: &'a [Ties],
        forms: Forms,
    ) -> Self {
        let free = || site.sources().filter(|&(index, _)| !holds.has(index));
        let legacy =
            || free().map(|(_, source)| source).filter(|source| source.content.is_legacy());
        let mut languages = Vec::new();
        for (_, source) in free().filter(|(_, source)| source.is_handler()) {
            if !languages.contains(&source.kind) {
                languages.push(source.kind);
            }
        }
        Self {
            site,
            relabelling,
            holds,
            ties,
            forms,
            page_folders: site
                .sources()
                .filter(|(_, source)| {
                    source.outline.opens_page || source.kind.is_html() && source.declares()
                })
                .filter_map(|(index, _)| site.tree.files[index].relative.parent())
                .collect(),
            languages,
            converts_templates: legacy()
                .any(|source| source.kind.is_html() && source.has_live_text),
            converts_jsp: free().any(|(index, source)| {
                source.kind == Kind::Jsp && site.old_legacy(index).is_some()
            }),
        }
    }

    fn has_code(&self) -> bool {
        !self.languages.is_empty()
    }

    /// Where a project has pages, only their folders and those below are likely to be served.
    fn may_be_served(&self, index: usize) -> bool {
        let mut folders = self.site.tree.files[index].relative.ancestors();
        self.page_folders.is_empty() || folders.any(|folder| self.page_folders.contains(folder))
    }

    /// Drafts and proves the file at `index`. The outer error is from reading it.
    pub fn draft(&self, index: usize) -> Result<Result<Draft, Failure>, Error> {
        let Some(source) = self.site.source(index) else { return Ok(Ok(Draft::default())) };
        source.content.with_text(&self.site.tree.files[index].path, |text| {
            let mut drafter = Drafter {
                context: self,
                index,
                source,
                outline: &source.outline,
                ties: self.ties[index],
                text,
                edits: Vec::new(),
                remarks: Vec::new(),
            };
            let recipe = if self.holds.has(index) {
                drafter.report_held_labels();
                None
            } else {
                drafter.edit()?
            };
            Ok(Draft { recipe, findings: drafter.findings() })
        })
    }
}

struct Drafter<'a> {
    context: &'a Context<'a>,
    index: usize,
    source: &'a Source,
    outline: &'a Outline,
    ties: Ties,
    text: &'a str,
    edits: Vec<Edit>,
    /// Findings that are yet to be placed.
    remarks: Vec<(Range<usize>, Finding)>,
}

impl Drafter<'_> {
    fn edit(&mut self) -> Result<Option<Recipe>, Failure> {
        self.update_declarations();
        self.update_links();
        self.update_requests();
        self.update_code();
        self.update_directives();
        self.update_own_format();
        let unreadable = (
            "browsers would not read the result as UTF-8",
            "declare its encoding in a meta at the start of the head",
        );
        let mut recipe = self.declare().ok_or(unreadable)?;
        self.recount_serialized(&mut recipe.edits)?;
        self.advise_if_undeclared(&recipe);
        let content = &self.source.content;
        let is_right = content.is_own_text
            && content.has_utf8_bom == recipe.has_bom
            && recipe.edits.is_empty();
        Ok((!is_right).then_some(recipe))
    }

    fn remark(&mut self, rule: Rule, span: Range<usize>, message: impl Display, help: &str) {
        let path = self.context.site.tree.files[self.index].shown();
        self.remarks
            .push((span, Finding { help: help.to_owned(), ..Finding::new(rule, &path, message) }));
    }

    /// Each place gets a finding of its own, as each needs its own edit.
    fn findings(mut self) -> Vec<Finding> {
        self.remarks.sort_by_key(|(span, finding)| (span.start, finding.rule));
        self.remarks.dedup_by_key(|(span, finding)| (span.start, finding.rule));
        let (mut locator, is_secret) =
            (Locator::new(self.text), self.outline.may_hold_secrets(self.source.kind));
        let place = |(span, finding): (Range<usize>, _)| {
            let mut finding = locator.place(finding, span);
            if is_secret {
                finding.quote_only_the_place();
            }
            finding
        };
        self.remarks.into_iter().map(place).collect()
    }

    /// The edit that takes out the attribute whose value is at `value`, in markup or in a string.
    fn removal_of_attribute(&self, value: &Range<usize>) -> Option<Edit> {
        let unquoted = self.text[..value.start].trim_end_matches(['"', '\'', '\\']);
        let quote = &self.text[unquoted.len()..value.start];
        let name = unquoted.trim_ascii_end().strip_suffix('=')?.trim_ascii_end();
        let before = name.trim_end_matches(|last: char| last.is_ascii_alphabetic() || last == '-');
        let after = self.text[value.end..].strip_prefix(quote)?;
        // The space goes too, unless it is all that parts two other attributes.
        let is_joined = after.starts_with(|next: char| next.is_ascii_alphabetic());
        let start = if is_joined { before.len() } else { before.trim_ascii_end().len() };
        Some(Edit::replace(start..self.text.len() - after.len(), ""))
    }
}
