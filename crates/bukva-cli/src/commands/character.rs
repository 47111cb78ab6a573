//! `bukva char`

use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::{Context as _, Result, ensure};
use bukva::Encoding;
use bukva::charref::{self, Context};

use crate::exit::Exit;
use crate::output::printable;

#[derive(clap::Args)]
pub struct Args {
    /// Characters as they are, as U+0416, or as &ZHcy; or &#1046;
    #[arg(value_name = "CHARACTER", required = true)]
    characters: Vec<String>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let text =
        args.characters.iter().map(|argument| parse(argument)).collect::<Result<String>>()?;
    let mut out = io::stdout().lock();
    for (index, character) in text.chars().enumerate() {
        write!(out, "{}", if index == 0 { "" } else { "\n" })?;
        describe(character, &mut out)?;
    }
    Ok(Exit::Success)
}

fn parse(argument: &str) -> Result<String> {
    ensure!(!argument.is_empty(), "an empty argument names no character");
    if let Some(digits) = argument.strip_prefix("U+").or_else(|| argument.strip_prefix("u+")) {
        // The parser would take a second plus sign.
        let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
        let character = number.and_then(char::from_u32);
        return Ok(character
            .with_context(|| format!("{argument} is not a Unicode character"))?
            .into());
    }
    let is_known = charref::references(argument, Context::Attribute)
        .any(|reference| reference.value().is_some());
    ensure!(
        is_known || argument == "&" || !argument.starts_with('&'),
        "{argument} is not a character reference"
    );
    Ok(charref::unescape(argument, Context::Attribute).into_owned())
}

fn describe(character: char, out: &mut impl Write) -> io::Result<()> {
    let (text, code) = (character.to_string(), u32::from(character));
    let unnamed = if character.is_control() { "<control>" } else { "<no name>" };
    let name = unicode_names2::name(character).map_or(unnamed.into(), |name| name.to_string());
    writeln!(out, "{}  U+{code:04X}  {name}", printable(&text))?;

    let named = charref::names(character).map(|name| format!("&{name}"));
    let numeric = [format!("&#{code};"), format!("&#x{code:X};")];
    let references: Vec<_> = named
        .chain(numeric)
        .filter(|reference| charref::unescape(reference, Context::Text) == text)
        .collect();
    let references = if references.is_empty() { "none".into() } else { references.join(" ") };
    writeln!(out, "  references  {references}")?;

    let mut by_bytes = BTreeMap::<_, Vec<_>>::new();
    for encoding in Encoding::all() {
        if let Ok(bytes) = encoding.encode(&text) {
            by_bytes.entry(bytes).or_default().push(encoding);
        }
    }
    let mut rows: Vec<_> = by_bytes.into_iter().collect();
    rows.sort_by_key(|(_, encodings)| encodings[0]);
    for (bytes, encodings) in rows {
        let bytes: Vec<_> = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        let names: Vec<_> = encodings.iter().map(|encoding| encoding.name()).collect();
        writeln!(out, "  {:11} {}", bytes.join(" "), names.join(", "))?;
    }
    Ok(())
}
