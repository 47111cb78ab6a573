//! `bukva convert`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use bukva::Encoding;
use bukva_site::{Backup, Converter, Destination, Error, Plan, Purpose, Severity};

use crate::backup::{advise, report_undone};
use crate::exit::Exit;
use crate::output::{TextOutput, tell};
use crate::progress::with_bar;
use crate::report::{self, Format, count};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("writing").args(["out", "in_place", "undo"]))]
pub struct Args {
    /// A folder or a file; `-` converts standard input to standard output
    #[arg(default_value = "-")]
    path: PathBuf,

    /// Write a complete converted copy into this folder, which must be empty or new
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Replace the files, after backing them up
    #[arg(long)]
    in_place: bool,

    /// Put back the files that the last --in-place replaced
    #[arg(long, conflicts_with_all = ["from", "diff", "exclude"])]
    undo: bool,

    /// Where to keep backups [default: ~/.local/state/bukva]
    #[arg(long, value_name = "DIR", conflicts_with = "out")]
    backup: Option<PathBuf>,

    /// The encoding of the files that are in doubt
    #[arg(long, value_name = "NAME")]
    from: Option<Encoding>,

    /// Show how each file's text changes
    #[arg(long)]
    diff: bool,

    /// Leave the paths that match as they are; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// How to report what needs a person; only text has the plan too
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let mut converter = Converter { from: args.from, ..Converter::default() };
    args.exclude.iter().try_for_each(|pattern| converter.settings.exclude(pattern))?;
    if args.path == Path::new("-") {
        return filter(args, &converter);
    }
    let backup =
        (args.in_place || args.undo).then(|| open_backup(args)).transpose().map_err(advise)?;
    if let Some(backup) = &backup {
        if args.undo {
            let undone = with_bar(|progress| backup.undo(Purpose::Conversion, progress))?;
            return Ok(report_undone(&undone));
        }
        match with_bar(|progress| backup.recover(progress))? {
            0 => {}
            files => {
                tell(format_args!("took back {} of a run that was cut short", count(files, "file")))
            }
        }
    }

    let destination = if args.out.is_some() { Destination::Copy } else { Destination::InPlace };
    let mut plan = with_bar(|progress| converter.plan(&args.path, destination, progress))?;
    let is_dry_run = args.out.is_none() && backup.is_none();
    if args.format == Format::Text && (is_dry_run || args.diff) {
        // If the reader goes away now, it must not look as if the work was done.
        show(&plan, args.diff).map_err(|error| {
            if is_dry_run { error } else { io::Error::other(error.to_string()) }
        })?;
    }
    let changes = count(plan.changes().len(), "file");
    let outcome = match (&args.out, &backup) {
        (Some(out), _) => {
            with_bar(|progress| plan.write_copy(out, progress))?;
            format!("converted {changes} into {}", out.display())
        }
        _ if plan.changes().is_empty() => "nothing to convert".to_owned(),
        (None, Some(backup)) => {
            with_bar(|progress| backup.apply(&plan, progress))?;
            format!("converted {changes}; --undo restores them from {}", backup.folder().display())
        }
        (None, None) => format!("would convert {changes}; give --out=DIR or --in-place to do it"),
    };
    let exit = report::write(&plan.report, args.format, anstream::stdout().lock(), false)?;
    match (plan.report.failures.len(), plan.report.count(Severity::Error)) {
        (0, 0) => tell(outcome),
        (0, left) => tell(format_args!("{outcome}; {} left alone", count(left, "file"))),
        (failed, _) => {
            tell(format_args!("the conversion is incomplete: {} failed", count(failed, "file")))
        }
    }
    Ok(exit)
}

fn show(plan: &Plan, with_diff: bool) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for change in plan.changes() {
        writeln!(out, "{change}")?;
        if with_diff {
            change.write_diff(&mut out)?;
        }
    }
    out.flush()
}

fn filter(args: &Args, converter: &Converter) -> anyhow::Result<Exit> {
    let writes_files = args.out.is_some() || args.in_place || args.undo || args.diff;
    ensure!(
        !writes_files,
        "name a folder or a file; standard input is converted to standard output"
    );
    let old = bukva_site::read_document(io::stdin().lock())?;
    let report = if io::stdout().is_terminal() {
        let mut new = Vec::new();
        let report = converter.convert_bytes("-", &old, &mut new)?;
        TextOutput::new().write_bytes(&new).map(|()| report)?
    } else {
        let mut out = BufWriter::new(io::stdout().lock());
        let report = converter.convert_bytes("-", &old, &mut out)?;
        out.flush().map(|()| report)?
    };
    Ok(report::write(&report, args.format, anstream::stderr().lock(), false)?)
}

fn open_backup(args: &Args) -> Result<Backup, Error> {
    let store = args.backup.clone().or_else(Backup::default_store);
    Backup::open(&args.path, &store.ok_or(Error::NoBackupStore)?)
}
