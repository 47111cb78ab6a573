//! Measures repair: how much damage it mends, how much good text it changes, and its calibration.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bukva::Repair;
use bukva::training::repair::{Weights, repair_with};
use rayon::prelude::*;
use xshell::Shell;

use super::HARD_FORMS;
use super::damage::{Garbler, Kind};
use super::text::{Form, Texts};
use crate::corpus::{self, Document, Split};
use crate::random::Random;

type Mend<'a> = &'a (dyn Fn(&str) -> Repair + Sync);

/// How many of some cases count.
#[derive(Clone, Copy, Default)]
struct Share {
    count: usize,
    total: usize,
}

impl Share {
    fn add(&mut self, counts: bool) {
        (self.count, self.total) = (self.count + usize::from(counts), self.total + 1);
    }

    fn percent(self) -> f64 {
        100.0 * self.count as f64 / self.total as f64
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} of {} ({:.2}%)", self.count, self.total, self.percent())
    }
}

#[derive(Default)]
struct Figures {
    /// Good lines that change. `Plain` has every line of the documents that is not ASCII.
    changed: BTreeMap<Form, Share>,
    /// Garbled lines that come back exactly.
    mended: BTreeMap<Kind, Share>,
    /// Of the repairs to lines that lost no byte, those that are right, by least confidence.
    right: BTreeMap<u32, Share>,
    /// The good lines that change, and some garbled ones that are not mended.
    misses: String,
}

impl Figures {
    /// Makes `size` garbled lines, and a fifth as many good ones of each hard form.
    fn measure(texts: &Texts, size: usize, mend: Mend) -> Result<Self> {
        let (mut figures, mut random) = (Self::default(), Random::seeded("measuring repair"));
        let plain =
            texts.non_ascii.iter().map(|line| (Form::Plain, line.text.to_owned(), line.document));
        let forms = HARD_FORMS.iter().flat_map(|&(form, _)| std::iter::repeat_n(form, size / 5));
        let made = forms
            .map(|form| (form, texts.make(form, &mut random)))
            .map(|(form, made)| (form, made.0, made.1));
        let good: Vec<_> = plain.chain(made).collect();
        let repairs: Vec<Repair> = good.par_iter().map(|(_, text, _)| mend(text)).collect();
        for ((form, text, document), repair) in good.iter().zip(repairs) {
            figures.changed.entry(*form).or_default().add(!repair.steps.is_empty());
            for step in repair.steps.iter().take(1) {
                let (old, new) = (&text[step.span.clone()], &repair.text[step.mended.clone()]);
                let (language, genre, confidence) =
                    (&document.language, document.genre, step.confidence);
                writeln!(
                    figures.misses,
                    "{form:?}\t{language} {genre:?}\t{confidence:.2}\t{old:?} -> {new:?}\t{step}\t{text}"
                )?;
            }
        }
        let garbler = Garbler::new(texts);
        let damages: Vec<_> = (0..size).map(|_| garbler.make(&mut random)).collect();
        let repairs: Vec<Repair> = damages.par_iter().map(|damage| mend(&damage.garbled)).collect();
        for (damage, repair) in damages.iter().zip(repairs) {
            let (kind, is_right) = (damage.kind, repair.text == damage.original);
            if matches!(kind, Kind::Cut | Kind::Stray)
                || damage.is_lossy && kind <= Kind::LegacyAsOther
            {
                continue;
            }
            figures.mended.entry(kind).or_default().add(is_right);
            let confidence = repair.steps.iter().map(|step| step.confidence).reduce(f32::min);
            if let Some(confidence) = confidence.filter(|_| !damage.is_lossy) {
                let band =
                    [99, 90, 70, 50].into_iter().find(|&least| confidence * 100.0 >= least as f32);
                figures.right.entry(band.unwrap_or(0)).or_default().add(is_right);
            }
            if !is_right {
                writeln!(
                    figures.misses,
                    "{kind:?}\t{}\t{:?} -> {:?}\t{:?}",
                    damage.misreading, damage.garbled, repair.text, damage.original
                )?;
            }
        }
        Ok(figures)
    }

