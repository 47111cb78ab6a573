//! `bukva convert`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::ensure;
use bukva::Encoding;
use bukva_site::{
    Backup, Change, Converter, Destination, Error, Plan, Purpose, Rule, Settings, Severity,
};

use crate::backup::{advise, report_undone};
use crate::exit::Exit;
use crate::input::Input;
use crate::output::{TextOutput, tell};
use crate::progress::with_bar;
use crate::report::{self, Format, count};
use crate::watchdog::{self, Watchdog};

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
    #[arg(long, conflicts_with_all = ["from", "diff", "exclude", "force", "forms"])]
    undo: bool,

    /// Where to keep backups [default: ~/.local/state/bukva]
    #[arg(long, value_name = "DIR", conflicts_with = "out")]
    backup: Option<PathBuf>,

    /// The encoding of the files that are in doubt; with a glob, of the paths that match, whatever
    /// they declare; may be repeated
    #[arg(long, value_name = "[GLOB=]NAME")]
    from: Vec<OldEncoding>,

    /// Convert the paths that match, though they are other source or data; may be repeated
    #[arg(long, value_name = "GLOB")]
    force: Vec<String>,

    /// Leave the paths that match as they are; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// What forms and queries are sent in [default: what their handlers will read]
    #[arg(long, value_enum)]
    forms: Option<Forms>,

    /// Turn off a rule; may be repeated
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    disable: Vec<Rule>,

    /// Read these settings, and not the nearest bukva.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Show how each file's text changes
    #[arg(long)]
    diff: bool,

    /// Show every file with its evidence, and every finding
    #[arg(long, short)]
    verbose: bool,

    /// How to report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Forms {
    /// UTF-8 for all, and take out any other accept-charset
    #[value(name = "utf-8", alias = "utf8")]
    Utf8,
    /// The old encoding for all
    Keep,
}

#[derive(Clone)]
struct OldEncoding {
    glob: Option<String>,
    encoding: Encoding,
}

impl FromStr for OldEncoding {
    type Err = bukva::Error;

    fn from_str(value: &str) -> Result<Self, bukva::Error> {
        let (glob, name) = value.rsplit_once('=').unzip();
        Ok(Self { glob: glob.map(str::to_owned), encoding: name.unwrap_or(value).parse()? })
    }
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    if args.path == Path::new("-") {
        return filter(args);
    }
    if watchdog::is_after_kill() {
        take_back(&open_backup_when_free(args)?)?;
        return Ok(Exit::Success);
    }
    if args.undo {
        let (backup, _watchdog) = (open_backup(args).map_err(advise)?, Watchdog::start());
        return Ok(report_undone(&with_bar(|progress| {
            backup.undo(Purpose::Conversion, progress)
        })?));
    }
    let converter = converter(args, &args.path)?;
    let backup = args.in_place.then(|| open_backup(args)).transpose().map_err(advise)?;
    let _watchdog = args.in_place.then(Watchdog::start);
    backup.iter().try_for_each(take_back)?;

    let destination = if args.out.is_some() { Destination::Copy } else { Destination::InPlace };
    let mut plan = with_bar(|progress| converter.plan(&args.path, destination, progress))?;
    if args.format == Format::Text && (args.verbose || args.diff) {
        let is_dry_run = args.out.is_none() && backup.is_none();
        // If the reader goes away now, it must not look as if the work was done.
        show_changes(&plan, args).map_err(|error| {
            if is_dry_run { error } else { io::Error::other(error.to_string()) }
        })?;
    }
    let outcome = carry_out(&mut plan, args.out.as_deref(), backup.as_ref())?;
    let exit = report(&mut plan, args)?;
    let findings = plan.report.findings.iter();
    let left = findings
        .filter(|found| found.severity == Severity::Error && found.rule != Rule::OldCharset);
    match (plan.report.failures.len(), left.count()) {
        (0, 0) => tell(outcome),
        (0, left) => tell(format_args!("{outcome}; {} left alone", count(left, "file"))),
        (failed, _) => {
            tell(format_args!("the conversion is incomplete: {} failed", count(failed, "file")))
        }
    }
    Ok(exit)
}

