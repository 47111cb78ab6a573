//! Decodes a document that comes in chunks.

use bukva::Repairer;
use wasm_bindgen::prelude::*;

use crate::host::{self, Result, exception};
use crate::options::Options;

/// The state of one `DecoderStream`.
#[wasm_bindgen]
pub struct Stream {
    stream: bukva::Stream,
    repairer: Option<Repairer>,
}

#[wasm_bindgen]
impl Stream {
    /// Starts a document.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &Options) -> Result<Self> {
        let sniffer = options.sniffer()?;
        let repairer = options.repair().then(|| Repairer::for_kind(sniffer.document_kind()));
        Ok(Self { stream: sniffer.stream(), repairer })
    }

    /// The text that `bytes` settles.
    pub fn push(&mut self, bytes: &[u8]) -> Result {
        let mut text = String::new();
        self.stream.push(bytes, &mut text).map_err(exception)?;
        if let Some(repairer) = &mut self.repairer {
            repairer.push(&std::mem::take(&mut text), &mut text);
        }
        host::string(text.into())
    }

    /// The verdict so far, or `null`.
    pub fn verdict(&self) -> Result {
        host::value(&self.stream.verdict())
    }

    /// The rest of the text, and the final verdict.
    pub fn finish(self) -> Result {
        let mut text = String::new();
        let verdict = self.stream.finish(&mut text).map_err(exception)?;
        if let Some(mut repairer) = self.repairer {
            repairer.push(&std::mem::take(&mut text), &mut text);
            repairer.finish(&mut text);
        }
        host::with_text(host::string(text.into())?, &verdict)
    }
}
