//! Odd pages from 100 bytes to 100 MB, fetched one after another on one connection.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bukva::Encoding;
use bukva_bench::{Language, Options, SIZES, THAI, encode, repeat_to};

const SERVERS: [&str; 5] = ["Bare", "Labelling", "Transcoding", "`serve`", "`serve --transcode`"];

/// Prints the bare service's time for a page, and how many times faster each other server is.
pub fn table(options: &Options, root: &Path, servers: [SocketAddr; 5]) -> Result<()> {
    println!("\n| Page | Server | 100 B | 10 KB | 1 MB | 100 MB |");
    println!("| --- | --- |{}", " ---: |".repeat(SIZES.len()));
    for (name, text) in kinds()?.into_iter().filter(|(name, _)| options.wants(name)) {
        let mut rows = SERVERS.map(|server| format!("| {name} | {server} |"));
        for (_, size) in SIZES {
            fs::write(root.join("page.html"), repeat_to(&text, size))?;
            let mut race = options.race(&[()], size);
            for (name, server) in SERVERS.into_iter().zip(servers) {
                let mut connection =
                    BufReader::with_capacity(256 << 10, TcpStream::connect(server)?);
                race = race.enter(name, move |()| fetch(&mut connection).expect("the page comes"));
            }
            let timings = race.run();
            rows[0] += &format!(" {:.0} µs |", timings[0].seconds * 1e6);
            for (row, timing) in rows.iter_mut().zip(&timings).skip(1) {
                *row += &format!(" {:.2}x |", timings[0].seconds / timing.seconds);
            }
        }
        println!("{}", rows.join("\n"));
    }
    Ok(())
}

/// Text for each kind of page. Only the byte order mark declares anything.
fn kinds() -> Result<[(&'static str, Vec<u8>); 5]> {
    let prose = |locale, is_kept: fn(&char) -> bool| -> Result<String> {
        let pages = Language::named(locale).texts()?.concat();
        let between_tags = pages.split('<').filter_map(|rest| Some(rest.split_once('>')?.1));
        let lines = between_tags.filter(|text| !text.is_ascii()).map(str::trim);
        Ok(lines.collect::<Vec<_>>().join("\n").chars().filter(is_kept).collect())
    };
    let russian = prose("ru-RU", |_| true)?;
    let chinese = prose("zh-CN", |next| matches!(next, '一'..='龥' | '，' | '。'))?;
    let lines: Vec<_> = russian.lines().map(str::as_bytes).collect();
    Ok([
        ("dense Thai", encode(THAI, Encoding::WINDOWS_874)),
        ("Chinese, no markup", encode(&chinese, Encoding::GBK)),
        ("UTF-16", encode(&format!("\u{feff}{russian}"), Encoding::UTF_16LE)),
        ("one long script", encode(&format!("<script>{russian}"), Encoding::WINDOWS_1251)),
        ("strays", lines.join(&b" \xa9\n"[..])),
    ])
}

fn fetch(connection: &mut BufReader<TcpStream>) -> Result<()> {
    connection.get_mut().write_all(b"GET /page.html HTTP/1.1\r\nHost: localhost\r\n\r\n")?;
    ensure!(line(connection)?.ends_with("200 OK"), "the page is refused");
    let mut length = None;
    while let Some((name, value)) = line(connection)?.split_once(": ") {
        length = if name == "content-length" { Some(value.parse()?) } else { length };
    }
    if let Some(length) = length {
        return discard(connection, length);
    }
    loop {
        let chunk = usize::from_str_radix(&line(connection)?, 16)?;
        discard(connection, chunk + "\r\n".len())?;
        if chunk == 0 {
            return Ok(());
        }
    }
}

fn line(connection: &mut impl BufRead) -> Result<String> {
    Ok(connection.lines().next().context("the connection closed")??)
}

fn discard(connection: &mut impl BufRead, mut count: usize) -> Result<()> {
    while count > 0 {
        let step = connection.fill_buf()?.len().min(count);
        ensure!(step > 0, "the connection closed");
        connection.consume(step);
        count -= step;
    }
    Ok(())
}
