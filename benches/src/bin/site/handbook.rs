//! The whole handbook as one site. It also shows that every page converts back, however it was
//! declared.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use bukva::Encoding;
use bukva::charref::{Context, unescape};
use bukva_bench::{Language, Options, handbook};

use crate::process::{median, nu_checker, time};

/// How often each command but the Nu checker runs. The median counts.
const ROUNDS: usize = 3;

#[derive(Clone, Copy, Debug)]
enum Declarations {
    True,
    False,
    Missing,
}

pub fn run(options: &Options, bukva: &Path) -> Result<()> {
    if options.wants("handbook check") {
        race_check(bukva)?;
    }
    for declarations in [Declarations::True, Declarations::False, Declarations::Missing] {
        if options.wants(&format!("handbook convert {declarations:?}").to_lowercase()) {
            race_convert(bukva, declarations)?;
        }
    }
    Ok(())
}

fn race_check(bukva: &Path) -> Result<()> {
    let site = tempfile::tempdir()?;
    let pages = write_site(site.path(), |language| {
        Ok(language.texts()?.into_iter().map(String::into_bytes).collect())
    })?;
    let mut check = Command::new(bukva);
    check.args(["check", "--format=json"]).arg(site.path());
    let runs = (0..ROUNDS).map(|_| time(&mut check)).collect::<Result<Vec<_>>>()?;
    let errors =
        String::from_utf8_lossy(&runs[0].1.stdout).matches(r#""severity":"error""#).count();
    let ours = median(runs.iter().map(|run| run.0).collect());
    let (theirs, output) = time(&mut nu_checker(site.path())?)?;
    ensure!(output.status.success(), "the Nu checker failed");
    println!(
        "check: {pages} pages, {errors} errors, {ours:.3} s; the Nu checker {theirs:.1} s, {:.0}x",
        theirs / ours
    );
    Ok(())
}

fn race_convert(bukva: &Path, declarations: Declarations) -> Result<()> {
    let (site, copies) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let pages = write_site(site.path(), |language| legacy_pages(language, declarations))?;
    let mut seconds = [const { Vec::new() }; 3];
    for round in 0..ROUNDS {
        let out = |name: &str| copies.path().join(format!("{name}{round}"));
        seconds[0].push(
            time(
                Command::new(bukva).arg("convert").arg(site.path()).arg("--out").arg(out("bukva")),
            )?
            .0,
        );
        seconds[1].push(iconv_loop(site.path(), &out("serial"), 1)?);
        seconds[2].push(iconv_loop(
            site.path(),
            &out("parallel"),
            std::thread::available_parallelism()?.get(),
        )?);
    }
    let [ours, serial, parallel] = seconds.map(median);
    let (restored, left) = compare(site.path(), &copies.path().join("bukva0"))?;
    println!(
        "convert, declarations {declarations:?}: {restored} of {pages} pages restored, {left} left alone, {ours:.3} s; \
         iconv {serial:.2} s, {:.1}x; iconv on all cores {parallel:.2} s, {:.1}x",
        serial / ours,
        parallel / ours
    );
    Ok(())
}

fn legacy_pages(language: Language, declarations: Declarations) -> Result<Vec<Vec<u8>>> {
    let encoding = language.legacy[0];
    // The commonest lies: an editor's default, left in place.
    let lie = if encoding == Encoding::WINDOWS_1252 { "utf-8" } else { "iso-8859-1" };
    let lie = |text: &String| bukva_bench::encode(&text.replacen("UTF-8", lie, 2), encoding);
    Ok(match declarations {
        Declarations::True => language.declared(encoding)?.pages,
        Declarations::False => language.texts()?.iter().map(lie).collect(),
        Declarations::Missing => language.undeclared(encoding)?.pages,
    })
}

fn page_path(root: &Path, language: Language, index: usize) -> PathBuf {
    root.join(language.locale).join(format!("{index}.html"))
}

fn write_site(root: &Path, pages: impl Fn(Language) -> Result<Vec<Vec<u8>>>) -> Result<usize> {
    let mut count = 0;
    for language in handbook() {
        fs::create_dir(root.join(language.locale))?;
        for (index, page) in pages(language)?.iter().enumerate() {
            fs::write(page_path(root, language, index), page)?;
            count += 1;
        }
    }
    Ok(count)
}

/// How many pages have their original text again, and how many were left as they were.
fn compare(site: &Path, converted: &Path) -> Result<(usize, usize)> {
    let body = |page: &str| {
        page.find("<body").map(|start| unescape(&page[start..], Context::Text).into_owned())
    };
    let (mut restored, mut left) = (0, 0);
    for language in handbook() {
        for (index, original) in language.texts()?.iter().enumerate() {
            let new = fs::read(page_path(converted, language, index))?;
            if str::from_utf8(&new).is_ok_and(|new| body(new) == body(original)) {
                restored += 1;
            } else if new == fs::read(page_path(site, language, index))? {
                left += 1;
            } else {
                println!("wrong: page {index} of {}", language.locale);
            }
        }
    }
    Ok((restored, left))
}

/// The loop is told each language's encoding, and starts no shell for a file.
fn iconv_loop(site: &Path, out: &Path, processes: usize) -> Result<f64> {
    let line = |language: Language| {
        let name = match language.legacy[0] {
            Encoding::SHIFT_JIS => "CP932",
            Encoding::EUC_KR => "CP949",
            Encoding::GBK => "GB18030",
            other => other.name(),
        };
        let locale = language.locale;
        format!(
            "mkdir -p \"$0/{locale}\"; find {locale} -name '*.html' -print0 \
             | xargs -0 -P{processes} -I@ iconv -c -f {name} -t UTF-8 @ -o \"$0/@\"\n"
        )
    };
    let script: String = handbook().map(line).collect();
    let (seconds, output) =
        time(Command::new("sh").args(["-c", &script]).arg(out).current_dir(site))?;
    ensure!(output.stderr.is_empty(), "iconv: {}", String::from_utf8_lossy(&output.stderr));
    Ok(seconds)
}
