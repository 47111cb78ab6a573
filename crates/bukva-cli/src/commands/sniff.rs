//! `bukva sniff`

use std::io::{self, Read, Write};

use anyhow::Context;
use bukva::{Claim, Encoding, Fate, MenuItem, Note, Repairer, Sniffer, Source, Verdict};
use bukva_site::printable_json;
use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;

use super::repair::excerpt;
use crate::exit::{Exit, advice, for_each_input};
use crate::input::Input;
use crate::options::PageOptions;
use crate::output::printable;

/// How much of a page the claims and the menu are taken from: both of the library's windows.
const HEAD: u64 = 2 * Sniffer::DEFAULT_WINDOW as u64;

/// How much of a page is looked through for mojibake.
const GARBLING_HEAD: usize = 256 << 10;

const STRONG: Style = Style::new().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    page: PageOptions,

    /// Show each plausible encoding with a line of the page read in it
    #[arg(long)]
    menu: bool,

    /// How to report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A few lines for a person
    Text,
    /// A line of JSON for each input
    Json,
}

struct Report {
    path: String,
    verdict: Verdict,
    claims: Vec<Claim>,
    menu: Option<Vec<MenuItem>>,
    garbled: Option<String>,
}

pub fn run(args: &Args) -> Exit {
    let mut out = anstream::stdout().lock();
    for_each_input(&args.page.inputs, |input| {
        let report = examine(args, input)?;
        match args.format {
            Format::Text => report.write_text(&mut out)?,
            Format::Json => {
                writeln!(out, "{}", printable_json(&serde_json::to_string(&report.json())?))?
            }
        }
        Ok(())
    })
}

fn examine(args: &Args, input: &Input) -> anyhow::Result<Report> {
    let (mut page, sniffer) = args.page.open(input)?;
    let mut head = Vec::new();
    page.body.by_ref().take(HEAD).read_to_end(&mut head)?;
    Ok(Report {
        path: input.to_string(),
        verdict: read_to_verdict(&sniffer, head.chain(page.body))?,
        claims: sniffer.claims(&head),
        menu: args.menu.then(|| sniffer.menu(&head)),
        garbled: garbling(&sniffer, &head[..head.len().min(GARBLING_HEAD)]),
    })
}

/// A note on the first mojibake in the text of `head`.
fn garbling(sniffer: &Sniffer, head: &[u8]) -> Option<String> {
    let text = sniffer.decode(head).ok().filter(|page| !page.verdict.is_binary())?.text;
    let (mut repairer, mut mended) = (Repairer::for_kind(sniffer.document_kind()), String::new());
    let mut steps = repairer.push(&text, &mut mended);
    steps.extend(repairer.finish(&mut mended));
    let step = steps.into_iter().next()?;
    let example = excerpt(&text[step.span.clone()]);
    Some(format!("the text looks garbled: {example} is {step}; `decode --repair` mends it"))
}

fn read_to_verdict(sniffer: &Sniffer, source: impl Read) -> anyhow::Result<Verdict> {
    let mut reader = sniffer.reader(source);
    while let Some(piece) = reader.next_piece().transpose() {
        // A prohibited encoding is an error to the reader, but a verdict like any other here.
        if let Err(error) = piece {
            return reader
                .verdict()
                .filter(|verdict| verdict.prohibited.is_some())
                .cloned()
                .ok_or(error.into());
        }
    }
    reader.verdict().cloned().context("the page ended without a verdict")
}

impl Report {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let verdict = &self.verdict;
        writeln!(out, "{STRONG}{}{STRONG:#}: {}", printable(&self.path), self.headline())?;
        for claim in &self.claims {
            let place = claim.offset.map(|offset| format!("byte {offset}")).unwrap_or_default();
            let label = match claim
                .encoding
                .filter(|named| !named.name().eq_ignore_ascii_case(&claim.label))
            {
                Some(encoding) => format!("{} ({encoding})", printable(&claim.label)),
                None => printable(&claim.label).into_owned(),
            };
            writeln!(out, "  {:8} {place:10} {label:28} {}", claim.source, self.fate(claim))?;
        }
        for note in &verdict.notes {
            writeln!(out, "  note: {}", printable(&note.to_string()))?;
        }
        if let Some(note) = &self.garbled {
            writeln!(out, "  note: {}", printable(note))?;
        }
        if verdict.malformed > 0 {
            writeln!(out, "  note: malformed sequences read as U+FFFD: {}", verdict.malformed)?;
        }
        for MenuItem { candidate, preview } in self.menu.iter().flatten() {
            let option = format!("--encoding={}", candidate.encoding);
            let (percent, language) =
                (candidate.confidence * 100.0, candidate.language.unwrap_or(""));
            writeln!(out, "  {option:26} {percent:3.0}% {language:7} {}", printable(preview))?;
        }
        Ok(())
    }

    fn headline(&self) -> String {
        let verdict = &self.verdict;
        if let Some(encoding) = verdict.prohibited {
            let error = bukva::Error::Prohibited(encoding);
            return format!("{BAD}{error}{}{BAD:#}", advice(&error));
        }
        let reason = match verdict.source {
            _ if verdict.is_binary() => return format!("{BAD}binary data{BAD:#}"),
            Source::Bom => "from the byte order mark",
            Source::Override => "as asked",
            Source::Header => "from the Content-Type header",
            Source::Meta => "from its own declaration",
            Source::Xml => "from the XML declaration",
            Source::Parent => "from the parent page",
            Source::Detected => {
                &format!("detected with {:.0}% confidence", verdict.confidence * 100.0)
            }
            _ => "by default",
        };
        format!("{GOOD}{}{GOOD:#}, {reason}", verdict.encoding)
    }

    fn fate(&self, claim: &Claim) -> String {
        match self.verdict.fate(claim) {
            fate @ Fate::Refuted => format!("{BAD}{fate}{BAD:#}"),
            fate @ Fate::Wins => format!("{GOOD}{fate}{GOOD:#}"),
            fate => fate.to_string(),
        }
    }

    fn json(&self) -> Json<'_> {
        let verdict = &self.verdict;
        let item = |MenuItem { candidate, preview }| JsonMenuItem {
            encoding: candidate.encoding.name(),
            language: candidate.language,
            confidence: candidate.confidence,
            preview,
        };
        Json {
            path: &self.path,
            encoding: verdict.encoding.name(),
            source: verdict.source.name(),
            confidence: verdict.confidence,
            notes: verdict.notes.iter().map(Note::to_string).chain(self.garbled.clone()).collect(),
            prohibited: verdict.prohibited.map(Encoding::name),
            binary: verdict.is_binary(),
            garbled: self.garbled.is_some(),
            malformed: verdict.malformed,
            menu: self.menu.clone().map(|menu| menu.into_iter().map(item).collect()),
        }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    path: &'a str,
    encoding: &'static str,
    source: &'static str,
    confidence: f32,
    notes: Vec<String>,
    prohibited: Option<&'static str>,
    binary: bool,
    garbled: bool,
    malformed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    menu: Option<Vec<JsonMenuItem>>,
}

#[derive(Serialize)]
struct JsonMenuItem {
    encoding: &'static str,
    language: Option<&'static str>,
    confidence: f32,
    preview: String,
}
