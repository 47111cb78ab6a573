//! `bukva sniff`

use std::io::{self, Read, Seek, Write};

use anyhow::Context;
use bukva::{Claim, Fate, MenuItem, Note, Reader, Sniffer, Source, Verdict};
use bukva_site::printable_json;
use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;

use crate::exit::{Exit, advice, for_each_input};
use crate::input::Input;
use crate::options::PageOptions;
use crate::output::printable;

/// How much of a page the claims and the menu are taken from: both of the library's windows.
const HEAD: u64 = 2 * Sniffer::DEFAULT_WINDOW as u64;

const STRONG: Style = Style::new().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub(super) page: PageOptions,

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

#[derive(Serialize)]
struct Report {
    path: String,
    #[serde(flatten)]
    verdict: Verdict,
    garbled: bool,
    #[serde(skip)]
    claims: Vec<Claim>,
    #[serde(skip_serializing_if = "Option::is_none")]
    menu: Option<Vec<MenuItem>>,
}

pub fn run(args: &Args) -> Exit {
    let mut out = anstream::stdout().lock();
    for_each_input(&args.page.inputs, |input| {
        let report = examine(args, input)?;
        match args.format {
            Format::Text => report.write_text(&mut out)?,
            Format::Json => writeln!(out, "{}", printable_json(&serde_json::to_string(&report)?))?,
        }
        Ok(())
    })
}

fn examine(args: &Args, input: &Input) -> anyhow::Result<Report> {
    let (mut page, sniffer) = args.page.open(input)?;
    let mut head = Vec::new();
    page.body.by_ref().take(HEAD).read_to_end(&mut head)?;
    let mut verdict = match page.body.rewind() {
        Ok(()) => read_to_verdict(sniffer.seekable_reader(page.body))?,
        Err(_) => read_to_verdict(sniffer.reader(head.chain(page.body)))?,
    };
    let garbling = sniffer.garbling(&head);
    let garbled = garbling.is_some();
    verdict.notes.extend(garbling);
    let menu = args.menu.then(|| sniffer.menu(&head));
    Ok(Report { path: input.to_string(), verdict, garbled, claims: sniffer.claims(&head), menu })
}

fn read_to_verdict(mut reader: Reader<impl Read>) -> anyhow::Result<Verdict> {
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
            let advice =
                if let Note::Garbled { .. } = note { "; `decode --repair` mends it" } else { "" };
            writeln!(out, "  note: {}{advice}", printable(&note.to_string()))?;
        }
        if verdict.malformed > 0 {
            writeln!(out, "  note: malformed sequences read as U+FFFD: {}", verdict.malformed)?;
        }
        for MenuItem { candidate, preview, .. } in self.menu.iter().flatten() {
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
}
