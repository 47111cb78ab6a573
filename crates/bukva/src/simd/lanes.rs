//! Small steps that several kernels take.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

/// The most bytes that a vector holds at any level.
pub(super) const WIDEST: usize = 64;

/// Whether the level has AVX-512's whole-vector byte permutes and compression.
pub(super) const fn is_wide<S: Simd>() -> bool {
    S::u8s::LEN == WIDEST
}

/// The first vector of `bytes`, which must hold one.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, bytes: &[u8]) -> S::u8s {
    S::u8s::from_slice(simd, &bytes[..S::u8s::LEN])
}

/// The vector at `from`, for loops whose bounds the compiler cannot follow.
///
/// # Safety
/// It must be valid for reading.
#[inline(always)]
pub(super) unsafe fn load_from<S: Simd>(simd: S, from: *const u8) -> S::u8s {
    // SAFETY: the caller vouches for it.
    load(simd, unsafe { std::slice::from_raw_parts(from, S::u8s::LEN) })
}

/// Writes a vector.
///
/// # Safety
/// `to` must be valid for writing it.
#[inline(always)]
pub(super) unsafe fn store_to<S: Simd>(to: *mut u8, lanes: S::u8s) {
    // SAFETY: the caller vouches for it.
    unsafe { to.copy_from_nonoverlapping(lanes.as_slice().as_ptr(), S::u8s::LEN) };
}

/// The first vector of `bytes`, with zeros where they run out.
#[inline(always)]
pub(super) fn load_padded<S: Simd>(simd: S, bytes: &[u8]) -> S::u8s {
    if bytes.len() >= S::u8s::LEN {
        return load(simd, bytes);
    }
    #[cfg(target_arch = "x86_64")]
    if const { is_wide::<S>() } {
        // SAFETY: only the AVX-512 level is wide, and the mask leaves out every lane past `bytes`.
        let lanes: [u8; WIDEST] = unsafe {
            let present = (1 << bytes.len()) - 1;
            let lanes = std::arch::x86_64::_mm512_maskz_loadu_epi8(present, bytes.as_ptr().cast());
            std::mem::transmute(lanes)
        };
        return load(simd, &lanes);
    }
    // Copying to a buffer would stall the load that follows, so the vector is built from words.
    let Some(last_word) = bytes.len().checked_sub(8) else {
        let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        return S::u64s::from_fn(simd, |index| if index == 0 { word } else { 0 }).to_bytes();
    };
    let word = |index: usize| {
        let at = last_word.min(8 * index);
        let word = bytes[at..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word));
        word.unbounded_shr(8 * (8 * index - at) as u32)
    };
    S::u64s::from_fn(simd, word).to_bytes()
}

/// A bit for each lane that is not ASCII.
#[inline(always)]
pub(super) fn high_bits<S: Simd>(block: S::u8s) -> u64 {
    is_high::<S>(block).to_bitmask()
}

/// The lanes that are not ASCII.
#[inline(always)]
pub(super) fn is_high<S: Simd>(block: S::u8s) -> S::mask8s {
    block.cast_signed().simd_lt(0)
}

/// The lanes that continue a character in UTF-8.
#[inline(always)]
pub(super) fn is_continuation<S: Simd>(block: S::u8s) -> S::mask8s {
    block.cast_signed().simd_lt(-0x40)
}

/// Moves the lanes in `keep` to the front. What follows them is unspecified.
#[inline(always)]
pub(super) fn squeeze<S: Simd>(lanes: S::u8s, keep: S::mask8s) -> S::u8s {
    // On Zen 4 and 5 the form that fills with zeros waits for its register's last value.
    if const { is_wide::<S>() } { lanes.compress_merge(keep, lanes) } else { lanes.compress(keep) }
}

/// Interleaves the lanes, of type `U`, in the lower and in the upper half of each 16 bytes.
///
/// The level must not be wide. AVX2 can do this in half the steps of a whole interleave.
#[inline(always)]
pub(super) fn interleave_within_blocks<S: Simd, U>(a: S::u8s, b: S::u8s) -> [S::u8s; 2] {
    #[cfg(target_arch = "x86_64")]
    if const { S::u8s::LEN == 32 } {
        use std::arch::x86_64::*;
        let simd = a.token();
        // SAFETY: only the AVX2 level has vectors of this size.
        let [low, high]: [[u8; 32]; 2] = unsafe {
            let (a, b) = (a.as_slice().as_ptr(), b.as_slice().as_ptr());
            let (a, b) = (_mm256_loadu_si256(a.cast()), _mm256_loadu_si256(b.cast()));
            std::mem::transmute(match size_of::<U>() {
                1 => [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)],
                _ => [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)],
            })
        };
        return [load(simd, &low), load(simd, &high)];
    }
    if size_of::<U>() == 1 {
        return a.interleave(b).into();
    }
    let (low, high) = a.bitcast::<S::u16s>().interleave(b.bitcast::<S::u16s>());
    [low.to_bytes(), high.to_bytes()]
}

/// Looks the low four bits of each lane up in a table of 16 bytes.
#[inline(always)]
pub(super) fn look_up_low_nibbles<S: Simd>(table: &[u8], block: S::u8s) -> S::u8s {
    let table = S::u8s::block_splat(u8x16::from_slice(block.token(), &table[..16]));
    if const { is_wide::<S>() } {
        // This permute ignores the top two bits anyway, so the mask costs nothing.
        return table.swizzle_dyn(block & 0x3F);
    }
    table.swizzle_dyn_within_blocks(block & 0xF)
}

/// Looks the high four bits of each lane up in a table of 16 bytes.
#[inline(always)]
pub(super) fn look_up_high_nibbles<S: Simd>(table: &[u8], block: S::u8s) -> S::u8s {
    look_up_low_nibbles::<S>(table, (block.bitcast::<S::u16s>() >> 4).to_bytes())
}

/// How far ahead a first pass asks for its input. Half of this is too little for main memory.
pub(super) const READ_AHEAD: usize = 4096;

/// Asks for the memory `distance` past the start of `bytes`, which need not exist.
#[inline(always)]
pub(super) fn prefetch(bytes: &[u8], distance: usize) {
    let address = bytes.as_ptr().wrapping_add(distance);
    // SAFETY: SSE is part of x86-64, and a prefetch cannot fault.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    let _ = address;
}
