//! A file server for an old site or a mirror, as `bukva serve` runs it.
//!
//! ```no_run
//! use bukva_http::CharsetLayer;
//! use bukva_http::serve::{Folder, Server};
//!
//! let site = CharsetLayer::new().wrap(Folder::open("public_html")?);
//! let server = Server::bind("127.0.0.1:8000".parse().unwrap())?.stop_on_signal()?;
//! server.run(site, |exchange| eprintln!("{exchange}"))?;
//! # std::io::Result::Ok(())
//! ```
//!
//! A program that has a tokio runtime awaits [`Server::serve`] in place of [`Server::run`].

mod conditions;
mod file;
mod folder;
mod hosts;
mod log;
mod published;
mod resolve;
mod secrets;
mod server;
mod signal;

pub use file::FileBody;
pub use folder::Folder;
pub use log::Exchange;
pub use server::Server;
pub use signal::stop_signal;
