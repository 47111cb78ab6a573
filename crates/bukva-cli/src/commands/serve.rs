//! `bukva serve`

use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use bukva_http::CharsetLayer;
use bukva_http::serve::{Exchange, Folder, Server, stop_signal};

use crate::exit::Exit;
use crate::output::tell;

#[derive(clap::Args)]
pub struct Args {
    /// The site's folder
    dir: PathBuf,
    /// The address and port to listen on; port 0 takes any free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8000", value_parser = address)]
    listen: SocketAddr,
    /// A host name to answer to, besides localhost and IP addresses; repeat it for several
    #[arg(long, value_name = "NAME", value_parser = host)]
    host: Vec<String>,
    /// Send text as UTF-8, rather than as it is with its true charset
    #[arg(long)]
    transcode: bool,
    /// Send every kind of file, even source, dumps, keys and backups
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

fn host(text: &str) -> anyhow::Result<String> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-._:[]".contains(&byte);
    let is_name = !text.is_empty() && text.bytes().all(is_allowed);
    anyhow::ensure!(is_name, "write one name in ASCII, as in old.example.org");
    Ok(text.to_owned())
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let dir = args.dir.display();
    let folder = Folder::open(&args.dir).with_context(|| dir.to_string())?;
    let folder = if args.allow_source { folder.allow_source() } else { folder };
    let layer = if args.transcode { CharsetLayer::new().transcode() } else { CharsetLayer::new() };
    let server = Server::bind(args.listen)
        .with_context(|| format!("cannot listen on {}", args.listen))?
        .timeout(Duration::from_secs(args.timeout.into()));
    let server = args.host.iter().fold(server, |server, name| server.host(name));
    // A connection takes two descriptors, and the usual limit is 1024.
    rlimit::increase_nofile_limit(u64::MAX)?;

    let runtime = tokio::runtime::Runtime::new()?;
    runtime.block_on(async {
        let stop = stop_signal()?;
        tell(format_args!("serving {dir} at http://{}/", server.address()));
        server
            .serve(layer.wrap(folder), if args.quiet { |_: Exchange| () } else { log }, stop)
            .await
    })?;
    runtime.shutdown_background();
    tell("stopped");
    Ok(Exit::Success)
}

fn log(exchange: Exchange) {
    // One write for the line, as standard error has no buffer. Serving goes on if it is closed.
    let _ = io::stderr().write_all(format!("{exchange}\n").as_bytes());
}
