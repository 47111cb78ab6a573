//! How time and memory grow when a site is ten times as large, in each way that it can be.

use std::fs;
use std::path::Path;

use anyhow::Result;
use bukva::Encoding;
use bukva_bench::{Options, encode};

use crate::FONT;
use crate::pages::KINDS;
use crate::process::{Cost, command, race, shown};

const ROUNDS: usize = 5;

const SENTENCE: &str = "<p>Вчера в нашей библиотеке открылась выставка старых книг и писем.\n";

/// A fault for each of `check`, `convert` and `fonts`.
const FAULTS: &str = "&copy &#151; &#0; <form><a href=?q=да>&#x4e00;\n";

/// Fills a folder with a site of some size.
type Build<'a> = &'a dyn Fn(&Path, usize) -> Result<()>;

pub fn run(options: &Options, bukva: &Path) -> Result<()> {
    let mut head = Some(
        "\n| Ten times the | Command | Time | Growth | Memory |\n| --- | --- | ---: | ---: | ---: |",
    );
    let mut rows = |name: &str, size: usize, build: Build| -> Result<()> {
        if !options.wants(&format!("growth {name}")) {
            return Ok(());
        }
        let (small, large) = (measure(bukva, size, build)?, measure(bukva, 10 * size, build)?);
        head.take().inspect(|head| println!("{head}"));
        for ((command, small), large) in ["check", "convert", "fonts"].iter().zip(small).zip(large)
        {
            let times = format!("{} to {}", shown(small.seconds), shown(large.seconds));
            let memory = format!("{:.0} to {:.0} MB", small.megabytes, large.megabytes);
            let growth = large.seconds / small.seconds;
            println!("| {name} | `{command}` | {times} | {growth:.1}x | {memory} |");
        }
        Ok(())
    };
    for kind in &KINDS {
        let build = |site: &Path, length| Ok(fs::write(site.join("a.html"), kind.page(length)?)?);
        rows(&format!("Bytes: {}, from 10 MB", kind.name), 10_000_000, &build)?;
    }
    rows("Files of 10 KB, from 1,000", 1000, &|site, files| {
        write(site, files, &SENTENCE.repeat(150))
    })?;
    rows("Files with findings, from 1,000", 1000, &|site, files| {
        write(site, files, &[SENTENCE, FAULTS].concat())
    })?;
    rows("Findings in one file, from 100,000", 20_000, &|site, lines| {
        write(site, 1, &[SENTENCE, FAULTS].concat().repeat(lines))
    })
}

fn measure(bukva: &Path, size: usize, build: Build) -> Result<[Cost; 3]> {
    let folder = tempfile::tempdir()?;
    let site = folder.path();
    build(site, size)?;
    let check = |_: &Path| command(bukva, &["check"], &[site]);
    let convert = |out: &Path| command(bukva, &["convert", "--out"], &[out, site]);
    let fonts = |_: &Path| command(bukva, &["fonts", FONT], &[site]);
    race(ROUNDS, [&check, &convert, &fonts])
}

/// Writes pages that each link to the next.
fn write(site: &Path, files: usize, body: &str) -> Result<()> {
    for index in 0..files {
        let page =
            format!("<!doctype html><meta charset=koi8-r><a href={}.html></a>{body}", index + 1);
        fs::write(site.join(format!("{index}.html")), encode(&page, Encoding::KOI8_R))?;
    }
    Ok(())
}