/// The converter for `path`: its bukva.toml, and then the options.
fn converter(args: &Args, path: &Path) -> Result<Converter, Error> {
    let mut converter = Converter::default();
    let mut settings =
        args.config.as_deref().map_or_else(|| Settings::discover(path), Settings::read)?;
    args.exclude.iter().try_for_each(|pattern| settings.exclude(pattern))?;
    args.force.iter().try_for_each(|pattern| settings.force(pattern))?;
    args.disable.iter().for_each(|&rule| settings.disable(rule));
    for OldEncoding { glob, encoding } in &args.from {
        match glob {
            Some(pattern) => settings.set_encoding(pattern, *encoding)?,
            None => converter.from = Some(*encoding),
        }
    }
    let forms = match args.forms {
        None => bukva_site::Forms::FollowHandlers,
        Some(Forms::Utf8) => bukva_site::Forms::Utf8,
        Some(Forms::Keep) => bukva_site::Forms::Keep,
    };
    Ok(Converter { settings, forms, ..converter })
}

/// Writes the files if it is told where, and says what became of them.
fn carry_out(
    plan: &mut Plan,
    out: Option<&Path>,
    backup: Option<&Backup>,
) -> Result<String, Error> {
    let changes = count(plan.changes().len(), "file");
    Ok(match (out, backup) {
        (Some(out), _) => {
            with_bar(|progress| plan.write_copy(out, progress))?;
            let caveat = if plan.is_blocked() { ", which is not ready to be served" } else { "" };
            format!("converted {changes} into {}{caveat}", out.display())
        }
        (None, Some(_)) if plan.is_blocked() => {
            "the conversion is blocked, so nothing was changed".into()
        }
        (None, None) if plan.is_blocked() => {
            format!("would convert {changes} once nothing blocks it")
        }
        _ if plan.changes().is_empty() => "nothing to convert".into(),
        (None, Some(backup)) => {
            with_bar(|progress| backup.apply(plan, progress))?;
            format!(
                "converted {changes}; --undo restores them from {}",
                bukva_site::display_path(backup.folder())
            )
        }
        (None, None) => format!("would convert {changes}; give --out=DIR or --in-place to do it"),
    })
}

fn report(plan: &mut Plan, args: &Args) -> io::Result<Exit> {
    if args.format == Format::Json {
        let notes: Vec<_> = plan.changes().iter().map(Change::finding).collect();
        plan.report.findings.extend(notes);
    }
    report::write(&plan.report, anstream::stdout().lock(), false, |out| match args.format {
        Format::Text if !args.verbose => plan.write_summary(out),
        format => plan.report.write(format.of_library(args.verbose), out),
    })
}

fn show_changes(plan: &Plan, args: &Args) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for change in plan.changes() {
        if args.verbose { writeln!(out, "{change:#}") } else { writeln!(out, "{change}") }?;
        if args.diff {
            change.write_diff(&mut out)?;
        }
    }
    out.flush()
}

fn filter(args: &Args) -> anyhow::Result<Exit> {
    let writes_files = args.out.is_some() || args.in_place || args.undo || args.diff;
    ensure!(
        !writes_files,
        "name a folder or a file; standard input is converted to standard output"
    );
    let converter = converter(args, Path::new("."))?;
    let old = bukva_site::read_document(Input::Stdin.open_local()?)?;
    let report = if io::stdout().is_terminal() {
        let mut new = Vec::new();
        let report = converter.convert_bytes("-", &old, &mut new)?;
        TextOutput::new().write_bytes(&new).map(|()| report)?
    } else {
        let mut out = BufWriter::new(io::stdout().lock());
        let report = converter.convert_bytes("-", &old, &mut out)?;
        out.flush().map(|()| report)?
    };
    let format = args.format.of_library(args.verbose);
    Ok(report::write(&report, anstream::stderr().lock(), false, |out| report.write(format, out))?)
}

fn take_back(backup: &Backup) -> Result<(), Error> {
    let files = with_bar(|progress| backup.recover(progress))?;
    if files > 0 {
        tell(format_args!("took back {} of a run that was cut short", count(files, "file")));
    }
    Ok(())
}

/// A killed process may hold its lock for a moment longer than its pipes.
fn open_backup_when_free(args: &Args) -> Result<Backup, Error> {
    for _ in 0..100 {
        match open_backup(args) {
            Err(Error::Busy(_)) => std::thread::sleep(Duration::from_millis(20)),
            result => return result,
        }
    }
    open_backup(args)
}

fn open_backup(args: &Args) -> Result<Backup, Error> {
    let store = args.backup.clone().or_else(Backup::default_store);
    Backup::open(&args.path, &store.ok_or(Error::NoBackupStore)?)
}
