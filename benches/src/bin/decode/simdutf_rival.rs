//! simdutf at its fastest: it writes into uninitialised memory of the greatest size that it may need,
//! as bukva does, and skips validation where bukva may.

#![allow(unsafe_code)]

/// Holds simdutf to the instruction set that `BUKVA_SIMD` holds bukva to. Call it before any thread
/// starts.
pub fn cap_level() {
    let implementation = match bukva::simd_level() {
        "scalar" => "fallback",
        "sse4" => "westmere",
        "avx2" => "haswell",
        _ => return,
    };
    // SAFETY: no other thread can be reading the environment.
    unsafe { std::env::set_var("SIMDUTF_FORCE_IMPLEMENTATION", implementation) };
}

/// The UTF-16LE of `text`.
pub fn encode(text: &str) -> Units {
    let mut units = Vec::with_capacity(text.len());
    // SAFETY: the text is valid, and each of its bytes gives a unit at most.
    unsafe {
        let count =
            simdutf::convert_valid_utf8_to_utf16le(text.as_ptr(), text.len(), units.as_mut_ptr());
        units.set_len(count);
    }
    Units(units)
}

/// The text of UTF-16LE, or nothing if that is malformed.
pub fn decode(units: &[u16]) -> String {
    let mut bytes = Vec::with_capacity(3 * units.len());
    // SAFETY: each unit gives three bytes at most, and simdutf validates them.
    unsafe {
        let count =
            simdutf::convert_utf16le_to_utf8(units.as_ptr(), units.len(), bytes.as_mut_ptr());
        bytes.set_len(count);
        String::from_utf8_unchecked(bytes)
    }
}

/// simdutf needs its units aligned, and bukva takes bytes. This way both read the same memory.
pub fn as_bytes(units: &[u16]) -> &[u8] {
    // SAFETY: any memory that is initialised can be read as bytes.
    unsafe { units.align_to().1 }
}

/// UTF-16 that can be compared with bukva's bytes.
pub struct Units(Vec<u16>);

impl PartialEq<Units> for std::borrow::Cow<'_, [u8]> {
    fn eq(&self, units: &Units) -> bool {
        **self == *as_bytes(&units.0)
    }
}
