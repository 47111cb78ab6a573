//! Changes the labels in code and settings, and reports what only a person can judge.

use std::ops::Range;

use super::Drafter;
use crate::Rule;
use crate::code::{Hazard, Label, Use, labels_after_keywords};
use crate::edit::Edit;
use crate::kind::Kind;

const CHECK_THE_DATA: &str = "change it to UTF-8 if it describes the site's own text, and keep it if it describes a file or another program";

impl Drafter<'_> {
    pub(super) fn update_code(&mut self) {
        let relabelling = self.context.relabelling;
        for relabel in relabelling.relabels_in(self.index) {
            let span = relabel.label.span.clone();
            let old = &self.text[span.clone()];
            self.edits.push(Edit::replace(span.clone(), relabel.spelling(old)));
            if relabel.uses.contains(&Use::TranscodingFrom)
                || relabel.uses.contains(&Use::TranscodingTo)
            {
                let message = format_args!(
                    "`{old}` is taken to mean the site's own text here, and becomes UTF-8"
                );
                let help = "change it back if it describes a file or another program";
                self.remark(Rule::CharsetInCode, span, message, help);
            }
        }
        if relabelling.leaves_an_encoding() {
            self.report_kept_labels();
            self.report_unfollowed();
            self.report_comparisons();
        }
        self.report_mentions();
        if self.context.site.old_legacy(self.index).is_some() {
            self.report_hazards();
        }
    }

    /// A file that stays as it is may set the charset for others that do not.
    pub(super) fn report_held_labels(&mut self) {
        let context = self.context;
        let is_shared = self.ties.is_included
            || context.relabelling.bonds.iter().any(|&(_, setter)| setter == self.index);
        for relabel in context.relabelling.relabels_in(self.index) {
            let blocks = match self.source.kind {
                Kind::Java => context.converts_jsp,
                _ => context.converts_templates && is_shared && relabel.uses.contains(&Use::Header),
            };
            if blocks {
                let span = relabel.label.span.clone();
                let message = format_args!(
                    "this sets `{}` for pages that become UTF-8, and its file is not converted",
                    &self.text[span.clone()]
                );
                let help = match self.source.kind {
                    Kind::Java => {
                        "add `--force='*.java'`, and compile the application again afterwards"
                    }
                    _ => {
                        "have this file converted too: see why it is left alone, or use `--force=GLOB`"
                    }
                };
                self.remark(Rule::OldCharset, span, message, help);
            }
        }
    }

    fn report_kept_labels(&mut self) {
        let relabelling = self.context.relabelling;
        for (label, used_for) in relabelling.kept_in(self.index) {
            let (span, name) = (label.span.clone(), &self.text[label.span.clone()]);
            match used_for {
                Use::Server if relabelling.is_left(self.source, label.encoding) => {
                    let message = format_args!("this has the server send `{name}`");
                    let help = "change it to utf-8 here and on the server, and reload the server as you convert";
                    self.remark(Rule::OldCharset, span, message, help);
                }
                Use::MySql => {
                    let message = format_args!(
                        "the connection is `{name}` though the pages are not, so the tables may hold their bytes under a false name"
                    );
                    let help = "give the tables their true charset, and then connect with utf8mb4";
                    self.remark(Rule::CharsetInCode, span, message, help);
                }
                // The file converts its output to that encoding, as it did before.
                Use::Header | Use::Download if self.outline.facts.converts_output_to(label) => {}
                Use::Header | Use::Download => {
                    let message = format_args!(
                        "this goes on sending `{name}`, which is not the site's own encoding"
                    );
                    let help = "see that all of its output is converted to that, or send UTF-8";
                    self.remark(Rule::CharsetInCode, span, message, help);
                }
                _ => {}
            }
        }
    }

    fn report_unfollowed(&mut self) {
        for (span, used_for) in self.context.relabelling.unfollowed_in(self.index) {
            let (rule, what, help) = match used_for {
                Use::Header => (Rule::OldCharset, "header", Rule::OldCharset.help()),
                Use::Declaration => (Rule::CharsetInCode, "declaration", "make it give utf-8"),
                Use::MySql => (Rule::CharsetInCode, "connection", "make it give utf8mb4"),
                _ => continue,
            };
            let message = format_args!(
                "the charset of this {what} comes from a value that is not in the site's files"
            );
            self.remark(rule, span.clone(), message, help);
        }
    }

    fn report_mentions(&mut self) {
        let Self { outline, text, source, context, index, .. } = *self;
        let is_in_comment = |label: &Label| {
            let line = text[..label.span.start].rsplit('\n').next().unwrap_or_default();
            line.trim_start().starts_with(['*', '/'])
        };
        let in_scripts =
            outline.scripts.iter().flat_map(|script| labels_after_keywords(text, script.clone()));
        let in_scripts = in_scripts.map(|(_, label)| label).filter(|label| !is_in_comment(label));
        // Code that tests for UTF-8 was written for several charsets, and has to name them.
        let is_general = outline.facts.compared.iter().any(|label| !label.is_legacy());
        let in_code = outline.facts.mentions.iter().filter(|_| !is_general).cloned();
        for label in in_code.chain(in_scripts) {
            if context.relabelling.is_left(source, label.encoding)
                && !context.relabelling.changes(index, &label)
            {
                self.report_mention(label.span);
            }
        }
    }

    /// Code that tests for the old charset and never for UTF-8 will take its other branch.
    fn report_comparisons(&mut self) {
        let relabelling = self.context.relabelling;
        for label in self.outline.facts.compared.iter().filter(|_| !relabelling.tests_for_utf8) {
            if relabelling.is_left(self.source, label.encoding) {
                let name = &self.text[label.span.clone()];
                let message = format_args!("this tests for `{name}`, and nothing tests for UTF-8");
                self.remark(
                    Rule::CharsetInCode,
                    label.span.clone(),
                    message,
                    "see which branch UTF-8 should take",
                );
            }
        }
    }

    fn report_mention(&mut self, span: Range<usize>) {
        let message =
            format_args!("`{}` is named here, and is not changed", &self.text[span.clone()]);
        self.remark(Rule::CharsetInCode, span, message, CHECK_THE_DATA);
    }

    fn report_hazards(&mut self) {
        for (span, hazard) in &self.outline.facts.hazards {
            let function = &self.text[span.clone()];
            let (effect, help) = match hazard {
                Hazard::Bytewise => (
                    "works byte by byte, and a letter may now be several",
                    "use the `mb_` functions, and give patterns the `u` flag",
                ),
                Hazard::Hash => (
                    "will give another result for this text",
                    "convert the text back before hashing, or replace the hashes that are stored",
                ),
                Hazard::Transcoding => (
                    "counts on the site's text being in the old encoding",
                    "remove the call if the text is the site's own",
                ),
                Hazard::Connection if self.context.relabelling.names_database_charset => continue,
                Hazard::Connection => (
                    "opens a database, and nothing names a charset for it",
                    "call `set_charset('utf8mb4')` after connecting",
                ),
            };
            self.remark(
                Rule::CharsetInCode,
                span.clone(),
                format_args!("`{function}` {effect}"),
                help,
            );
        }
    }
}
