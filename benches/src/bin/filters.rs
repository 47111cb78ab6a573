//! Unescaping, escaping and repair from 100 bytes to 100 MB, in Rust and through the command.
//!
//! It times the command that `BUKVA` names, or else builds one. Reading peak memory needs Linux.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::Result;
use bukva::Encoding;
use bukva::charref::{Context, Escaper, escape, unescape};
use bukva_bench::{Language, Options, Race, SIZES, THAI, output_and_peak_memory};

/// Short inputs are cut from this much text, so that a branch predictor cannot learn them.
const VARIETY: usize = 200_000;

/// A row's name and text.
type Row = (String, String);

fn main() -> Result<()> {
    let options = Options::from_args();
    let (russian, chinese) = (prose("ru-RU")?, prose("zh-CN")?);
    let chinese: String = chinese.matches(|next| next >= '\u{3000}').collect();
    let rows = |stray: &str| {
        vec![
            ("Dense Thai".to_owned(), THAI.to_owned()),
            ("Chinese, no markup".to_owned(), chinese.clone()),
            ("One long script".to_owned(), format!("<script>{russian}")),
            (
                format!("A stray `{stray}` on each line"),
                russian.replace('\n', &format!(" {stray}\n")),
            ),
        ]
    };

    let mut escaped = rows("&");
    let ascii = Escaper::new(Context::Text).ascii();
    escaped.push(("Thai as references".into(), ascii.escape(THAI)?.into()));
    table(&options, "Unescaping, against htmlize", &escaped, |race| {
        race.enter_equal(
            |text| unescape(text, Context::Text),
            "htmlize",
            |text| htmlize::unescape(*text),
        )
    });

    // The rival also escapes slashes. Without them both do the same work.
    let plain: Vec<_> = rows("<").into_iter().map(|row| (row.0, row.1.replace('/', "|"))).collect();
    table(&options, "Escaping, against v_htmlescape", &plain, |race| {
        race.enter("bukva", |text| escape(text, Context::Attribute)).enter("v_htmlescape", |text| {
            let mut escaped = String::with_capacity(text.len() + text.len() / 4);
            v_htmlescape::escape_string(text, &mut escaped);
            escaped
        })
    });

    let good = rows("\u{FFFD}");
    let garble = |(name, text): &Row| {
        (format!("{name}, garbled"), Encoding::WINDOWS_1252.decode(text.as_bytes()).into_owned())
    };
    let mixed: Vec<_> = good.iter().cloned().chain(good.iter().map(garble)).collect();
    table(&options, "Repair", &mixed, |race| race.enter("bukva", |text| bukva::repair(text)));

    if options.wants("command") {
        println!(
            "\n### The command\n\n| Command | Input | 10 MB | 100 MB |\n| --- | --- | ---: | ---: |"
        );
        for (name, rows) in [("unescape", &escaped), ("escape", &plain), ("repair", &mixed)] {
            rows.iter().try_for_each(|row| time_command(name, row))?;
        }
    }
    Ok(())
}

/// Prints bukva's speed at each size, and how many times as fast as its rival that is.
fn table(
    options: &Options,
    title: &str,
    rows: &[Row],
    enter: impl for<'a> Fn(Race<'a, &'a str>) -> Race<'a, &'a str>,
) {
    if !options.wants(title) {
        return;
    }
    println!("\n### {title} ({})\n", bukva::simd_level());
    println!(
        "| Input | {} |\n| --- |{}",
        SIZES.map(|size| size.0).join(" | "),
        " ---: |".repeat(4)
    );
    for (name, text) in rows {
        print!("| {name} |");
        for (_, size) in SIZES {
            let text = repeated(text, size.max(VARIETY));
            let cut = |index: usize| text.floor_char_boundary(index * size);
            let inputs: Vec<_> = (0..(VARIETY / size).max(1))
                .map(|index| &text[cut(index)..cut(index + 1)])
                .collect();
            let timings = enter(options.race(&inputs, text.len())).run();
            let seconds = timings[0].seconds;
            print!(" {:.2} GB/s", text.len() as f64 / seconds / 1e9);
            timings[1..].iter().for_each(|rival| print!(", {:.1}x", rival.seconds / seconds));
            print!(" |");
        }
        println!();
    }
}

/// Prints the time and the peak memory of one run at each of two sizes.
fn time_command(subcommand: &str, (name, text): &Row) -> Result<()> {
    let (bukva, file) = (bukva_bench::command()?, tempfile::NamedTempFile::new()?);
    print!("| `{subcommand}` | {name} |");
    for size in [10_000_000, 100_000_000] {
        std::fs::write(&file, repeated(text, size))?;
        let command = || {
            let mut command = Command::new(&bukva);
            command.arg(subcommand).arg(file.path()).stderr(Stdio::null());
            command
        };
        let (_, peak) = output_and_peak_memory(command())?;
        let start = Instant::now();
        command().stdout(Stdio::null()).status()?;
        print!(" {:.0} ms, {:.1} MB |", start.elapsed().as_secs_f64() * 1e3, peak as f64 / 1e6);
    }
    println!();
    Ok(())
}

fn repeated(text: &str, size: usize) -> String {
    let mut repeated = text.repeat(size.div_ceil(text.len()));
    repeated.truncate(repeated.floor_char_boundary(size));
    repeated
}

/// The lines of a translation's text that are not all ASCII.
fn prose(locale: &str) -> Result<String> {
    let text = Language::named(locale).prose()?.concat();
    Ok(text.lines().filter(|line| !line.is_ascii()).flat_map(|line| [line.trim(), "\n"]).collect())
}
