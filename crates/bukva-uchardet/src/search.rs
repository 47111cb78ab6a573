//! Searches of undecoded bytes. One that goes a byte at a time takes longer than the guess.

/// The position of the first byte that `is_wanted`.
pub(crate) fn find(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    const STEP: usize = 64;
    // With no early exit, the compiler tests a whole step at once.
    let has_none =
        |step: &&[u8; STEP]| !step.iter().fold(false, |any, &byte| any | is_wanted(byte));
    let skipped = STEP * bytes.as_chunks().0.iter().take_while(has_none).count();
    Some(skipped + bytes[skipped..].iter().position(|&byte| is_wanted(byte))?)
}

/// The two-byte codes whose first byte `is_wanted`, in text where each byte above ASCII is part of
/// one. A `shift` is the exception: it stands before a code, on its own.
pub(crate) fn pairs(
    mut bytes: &[u8],
    shift: Option<u8>,
    is_wanted: impl Fn(u8) -> bool,
) -> impl Iterator<Item = u16> {
    std::iter::from_fn(move || {
        loop {
            let (before, rest) = bytes.split_at(find(bytes, &is_wanted)?);
            // `bytes` start with a character, and an ASCII byte always ends one.
            let run = before.iter().rev().take_while(|byte| !byte.is_ascii());
            if run.filter(|&&byte| Some(byte) != shift).count() % 2 == 0 {
                bytes = rest.get(2..).unwrap_or_default();
                return Some(u16::from_be_bytes([rest[0], rest.get(1).copied().unwrap_or(0)]));
            }
            bytes = &rest[1..];
        }
    })
}

#[test]
fn a_wanted_byte_counts_only_where_a_character_starts() {
    let text = b"\xb0\xad\xad\xa1\xad\xad \xb0\x41\xad\xa2\x8f\xb0\xad\xad\xa3\xb0\xad\xad";
    for padding in 0..100 {
        let bytes = [&b"\xb0\xa1".repeat(padding)[..], text].concat();
        let found = Vec::from_iter(pairs(&bytes, Some(0x8f), |lead| lead == 0xad));
        assert_eq!(found, [0xada1, 0xadad, 0xada2, 0xada3, 0xad00], "{padding}");
    }
}
