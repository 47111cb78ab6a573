//! What `cargo xtask train site` needs. It is no stable API.

use std::path::{Path, PathBuf};

use super::holds::{self, Holds};
use super::reach::Reach;
use super::relabel::Relabelling;
use super::site::Site;
pub use super::weights::{WEIGHTS, Weights};
use super::{Converter, Destination};
use crate::Error;
use crate::tree::Tree;

/// How a conversion reads one file.
pub struct Outcome {
    /// The path from the site's root.
    pub relative: PathBuf,
    /// The likeliest text.
    pub text: String,
    /// The chance that it is right.
    pub confidence: f32,
    /// Whether it is left alone, for its own sake or for that of a file that it works with.
    pub is_held: bool,
}

/// Decides the encoding of each text file under `root`.
pub fn read(root: &Path, converter: &Converter) -> Result<Vec<Outcome>, Error> {
    let mut failures = Vec::new();
    let tree = Tree::walk(root, &converter.settings, &mut failures)?;
    let site = Site::read(tree, converter, &|_, _, _| (), &mut failures);
    failures.pop().map_or(Ok(()), Err)?;
    let own = holds::of_single_files(&site, &Reach::find(&site), converter, Destination::Copy);
    let holds = Holds::spread(&site, &Relabelling::follow(&site, &own), own);
    let outcomes = site.sources().map(|(index, source)| {
        let file = &site.tree.files[index];
        Ok(Outcome {
            relative: file.relative.clone(),
            text: source.content.with_text(&file.path, str::to_owned)?,
            confidence: source.decision.confidence,
            is_held: holds.has(index),
        })
    });
    outcomes.collect()
}
