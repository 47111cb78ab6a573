//! `bukva escape`

use anyhow::{Result, ensure};
use bukva::Encoding;
use bukva::charref::{Escaper, Inexpressible, Style};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::exit::{Exit, for_each_input};
use crate::filter::{ContextOption, FilterOptions, for_each_piece, without_bom};
use crate::output::TextOutput;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    context: ContextOption,

    /// Write a reference for every character outside ASCII
    #[arg(long, conflicts_with = "to")]
    ascii: bool,

    /// Write the output in this encoding, with references for what it lacks
    #[arg(long, value_name = "ENCODING")]
    to: Option<Encoding>,

    /// The form of those references: &#233;, &#xE9; or &eacute;
    #[arg(long, default_value = "decimal", value_parser = style())]
    style: Style,

    #[command(flatten)]
    pub(super) filter: FilterOptions,
}

fn style() -> impl TypedValueParser<Value = Style> {
    PossibleValuesParser::new(["decimal", "hex", "named"]).map(|name| match &*name {
        "named" => Style::Named,
        "hex" => Style::Hex,
        _ => Style::Decimal,
    })
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut escaper = Escaper::new(args.context.get()).style(args.style);
    if args.ascii {
        escaper = escaper.ascii();
    } else if let Some(encoding) = args.to {
        ensure!(encoding.can_encode('a'), "HTML cannot be written in {encoding}");
        escaper = escaper.encoding(encoding);
    }
    let mut output = TextOutput::new();
    // A terminal is shown the text that the bytes stand for.
    let encoding = args.to.filter(|_| !output.is_terminal());

    Ok(for_each_input(&args.filter.inputs, |input| {
        let (mut encoder, mut bytes) = (encoding.map(Encoding::encoder), Vec::new());
        for_each_piece(args.filter.open(input)?.body, |piece, offset| {
            let text = without_bom(piece, offset);
            let start = offset + piece.len() - text.len();
            let escaped = escaper
                .escape(text)
                .map_err(|error| Inexpressible { offset: start + error.offset, ..error })?;
            let Some(encoder) = &mut encoder else { return Ok(output.write(&escaped)?) };
            bytes.clear();
            encoder.push(&escaped, &mut bytes)?;
            Ok(output.write_bytes(&bytes)?)
        })?;
        bytes.clear();
        if let Some(encoder) = encoder {
            encoder.finish(&mut bytes);
        }
        Ok(output.write_bytes(&bytes)?)
    }))
}
