//! Text whose units are code points already, straight to an array of them.
//!
//! The compiler vectorises these loops. Dispatching only lets it use the level's instructions.

use std::mem::MaybeUninit;

use super::widen::{Unit, Width};
use super::{ByteOrder, dispatch};

/// The narrowest array element that holds the characters of UTF-16, unless it has a surrogate.
pub(crate) fn ucs2_width(units: &[[u8; 2]], order: ByteOrder) -> Option<Width> {
    let (bits, nearest) = dispatch!(simd => extremes(units, order), else extremes(units, order));
    match bits {
        _ if nearest < 0x800 => None,
        ..0x80 => Some(Width::Ascii),
        0x80..0x100 => Some(Width::Latin1),
        0x100.. => Some(Width::Ucs2),
    }
}

/// The units or-ed together, and the least distance from the first surrogate up to any.
#[inline(always)]
fn extremes(units: &[[u8; 2]], order: ByteOrder) -> (u16, u16) {
    let (mut bits, mut nearest) = (0, u16::MAX);
    for &unit in units {
        let unit = order.read(unit);
        (bits, nearest) = (bits | unit, nearest.min(unit.wrapping_sub(0xd800)));
    }
    (bits, nearest)
}

/// Initialises each of `units` with its unit of UTF-16.
pub(crate) fn widen_ucs2<U: Unit>(
    pairs: &[[u8; 2]],
    order: ByteOrder,
    units: &mut [MaybeUninit<U>],
) {
    match order {
        ByteOrder::Little => {
            copy_units(pairs, |it| U::truncate(u16::from_le_bytes(it).into()), units)
        }
        ByteOrder::Big => copy_units(pairs, |it| U::truncate(u16::from_be_bytes(it).into()), units),
    }
}

/// Initialises each of `units` with what `convert` makes of its item.
pub(crate) fn copy_units<T: Copy, U>(
    items: &[T],
    convert: impl Fn(T) -> U,
    units: &mut [MaybeUninit<U>],
) {
    assert_eq!(items.len(), units.len(), "one unit for each item");
    dispatch!(simd => copy(items, convert, units), else copy(items, convert, units))
}

#[inline(always)]
fn copy<T: Copy, U>(items: &[T], convert: impl Fn(T) -> U, units: &mut [MaybeUninit<U>]) {
    for (unit, &item) in units.iter_mut().zip(items) {
        unit.write(convert(item));
    }
}
