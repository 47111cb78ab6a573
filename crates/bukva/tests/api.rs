//! What users of the types rely on without a word in the manual.

use std::fmt::Debug;

use bukva::charref::{Escaper, Unescaper};
use bukva::declaration::Declaration;
use bukva::*;

/// This is checked by the compiler.
const _: () = {
    const fn is_shareable<T: Send + Sync + Debug>() {}
    is_shareable::<(Sniffer, Stream, Reader<std::fs::File>, Document, Verdict, MenuItem)>();
    is_shareable::<(Encoding, Decoder, Encoder, Error, Unmappable, Declaration, Candidate)>();
    is_shareable::<(Repair, Repairer, Step, Escaper, Unescaper)>();
};

#[test]
fn an_owned_document_outlives_its_bytes() {
    let document = decode(&Vec::from("déjà vu")).unwrap().into_owned();
    assert_eq!(document.text, "déjà vu");
}

#[test]
fn no_error_names_an_option_of_the_command() {
    for encoding in Encoding::all().filter(|encoding| encoding.is_prohibited()) {
        let message = Error::Prohibited(encoding).to_string();
        assert!(message.contains(encoding.name()) && !message.contains("--"), "{message}");
    }
}
