//! The options that the decoding functions share.

use std::path::Path;

use bukva::{Encoding, Kind, Policy, Sniffer};
use wasm_bindgen::prelude::*;

use crate::host::{Result, exception};

#[wasm_bindgen]
extern "C" {
    /// What `checkOptions` returns.
    #[wasm_bindgen(typescript_type = "import('#options').CheckedOptions")]
    pub type Options;

    #[wasm_bindgen(method, getter = contentType)]
    fn content_type(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter = fileName)]
    fn file_name(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn url(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn locale(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn encoding(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn encodings(this: &Options) -> Option<Vec<String>>;
    #[wasm_bindgen(method, getter)]
    fn window(this: &Options) -> Option<usize>;
    #[wasm_bindgen(method, getter)]
    fn browser(this: &Options) -> bool;
    #[wasm_bindgen(method, getter)]
    pub(crate) fn repair(this: &Options) -> bool;
}

impl Options {
    pub(crate) fn sniffer(&self) -> Result<Sniffer> {
        let policy = if self.browser() { Policy::Browser } else { Policy::Recover };
        let mut sniffer = Sniffer::new().policy(policy).content_types(self.content_type());
        if let Some(name) = self.file_name() {
            sniffer = sniffer.kind(Kind::for_path(Path::new(&name)));
        }
        if let Some(url) = self.url() {
            sniffer = sniffer.url(&url);
        }
        if let Some(locale) = self.locale() {
            sniffer = sniffer.locale(&locale);
        }
        if let Some(label) = self.encoding() {
            sniffer = sniffer.encoding(encoding(&label)?);
        }
        if let Some(labels) = self.encodings() {
            let allowed: Result<Vec<_>> = labels.iter().map(|label| encoding(label)).collect();
            sniffer = sniffer.encodings(allowed?);
        }
        if let Some(bytes) = self.window() {
            sniffer = sniffer.window(bytes);
        }
        Ok(sniffer)
    }
}

#[inline(never)]
pub(crate) fn encoding(label: &str) -> Result<Encoding> {
    label.parse().map_err(exception)
}
