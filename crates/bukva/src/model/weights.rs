//! The numbers of the scorer and the detector that are fitted, not counted.

use super::FITTED;

macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Each is in quarter bits unless it says otherwise. `cargo xtask train` fits them all.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Weights { $($(#[$doc])* pub $name: i16,)* }

        #[cfg(feature = "training")]
        impl Weights {
            /// Each weight with its name.
            pub fn named(&mut self) -> Vec<(&'static str, &mut i16)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

weights! {
    /// Taking a word from another language: a name, a loan or a quotation.
    foreign_word,
    /// The same for a word in ASCII, which texts in every language are full of.
    foreign_ascii_word,
    /// Taken off a text's first sign, as files that are not ASCII have more signs than text at large.
    sign_allowance,
    /// The most that a sign's rarity costs once the text has used it.
    familiar_sign,

    /// How far behind the leader's byte pairs an encoding may be and still be tried.
    shortlist_margin,
    /// The same in markup, where time counts for more.
    shortlist_margin_in_markup,
    /// How far behind the leader an encoding drops out while words are read.
    dropout_margin,
    /// A smaller lead than this calls for the evidence of the words around.
    close_lead,

    /// The most that one word counts against an encoding, since any word may be corrupt.
    worst_word,
    /// How much more for each of its non-ASCII bytes.
    worst_byte,
    /// Supposing that a byte which the encoding does not have is a stray.
    stray_byte,
    /// In 64ths, how much less a word counts for each time that its bytes have been seen before.
    repeat_discount,
    /// The most that English words around count against another language.
    english_surroundings,
    /// The same for words in any other language.
    other_surroundings,
    /// Writing a language in an encoding that was not made for it.
    unusual_pairing,

    /// Supposing that the bytes are text in none of the encodings.
    unknown,
    /// What each word then costs,
    unknown_word,
    /// each of its ASCII letters,
    unknown_ascii_letter,
    /// each of its digits and ASCII signs,
    unknown_ascii_sign,
    /// and each of its other bytes.
    unknown_byte,
    /// How much cheaper a reading must be to be twice as likely. The model's own odds are too bold.
    doubling,

    /// The head start of a declared encoding.
    trust,
    /// The same for windows-1252, which servers and editors declare without being told to.
    trust_in_default,
    /// How much more for each other source that agrees: a header, a meta or the page's `lang`.
    trust_in_agreement,
    /// How much more than unknown bytes a challenger's words may cost in all,
    challenger_allowance,
    /// and each.
    challenger_word,
}

impl Default for &Weights {
    fn default() -> Self {
        &FITTED
    }
}
