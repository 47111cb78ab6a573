//! Python's strings, read and written in place.
//!
//! A `str` is an array of one, two or four bytes a character. CPython converts that to and from
//! UTF-8 several times slower than we decode, so we fill and read the array ourselves.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::slice;

use bukva::code_points::{CodePoints, Measure, Width};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::types::string::PyStringData;

use crate::detach_if_large;

/// Makes a `str`.
pub(crate) fn to_str<'py>(py: Python<'py>, text: &CodePoints) -> PyResult<Bound<'py, PyString>> {
    let size = text.measure().characters;
    let fill = |array: Array| match array {
        Array::Ucs1(units) => text.write(units),
        Array::Ucs2(units) => text.write(units),
        Array::Ucs4(units) => text.write(units),
    };
    // SAFETY: the measure is that of the text, and `write` writes every unit or panics.
    unsafe { new_str(py, text.measure(), |array| detach_if_large(py, size, || fill(array))) }
}

/// The characters of a `str`.
pub(crate) fn characters<'a>(text: &'a Bound<PyString>) -> PyResult<PyStringData<'a>> {
    // SAFETY: PyO3 reads a C bitfield here, whose layout is the same on all the little-endian
    // platforms that we build for. The tests check it on each.
    unsafe { text.data() }
}

/// Some ASCII characters of a `str`, and the one or two characters to put in their place.
pub(crate) struct Edit {
    pub(crate) span: Range<usize>,
    pub(crate) first: char,
    pub(crate) second: Option<char>,
}

/// Applies `edits` to a `str`.
///
/// # Panics
/// If the edits are out of order or out of bounds, or one removes a character that is not ASCII.
pub(crate) fn edit<'py>(
    text: &Bound<'py, PyString>,
    edits: &[Edit],
) -> PyResult<Bound<'py, PyString>> {
    let old = characters(text)?;
    let mut characters = old.as_bytes().len() / old.value_width_bytes();
    let mut highest = match old {
        PyStringData::Ucs1(units) if units.is_ascii() => '\u{7f}',
        PyStringData::Ucs1(_) => '\u{ff}',
        PyStringData::Ucs2(_) => '\u{ffff}',
        PyStringData::Ucs4(_) => char::MAX,
    };
    for edit in edits {
        characters = characters - edit.span.len() + 1 + usize::from(edit.second.is_some());
        highest = highest.max(edit.first).max(edit.second.unwrap_or_default());
    }
    let width = match highest {
        ..='\u{7f}' => Width::Ascii,
        ..='\u{ff}' => Width::Latin1,
        ..='\u{ffff}' => Width::Ucs2,
        _ => Width::Ucs4,
    };
    let fill = |array: Array| match (old, array) {
        (PyStringData::Ucs1(old), Array::Ucs1(new)) => splice(old, edits, new, |code| code as u8),
        (PyStringData::Ucs1(old), Array::Ucs2(new)) => splice(old, edits, new, |code| code as u16),
        (PyStringData::Ucs2(old), Array::Ucs2(new)) => splice(old, edits, new, |code| code as u16),
        (PyStringData::Ucs1(old), Array::Ucs4(new)) => splice(old, edits, new, u32::from),
        (PyStringData::Ucs2(old), Array::Ucs4(new)) => splice(old, edits, new, u32::from),
        (PyStringData::Ucs4(old), Array::Ucs4(new)) => splice(old, edits, new, u32::from),
        _ => unreachable!("the new array is at least as wide as the old"),
    };
    let (py, size) = (text.py(), old.as_bytes().len());
    // SAFETY: unless it panics, `splice` writes every unit and removes only ASCII, so the widest
    // character of the old text and the edits is in the new text.
    unsafe {
        new_str(py, Measure { characters, width }, |array| {
            detach_if_large(py, size, || fill(array))
        })
    }
}

fn splice<Old: Copy + Into<u32>, New: From<Old>>(
    old: &[Old],
    edits: &[Edit],
    new: &mut [MaybeUninit<New>],
    unit: impl Fn(char) -> New,
) {
    let copy = |from: &[Old], to: &mut [MaybeUninit<New>]| {
        assert_eq!(from.len(), to.len());
        to.iter_mut().zip(from).for_each(|(to, &from)| *to = MaybeUninit::new(New::from(from)));
    };
    let (mut read, mut written) = (0, 0);
    for edit in edits {
        let (kept, removed) = (&old[read..edit.span.start], &old[edit.span.clone()]);
        assert!(removed.iter().all(|&unit| Into::<u32>::into(unit) < 0x80), "only ASCII may go");
        copy(kept, &mut new[written..][..kept.len()]);
        (read, written) = (edit.span.end, written + kept.len());
        for character in std::iter::once(edit.first).chain(edit.second) {
            new[written].write(unit(character));
            written += 1;
        }
    }
    copy(&old[read..], &mut new[written..]);
}

/// The characters of a new `str`.
enum Array<'a> {
    Ucs1(&'a mut [MaybeUninit<u8>]),
    Ucs2(&'a mut [MaybeUninit<u16>]),
    Ucs4(&'a mut [MaybeUninit<u32>]),
}

/// # Safety
/// Unless it panics, `fill` must write every element, and `width` must be the narrowest that holds
/// them: CPython takes strings of different widths to be unequal.
unsafe fn new_str<'py>(
    py: Python<'py>,
    Measure { characters, width }: Measure,
    fill: impl FnOnce(Array),
) -> PyResult<Bound<'py, PyString>> {
    let highest = match width {
        Width::Ascii => 0x7f,
        Width::Latin1 => 0xff,
        Width::Ucs2 => 0xffff,
        Width::Ucs4 => 0x10_ffff,
    };
    // SAFETY: `PyUnicode_New` gives a new `str` or null, whose data is `characters` elements of the
    // size that `highest` needs. No other code can reach it until we return.
    unsafe {
        let object =
            Bound::from_owned_ptr_or_err(py, ffi::PyUnicode_New(characters as _, highest))?;
        let data = ffi::PyUnicode_DATA(object.as_ptr());
        fill(match width {
            Width::Ascii | Width::Latin1 => {
                Array::Ucs1(slice::from_raw_parts_mut(data.cast(), characters))
            }
            Width::Ucs2 => Array::Ucs2(slice::from_raw_parts_mut(data.cast(), characters)),
            Width::Ucs4 => Array::Ucs4(slice::from_raw_parts_mut(data.cast(), characters)),
        });
        Ok(object.cast_into_unchecked())
    }
}
