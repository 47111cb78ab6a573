//! `bukva check`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, ensure};
use bukva_site::{Checker, Progress, Report, Response, Rule, Surroundings};
use rayon::prelude::*;

use crate::backup::{advise, report_undone};
use crate::exit::{self, Exit};
use crate::input::{Fetch, Input};
use crate::progress::with_bar;
use crate::report::ReportOptions;

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders or http(s) URLs; `-` is standard input
    #[arg(value_name = "PATH|URL", default_value = "-")]
    pub(super) inputs: Vec<Input>,

    /// Apply the fixes that cannot change what a page means, after backing the files up
    #[arg(long)]
    fix: bool,

    /// Put back the files that the last --fix changed
    #[arg(long, conflicts_with = "fix")]
    undo: bool,

    /// Where to keep backups [default: ~/.local/state/bukva]
    #[arg(long, value_name = "DIR")]
    backup: Option<PathBuf>,

    /// Say what a rule finds and why, and check nothing
    #[arg(long, value_name = "RULE")]
    explain: Option<Rule>,

    #[command(flatten)]
    report: ReportOptions,

    #[command(flatten)]
    fetch: Fetch,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    if let Some(rule) = args.explain {
        let (severity, explanation, help) = (rule.severity(), rule.explanation(), rule.help());
        writeln!(io::stdout(), "{rule} ({severity})\n\n{explanation}\n\nTo mend it, {help}.")?;
        return Ok(Exit::Success);
    }
    if args.undo {
        return Ok(exit::for_each_input(&args.inputs, |input| undo(input, args)));
    }
    let results = with_bar(|progress| check_all(args, progress));
    let (mut all, mut strict, mut exit) = (Report::default(), false, Exit::Success);
    for result in results {
        match result {
            Ok((report, is_strict)) => {
                all.merge(report);
                strict |= is_strict;
            }
            Err(error) => exit = exit::report(&error),
        }
    }
    Ok(exit.max(args.report.finish(&all, strict)?))
}

fn check_all(args: &Args, progress: Progress) -> Vec<anyhow::Result<(Report, bool)>> {
    let surroundings = Surroundings::of(args.inputs.iter().filter_map(path_on_disk));
    if let [only] = &args.inputs[..] {
        return vec![check(only, args, &surroundings, progress)];
    }
    let done = AtomicUsize::new(0);
    let step = |input| {
        let result = check(input, args, &surroundings, &|_, _, _| ());
        progress("checking", done.fetch_add(1, Ordering::Relaxed) + 1, args.inputs.len());
        result
    };
    // Inputs may overlap, and one file must not be fixed twice at once.
    if args.fix {
        return args.inputs.iter().map(step).collect();
    }
    args.inputs.par_iter().map(step).collect()
}

/// Checks one input under its own settings, and says whether those are strict.
fn check(
    input: &Input,
    args: &Args,
    surroundings: &Surroundings,
    progress: Progress,
) -> anyhow::Result<(Report, bool)> {
    let on_disk = path_on_disk(input);
    let mut checker = checker(args);
    checker.settings = args.report.settings(on_disk.unwrap_or(Path::new(".")))?;
    let report = match on_disk {
        Some(path) => checker.check_path_among(path, surroundings, progress).map_err(advise)?,
        None => check_stream(&checker, input, &args.fetch).with_context(|| input.to_string())?,
    };
    Ok((report, checker.settings.strict))
}

fn check_stream(checker: &Checker, input: &Input, fetch: &Fetch) -> anyhow::Result<Report> {
    ensure!(!checker.fix, "--fix works on files only");
    let page = input.open(fetch)?;
    let body = bukva_site::read_document(page.body)?;
    Ok(checker.check_response(&Response {
        name: &input.to_string(),
        content_types: &page.content_types,
        body: &body,
    }))
}

fn undo(input: &Input, args: &Args) -> anyhow::Result<()> {
    let path = path_on_disk(input).context("--undo works on files only")?;
    let undone = with_bar(|progress| checker(args).undo(path, progress)).map_err(advise)?;
    ensure!(report_undone(&undone) == Exit::Success, "some files were not restored");
    Ok(())
}

fn checker(args: &Args) -> Checker {
    Checker { fix: args.fix, backup_store: args.backup.clone(), ..Checker::default() }
}

/// The file or folder that `input` names, unless it is a stream.
fn path_on_disk(input: &Input) -> Option<&Path> {
    let is_pipe = |path: &Path| path.exists() && !path.is_file() && !path.is_dir();
    match input {
        Input::File(path) if !is_pipe(path) => Some(path),
        _ => None,
    }
}
