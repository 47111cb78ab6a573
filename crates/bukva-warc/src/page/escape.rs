//! JSON strings. HTML needs an escape every few dozen bytes, so the common ones take no branch.

use std::io::{self, Write};

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

/// How much text is escaped at once, in a buffer on the stack.
const PIECE: usize = 1024;
/// The bytes in the widest vector.
const WIDEST: usize = 64;

/// Writes `text` as a JSON string, with its quotes. Each write ends on a whole character.
pub(super) fn write_string(text: &str, output: &mut dyn Write) -> io::Result<()> {
    output.write_all(b"\"")?;
    dispatch!(bukva::vector_level(), simd => write_pieces(simd, text, output))?;
    output.write_all(b"\"")
}

#[inline(always)]
fn write_pieces<S: Simd>(simd: S, mut text: &str, output: &mut dyn Write) -> io::Result<()> {
    let mut buffer = None;
    while !text.is_empty() {
        let piece;
        (piece, text) = text.split_at(text.floor_char_boundary(PIECE));
        let piece = piece.as_bytes();
        if !needs_escapes(piece) {
            output.write_all(piece)?;
            continue;
        }
        let buffer = buffer.get_or_insert([0; 2 * PIECE + WIDEST]);
        match escape_common(simd, piece, buffer) {
            Some(length) => output.write_all(&buffer[..length])?,
            None => output.write_all(&escape_any(piece))?,
        }
    }
    Ok(())
}

/// Tests arrays with no early exit, as that compiles to vector code.
#[inline(always)]
fn needs_escapes(bytes: &[u8]) -> bool {
    let any = |bytes: &[u8]| {
        bytes
            .iter()
            .fold(false, |found, &byte| found | (byte < b' ') | (byte == b'"') | (byte == b'\\'))
    };
    let (wide, rest) = bytes.as_chunks::<WIDEST>();
    let (narrow, rest) = rest.as_chunks::<16>();
    let last = bytes.last_chunk::<16>();
    wide.iter().any(|block| any(block))
        || narrow.iter().chain(last).any(|block| any(block))
        || last.is_none() && any(rest)
}

/// Escapes `piece` into `buffer` and returns the length, unless a control needs a `\u` escape.
#[inline(always)]
fn escape_common<S: Simd>(simd: S, piece: &[u8], buffer: &mut [u8]) -> Option<usize> {
    let (blocks, mut length) = (piece.chunks_exact(S::u8s::LEN), 0);
    let rest = blocks.remainder();
    for block in blocks {
        length += escape_block(simd, block, &mut buffer[length..])?;
    }
    if !rest.is_empty() {
        let mut padded = [b' '; WIDEST];
        padded[..rest.len()].copy_from_slice(rest);
        length += escape_block(simd, &padded[..S::u8s::LEN], &mut buffer[length..])?;
        length -= S::u8s::LEN - rest.len();
    }
    Some(length)
}

#[inline(always)]
fn escape_block<S: Simd>(simd: S, bytes: &[u8], buffer: &mut [u8]) -> Option<usize> {
    let block = S::u8s::from_slice(simd, bytes);
    let letters = block.simd_eq(b'\n').select(S::u8s::splat(simd, b'n'), block);
    let letters = block.simd_eq(b'\r').select(S::u8s::splat(simd, b'r'), letters);
    let letters = block.simd_eq(b'\t').select(S::u8s::splat(simd, b't'), letters);
    if letters.simd_lt(b' ').any_true() {
        return None;
    }
    // Put a backslash or a zero before each byte, and squeeze the zeros out.
    let escaped = block.simd_lt(b' ') | block.simd_eq(b'"') | block.simd_eq(b'\\');
    let prefixes = escaped.select(S::u8s::splat(simd, b'\\'), S::u8s::splat(simd, 0));
    let (low, high) = prefixes.interleave(letters);
    let mut length = 0;
    for half in [low, high] {
        let kept = !half.simd_eq(0);
        buffer[length..][..S::u8s::LEN].copy_from_slice(half.compress(kept).as_slice());
        length += kept.to_bitmask().count_ones() as usize;
    }
    Some(length)
}

fn escape_any(bytes: &[u8]) -> Vec<u8> {
    let mut json = Vec::with_capacity(2 * bytes.len());
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => json.extend([b'\\', byte]),
            b'\n' => json.extend(br"\n"),
            b'\r' => json.extend(br"\r"),
            b'\t' => json.extend(br"\t"),
            ..b' ' => {
                let digit = |value: u8| b"0123456789abcdef"[usize::from(value)];
                json.extend([b'\\', b'u', b'0', b'0', digit(byte >> 4), digit(byte & 15)]);
            }
            _ => json.push(byte),
        }
    }
    json
}

#[cfg(test)]
mod tests {
    use super::write_string;

    #[test]
    fn every_character_comes_back_from_any_place() {
        for character in ('\0'..='\u{80}').chain(['я', '😀']) {
            for padding in (0..130).chain(1015..1030) {
                let text = format!("{}{character}\"\\{}", "a".repeat(padding), "\n".repeat(2100));
                let mut json = Vec::new();
                write_string(&text, &mut json).unwrap();
                assert_eq!(serde_json::from_slice::<String>(&json).unwrap(), text);
            }
        }
    }
}
