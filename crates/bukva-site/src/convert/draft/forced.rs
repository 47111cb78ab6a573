//! The declarations of other source and data, which are converted only on request.

use std::collections::BTreeSet;

use super::Drafter;
use crate::Rule;
use crate::code::{Use, is_same_charset, labels_after_keywords};
use crate::convert::relabel::Relabel;
use crate::edit::Edit;
use crate::kind::Kind;
use crate::search::{contains_ignoring_case, find_any_ignoring_case, find_ignoring_case};

/// Source that a compiler or a library reads in an encoding that the file cannot name.
const UNTOLD: [&str; 8] = ["java", "properties", "c", "h", "cpp", "hpp", "cc", "cs"];

impl Drafter<'_> {
    pub(super) fn update_own_format(&mut self) {
        let Self { text, source, .. } = *self;
        if !matches!(source.kind, Kind::Program | Kind::Java | Kind::Data | Kind::OtherText) {
            return;
        }
        let path = &self.context.site.tree.files[self.index].relative;
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let statements = ["set names ", "create table ", "set client_encoding"];
        let is_sql = extension == "sql"
            || source.kind == Kind::OtherText
                && find_any_ignoring_case(text.as_bytes(), statements).next().is_some();
        let mut start = 0;
        for (number, line) in text.split_inclusive('\n').enumerate() {
            for (keyword, label) in labels_after_keywords(text, start..start + line.len()) {
                let keyword = text[keyword].to_ascii_lowercase();
                let is_own = source.content.is_ascii
                    || is_same_charset(label.encoding, source.decision.encoding);
                let used_for = match &*keyword {
                    _ if is_sql && is_row(line) => continue,
                    "coding" if is_sql => Use::Source,
                    _ if is_sql => Use::MySql,
                    "code_page" if line.trim_start().starts_with('#') => Use::Source,
                    // Python's, Ruby's and the editors' comments; mail, `.po` and vCard.
                    "coding" if is_own && number < 2 => Use::Text,
                    "charset"
                        if is_own && source.outline.code.blocks.is_empty() && is_header(line) =>
                    {
                        Use::Text
                    }
                    _ => continue,
                };
                let relabel = Relabel { uses: BTreeSet::from([used_for]), label };
                let span = relabel.label.span.clone();
                self.edits.push(Edit::replace(span.clone(), relabel.spelling(&text[span])));
            }
            start += line.len();
        }
        if !source.content.is_legacy() {
            return;
        }
        if extension == "rc" && !contains_ignoring_case(text, "code_page") {
            let line_end = if text.contains('\r') { "\r\n" } else { "\n" };
            self.edits.push(Edit::insert(0, format!("#pragma code_page(65001){line_end}")));
        }
        if let Some(end) = find_ignoring_case(text.as_bytes(), "]{inputenc}").next()
            && let Some(open) = text[..end].rfind('[')
        {
            self.edits.push(Edit::replace(open + 1..end, "utf8"));
        }
        if UNTOLD.contains(&&*extension) {
            let message =
                "this file cannot name its own encoding, so whatever reads it must be told";
            let help = "pass `-encoding UTF-8` to javac and `/utf-8` to MSVC, and load properties through a UTF-8 reader";
            self.remark(Rule::CharsetInCode, 0..0, message, help);
        }
    }
}

/// Whether a line of SQL has rows, whose text may name a charset of its own.
fn is_row(line: &str) -> bool {
    let start = line.trim_start().get(..7).unwrap_or_default().to_ascii_lowercase();
    start.starts_with('(') || ["insert ", "replace", "update "].contains(&&*start)
}

fn is_header(line: &str) -> bool {
    let start = line.trim_start().trim_start_matches('"').to_ascii_lowercase();
    start.starts_with("content-type:")
        || start.starts_with("charset")
        || start.contains(";charset=") && !start.contains('<')
}
