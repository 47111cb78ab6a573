//! UTF-16 with no surrogate, whose units are code points already, straight to an array of them.

use std::mem::MaybeUninit;

use fearless_simd::prelude::*;

use super::lanes::{WIDEST, high_bits, load, load_padded, prefetch};
use super::widen::{Unit, store};
use super::{ByteOrder, Width, dispatch};

/// The narrowest array element that holds the characters of UTF-16, unless it has a surrogate.
pub(crate) fn ucs2_width(pairs: &[[u8; 2]], order: ByteOrder) -> Option<Width> {
    dispatch!(simd => width_vector(simd, pairs.as_flattened(), order), else width_plain(pairs, order))
}

fn width_plain(pairs: &[[u8; 2]], order: ByteOrder) -> Option<Width> {
    let mut units = pairs.iter().map(|&pair| order.read(pair));
    Some(
        match units.try_fold(0, |bits, unit| (unit & 0xf800 != 0xd800).then_some(bits | unit))? {
            ..0x80 => Width::Ascii,
            0x80..0x100 => Width::Latin1,
            0x100.. => Width::Ucs2,
        },
    )
}

#[inline(always)]
fn width_vector<S: Simd>(simd: S, bytes: &[u8], order: ByteOrder) -> Option<Width> {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    let blocks = bytes.chunks_exact(S::u8s::LEN);
    let mut bits = load_padded(simd, blocks.remainder());
    // Below 8 in each lane that has had a byte from 0xD8 to 0xDF.
    let mut nearest = bits ^ 0xd8;
    for block in blocks {
        prefetch(block, 2048);
        let block = load(simd, block);
        (bits, nearest) = (bits | block, nearest.min(block ^ 0xd8));
    }
    let high_lanes = if order == ByteOrder::Big { EVEN } else { !EVEN };
    if nearest.simd_lt(8).to_bitmask() & high_lanes != 0 {
        None
    } else if bits.simd_ne(0).to_bitmask() & high_lanes != 0 {
        Some(Width::Ucs2)
    } else {
        Some(if high_bits::<S>(bits) == 0 { Width::Ascii } else { Width::Latin1 })
    }
}

/// Initialises each of `units` with its unit of UTF-16.
pub(crate) fn widen_ucs2<U: Unit>(
    pairs: &[[u8; 2]],
    order: ByteOrder,
    units: &mut [MaybeUninit<U>],
) {
    assert_eq!(pairs.len(), units.len(), "one unit for each pair");
    dispatch!(simd => widen_vector(simd, pairs, order, units), else widen_plain(pairs, order, units))
}

fn widen_plain<U: Unit>(pairs: &[[u8; 2]], order: ByteOrder, units: &mut [MaybeUninit<U>]) {
    for (unit, &pair) in units.iter_mut().zip(pairs) {
        unit.write(U::truncate(order.read(pair).into()));
    }
}

#[inline(always)]
fn widen_vector<S: Simd, U: Unit>(
    simd: S,
    pairs: &[[u8; 2]],
    order: ByteOrder,
    units: &mut [MaybeUninit<U>],
) {
    let width = S::u8s::LEN;
    let (whole, rest) = units.split_at_mut(pairs.len() / width * width);
    let mut room = [MaybeUninit::uninit(); WIDEST];
    store::<S, U>(planes(simd, &pairs[whole.len()..], order), &mut room);
    rest.copy_from_slice(&room[..rest.len()]);
    for (block, room) in pairs.chunks_exact(width).zip(whole.chunks_exact_mut(width)) {
        store::<S, U>(planes(simd, block, order), room);
    }
}

/// The low, middle and high bytes of the first code points of `pairs`.
#[inline(always)]
fn planes<S: Simd>(simd: S, pairs: &[[u8; 2]], order: ByteOrder) -> [S::u8s; 3] {
    let (high, low) = order.split(simd, pairs);
    [low, high, S::u8s::splat(simd, 0)]
}
