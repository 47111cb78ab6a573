//! Times the whole job on one thread, with our JSON writer, with serde_json and with none.
//!
//! `cargo run --release -p bukva-warc --example json_writers -- crawl.warc.gz`

use std::fs::File;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::time::Instant;

use bukva_warc::{Options, Page, scan};
use serde::Serialize;

const TURNS: usize = 3;

type Writer = fn(&Page, &mut dyn Write) -> io::Result<()>;

#[derive(Serialize)]
struct Line<'a> {
    url: Option<&'a str>,
    date: Option<&'a str>,
    record_id: Option<&'a str>,
    status: Option<u16>,
    content_type: Option<&'a str>,
    encoding: &'a str,
    source: &'a str,
    confidence: f64,
    offset: u64,
    cut: bool,
    text: &'a str,
}

fn with_serde(page: &Page, output: &mut dyn Write) -> io::Result<()> {
    let line = Line {
        url: page.url.as_deref(),
        date: page.date.as_deref(),
        record_id: page.record_id.as_deref(),
        status: page.status,
        content_type: page.content_type.as_deref(),
        encoding: page.verdict.encoding.name(),
        source: page.verdict.source.name(),
        confidence: page.confidence(),
        offset: page.offset,
        cut: page.cut,
        text: &page.text,
    };
    // This spares serde_json a virtual call for each escape.
    let mut output = io::BufWriter::new(output);
    serde_json::to_writer(&mut output, &line)?;
    output.write_all(b"\n")?;
    output.into_inner().map(drop).map_err(Into::into)
}

fn main() -> io::Result<()> {
    let path = std::env::args_os().nth(1).ok_or_else(|| io::Error::other("name an archive"))?;
    let writers: [(_, Writer); 3] = [
        ("bukva", |page, output| page.write_json(output)),
        ("serde_json", with_serde),
        ("none", |_, _| Ok(())),
    ];
    for (name, writer) in writers.into_iter().cycle().take(writers.len() * TURNS) {
        let (start, mut size) = (Instant::now(), 0);
        scan(File::open(&path)?, Options::default(), NonZeroUsize::MIN, writer, |batch| {
            size += batch.output.len();
            Ok(())
        })?;
        println!("{name:10} {:.3} s for {size} bytes", start.elapsed().as_secs_f64());
    }
    Ok(())
}
