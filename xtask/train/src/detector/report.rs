//! Measures the whole library, as users call it, on files made from the sealed or the tuning set.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use bukva::training::schema::legacy::Legacy;
use bukva::{Encoding, Sniffer, Verdict};
use rayon::prelude::*;
use serde_json::json;
use xshell::Shell;

use super::cases::{Case, Generator, Shape};
use crate::corpus::{self, Split};

const CASES: usize = 40_000;
const CASES_IN_GATE: usize = 6_000;
const SURE: f32 = 0.99;

/// The figures that the gate holds the library to, in percent. Each is a little under today's.
const FLOORS: [(&str, f64); 7] = [
    (WHOLE_FILES, 98.5),
    (SHORT_TEXTS, 92.0),
    (SURE_ANSWERS, 99.8),
    (EVERY_PAIRING, 96.5),
    (NOISE, 95.0),
    (TRUE_DECLARATIONS, 99.9),
    (FALSE_DECLARATIONS, 97.0),
];
const WHOLE_FILES: &str = "Whole files";
const SHORT_TEXTS: &str = "A line or less";
const SURE_ANSWERS: &str = "Answers at 0.99 or more";
const EVERY_PAIRING: &str = "Prose in every pairing of language and encoding";
const NOISE: &str = "Noise, under 0.5";
const TRUE_DECLARATIONS: &str = "True declarations that stand";
const FALSE_DECLARATIONS: &str = "False windows-1252 on pages, mended";

#[derive(clap::Args)]
pub struct Args {
    /// Use the tuning set, and list its misses. Those of the sealed set are never shown
    #[arg(long)]
    tuning: bool,
}

/// For each figure, the right answers and all the answers.
#[derive(Default)]
struct Figures(BTreeMap<String, [usize; 2]>);

impl Figures {
    fn count(&mut self, name: &str, is_right: bool) {
        let [right, all] = self.0.entry(name.to_owned()).or_default();
        (*right, *all) = (*right + usize::from(is_right), *all + 1);
    }

    fn percent(&self, name: &str) -> f64 {
        self.0.get(name).map_or(0.0, |&[right, all]| 100.0 * right as f64 / all as f64)
    }

    fn print(&self) {
        println!("| Figure | Cases | % |\n| --- | ---: | ---: |");
        for (name, [_, all]) in &self.0 {
            println!("| {name} | {all} | {:.3} |", self.percent(name));
        }
    }
}

/// Prints the figures, and writes the cases with bukva's answers for `cargo xtask bench accuracy`.
pub fn run(shell: &Shell, args: &Args) -> Result<()> {
    let documents = corpus::load(shell)?;
    let split = if args.tuning { Split::Tuning } else { Split::Sealed };
    let (figures, answers) = measure(&mut Generator::new(&documents, split), CASES, args.tuning);
    figures.print();
    if !args.tuning {
        shell.write_file("target/train/answers.jsonl", answers)?;
    }
    Ok(())
}

/// Fails if a figure on a small sample of the sealed set has fallen.
pub fn gate(shell: &Shell) -> Result<()> {
    let documents = corpus::sample(shell)?;
    let (figures, _) =
        measure(&mut Generator::new(&documents, Split::Sealed), CASES_IN_GATE, false);
    figures.print();
    for (name, floor) in FLOORS {
        ensure!(figures.percent(name) >= floor, "{name}: under {floor}%");
    }
    Ok(())
}

fn measure(generator: &mut Generator, count: usize, lists_misses: bool) -> (Figures, String) {
    let (mut figures, mut answers) = (Figures::default(), String::new());
    let mut check = |name: &str, case: &Case, verdict: &Verdict| {
        let is_right = is_right(case, verdict);
        figures.count(name, is_right);
        if lists_misses && !is_right {
            list_miss(name, case, verdict);
        }
    };
    let (cases, pairings) =
        (generator.draw(count, |_| true), generator.every_pairing(count / 2000));
    let sniff_all = |cases: &[Case], declared: &(dyn Fn(&Case) -> Option<Encoding> + Sync)| {
        cases.par_iter().map(|case| sniff(case, declared(case))).collect::<Vec<_>>()
    };
    let (noise, cases): (Vec<_>, Vec<_>) =
        cases.into_iter().partition(|case| case.shape == Shape::Noise);
    for (case, verdict) in cases.iter().zip(sniff_all(&cases, &|_| None)) {
        check(if case.shape.is_whole_file() { WHOLE_FILES } else { SHORT_TEXTS }, case, &verdict);
        if verdict.confidence >= SURE {
            check(SURE_ANSWERS, case, &verdict);
        }
        let hex: String = case.bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let answer = json!({
            "shape": format!("{:?}", case.shape),
            "hex": hex,
            "encoding": case.encoding.encoding().name(),
            "right": is_right(case, &verdict),
            "confidence": verdict.confidence,
        });
        answers += &format!("{answer}\n");
    }
    for (case, verdict) in pairings.iter().zip(sniff_all(&pairings, &|_| None)) {
        check(EVERY_PAIRING, case, &verdict);
    }
    for (case, verdict) in
        cases.iter().zip(sniff_all(&cases, &|case| Some(case.encoding.encoding())))
    {
        check(TRUE_DECLARATIONS, case, &verdict);
    }
    let mut pages = cases;
    pages.retain(|case| case.shape == Shape::Page && !case.is_read_by(Legacy::Windows1252));
    for (case, verdict) in pages.iter().zip(sniff_all(&pages, &|_| Some(Encoding::WINDOWS_1252))) {
        check(FALSE_DECLARATIONS, case, &verdict);
    }
    for verdict in sniff_all(&noise, &|_| None) {
        figures.count(NOISE, verdict.confidence < 0.5);
    }
    (figures, answers)
}

fn sniff(case: &Case, declared: Option<Encoding>) -> Verdict {
    let media_type = if case.shape == Shape::Page { "text/html" } else { "text/plain" };
    let charset = declared.map(|encoding| format!("; charset={encoding}")).unwrap_or_default();
    Sniffer::new().content_type(format!("{media_type}{charset}")).sniff(&case.bytes)
}

fn is_right(case: &Case, verdict: &Verdict) -> bool {
    Legacy::of(verdict.encoding).is_some_and(|encoding| case.is_read_by(encoding))
}

fn list_miss(name: &str, case: &Case, verdict: &Verdict) {
    let (meant, read) = (case.encoding.encoding(), verdict.encoding);
    let words =
        case.bytes.split(|&byte| byte <= b' ').map(|word| (meant.decode(word), read.decode(word)));
    let misread =
        words.filter(|(meant, read)| meant != read).map(|(meant, read)| format!("{meant}→{read}"));
    let misread: String = misread.take(4).collect::<Vec<_>>().join(" ").chars().take(70).collect();
    let Case { shape, language, .. } = case;
    eprintln!(
        "{name}: {shape:?} {language} {meant} as {read} {:.3} {misread:?}",
        verdict.confidence
    );
}
