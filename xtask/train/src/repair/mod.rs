//! Fits repair's weights, on damage that it makes and on good text that looks like damage.

mod damage;
mod decisions;
mod measure;
mod network;
mod pairs;
mod text;

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use bukva::training::repair::{
    ENCODINGS, Network, PairTable, READERS, Weights, has_obvious_candidate, undone,
};
use bukva::{Encoding, Misreading};
use rayon::prelude::*;
use xshell::Shell;

use crate::corpus::{self, Document, Split};
use crate::model;
use crate::random::Random;
use damage::{Damage, Garbler, Kind, pick_weighted};
use decisions::Judged;
pub use measure::{gate, report};
use pairs::Counts;
use text::{Form, Texts, is_widespread};

const FOLDER: &str = "crates/bukva/src/repair";
/// How many garbled lines, and good lines besides the corpus's, are made from each half of it.
const GARBLED_LINES: usize = 320_000;
const MADE_LINES: usize = 800_000;
/// How many other garbled lines are made, for the table of pairs.
const COUNTED_LINES: usize = 160_000;
/// How many more good lines are made, to find the few that are valid UTF-8 by chance.
const SIFTED_LINES: usize = 2_000_000;
/// How many made lines one of those counts for, and one of the corpus.
const SIFTED_LINE: f32 = 0.06;
const REAL_LINE: f32 = 8.0;
/// Lines below this peak of suspicion are not even trained on. One unknown pair stays below it.
const LOWEST_SCREEN: i32 = 6;

/// The good lines that are made, and how many of each form.
const HARD_FORMS: [(Form, usize); 13] = [
    (Form::Paragraph, 2),
    (Form::Short, 32),
    (Form::Capitals, 10),
    (Form::Typeset, 14),
    (Form::Borrowed, 10),
    (Form::Abbreviation, 6),
    (Form::Respelled, 8),
    (Form::Measurement, 3),
    (Form::Table, 3),
    (Form::LookAlike, 6),
    (Form::Letters, 4),
    (Form::Ornament, 3),
    (Form::RareWide, 2),
];

#[derive(clap::Args)]
pub struct Args {
    /// Try the new weights on these files. Each line is a label, a text and its repair, between tabs
    cases: Vec<PathBuf>,
}

pub fn train(shell: &Shell, args: &Args) -> Result<()> {
    let documents = corpus::load(shell)?;
    let documents: Vec<&Document> =
        documents.iter().filter(|document| document.split != Split::Sealed).collect();
    let halves = halves(&documents);
    let letter_pairs = model::letter_pairs(shell)?;
    let counted: Vec<(Counts, Vec<Misreading>)> =
        halves.par_iter().map(|half| count(half, &letter_pairs)).collect();
    let rarities = rarities(counted.iter().flat_map(|half| &half.1));
    // Each half is judged by the other's pairs, as new text will be by pairs that have not seen it.
    let crossed = [1, 0].map(|other| counted[other].0.table());
    let lines: Vec<Judged> = halves
        .par_iter()
        .zip(crossed)
        .flat_map(|(half, pairs)| judge(half, &unfitted(pairs, rarities)))
        .collect();
    let pairs = counted[0].0.clone().merged(&counted[1].0).table();
    let weights = Box::leak(Box::new(decisions::fit(&lines, unfitted(pairs, rarities))));
    shell.write_file(format!("{FOLDER}/pairs.bin"), weights.pairs.0)?;
    shell.write_file(format!("{FOLDER}/weights.rs"), source(weights)?)?;
    measure::review(shell, &documents, &args.cases, weights)
}

/// Weights that are enough to propose candidates.
fn unfitted(pairs: PairTable, rarities: &'static [[u8; READERS]]) -> Weights {
    let empty = Network { inputs: &[], outputs: [0.0; _], bias: 0.0 };
    Weights {
        pairs,
        rarities,
        least_suspicion: LOWEST_SCREEN,
        least_suspicion_after_utf8: 0,
        quick: empty,
        sure_score: f32::INFINITY,
        triage: empty,
        least_triage_score: f32::NEG_INFINITY,
        search: &[],
    }
}

/// Small languages go whole to one half, so that the other half stands for never having seen them.
fn halves<'a>(documents: &[&'a Document]) -> [Texts<'a>; 2] {
    const SMALL: usize = 60_000;
    let mut sizes = std::collections::HashMap::<&str, usize>::new();
    for document in documents {
        *sizes.entry(&document.language).or_default() += document.text.len();
    }
    let half_of = |document: &Document| {
        let name =
            if sizes[&*document.language] < SMALL { &document.language } else { &document.name };
        Random::seeded(&format!("half of {name}")).below(2)
    };
    [0, 1].map(|half| {
        Texts::new(documents.iter().copied().filter(|document| half_of(document) == half))
    })
}

/// Counts the pairs in good and garbled text, and lists the misreadings.
fn count(texts: &Texts, letter_pairs: &[(&str, [char; 2], f64)]) -> (Counts, Vec<Misreading>) {
    let (mut counts, mut random) = (Counts::default(), Random::seeded(texts.non_ascii[0].text));
    texts.non_ascii.iter().for_each(|line| {
        counts.add_good(line.text, if is_widespread(&line.document.language) { 3.0 } else { 1.0 })
    });
    for (form, lines) in [
        (Form::Capitals, 25_000),
        (Form::Typeset, 50_000),
        (Form::Borrowed, 10_000),
        (Form::Measurement, 4000),
        (Form::Table, 1000),
    ] {
        (0..lines).for_each(|_| counts.add_good(&texts.make(form, &mut random).0, 1.0));
    }
    counts.add_dictionary_characters();
    for &(language, pair, share) in letter_pairs {
        counts.add_letters(pair, share * if is_widespread(language) { 3.0 } else { 1.0 });
    }
    let garbler = Garbler::new(texts);
    let garble = |_| {
        let Damage { garbled, original, misreading, .. } = garbler.make(&mut random);
        counts.add_garbled(&garbled, &original);
        misreading
    };
    let misreadings = (0..COUNTED_LINES).map(garble).collect();
    (counts, misreadings)
}

