//! Every sentence through every pair of encodings that can carry it.

use std::collections::HashSet;

use bukva::{Encoding, Status, repair};

use crate::{garble, sentences};

fn writers() -> impl Iterator<Item = Encoding> + Clone {
    let is_left_out = |encoding| {
        matches!(encoding, Encoding::X_USER_DEFINED | Encoding::GB18030)
            || encoding >= Encoding::GOST_19768
    };
    Encoding::all().filter(move |&encoding| {
        encoding.is_ascii_compatible() && !encoding.is_prohibited() && !is_left_out(encoding)
    })
}

fn readers() -> impl Iterator<Item = Encoding> + Clone {
    writers().filter(|&encoding| {
        encoding != Encoding::UTF_8
            && (encoding.status() == Status::Standard || encoding.name().starts_with("IBM"))
    })
}

/// The share of distinct garblings that come back exactly, in percent.
fn share_mended(
    writers: impl Iterator<Item = Encoding> + Clone,
    wanted: impl Fn(&str) -> bool,
) -> usize {
    let (mut seen, mut mended) = (HashSet::new(), 0);
    for sentence in sentences().filter(|sentence| wanted(sentence)) {
        let pairs =
            writers.clone().flat_map(|writer| readers().map(move |reader| (writer, reader)));
        for garbled in pairs.filter_map(|(writer, reader)| garble(sentence, writer, reader)) {
            if seen.insert(garbled.clone()) {
                let once = repair(&garbled).text;
                assert_eq!(repair(&once).text, once, "repairing twice changes {garbled}");
                mended += usize::from(once == sentence);
            }
        }
    }
    assert!(seen.len() > 300);
    100 * mended / seen.len()
}

#[test]
fn utf8_comes_back_from_every_reader() {
    assert!(share_mended([Encoding::UTF_8].into_iter(), |_| true) >= 98);
}

#[test]
fn other_scripts_come_back_from_every_pair() {
    let legacy = writers().filter(|&encoding| encoding != Encoding::UTF_8);
    assert!(
        share_mended(legacy, |text| !text.contains(|next: char| next.is_ascii_alphabetic())) >= 95
    );
}

/// Between two Latin code pages the damage can be a single accent, which is often left.
#[test]
fn the_latin_script_comes_back_from_most_pairs() {
    let legacy = writers().filter(|&encoding| encoding != Encoding::UTF_8);
    assert!(
        share_mended(legacy, |text| text.contains(|next: char| next.is_ascii_alphabetic())) >= 88
    );
}
