//! Keeps page text and file names from commanding whatever shows them.

use std::borrow::Cow;
use std::fmt::{Display, Write};

/// `text` as one line that cannot steer a terminal or a CI runner: controls, bidi overrides and the
/// openings of workflow commands are spelt out.
///
/// ```
/// assert_eq!(bukva_site::printable("é\x1b[2J\n\u{9b}\u{202e}"), r"é\u{1b}[2J\n\u{9b}\u{202e}");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let text = disarm(spell_out(text, upsets_line, char::escape_default), r"##\u{5b}");
    if is_workflow_command(&text) { text.replacen(':', r"\u{3a}", 1).into() } else { text }
}

/// Like [`printable`], for a whole document: its line ends and bidi controls stay.
///
/// ```
/// assert_eq!(bukva_site::printable_lines("\x07\r\n\u{202b}"), "\\u{7}\r\n\u{202b}");
/// ```
pub fn printable_lines(text: &str) -> Cow<'_, str> {
    spell_out(
        text,
        |character| character.is_control() && !matches!(character, '\t' | '\n' | '\r'),
        char::escape_default,
    )
}

/// JSON allows C1 and bidi controls unescaped, and it too gets printed on terminals.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    disarm(
        spell_out(json, upsets_line, |character| format!("\\u{:04x}", u32::from(character))),
        r"##\u005b",
    )
}

/// The runner of GitHub Actions obeys `##[command]` anywhere in a line.
fn disarm<'a>(text: Cow<'a, str>, spelling: &str) -> Cow<'a, str> {
    if text.contains("##[") { text.replace("##[", spelling).into() } else { text }
}

/// It also obeys a line that starts with `::command::` or `::command arguments::`.
fn is_workflow_command(line: &str) -> bool {
    let command = line.trim_start().strip_prefix("::").and_then(|rest| rest.split_once("::"));
    let name = command.and_then(|(command, _)| command.split(' ').next());
    name.is_some_and(|name| {
        name.chars().all(|character| character.is_ascii_alphabetic() || character == '-')
    })
}

fn upsets_line(character: char) -> bool {
    character.is_control() && character != '\t'
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

fn spell_out<Spelling: Display>(
    text: &str,
    is_unsafe: fn(char) -> bool,
    spell: fn(char) -> Spelling,
) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::new();
    for character in text.chars() {
        let _ = if is_unsafe(character) {
            write!(safe, "{}", spell(character))
        } else {
            safe.write_char(character)
        };
    }
    safe.into()
}
