//! `bukva decode`

use std::io::BufRead;

use anyhow::ensure;
use bukva::{Repairer, Verdict};

use super::repair::Mending;
use crate::exit::{Exit, for_each_input};
use crate::input::Input;
use crate::options::PageOptions;
use crate::output::{TextOutput, tell};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub(super) page: PageOptions,

    /// Also mend text that was garbled before the page was saved
    #[arg(long)]
    repair: bool,
}

pub fn run(args: &Args) -> Exit {
    let mut output = TextOutput::new();
    for_each_input(&args.page.inputs, |input| decode(args, input, &mut output))
}

fn decode(args: &Args, input: &Input, output: &mut TextOutput) -> anyhow::Result<()> {
    let (page, sniffer) = args.page.open(input)?;
    let mut reader = sniffer.seekable_reader(page.body);
    // Binary data is told from text before anything is given out.
    reader.fill_buf()?;
    let is_binary = reader.verdict().is_some_and(Verdict::is_binary);
    ensure!(
        !(is_binary && output.is_terminal()),
        "binary data, not text; redirect the output or name an --encoding to see it"
    );
    let mut mending = args
        .repair
        .then(|| Mending::new(input, Repairer::for_kind(sniffer.document_kind()), false));
    while let Some(text) = reader.next_piece()? {
        match &mut mending {
            Some(mending) => mending.push(text, output)?,
            None => output.write(text)?,
        }
    }
    mending.map_or(Ok(()), |mending| mending.finish(output))?;
    if is_binary {
        tell(format_args!("{input}: binary data, not text"));
    }
    Ok(())
}
