//! `bukva serve`

use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use bukva_http::CharsetLayer;
use bukva_http::serve::{Exchange, Folder, Server};

use crate::exit::Exit;
use crate::output::tell;

#[derive(clap::Args)]
pub struct Args {
    /// The site's folder
    dir: PathBuf,
    /// The address and port to listen on; port 0 takes any free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8000", value_parser = address)]
    listen: SocketAddr,
    /// Send text as UTF-8, rather than as it is with its true charset
    #[arg(long)]
    transcode: bool,
    /// Also send server-side source, dumps and backups, which may hold passwords
    #[arg(long)]
    allow_source: bool,
    /// Drop a client that sends no request, or accepts no data, for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Log no requests
    #[arg(long, short)]
    quiet: bool,
}

fn address(text: &str) -> anyhow::Result<SocketAddr> {
    let mut addresses =
        text.to_socket_addrs().context("write a host and a port, as in localhost:8000")?;
    addresses.next().context("the host has no address")
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let dir = args.dir.display();
    let folder = Folder::open(&args.dir).with_context(|| dir.to_string())?;
    let folder = if args.allow_source { folder.allow_source() } else { folder };
    let layer = if args.transcode { CharsetLayer::new().transcode() } else { CharsetLayer::new() };
    let server = Server::bind(args.listen)
        .with_context(|| format!("cannot listen on {}", args.listen))?
        .timeout(Duration::from_secs(args.timeout.into()))
        .stop_on_signal()?;

    tell(format_args!("serving {dir} at http://{}/", server.address()));
    server.run(layer.wrap(folder), if args.quiet { |_: Exchange| () } else { log });
    tell("stopped");
    Ok(Exit::Success)
}

fn log(exchange: Exchange) {
    // One write for the line, as standard error has no buffer. Serving goes on if it is closed.
    let _ = io::stderr().write_all(format!("{exchange}\n").as_bytes());
}
