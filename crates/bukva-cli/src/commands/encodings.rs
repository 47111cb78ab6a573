//! `bukva encodings`

use std::io::{self, Write};

use bukva::{Encoding, Status};

use crate::exit::Exit;

pub fn run() -> anyhow::Result<Exit> {
    let mut out = io::stdout().lock();
    writeln!(out, "{:16} {:12} LABELS", "NAME", "STATUS")?;
    for encoding in Encoding::all() {
        let status = match encoding.status() {
            Status::Standard => "standard",
            Status::Extra => "extra",
            Status::Prohibited => "prohibited",
            _ => "unsupported",
        };
        writeln!(out, "{encoding:16} {status:12} {}", encoding.labels().join(" "))?;
    }
    Ok(Exit::Success)
}
