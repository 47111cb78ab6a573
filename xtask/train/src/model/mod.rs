//! Counts the tables in `crates/bukva/src/model/data`, the same bytes on every run.

mod bigrams;
mod bytes;
mod characters;
mod counts;
mod estimate;
mod kinds;
mod languages;
mod pairs;
mod rows;
mod signs;
mod table;

use anyhow::{Result, ensure};
use bukva::training::schema::language::LANGUAGES;
use xshell::Shell;

use crate::corpus::{self, Document, Split};
pub use languages::{is_misread, lanes_of};
use signs::Signs;

const SIZE_LIMIT: usize = 3_000_000;

fn training_documents(shell: &Shell) -> Result<Vec<Document>> {
    let mut documents = corpus::load(shell)?;
    documents.retain(|document| document.split == Split::Training && !is_misread(document));
    Ok(documents)
}

/// Each pair of small letters in each language, with its share of that language's letters. A space
/// stands for the edge of a word.
pub fn letter_pairs(shell: &Shell) -> Result<Vec<(&'static str, [char; 2], f64)>> {
    let languages = languages::count(shell, &training_documents(shell)?)?;
    let pairs = LANGUAGES.iter().zip(&languages).flat_map(|(language, counts)| {
        let total = counts.total();
        counts.0.iter().filter_map(move |(gram, count)| {
            let pair = <[char; 2]>::try_from(gram.letters()).ok()?;
            Some((language.tag, pair.map(|symbol| symbol.max(' ')), count / total))
        })
    });
    Ok(pairs.collect())
}

pub fn run(shell: &Shell) -> Result<()> {
    let documents = training_documents(shell)?;
    let signs = Signs::count(&documents);
    let languages = languages::count(shell, &documents)?;

    let (blocks, records) = characters::tables(|character| signs.record(character));
    let rows = rows::rows(&languages, &signs);
    let (ascii_index, ascii_rows) = table::ascii(&rows)?;
    let ngrams = table::hashed(&rows)?;
    let (before, after) = pairs::tables(&languages, &signs);
    let files = [
        ("character-blocks", blocks),
        ("character-records", records),
        ("transitions", signs.transitions()),
        ("ascii-index", ascii_index),
        ("ascii-rows", ascii_rows),
        ("ngram-pilots", ngrams.pilots),
        ("ngram-slots", ngrams.slots),
        ("ngram-rows", ngrams.rows),
        ("pairs-before", before),
        ("pairs-after", after),
        ("byte-characters", bytes::characters()),
        ("byte-differences", bytes::differences()),
    ];
    let size: usize = files.iter().map(|(_, data)| data.len()).sum();
    ensure!(size < SIZE_LIMIT, "the model takes {size} bytes; the limit is {SIZE_LIMIT}");
    for (name, data) in files {
        eprintln!("{:>9} {name}.bin", data.len());
        shell.write_file(format!("crates/bukva/src/model/data/{name}.bin"), data)?;
    }
    eprintln!("{size:>9} in all");
    Ok(())
}
