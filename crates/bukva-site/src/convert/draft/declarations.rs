//! A file's own declarations, and the proof that browsers read the result as UTF-8.

use bukva::{Encoding, Policy, Sniffer, Source, Verdict};

use super::Drafter;
use crate::Rule;
use crate::code::ServerCode;
use crate::convert::recipe::Recipe;
use crate::edit::{self, Edit};
use crate::kind::Kind;
use crate::outline::{Declaration, Form};

/// Nearly every declaration is within this many bytes, so they are tried first.
const OPENING: usize = 4096;

impl Drafter<'_> {
    pub(super) fn update_declarations(&mut self) {
        let Self { outline, text, .. } = *self;
        let is_written = |declaration: &&Declaration| {
            !declaration.is_in_code() && !outline.is_computed(declaration, text)
        };
        for declaration in outline.declarations.iter().filter(is_written) {
            let mut label = declaration.label.clone();
            // `charset=charset=latin1` is what a template makes of a setting with the word in it.
            let doubled = |start: usize| text.get(start.saturating_sub(16)..start);
            while doubled(label.start)
                .is_some_and(|lead| lead.eq_ignore_ascii_case("charset=charset="))
            {
                label.start -= "charset=".len();
            }
            while let Some(rest) = text[label.end..].strip_prefix('=') {
                let is_in_label = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
                label.end += 1 + rest.bytes().take_while(is_in_label).count();
            }
            if !label.is_empty() && declaration.encoding(text) != Some(Encoding::UTF_8) {
                let utf8 = if declaration.form == Form::Xml { "UTF-8" } else { "utf-8" };
                self.edits.push(Edit::replace(label, utf8));
            }
        }
    }

    /// Whether the file is a page that nothing else will declare the encoding of.
    fn needs_meta(&self) -> bool {
        let Self { outline, ties, text, .. } = self;
        let is_page = outline.opens_page
            || !ties.is_included
                && (outline.has_page_part || ties.is_opened && outline.code.blocks.is_empty());
        let is_declared_by_code = |declaration: &Declaration| {
            declaration.form == Form::Printed || outline.is_computed(declaration, text)
        };
        // A JSP's directive makes its header, and a page that converts its output keeps its own.
        let has_header = self.source.kind == Kind::Jsp
            || self
                .context
                .relabelling
                .kept_in(self.index)
                .any(|(_, used_for)| used_for.is_header());
        self.source.kind.is_html()
            && is_page
            && !has_header
            && !ties.has_head_in_include
            && !outline.declarations.iter().any(is_declared_by_code)
    }

    /// What to try adding, in order, until browsers read the file as UTF-8.
    fn additions(&self) -> Vec<Vec<Edit>> {
        let declarations = &self.outline.declarations;
        let must_declare = self.ties.must_declare && self.source.content.is_legacy();
        let declares = declarations.iter().any(|declaration| declaration.form == Form::Css);
        if self.source.kind == Kind::Css && must_declare && !declares {
            return vec![vec![Edit::insert(0, "@charset \"utf-8\";")]];
        }
        let mut additions = vec![Vec::new()];
        if self.needs_meta() {
            let slots = &self.outline.meta_slots;
            let slots = if slots.is_empty() { &[0] } else { &slots[..] };
            // The metas that browsers did not heed make way for the new one.
            let unheeded = declarations.iter().filter(|declaration| {
                (declaration.is_meta() || declaration.form == Form::FailedMeta)
                    && self.outline.code.blocks.is_empty()
            });
            let removals = unheeded.map(|meta| Edit::replace(meta.span.clone(), ""));
            additions.extend(slots.iter().rev().map(|&slot| {
                [Edit::insert(slot, self.outline.utf8_meta())]
                    .into_iter()
                    .chain(removals.clone())
                    .collect()
            }));
        }
        additions
    }

    /// Finishes the edits so that browsers read the result as UTF-8, if any addition does that.
    pub(super) fn declare(&self) -> Option<Recipe> {
        let (kind, content) = (self.source.kind, &self.source.content);
        // A mark is the only declaration that plain text and scripts can have. ASP.NET reads a page
        // that has none in the server's own code page.
        let has_bom = content.has_utf8_bom
            || kind == Kind::Text && content.has_bom
            || content.is_legacy()
                && (kind.is_plain() && self.ties.must_declare || kind == Kind::AspNet);
        let mut attempts = self.additions().into_iter().map(|mut edits| {
            edits.extend(self.edits.iter().cloned());
            edit::arrange(&mut edits);
            Recipe { has_bom, edits }
        });
        attempts
            .find(|recipe| !kind.is_markup() && kind != Kind::Css || self.is_read_as_utf8(recipe))
    }

    fn is_read_as_utf8(&self, recipe: &Recipe) -> bool {
        if !self.needs_meta() && self.outline.declarations.is_empty() {
            return true;
        }
        // Server code takes up none of the window, so a template is read whole.
        let has_code = !self.outline.code.blocks.is_empty();
        let mut verdict = self.browser_verdict(recipe, if has_code { usize::MAX } else { OPENING });
        if !has_code && !matches!(verdict.source, Source::Bom | Source::Meta) {
            verdict = self.browser_verdict(recipe, Sniffer::DEFAULT_WINDOW);
        }
        match verdict.source {
            Source::Bom | Source::Meta => verdict.encoding == Encoding::UTF_8,
            Source::Xml => verdict.encoding == Encoding::UTF_8 && !self.needs_meta(),
            _ => !self.needs_meta(),
        }
    }

    /// What a browser makes of the first `length` of the new bytes, once a server has run them.
    fn browser_verdict(&self, recipe: &Recipe, length: usize) -> Verdict {
        let (kind, new) = (self.source.kind, recipe.render(self.text, length));
        let new = Encoding::UTF_8.decode(&new);
        let output = ServerCode::find(&new, kind).strip(&new);
        kind.sniffer(None).policy(Policy::Browser).sniff(output.as_bytes())
    }

    pub(super) fn advise_if_undeclared(&mut self, recipe: &Recipe) {
        let Self { source, ties, .. } = *self;
        let is_told = source.declares()
            || ties.is_labelled
            || recipe.has_bom
            || ties.is_loaded
            || ties.has_head_in_include;
        // In a site with code, a file that nothing links to is most likely that code's template or data.
        let is_opened =
            ties.is_opened || !self.context.has_code() && self.context.may_be_served(self.index);
        let is_document = matches!(source.kind, Kind::Text | Kind::Html) && is_opened;
        if source.content.is_legacy() && is_document && !is_told && !self.needs_meta() {
            let message =
                "nothing declares this file's encoding, and over HTTP browsers never guess UTF-8";
            let help = "if visitors open it, make the server send `charset=utf-8` for it";
            self.remark(Rule::ServerCharset, 0..0, message, help);
        }
    }
}
