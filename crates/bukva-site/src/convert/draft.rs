//! The third stage: the edits that one file needs, and the proof that browsers read the result.

use bukva::{Encoding, Policy, Source, Verdict};

use super::entry::Entry;
use super::recipe::Recipe;
use super::ties::Ties;
use crate::edit::{self, Edit};
use crate::finding::Findings;
use crate::kind::Kind;
use crate::outline::{Declaration, Form, Link, Outline};
use crate::server_code::ServerCode;
use crate::{Finding, Rule};

/// Nearly every declaration is within this many bytes, so they are tried first.
const OPENING: usize = 4096;

/// The Browser policy looks no further than this for a declaration.
const WINDOW: usize = 4 << 20;

/// What becomes of the file at the other end of a link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    /// It will be UTF-8, or is no text.
    Converted,
    /// It is in the site, and stays as it is.
    Held,
    Outside,
}

pub(super) struct Draft {
    /// `None` if the file is right as it is.
    pub recipe: Option<Recipe>,
    pub advice: Vec<Finding>,
}

/// Drafts and proves one file's conversion, or says why the proof fails.
pub(super) fn draft(
    path: &str,
    text: &str,
    entry: &Entry,
    ties: Ties,
    target: impl Fn(&Link) -> Target,
) -> Result<Draft, &'static str> {
    let (outline, edits, advice) = (&entry.outline, Vec::new(), Findings::default());
    let mut drafter = Drafter { text, outline, entry, ties, edits, advice };
    drafter.update_declarations();
    drafter.update_links(target);
    drafter.keep_requests();
    let recipe = drafter.declare().ok_or("browsers would not read the result as UTF-8")?;
    drafter.advise_if_undeclared(&recipe);
    let is_right = entry.source.is_own_text
        && entry.source.has_utf8_bom == recipe.has_bom
        && recipe.edits.is_empty();
    Ok(Draft { recipe: (!is_right).then_some(recipe), advice: drafter.advice.finish(path, text) })
}

pub(super) struct Drafter<'a> {
    pub text: &'a str,
    pub outline: &'a Outline,
    pub entry: &'a Entry,
    ties: Ties,
    pub edits: Vec<Edit>,
    pub advice: Findings,
}

impl Drafter<'_> {
    fn update_declarations(&mut self) {
        for declaration in &self.outline.declarations {
            let label = declaration.label.clone();
            if self.outline.is_computed(declaration) {
                if self.entry.is_legacy() {
                    self.advice.add(
                        Rule::CharsetInCode,
                        label,
                        "code fills in this label, and must now give utf-8",
                    );
                }
            } else if !label.is_empty() && declaration.encoding(self.text) != Some(Encoding::UTF_8)
            {
                self.edits.push(Edit::replace(
                    label,
                    if declaration.form == Form::Xml { "UTF-8" } else { "utf-8" },
                ));
            }
        }
    }

    /// Whether the file is a page that nothing else will declare the encoding of.
    fn needs_meta(&self) -> bool {
        let Self { outline, ties, .. } = self;
        let is_page = outline.opens_page
            || !ties.is_included
                && (outline.has_page_part || ties.is_opened && outline.code.blocks.is_empty());
        let is_declared_by_code = |it: &Declaration| {
            it.form == Form::Printed || self.outline.is_computed(it) && !self.entry.is_legacy()
        };
        self.entry.kind.is_html()
            && is_page
            && !ties.has_head_in_include
            && !outline.declarations.iter().any(is_declared_by_code)
    }

    /// What to try adding, in order, until browsers read the file as UTF-8.
    fn additions(&self) -> Vec<Option<Edit>> {
        let must_declare = self.ties.must_declare && self.entry.is_legacy();
        let declares = self.outline.declarations.iter().any(|it| it.form == Form::Css);
        match self.entry.kind {
            Kind::Css if must_declare && !declares => {
                vec![Some(Edit::insert(0, "@charset \"utf-8\";"))]
            }
            _ if self.needs_meta() => {
                let meta = self.outline.utf8_meta();
                let slots = &self.outline.meta_slots;
                let slots = if slots.is_empty() { &[0] } else { &slots[..] };
                let metas = slots.iter().rev().map(|&slot| Some(Edit::insert(slot, meta)));
                [None].into_iter().chain(metas).collect()
            }
            _ => vec![None],
        }
    }

    /// Finishes the edits so that browsers read the result as UTF-8, if any addition does that.
    fn declare(&self) -> Option<Recipe> {
        let Entry { kind, source, .. } = self.entry;
        // A mark is the only declaration that plain text and scripts can have.
        let has_bom = source.has_utf8_bom
            || *kind == Kind::Text && source.has_bom
            || kind.is_plain() && self.ties.must_declare && self.entry.is_legacy();
        let mut attempts = self.additions().into_iter().map(|addition| {
            let mut edits: Vec<_> =
                addition.into_iter().chain(self.edits.iter().cloned()).collect();
            edit::arrange(&mut edits);
            Recipe { has_bom, edits }
        });
        attempts.find(|recipe| self.is_read_as_utf8(recipe))
    }

    fn is_read_as_utf8(&self, recipe: &Recipe) -> bool {
        // Server code takes up none of the window, so a template is read whole.
        let has_code = !self.outline.code.blocks.is_empty();
        let mut verdict = self.browser_verdict(recipe, if has_code { usize::MAX } else { OPENING });
        if !has_code && !matches!(verdict.source, Source::Bom | Source::Meta) {
            verdict = self.browser_verdict(recipe, WINDOW);
        }
        match verdict.source {
            Source::Bom | Source::Meta => verdict.encoding == Encoding::UTF_8,
            Source::Xml => verdict.encoding == Encoding::UTF_8 && !self.needs_meta(),
            _ => !self.needs_meta(),
        }
    }

    /// What a browser makes of the first `length` of the new bytes, once a server has run them.
    fn browser_verdict(&self, recipe: &Recipe, length: usize) -> Verdict {
        let (kind, new) = (self.entry.kind, recipe.cook(self.text, length));
        let new = Encoding::UTF_8.decode(&new);
        let output = ServerCode::find(&new, kind).strip(&new);
        kind.sniffer(None).policy(Policy::Browser).sniff(output.as_bytes())
    }

    fn advise_if_undeclared(&mut self, recipe: &Recipe) {
        let Self { entry, ties, .. } = self;
        let is_told = entry.declares()
            || ties.is_labelled
            || recipe.has_bom
            || ties.is_loaded
            || ties.has_head_in_include;
        let is_document = matches!(entry.kind, Kind::Text | Kind::Html)
            || entry.kind == Kind::Template && ties.is_opened;
        if self.entry.is_legacy() && is_document && !is_told && !self.needs_meta() {
            let message =
                "nothing declares this file's encoding, and over HTTP browsers never guess UTF-8";
            self.advice.add(Rule::ServerCharset, 0..0, message);
        }
    }
}