    fn print(&self) {
        self.changed.iter().for_each(|(form, share)| println!("good, {form:?}: {share} changed"));
        self.mended.iter().for_each(|(kind, share)| println!("garbled, {kind:?}: {share} mended"));
        self.right
            .iter()
            .for_each(|(least, share)| println!("confidence from {least}%: {share} right"));
    }
}

/// Prints figures for the text that the `weights` were fitted to and for the files of `cases`, and
/// writes the misses to a file.
pub fn review(
    shell: &Shell,
    documents: &[&Document],
    cases: &[PathBuf],
    weights: &'static Weights,
) -> Result<()> {
    const MISSES: &str = "target/repair-misses.tsv";
    let texts = Texts::new(documents.iter().copied());
    let mut figures = Figures::measure(&texts, 20_000, &|text| repair_with(text, weights))?;
    figures.print();
    println!("{} lines set aside as garbled already", texts.set_aside);
    let mut shares: BTreeMap<String, Share> = BTreeMap::new();
    for path in cases {
        for case in shell.read_file(path)?.lines() {
            let [label, text, right] = case
                .split('\t')
                .collect::<Vec<_>>()
                .try_into()
                .ok()
                .with_context(|| format!("not three fields: {case:?}"))?;
            let got = repair_with(text, weights).text;
            shares.entry(label.into()).or_default().add(got == right);
            if got != right {
                writeln!(figures.misses, "{label}\t{text:?} -> {got:?}\t{right:?}")?;
            }
        }
    }
    shares.iter().for_each(|(label, share)| println!("{label}: {share} right"));
    println!("The misses are in {MISSES}");
    Ok(shell.write_file(MISSES, figures.misses)?)
}

fn sealed(documents: &[Document]) -> Texts<'_> {
    Texts::new(documents.iter().filter(|document| document.split == Split::Sealed))
}

/// Prints the library's figures on the sealed set.
pub fn report(shell: &Shell) -> Result<()> {
    let documents = corpus::load(shell)?;
    let sealed_lines = documents
        .iter()
        .filter(|document| document.split == Split::Sealed)
        .map(|document| document.text.lines().count());
    println!("{} lines, with those in ASCII", sealed_lines.sum::<usize>());
    let texts = sealed(&documents);
    println!("{} lines set aside as garbled already", texts.set_aside);
    Figures::measure(&texts, 30_000, &bukva::repair)?.print();
    Ok(())
}

/// Fails if the library has got worse on a small sample of the sealed set.
pub fn gate(shell: &Shell) -> Result<()> {
    let documents = corpus::sample(shell)?;
    let figures = Figures::measure(&sealed(&documents), 5000, &bukva::repair)?;
    figures.print();
    for (form, changed) in figures.changed {
        let most = if form == Form::Plain { 0.02 } else { 0.5 };
        ensure!(changed.percent() <= most, "repair changes good text ({form:?}): {changed}");
    }
    for (kind, mended) in figures.mended {
        let least = match kind {
            Kind::Utf8AsWindows1252 => 98.0,
            Kind::Utf8AsOther | Kind::Controls => 94.0,
            Kind::FlattenedSpace | Kind::Chain | Kind::Partial => 80.0,
            Kind::LegacyAsWindows1252 | Kind::Name => 73.0,
            Kind::LegacyAsOther => 65.0,
            Kind::LostBytes | Kind::Recoded | Kind::Cut | Kind::Stray => 35.0,
        };
        ensure!(mended.percent() >= least, "repair mends too little ({kind:?}): {mended}");
    }
    let sure = figures.right[&99];
    ensure!(sure.percent() >= 99.0, "repair is too sure of itself: {sure} right");
    Ok(())
}
