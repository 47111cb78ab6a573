//! What each kind of damage costs, in the model's bits. `cargo xtask train mixed` fits the values.

/// The costs that the segmentation adds to the model's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Costs {
    /// Changing between UTF-8 and legacy at a line's end or a tag.
    pub switch_at_break: f32,
    /// The same between two words of a line.
    pub switch_in_line: f32,
    /// Changing from one legacy encoding to another.
    pub switch_legacy: f32,
    /// Changing to or from UTF-16.
    pub switch_utf16: f32,
    /// Supposing that a legacy document has any UTF-8 in it.
    pub any_utf8: f32,
    /// Supposing that a UTF-8 document has any legacy bytes in it.
    pub any_legacy: f32,
    /// Supposing that those are neither in a declared encoding nor in windows-1252.
    pub unusual_legacy: f32,
    /// Each legacy byte in a word that is read as UTF-8.
    pub stray: f32,
    /// A UTF-8 character that lost its end.
    pub cut: f32,
    /// More for that, if only its first byte is left.
    pub cut_to_one_byte: f32,
    /// More, if no whole character nearby has the same first byte.
    pub cut_unlike_neighbours: f32,
    /// More, if its word goes on after it.
    pub cut_inside_word: f32,
    /// More, if its first byte is all that is left of its word's start.
    pub cut_starts_word: f32,
    /// The head start of UTF-8 over legacy, when nothing is declared.
    pub lead_undeclared: f32,
    /// The same when UTF-8 is declared, even beside another encoding.
    pub lead_declared_utf8: f32,
    /// The same when only a legacy encoding is declared.
    pub lead_declared_legacy: f32,
    /// How many bits of a lead halve the chance that the other reading is right.
    pub bits_per_halving: f32,
}

#[cfg(feature = "training")]
thread_local! {
    /// The costs in force on this thread, which the trainer varies.
    pub static COSTS: std::cell::Cell<Costs> = const { std::cell::Cell::new(super::fitted::FITTED) };
}

pub(super) fn costs() -> Costs {
    #[cfg(feature = "training")]
    return COSTS.get();
    #[cfg(not(feature = "training"))]
    super::fitted::FITTED
}
