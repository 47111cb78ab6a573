//! `bukva unescape`

use bukva::charref::Unescaper;

use crate::exit::{Exit, for_each_input};
use crate::filter::{ContextOption, FilterOptions, for_each_piece, without_bom};
use crate::output::TextOutput;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    context: ContextOption,

    #[command(flatten)]
    pub(super) filter: FilterOptions,
}

pub fn run(args: &Args) -> Exit {
    let mut output = TextOutput::new();
    for_each_input(&args.filter.inputs, |input| {
        let (mut unescaper, mut text) = (Unescaper::new(args.context.get()), String::new());
        for_each_piece(args.filter.open(input)?.body, |piece, offset| {
            unescaper.push(without_bom(piece, offset), &mut text);
            output.write(&text)?;
            text.clear();
            Ok(())
        })?;
        unescaper.finish(&mut text);
        Ok(output.write(&text)?)
    })
}
