//! The options that say what is known of a page, shared by `decode` and `sniff`.

use std::ffi::OsString;

use bukva::{Encoding, Policy, Sniffer};

use crate::input::{Fetch, Input, Page};

#[derive(clap::Args)]
pub struct PageOptions {
    /// Files or http(s) URLs; `-` is standard input
    #[arg(value_name = "INPUT", default_value = "-")]
    pub inputs: Vec<Input>,

    /// The page's Content-Type, in place of a response's; repeat it for several headers
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    content_type: Vec<OsString>,

    /// The page's address, whose top-level domain is a hint for a guess
    #[arg(long)]
    url: Option<String>,

    /// Read the page in this encoding, whatever it declares
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,

    /// The encoding of the page that frames or links this one
    #[arg(long, value_name = "NAME")]
    parent: Option<Encoding>,

    /// The reader's locale, such as ru or zh-TW: a hint, and the last resort
    #[arg(long, value_name = "TAG")]
    locale: Option<String>,

    /// Do exactly what browsers do, and never doubt a declaration
    #[arg(long)]
    browser: bool,

    #[command(flatten)]
    fetch: Fetch,
}

impl PageOptions {
    /// Opens an input, with a sniffer that knows what the options and the response say of it.
    pub fn open(&self, input: &Input) -> anyhow::Result<(Page, Sniffer)> {
        let page = input.open(&self.fetch)?;
        let policy = if self.browser { Policy::Browser } else { Policy::Recover };
        let mut sniffer = Sniffer::new().policy(policy).kind(page.kind);
        sniffer = match self.content_type.as_slice() {
            [] => sniffer.content_types(&page.content_types),
            given => sniffer.content_types(given.iter().map(|value| value.as_encoded_bytes())),
        };
        sniffer =
            self.url.as_deref().or(page.url.as_deref()).into_iter().fold(sniffer, Sniffer::url);
        sniffer = self.locale.as_deref().into_iter().fold(sniffer, Sniffer::locale);
        sniffer = self.encoding.into_iter().fold(sniffer, Sniffer::encoding);
        sniffer = self.parent.into_iter().fold(sniffer, Sniffer::parent);
        Ok((page, sniffer))
    }
}
