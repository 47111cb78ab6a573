//! How much each kind of evidence counts. `cargo xtask train site` fits the values.

/// Weights are in bits: a clue of `n` makes its encoding 2^n times as likely.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// A label for the file that its bytes do not refute: its declaration, a header, a page that
    /// uses it, or a value in its code.
    pub claim: f32,
    /// A declaration, where a header names another encoding.
    pub contradicted_declaration: f32,
    /// A declaration that is often false in its folder.
    pub discredited_declaration: f32,
    /// The share of a folder's files that must refute a declaration to discredit it.
    pub discrediting_share: f32,
    /// The encoding that the user gives for the whole folder. It also settles any doubt that is left.
    pub user: f32,
    /// A page that uses the file, if the page is all ASCII or the file has only comments.
    pub weak_loader: f32,
    /// Markup in one of the file's strings.
    pub printed_markup: f32,
    /// One neighbour. Each doubling of them adds a bit.
    pub neighbour: f32,
    /// The most that neighbours add up to.
    pub all_neighbours: f32,
    /// What a file in another folder counts for, where one in the same folder counts for 1.
    pub distant_share: f32,
    /// One word that files in that encoding have too.
    pub shared_word: f32,
    /// The most that such words add up to.
    pub all_shared_words: f32,
    /// Against an encoding that browsers lack, for code or a style sheet.
    pub dos_in_code: f32,
    /// The total from which an encoding has to be refuted, before a file is read in another.
    pub usual_encoding: f32,
    /// The odds on the right text from which a file is rewritten.
    pub threshold: f32,
}

/// The weights in force, which the trainer varies.
#[cfg(feature = "training")]
pub static WEIGHTS: std::sync::RwLock<Weights> = std::sync::RwLock::new(super::fitted::FITTED);

pub(super) fn weights() -> Weights {
    #[cfg(feature = "training")]
    return *WEIGHTS.read().expect("no thread panics");
    #[cfg(not(feature = "training"))]
    super::fitted::FITTED
}

/// The threshold as a chance.
pub(super) fn least_confidence() -> f32 {
    1.0 / (1.0 + (-weights().threshold).exp2())
}
