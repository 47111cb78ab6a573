//! The options and the output that `check`, `convert` and `fonts` share.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use bukva_site::{Report, Rule, Settings, Severity};

use crate::exit::Exit;
use crate::output::tell;

#[derive(clap::Args)]
pub struct ReportOptions {
    /// How to report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    /// Exit 1 on warnings too
    #[arg(long)]
    strict: bool,

    /// Show every finding and place, however many there are
    #[arg(long, short)]
    verbose: bool,

    /// Show notes too
    #[arg(long)]
    notes: bool,

    /// Turn off a rule; may be repeated
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    disable: Vec<Rule>,

    /// Skip the paths that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Read these settings, and not the nearest bukva.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Annotated source, for a person
    #[value(alias = "human")]
    Text,
    /// A line of JSON for each finding
    Json,
    /// A SARIF 2.1.0 log
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

impl Format {
    pub fn of_library(self, is_verbose: bool) -> bukva_site::Format {
        match self {
            Self::Text if is_verbose => bukva_site::Format::Verbose,
            Self::Text => bukva_site::Format::Human,
            Self::Json => bukva_site::Format::Json,
            Self::Sarif => bukva_site::Format::Sarif,
            Self::Github => bukva_site::Format::Github,
        }
    }
}

impl ReportOptions {
    /// The settings for `path`: those of its bukva.toml, and then the options.
    pub fn settings(&self, path: &Path) -> Result<Settings, bukva_site::Error> {
        let mut settings =
            self.config.as_deref().map_or_else(|| Settings::discover(path), Settings::read)?;
        settings.strict |= self.strict;
        settings.notes |= self.notes;
        self.disable.iter().for_each(|&rule| settings.disable(rule));
        self.exclude.iter().try_for_each(|pattern| settings.exclude(pattern))?;
        Ok(settings)
    }

    /// Writes the report and a summary. `strict` is that of the settings.
    pub fn finish(&self, report: &Report, strict: bool) -> anyhow::Result<Exit> {
        /// More findings than this do not fit a screen or two, and are summed up.
        const MOST_IN_FULL: usize = 10;
        let is_summed_up = !self.verbose && report.findings.len() > MOST_IN_FULL;
        let format = match self.format.of_library(self.verbose) {
            bukva_site::Format::Human if is_summed_up => bukva_site::Format::Summary,
            format => format,
        };
        let exit =
            write(report, anstream::stdout().lock(), strict, |out| report.write(format, out))?;
        if self.format == Format::Text {
            let [errors, warnings] =
                [Severity::Error, Severity::Warning].map(|severity| report.count(severity));
            let fixed =
                if report.fixed > 0 { format!(", {} fixed", report.fixed) } else { String::new() };
            let (errors, warnings) = (count(errors, "error"), count(warnings, "warning"));
            let more = if is_summed_up { "; --verbose shows them all" } else { "" };
            tell(format_args!(
                "{errors} and {warnings} in {}{fixed}{more}",
                count(report.files, "file")
            ));
        }
        Ok(exit)
    }
}

/// Has `show` write the findings to `out`, tells the failures, and says how the command ends.
pub fn write(
    report: &Report,
    out: impl Write,
    strict: bool,
    show: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Exit> {
    let mut out = BufWriter::new(out);
    match show(&mut out).and_then(|()| out.flush()) {
        // A reader that has had enough does not make the findings go away.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
        written => written?,
    }
    report.failures.iter().for_each(tell);
    let has_findings =
        report.count(Severity::Error) > 0 || strict && report.count(Severity::Warning) > 0;
    Ok(match (report.failures.is_empty(), has_findings) {
        (false, _) => Exit::Trouble,
        (true, true) => Exit::Findings,
        (true, false) => Exit::Success,
    })
}

/// A number with its noun, such as `1 file` or `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
