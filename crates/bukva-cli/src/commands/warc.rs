//! `bukva warc`

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, IsTerminal, Read, Write};
use std::num::NonZeroUsize;

use anyhow::{Context, Result, bail};
use bukva::Policy;
use bukva_warc::{Options, Page, Summary};
use indicatif::{ProgressBar, ProgressStyle};

use crate::exit::{Exit, for_each_input};
use crate::input::Input;
use crate::output::{TextOutput, tell};

#[derive(clap::Args)]
pub struct Args {
    /// WARC, ARC or WACZ files, plain or compressed with gzip, zstd or LZ4; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    pub(super) inputs: Vec<Input>,

    /// Print a survey of encodings, sources and false declarations in place of the text
    #[arg(long)]
    stats: bool,

    /// Also read plain text, XML, CSS, JSON and scripts
    #[arg(long)]
    all_text: bool,

    /// Read only responses with this HTTP status; repeat it, or give a list such as 200,206
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    #[arg(value_parser = clap::value_parser!(u16).range(100..1000))]
    status: Vec<u16>,

    /// Also mend text that was garbled before the page was served
    #[arg(long)]
    repair: bool,

    /// Do exactly what browsers do, and never doubt a declaration
    #[arg(long)]
    browser: bool,

    /// Skip pages larger than this, unpacked: bytes, or a number with K, M or G
    #[arg(long, value_name = "SIZE", default_value = "64M", value_parser = size)]
    max_page_size: usize,

    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

fn size(text: &str) -> Result<usize> {
    let text = text.to_ascii_uppercase();
    let number = text.trim_end_matches(char::is_alphabetic);
    let shift = match &text[number.len()..] {
        "" | "B" => 0,
        "K" | "KB" | "KIB" => 10,
        "M" | "MB" | "MIB" => 20,
        "G" | "GB" | "GIB" => 30,
        _ => bail!("the unit must be K, M or G"),
    };
    let number: usize = number.trim().parse().context("write a whole number, as in 1536K")?;
    number.checked_mul(1 << shift).context("too large")
}

pub fn run(args: &Args) -> Result<Exit> {
    let policy = if args.browser { Policy::Browser } else { Policy::Recover };
    let options = Options {
        all_text: args.all_text,
        status: (!args.status.is_empty()).then(|| args.status.iter().copied().collect()),
        max_page_size: args.max_page_size,
        policy,
        repair: args.repair,
        ..Options::default()
    };
    let threads = args.threads.map_or_else(std::thread::available_parallelism, Ok)?;
    let render =
        |page: &Page, to: &mut dyn Write| if args.stats { Ok(()) } else { page.write_json(to) };
    let mut output = TextOutput::new();
    let progress = progress_bar(args, &output)?;

    let mut summary = Summary::default();
    let mut written = Ok(());
    let exit = for_each_input(&args.inputs, |input| {
        if written.is_err() {
            return Ok(());
        }
        let file = progress.wrap_read(open(input)?);
        let scanned = bukva_warc::scan(file, options, threads, render, |batch| {
            written = output.write_bytes(&batch.output);
            written.as_ref().map_err(io::Error::kind)?;
            for problem in &batch.problems {
                progress.suspend(|| tell(format_args!("{input}: {problem}")));
            }
            summary.merge(&batch.summary);
            Ok(())
        });
        // A full disk or a closed pipe is no fault of this input, and ends them all.
        if written.is_err() { Ok(()) } else { Ok(scanned?) }
    });
    progress.finish_and_clear();
    written.context("cannot write the pages")?;

    if args.stats {
        output.write(&survey(&summary))?;
    }
    tell(account(&summary, if args.stats { "surveyed" } else { "written" }));
    Ok(if summary.damaged > 0 { Exit::Trouble } else { exit })
}

fn open(input: &Input) -> Result<Box<dyn Read>> {
    match input {
        Input::Stdin if io::stdin().is_terminal() => bail!("name an archive, or pipe one in"),
        Input::Url(_) => bail!("pipe a download in: curl URL | bukva warc"),
        _ => input.open_local(),
    }
}

/// A bar over the bytes of all inputs. It shows only on a terminal that the pages do not go to.
fn progress_bar(args: &Args, output: &TextOutput) -> Result<ProgressBar> {
    if output.is_terminal() && !args.stats {
        return Ok(ProgressBar::hidden());
    }
    let size = |input: &Input| match input {
        Input::File(path) => {
            path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len())
        }
        _ => None,
    };
    let (bar, template) = match args.inputs.iter().map(size).sum() {
        Some(total) => {
            (ProgressBar::new(total), "{wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}")
        }
        None => (ProgressBar::no_length(), "{spinner} {bytes} {bytes_per_sec}"),
    };
    Ok(bar.with_style(ProgressStyle::with_template(template)?))
}

/// One line that accounts for every record.
fn account(summary: &Summary, verb: &str) -> String {
    let Summary { records, pages, cut, damaged, .. } = *summary;
    let mut line = format!(
        "records read: {records} ({damaged} damaged); pages {verb}: {pages} ({cut} cut); skipped: {}",
        records - pages
    );
    let reasons: Vec<_> =
        summary.skipped.iter().map(|(skip, count)| format!("{}: {count}", skip.name())).collect();
    if !reasons.is_empty() {
        line += &format!(" ({})", reasons.join(", "));
    }
    line
}

fn survey(summary: &Summary) -> String {
    let Summary { pages, declared, falsely_declared, .. } = *summary;
    let declarations = BTreeMap::from([
        ("true", declared - falsely_declared),
        ("false", falsely_declared),
        ("none", pages - declared),
    ]);
    let tables = [
        table("Encoding", &summary.encodings, pages),
        table("Source", &summary.sources, pages),
        table("Declarations", &declarations, pages),
    ];
    tables.join("\n")
}

/// Counts of pages and their shares, the largest first.
fn table(title: &str, counts: &BTreeMap<impl Display, u64>, pages: u64) -> String {
    let mut rows: Vec<_> = counts.iter().collect();
    rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut table = format!("{title:16} {:>12} {:>8}\n", "Pages", "Share");
    for (name, &count) in rows {
        let percent = 100.0 * count as f64 / pages.max(1) as f64;
        table += &format!("{name:16} {count:12} {percent:7.2}%\n");
    }
    table
}
