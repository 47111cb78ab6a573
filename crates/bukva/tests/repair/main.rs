//! Repair, through the public API.

mod examples;
mod garbling;
mod good_text;
mod lost_bytes;
mod references;
mod streams;

/// What `text` becomes if it is written in one encoding and read as another, unless that loses some.
fn garble(text: &str, written_in: bukva::Encoding, read_as: bukva::Encoding) -> Option<String> {
    let bytes = written_in.encode(text).ok()?;
    let garbled = read_as.decode(&bytes).into_owned();
    (read_as.encode(&garbled).ok()? == bytes && garbled != text).then_some(garbled)
}

/// Sentences written for these tests, which the model has not seen.
fn sentences() -> impl Iterator<Item = &'static str> + Clone {
    include_str!("sentences.txt").lines()
}