/// How many bits rarer than the commonest each misreading is.
fn rarities<'a>(misreadings: impl Iterator<Item = &'a Misreading>) -> &'static [[u8; READERS]] {
    let place = |wanted| ENCODINGS.iter().position(|&known| known == wanted).expect("it is listed");
    let mut counts = vec![[1.0; READERS]; ENCODINGS.len()];
    misreadings.for_each(|each| counts[place(each.written_in)][place(each.read_as)] += 1.0);
    let most = counts.as_flattened().iter().copied().fold(0.0, f64::max);
    counts
        .iter()
        .map(|row| row.map(|count| libm::log2(most / count).round() as u8))
        .collect::<Vec<_>>()
        .leak()
}

fn judge(texts: &Texts, weights: &Weights) -> Vec<Judged> {
    let (garbler, mut random) = (Garbler::new(texts), Random::seeded(texts.non_ascii[1].text));
    let mut lines = Vec::new();
    let mut add_good = |text: &str, document: &Document, weight: f32, random: &mut Random| {
        // Now and then a good line follows a garbled one.
        let previous = random.chance(0.01).then(|| {
            garbler.misreading(
                *random.pick(&[Kind::LegacyAsWindows1252, Kind::LegacyAsOther, Kind::Partial]),
                &document.language,
                random,
            )
        });
        if let Some(mut line) = Judged::new(text, &[], previous.flatten(), weights) {
            line.weight = weight;
            lines.push(line);
        }
    };
    texts
        .non_ascii
        .iter()
        .for_each(|line| add_good(line.text, line.document, REAL_LINE, &mut random));
    for _ in 0..MADE_LINES {
        let (text, document) = texts
            .make(pick_weighted(&HARD_FORMS, &mut random).expect("there are forms"), &mut random);
        add_good(&text, document, 1.0, &mut random);
    }
    for _ in 0..SIFTED_LINES {
        let form = *random.pick(&[Form::Capitals, Form::Capitals, Form::Typeset]);
        let (text, document) = texts.make(form, &mut random);
        if has_obvious_candidate(&text) {
            add_good(&text, document, SIFTED_LINE, &mut random);
        }
    }
    for _ in 0..GARBLED_LINES {
        let damage = garbler.make(&mut random);
        let previous = match random.below(40) {
            0..8 if damage.kind < Kind::Recoded => Some(damage.misreading),
            8 => garbler.misreading(Kind::Partial, &damage.document.language, &mut random),
            _ => None,
        };
        let best = best_attainable(&damage, weights);
        let right: Vec<&str> = [&*damage.before].into_iter().chain(best.as_deref()).collect();
        lines.extend(Judged::new(&damage.garbled, &right, previous, weights));
        // The remains of lost characters must not pass for more damage.
        if let Some(best) = best.filter(|best| *best != damage.before) {
            lines.extend(Judged::new(&best, &[&damage.before], None, weights));
        }
    }
    lines
}

/// What undoing a lossy misreading gives, unless that invents characters.
fn best_attainable(damage: &Damage, weights: &Weights) -> Option<String> {
    let text = undone(&damage.garbled, damage.misreading, weights).filter(|_| damage.is_lossy)?;
    let others = || text.chars().filter(|next| !next.is_ascii());
    let invented =
        others().filter(|&next| !damage.before.contains(next) && !damage.garbled.contains(next));
    // With UTF-8 read a byte at a time, only a restored byte can be wrong, and the step says so.
    let Misreading { written_in, read_as } = damage.misreading;
    let is_in_step = written_in == Encoding::UTF_8 && read_as.is_single_byte();
    (is_in_step || invented.count() * 20 <= others().count()).then_some(text)
}

fn source(weights: &Weights) -> Result<String> {
    let Weights {
        least_suspicion, least_suspicion_after_utf8, sure_score, least_triage_score, ..
    } = weights;
    let mut source = format!(
        "//! Generated by `cargo xtask train repair`. Do not edit.

#![allow(clippy::approx_constant)]

use super::network::{{Network, Weights}};
use super::pairs::PairTable;

pub(super) static FITTED: Weights = Weights {{
    pairs: PairTable(include_bytes!(\"pairs.bin\")),
    least_suspicion: {least_suspicion},
    least_suspicion_after_utf8: {least_suspicion_after_utf8},
    sure_score: {sure_score:?},
    least_triage_score: {least_triage_score:?},\n"
    );
    writeln!(source, "    quick: {},", network_source(&weights.quick))?;
    writeln!(source, "    triage: {},", network_source(&weights.triage))?;
    let search: Vec<String> = weights.search.iter().map(network_source).collect();
    writeln!(source, "    search: &[{}],\n    rarities: &[", search.join(", "))?;
    for (row, writer) in weights.rarities.iter().zip(ENCODINGS) {
        writeln!(source, "        {row:?}, // {writer}")?;
    }
    Ok(source + "    ],\n};\n")
}

fn network_source(Network { inputs, outputs, bias }: &Network) -> String {
    let rows: Vec<String> = inputs.iter().map(|row| format!("            {row:?},\n")).collect();
    let head = format!("        bias: {bias:?},\n        outputs: {outputs:?},\n");
    format!("Network {{\n{head}        inputs: &[\n{}        ],\n    }}", rows.concat())
}
