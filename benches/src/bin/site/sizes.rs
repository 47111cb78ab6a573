//! Each command on one page, from 100 bytes to 100 MB.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{fs, io};

use anyhow::Result;
use bukva_bench::{Options, SIZES};
use bukva_site::{Checker, Converter, Response};

use crate::FONT;
use crate::pages::{KINDS, Kind};
use crate::process::{command, nu_checker, race, shown, time_quietly};

/// How many runs the median is of, at each size.
const ROUNDS: [usize; SIZES.len()] = [25, 25, 15, 5];

/// The Nu checker is stopped after this many seconds, as it takes seconds for each megabyte.
const PATIENCE: f64 = 10.0;

struct Page<'a> {
    kind: &'a Kind,
    path: &'a Path,
    bytes: &'a [u8],
    rounds: usize,
}

/// Gives the cells of a row, from the options and the command's path.
type Row = fn(&Options, &Path, &Page) -> Result<Vec<String>>;

pub fn run(options: &Options, bukva: &Path) -> Result<()> {
    let tables: [(&str, &[&str], Row); 3] = [
        ("check", &["Rust", "Command", "Nu checker", "Ratio"], check),
        ("convert", &["Rust", "Command", "iconv", "Ratio"], convert),
        ("fonts", &["One font", "Machine's fonts", "fc-list", "Ratio"], fonts),
    ];
    let folder = tempfile::tempdir()?;
    let path = &folder.path().join("page.html");
    for (title, columns, row) in tables {
        let rule = " ---: |".repeat(columns.len());
        let mut head = Some(format!("\n| `{title}` | {} |\n| --- |{rule}", columns.join(" | ")));
        for (kind, (size, length, rounds)) in KINDS.iter().flat_map(|kind| {
            SIZES
                .into_iter()
                .zip(ROUNDS)
                .map(move |((name, size), rounds)| (kind, (name, size, rounds)))
        }) {
            let name = format!("{}, {size}", kind.name);
            if options.wants(&format!("sizes {title} {name}")) {
                let bytes = &kind.page(length)?;
                fs::write(path, bytes)?;
                let cells = row(options, bukva, &Page { kind, path, bytes, rounds })?;
                head.take().inspect(|head| println!("{head}"));
                println!("| {name} | {} |", cells.join(" | "));
            }
        }
    }
    Ok(())
}

fn check(options: &Options, bukva: &Path, page: &Page) -> Result<Vec<String>> {
    let response = Response { name: "page", content_types: &[], body: page.bytes };
    let library = in_process(options, || Checker::default().check_response(&response));
    let [ours] = race(page.rounds, [&|_| command(bukva, &["check"], &[page.path])])?;
    let (nu, mut limited) = (nu_checker(page.path)?, Command::new("timeout"));
    limited.args(["--signal=KILL", &PATIENCE.to_string()]);
    limited.arg(nu.get_program()).args(nu.get_args());
    let start = Instant::now();
    let finished = time_quietly(&mut limited);
    if start.elapsed().as_secs_f64() < PATIENCE {
        return Ok(cells(library, ours.seconds, finished?));
    }
    let mut cells = cells(library, ours.seconds, PATIENCE);
    cells[2..].iter_mut().for_each(|cell| cell.insert_str(0, "over "));
    Ok(cells)
}

/// iconv is told the encoding, drops stray bytes, and updates no declaration.
fn convert(options: &Options, bukva: &Path, page: &Page) -> Result<Vec<String>> {
    let library = in_process(options, || {
        Converter::default().convert_bytes("page", page.bytes, &mut io::sink())
    });
    let iconv_options = ["-c", "-f", page.kind.iconv_name, "-t", "UTF-8", "-o"];
    let ours = |out: &Path| command(bukva, &["convert", "--out"], &[out, page.path]);
    let iconv = |out: &Path| command("iconv", &iconv_options, &[&out.join("page.html"), page.path]);
    let [ours, iconv] = race(page.rounds, [&ours, &iconv])?;
    Ok(cells(library, ours.seconds, iconv.seconds))
}

/// fontconfig reads no page: it is told the characters, and looks them up in its cache.
fn fonts(_: &Options, bukva: &Path, page: &Page) -> Result<Vec<String>> {
    let characters: BTreeSet<_> = bukva::decode(page.bytes)?.text.chars().take(1 << 20).collect();
    let codes: String =
        characters.iter().map(|&character| format!(" {:x}", u32::from(character))).collect();
    let query =
        |_: &Path| -> Command { command("fc-list", &[&format!(":charset={}", codes.trim())], &[]) };
    let given = |_: &Path| command(bukva, &["fonts", FONT], &[page.path]);
    let installed = |_: &Path| command(bukva, &["fonts"], &[page.path]);
    let [given, installed, query] = race(page.rounds, [&given, &installed, &query])?;
    Ok(cells(given.seconds, installed.seconds, query.seconds))
}

fn in_process<T>(options: &Options, work: impl Fn() -> T) -> f64 {
    options.race(&[()], 0).enter("bukva", |()| work()).run()[0].seconds
}

fn cells(first: f64, ours: f64, theirs: f64) -> Vec<String> {
    let ratio = theirs / ours;
    let digits = if ratio < 10.0 { 2 } else { 0 };
    vec![shown(first), shown(ours), shown(theirs), format!("{ratio:.digits$}x")]
}
