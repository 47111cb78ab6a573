//! `bukva fonts`

use std::path::PathBuf;

use bukva_site::fonts::{self, Options};

use crate::exit::Exit;
use crate::output::tell;
use crate::progress::with_bar;
use crate::report::{ReportOptions, count};

#[derive(clap::Args)]
pub struct Args {
    /// Pages, or folders of them
    #[arg(value_name = "PATH", required = true)]
    pub(super) paths: Vec<PathBuf>,

    /// Use this font, and not the site's or this machine's; may be repeated
    #[arg(long = "font", value_name = "FILE")]
    fonts: Vec<PathBuf>,

    /// Give every missing character a finding, with its count and first place
    #[arg(long)]
    each: bool,

    #[command(flatten)]
    report: ReportOptions,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let place = args.paths.iter().find(|path| path.exists()).unwrap_or(&args.paths[0]);
    let settings = args.report.settings(place)?;
    let options = Options { fonts: args.fonts, each: args.each };
    let coverage = with_bar(|progress| fonts::check(&args.paths, &options, &settings, progress));

    tell(format_args!("using {} ({})", coverage.origin, count(coverage.fonts, "face")));
    if coverage.remote > 0 {
        let remote = count(coverage.remote, "font");
        tell(format_args!(
            "left out {remote} on other hosts; save them, and name them with --font"
        ));
    }
    args.report.finish(&coverage.report, settings.strict)
}
