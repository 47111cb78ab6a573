//! The layer against the bare file service, under wrk on loopback. Linux only.

mod sizes;

use std::fs::{self, File};
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use bukva::Encoding;
use bukva_bench::{Language, Options, Pages};
use bukva_http::CharsetLayer;
use bukva_http::serve::{Folder, Server};
use tower_http::services::ServeDir;

/// wrk runs for whole seconds. The servers take turns, and the median counts.
const ROUNDS: usize = 5;

/// Asks for each page in turn.
const SCRIPT: &str = r#"
local requests, at = {}, 0
function init(args)
  for page = 1, tonumber(args[1]) do requests[page] = wrk.format(nil, "/" .. page .. ".html") end
end
function request() at = at % #requests + 1; return requests[at] end
"#;

macro_rules! start {
    ($service:expr) => {{
        let (server, service) = (Server::bind((Ipv4Addr::LOCALHOST, 0).into())?, $service);
        let address = server.address();
        std::thread::spawn(move || server.run(service, |_| ()));
        address
    }};
}

fn main() -> Result<()> {
    let options = Options::from_args();
    let site = tempfile::tempdir()?;
    let (root, label, transcode) =
        (site.path(), CharsetLayer::new(), CharsetLayer::new().transcode());
    let servers = [
        start!(ServeDir::new(root)),
        start!(label.wrap(ServeDir::new(root))),
        start!(transcode.wrap(ServeDir::new(root))),
        start!(label.wrap(Folder::open(root)?)),
        start!(transcode.wrap(Folder::open(root)?)),
    ];
    let (russian, japanese) = (Language::named("ru-RU"), Language::named("ja-JP"));
    // This is first, as the peak of memory is the whole process's.
    if options.wants("1 GB") {
        let page = &russian.declared(Encoding::WINDOWS_1251)?.pages[0];
        for megabytes in [100, 1000] {
            huge_file(root, servers[4], page, megabytes)?;
        }
    }

    println!(
        "\n| Pages | Connections | Bare, requests/s | Labelling | Transcoding | `serve` | `serve --transcode` |"
    );
    println!("| --- |{}", " ---: |".repeat(6));
    let mut rows = vec![
        ("", russian.declared(Encoding::UTF_8)?, 32),
        ("", russian.declared(Encoding::WINDOWS_1251)?, 32),
        (", undeclared", russian.undeclared(Encoding::KOI8_R)?, 32),
        ("", japanese.declared(Encoding::SHIFT_JIS)?, 32),
        (", crowded", russian.declared(Encoding::WINDOWS_1251)?, 500),
    ];
    rows.extend(options.own_pages()?.into_iter().map(|pages| ("", pages, 32)));
    for (remark, pages, connections) in rows {
        let name = format!("{}{remark}", pages.name);
        if options.wants(&name) {
            let [bare, others @ ..] = race(root, servers, &pages, connections)?;
            let shares = others.map(|share| format!(" {:.0}% |", 100.0 * share)).concat();
            println!("| {name} | {connections} | {bare:.0} |{shares}");
        }
    }
    sizes::table(&options, root, servers)
}

/// The first server's requests a second, and each other's share of that in the same round.
fn race(
    root: &Path,
    servers: [SocketAddr; 5],
    pages: &Pages,
    connections: usize,
) -> Result<[f64; 5]> {
    for (index, page) in pages.pages.iter().enumerate() {
        fs::write(root.join(format!("{}.html", index + 1)), page)?;
    }
    let script = root.join("pages.lua");
    fs::write(&script, SCRIPT)?;
    let mut results = servers.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        let rate = |server| wrk(server, &script, pages.pages.len(), connections);
        let bare = rate(servers[0])?;
        results[0].push(bare);
        for (&server, shares) in servers.iter().zip(&mut results).skip(1) {
            shares.push(rate(server)? / bare);
        }
    }
    Ok(results.map(|mut values| {
        values.sort_by(f64::total_cmp);
        values[ROUNDS / 2]
    }))
}

/// Fails if a single request did.
fn wrk(server: SocketAddr, script: &Path, pages: usize, connections: usize) -> Result<f64> {
    let output = Command::new("wrk")
        .args(["-t1", "-d1s", &format!("-c{connections}"), "-s"])
        .arg(script)
        .args([format!("http://{server}"), "--".to_owned(), pages.to_string()])
        .output()
        .context("install wrk")?;
    let report = String::from_utf8_lossy(&output.stdout);
    ensure!(!report.contains("Socket errors") && !report.contains("Non-2xx"), "{report}");
    number_after("Requests/sec:", &report)
}

fn huge_file(root: &Path, server: SocketAddr, page: &[u8], megabytes: usize) -> Result<()> {
    let (path, copies) = (root.join("huge.html"), (megabytes * 1_000_000).div_ceil(page.len()));
    let mut file = File::create(&path)?;
    (0..copies).try_for_each(|_| file.write_all(page))?;
    // Forgets the peak that reading the handbook made.
    fs::write("/proc/self/clear_refs", "5")?;
    let peak = || number_after("VmHWM:", &fs::read_to_string("/proc/self/status")?);
    let (before, start) = (peak()?, Instant::now());

    let mut connection = TcpStream::connect(server)?;
    connection.write_all(b"GET /huge.html HTTP/1.0\r\n\r\n")?;
    let received = io::copy(&mut connection, &mut io::sink())?;
    let text = (copies * Encoding::WINDOWS_1251.decode(page).len()) as u64;
    ensure!((text..text + 500).contains(&received), "{received} bytes came, for {text} of text");
    let (seconds, growth) = (start.elapsed().as_secs_f64(), (peak()? - before) / 1024.0);
    println!("{megabytes} MB transcoded in {seconds:.2} s; peak memory grew by {growth:.1} MiB.");
    Ok(fs::remove_file(path)?)
}

fn number_after(label: &str, text: &str) -> Result<f64> {
    let word = text.split_once(label).and_then(|(_, rest)| rest.split_whitespace().next());
    Ok(word.with_context(|| format!("no {label} in: {text}"))?.parse()?)
}
