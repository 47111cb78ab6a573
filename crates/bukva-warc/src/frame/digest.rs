//! Checks a length against a record's digest, when the record seems to hold others.
//!
//! A Content-Length that is too great may end just where a later record does, and then looks right.
//! Only a digest tells that from a page that quotes records. Other blocks are not hashed.

use data_encoding::{BASE32_NOPAD, HEXUPPER};
use sha1::{Digest, Sha1};
use sha2::Sha256;

use crate::header::{self, Repeats, is_response_start, record_starts};

/// What a digest says of a block that has a record's start in it.
pub(super) enum Mismatch {
    /// The digest is of the block up to this index.
    EndsAt(usize),
    /// It is of no part of the block. The first record in the block starts at this index.
    Unknown(usize),
}

/// `None` if nothing speaks against the block's length.
pub(super) fn check(header: &[u8], block: &[u8]) -> Option<Mismatch> {
    let first = record_starts(block).next()?;
    let [of_block, of_payload] =
        header::values(header, ["warc-block-digest", "warc-payload-digest"], Repeats::Last);
    if let Some(digest) = of_block {
        return match hashed_length(&digest, block)? {
            Some(length) => (length < block.len()).then_some(Mismatch::EndsAt(length)),
            None => Some(Mismatch::Unknown(first)),
        };
    }
    // Crawlers disagree on what the payload is, so it means nothing if this digest fits nowhere.
    let head = if is_response_start(block) { header::size(block)? } else { 0 };
    let length = head + hashed_length(&of_payload?, &block[head..])??;
    (length < block.len()).then_some(Mismatch::EndsAt(length))
}

/// How many of `bytes` a field such as `sha1:3I42H3S6…` is the digest of, if any. The outer `None`
/// is for a field that cannot be read.
fn hashed_length(field: &[u8], bytes: &[u8]) -> Option<Option<usize>> {
    let field = str::from_utf8(field).ok()?.to_ascii_uppercase();
    let (algorithm, value) = field.split_once(':')?;
    let value = value.trim_end_matches('=').as_bytes();
    match algorithm {
        "SHA1" | "SHA-1" => matching_length::<Sha1>(value, bytes),
        "SHA256" | "SHA-256" => matching_length::<Sha256>(value, bytes),
        _ => None,
    }
}

/// Tries the end of what comes before each record's start, and then the end of all.
fn matching_length<D: Digest + Clone>(value: &[u8], bytes: &[u8]) -> Option<Option<usize>> {
    let size = <D as Digest>::output_size();
    let alphabet = if value.len() == 2 * size { HEXUPPER } else { BASE32_NOPAD };
    let expected = alphabet.decode(value).ok().filter(|digest| digest.len() == size)?;
    let ends = record_starts(bytes).filter_map(|at| bytes[..at].strip_suffix(b"\r\n\r\n"));
    let (mut hasher, mut hashed) = (D::new(), 0);
    Some(ends.chain([bytes]).map(<[u8]>::len).find(|&end| {
        hasher.update(&bytes[hashed..end]);
        hashed = end;
        hasher.clone().finalize()[..] == expected
    }))
}
