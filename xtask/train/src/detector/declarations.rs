//! Measures how true and false declarations fare on the translations that a system has installed.
//!
//! The model learns from none of them, and many are in languages that it has no lane for.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use bukva::training::schema::language::{LANGUAGES, OTHER_LANE};
use bukva::{Encoding, Sniffer, Status};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::corpus::formats::Format;
use crate::corpus::{is_damaged, language_tag};
use crate::model::lanes_of;

/// The most lines that are tried for one locale.
const LINES: usize = 3_000;
const LINES_IN_PAGE: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of compiled gettext catalogues, with a folder for each locale
    #[arg(default_value = "/usr/share/locale")]
    folder: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let mut locales: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for entry in WalkDir::new(&args.folder) {
        let path = entry?.into_path();
        if path.is_file() && path.extension().is_some_and(|extension| extension == "mo") {
            let locale = path.strip_prefix(&args.folder)?.iter().next().unwrap_or_default();
            let (lines, _) = Format::Catalogue.read("", &fs::read(&path)?).unwrap_or_default();
            let lines = lines.into_iter().filter(|line| !line.is_ascii() && !is_damaged(line));
            locales.entry(locale.to_string_lossy().into_owned()).or_default().extend(lines);
        }
    }
    let tallies: Vec<_> = locales.par_iter().map(|(locale, lines)| tally(locale, lines)).collect();
    let tried = tallies.iter().filter(|[_, lines, ..]| *lines > 0).count();
    ensure!(tried > 0, "{} has no translations", args.folder.display());
    let [stood, lines, fell, pages] =
        [0, 1, 2, 3].map(|at| tallies.iter().map(|tally| tally[at]).sum::<usize>());
    let percent = |part: usize, all: usize| 100.0 * part as f64 / all as f64;
    println!("{tried} of {} locales fit a legacy encoding", locales.len());
    println!("True declarations on one line that stand: {:.3}% of {lines}", percent(stood, lines));
    println!(
        "False windows-1252 on whole pages that falls: {:.2}% of {pages}",
        percent(fell, pages)
    );
    Ok(())
}

/// The true declarations that stood and were tried, then the false ones that fell and were tried.
fn tally(locale: &str, lines: &BTreeSet<String>) -> [usize; 4] {
    let lane = lanes_of(&language_tag(locale)).first().copied().unwrap_or(OTHER_LANE);
    let usual = LANGUAGES[lane].encodings.iter().filter(|&&(_, bits)| bits <= 3);
    let mut encodings: Vec<Encoding> = usual.map(|(legacy, _)| legacy.encoding()).collect();
    encodings.retain(|encoding| encoding.status() == Status::Standard);
    if lane == OTHER_LANE {
        // Such a language was written in whichever encoding holds the most of it.
        let lacks = |encoding: &Encoding| {
            lines.iter().filter(|line| encoding.encode(line).is_err()).count()
        };
        encodings = Vec::from_iter(encodings.into_iter().min_by_key(lacks));
    }
    let mut tally = [0; 4];
    for encoding in encodings {
        let lines = lines.iter().step_by(lines.len().div_ceil(LINES).max(1));
        let lines: Vec<_> = lines.filter(|line| encoding.encode(line).is_ok()).collect();
        let declare = |declared: Encoding, text: &str| {
            let bytes = encoding.encode(text).unwrap_or_default();
            let sniffer = Sniffer::new().content_type(format!("text/html; charset={declared}"));
            let is_false = declared.decode(&bytes) != text;
            (
                is_false,
                sniffer
                    .decode(&bytes)
                    .is_ok_and(|document| document.text == declared.decode(&bytes)),
            )
        };
        for line in &lines {
            tally[0] += usize::from(declare(encoding, &format!("<p>{line}</p>")).1);
            tally[1] += 1;
        }
        let pages = lines.len() / LINES_IN_PAGE;
        for first in 0..pages {
            // The lines are sorted, so a page takes some from all over.
            let lines = lines.iter().skip(first).step_by(pages);
            let page: String = lines.map(|line| format!("<p>{line}</p>\n")).collect();
            let (is_false, stands) = declare(Encoding::WINDOWS_1252, &page);
            tally[2] += usize::from(is_false && !stands);
            tally[3] += usize::from(is_false);
        }
    }
    tally
}
