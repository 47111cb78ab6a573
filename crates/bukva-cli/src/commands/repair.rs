//! `bukva repair`, and the mending behind `decode --repair`.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::Result;
use bukva::{Kind, Repairer, Step};

use crate::exit::{Exit, for_each_input};
use crate::filter::{FilterOptions, for_each_piece};
use crate::input::Input;
use crate::output::{TextOutput, tell};

/// How far to look for the tag that starts a page.
const HEAD: usize = 4096;
/// How many characters of each side of a step `--explain` shows.
const EXCERPT: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// Tell of each change on standard error: its line, its bytes and the damage undone
    #[arg(long)]
    explain: bool,

    /// Leave markup alone, even if the input does not start with a tag
    #[arg(long, conflicts_with = "text")]
    html: bool,

    /// Mend markup too, even if the input starts with a tag
    #[arg(long)]
    text: bool,

    #[command(flatten)]
    pub(super) filter: FilterOptions,
}

pub fn run(args: &Args) -> Exit {
    let mut output = TextOutput::new();
    for_each_input(&args.filter.inputs, |input| repair(args, input, &mut output))
}

fn repair(args: &Args, input: &Input, output: &mut TextOutput) -> Result<()> {
    let mut body = BufReader::with_capacity(HEAD, args.filter.open(input)?.body);
    let mut head = Vec::new();
    // One line at most, so that a pipe's first line is not kept waiting.
    while !args.html && !args.text && without_preamble(&head).is_empty() && head.len() < HEAD {
        if body.by_ref().take(HEAD as u64).read_until(b'\n', &mut head)? == 0 {
            break;
        }
    }
    let is_html = args.html
        || starts_with_tag(without_preamble(&head))
        || !args.text && is_named_markup(input);
    let repairer = if is_html { Repairer::html() } else { Repairer::text() };
    let mut mending = Mending::new(input, repairer, args.explain);
    for_each_piece(head.chain(body), |piece, _| Ok(mending.push(piece, output)?))?;
    Ok(mending.finish(output)?)
}

fn without_preamble(head: &[u8]) -> &[u8] {
    head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(head).trim_ascii_start()
}

fn starts_with_tag(head: &[u8]) -> bool {
    matches!(head, [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'!' | b'?', ..])
}

/// Unlike other commands, this one takes a name that it does not know for text.
fn is_named_markup(input: &Input) -> bool {
    matches!(Kind::of_name(input.to_string()), Some(Kind::Html | Kind::Xml))
}

/// Mends a stream on its way to the output, and tells the user what they should know of it.
pub struct Mending<'a> {
    repairer: Repairer,
    text: String,
    report: Report<'a>,
}

impl<'a> Mending<'a> {
    pub fn new(input: &'a Input, repairer: Repairer, explain: bool) -> Self {
        let pending = explain.then(String::new);
        let report = Report { input, pending, read: 0, written: 0, line: 1, lost: 0 };
        Self { repairer, text: String::new(), report }
    }

    pub fn push(&mut self, piece: &str, output: &mut TextOutput) -> io::Result<()> {
        if let Some(pending) = &mut self.report.pending {
            pending.push_str(piece);
        }
        self.text.clear();
        let steps = self.repairer.push(piece, &mut self.text);
        self.report.add(&steps, &self.text);
        output.write(&self.text)
    }

    pub fn finish(mut self, output: &mut TextOutput) -> io::Result<()> {
        self.text.clear();
        let steps = self.repairer.finish(&mut self.text);
        self.report.add(&steps, &self.text);
        output.write(&self.text)?;
        if let Report { input, lost: lost @ 1.., .. } = self.report {
            tell(format_args!(
                "{input}: characters left unmended, as their bytes are lost: {lost}"
            ));
        }
        Ok(())
    }
}

/// What the user is told of one input.
struct Report<'a> {
    input: &'a Input,
    /// When explaining, the input that has not been written yet.
    pending: Option<String>,
    /// Where that starts in the input and in the output, and on which line.
    read: usize,
    written: usize,
    line: usize,
    /// How many characters could not be mended.
    lost: usize,
}

impl Report<'_> {
    /// Takes note of the `steps` that gave the next `text`.
    fn add(&mut self, steps: &[Step], text: &str) {
        self.lost += steps.iter().map(|step| step.lost).sum::<usize>();
        let Some(pending) = &mut self.pending else { return };
        let (mut read, mut written) = (0, 0);
        for step in steps {
            let start = step.mended.start - self.written;
            self.line += text[written..start].matches('\n').count();
            (read, written) = (step.span.end - self.read, start + step.mended.len());
            let old = excerpt(&pending[step.span.start - self.read..read]);
            let (input, line, new) = (self.input, self.line, excerpt(&text[start..written]));
            tell(format_args!("{input}:{line}: bytes {:?}: {step}: {old} -> {new}", step.span));
        }
        self.line += text[written..].matches('\n').count();
        let settled = read + text.len() - written;
        pending.drain(..settled);
        (self.read, self.written) = (self.read + settled, self.written + text.len());
    }
}

fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}
