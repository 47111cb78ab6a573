//! The outline of server code: its headers, its includes, and the markup that it prints.

use std::ops::Range;

use super::{Declaration, Form, HtmlForm, Link, Outline, Role};
use crate::code::{Use, Value};
use crate::kind::Kind;
use crate::search::find_ignoring_case;

impl Outline {
    pub(super) fn read_code(&mut self, text: &str, kind: Kind) {
        let labels: Vec<_> = self.declarations.iter().map(|found| found.label.clone()).collect();
        self.facts = self.code.take_facts(text, kind, &labels);
        for (span, pattern) in std::mem::take(&mut self.facts.includes) {
            self.links.push(Link { pattern: Some(pattern), ..Link::bare(Role::Include, span) });
        }
        for setting in self.facts.settings.iter().filter(|_| kind.is_html()) {
            let form = match setting.used_for {
                Use::Header | Use::Download => Form::Header,
                Use::Declaration => Form::Printed,
                _ => continue,
            };
            match &setting.values[..] {
                [Value::Label(label)] if label.span == setting.place => {
                    self.declarations.push(Declaration::in_code(form, label.span.clone()));
                }
                _ => {}
            }
        }
        if !self.code.strings.is_empty() {
            self.forms.extend(printed_forms(text, &self.code.strings));
        }
    }
}

fn printed_forms<'a>(
    text: &'a str,
    strings: &'a [Range<usize>],
) -> impl Iterator<Item = HtmlForm> + 'a {
    find_ignoring_case(text.as_bytes(), "<form ").filter_map(|start| {
        let string = strings.get(strings.partition_point(|string| string.end <= start))?;
        let rest = text.get(start + 1..string.end).filter(|_| string.start <= start)?;
        let tag = start..start + 1 + rest.find(['<', '>']).unwrap_or(rest.len());
        let action = printed_attribute("action", text, &tag);
        // Without these, the string is more likely a pattern to search for.
        action.clone().or_else(|| printed_attribute("method", text, &tag))?;
        let accept_charset = printed_attribute("accept-charset", text, &tag);
        Some(HtmlForm { opening: start..start + "<form".len(), action, accept_charset })
    })
}

/// The value of an attribute of `tag`, whose quotes may be escaped.
fn printed_attribute(name: &str, text: &str, tag: &Range<usize>) -> Option<Range<usize>> {
    const QUOTES: [char; 3] = ['"', '\'', '\\'];
    let written = &text[tag.clone()];
    find_ignoring_case(written.as_bytes(), name).find_map(|at| {
        let rest =
            written[at + name.len()..].trim_ascii_start().strip_prefix('=')?.trim_ascii_start();
        let rest = rest.trim_start_matches('\\');
        let value = rest.strip_prefix(QUOTES).unwrap_or(rest);
        let start = tag.end - value.len();
        Some(start..start + value.find(['"', '\'', '\\', ' ']).unwrap_or(value.len()))
    })
}
