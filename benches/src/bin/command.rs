//! `bukva decode` against iconv on large files, and against a bare process on a small one.
//!
//! It times the command that `BUKVA` names, or else builds one. Reading peak memory needs Linux.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use bukva::Encoding;
use bukva_bench::{Language, Options, Table, output_and_peak_memory, repeat_to};

/// A locale, an encoding, its name in iconv, and a size in megabytes. A page in one of the
/// standard's encodings declares it; the others are named with `--encoding`.
const FILES: [(&str, Encoding, &str, usize); 9] = [
    ("ru-RU", Encoding::WINDOWS_1251, "CP1251", 200),
    ("ru-RU", Encoding::WINDOWS_1251, "CP1251", 20),
    ("ja-JP", Encoding::SHIFT_JIS, "CP932", 100),
    ("ru-RU", Encoding::UTF_8, "UTF-8", 100),
    ("ru-RU", Encoding::IBM855, "IBM855", 100),
    ("ru-RU", Encoding::IBM1025, "IBM1025", 100),
    ("ru-RU", Encoding::UTF_32LE, "UTF-32LE", 100),
    ("ru-RU", Encoding::UTF_7, "UTF-7", 100),
    ("ko-KR", Encoding::ISO_2022_KR, "ISO-2022-KR", 100),
];

fn main() -> Result<()> {
    let options = Options::from_args();
    let bukva = bukva_bench::command()?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("page.html");

    let mut table = Table::new("The command on large files");
    for (locale, encoding, iconv_name, megabytes) in FILES {
        let name = format!("{locale} {encoding}, {megabytes} MB");
        if !options.wants(&name) {
            continue;
        }
        let is_standard = encoding.status() == bukva::Status::Standard;
        let pages = if is_standard {
            Language::named(locale).declared(encoding)?.pages.concat()
        } else {
            fs::write(&path, Language::named(locale).texts()?.concat())?;
            iconv("UTF-8", iconv_name, &path).arg("-c").output()?.stdout
        };
        let length = (megabytes * 1_000_000).next_multiple_of(pages.len());
        fs::write(&path, repeat_to(&pages, length))?;

        let ours = || {
            let mut command = decode(&bukva, &path);
            command.args((!is_standard).then(|| format!("--encoding={encoding}")));
            command
        };
        let rival = || iconv(iconv_name, "UTF-8", &path);
        let (text, peak) = output_and_peak_memory(ours())?;
        let mut expected = rival().output()?.stdout;
        if encoding == Encoding::ISO_2022_KR {
            // iconv passes on the announcement at the start of each repeat.
            expected = String::from_utf8(expected)?.replace("\x1b$)C", "").into();
        }
        ensure!(text == expected, "iconv differs on {name}");
        let race = options.race(&[()], length);
        let timings = race.enter("bukva", |()| run(ours())).enter("iconv", |()| run(rival())).run();
        table.row(&format!("{name} (peak {:.1} MB)", peak as f64 / 1e6), &timings);
    }
    table.finish();

    if options.wants("start") {
        fs::write(&path, &Language::named("ru-RU").declared(Encoding::WINDOWS_1251)?.pages[0])?;
        let race = options.race(&[()], 0).enter("bukva", |()| run(decode(&bukva, &path)));
        let race = race.enter("iconv", |()| run(iconv("CP1251", "UTF-8", &path)));
        println!("\n### From start to exit on one page\n\n| Process | Time |\n| --- | ---: |");
        for timing in race.enter("true", |()| run(Command::new("true"))).run() {
            println!("| {} | {:.2} ms |", timing.name, timing.seconds * 1e3);
        }
    }
    Ok(())
}

fn decode(bukva: &Path, path: &Path) -> Command {
    let mut command = Command::new(bukva);
    command.arg("decode").arg(path);
    command
}

fn iconv(from: &str, to: &str, path: &Path) -> Command {
    let mut command = Command::new("iconv");
    command.args(["-f", from, "-t", to]).arg(path);
    command
}

fn run(mut command: Command) {
    let status = command.stdout(Stdio::null()).status();
    assert!(status.is_ok_and(|status| status.success()), "{command:?} failed");
}
