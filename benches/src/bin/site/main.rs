//! `bukva check` against the Nu checker, `bukva convert` against iconv, and `bukva fonts` against
//! fontconfig: on the whole handbook, on single pages of each size, and as a site grows.
//!
//! It needs Java, GNU time and timeout, the DejaVu fonts, and npm to fetch the Nu checker unless `VNU_JAR`
//! names it.

mod growth;
mod handbook;
mod pages;
mod process;
mod sizes;

/// A font that lacks Thai and Chinese, so that `fonts` has gaps to report and advice to look for.
const FONT: &str = "--font=/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";

fn main() -> anyhow::Result<()> {
    let options = bukva_bench::Options::from_args();
    let bukva = bukva_bench::command()?;
    handbook::run(&options, &bukva)?;
    sizes::run(&options, &bukva)?;
    growth::run(&options, &bukva)
}
