//! Detection on undeclared legacy pages, against CED and chardetng.

use anyhow::Result;
use bukva::{Encoding, Sniffer};
use bukva_bench::{Options, Pages, Table, handbook, rivals};

/// The row that has all the user's pages, in many encodings.
const ALL: &str = "all legacy";

fn main() -> Result<()> {
    let options = Options::from_args();
    let mut groups = options.own_pages()?;
    groups.retain(|group| is_legacy(group.encoding));
    groups.iter_mut().flat_map(|group| &mut group.pages).for_each(|page| blank_labels(page));
    if let Some(first) = groups.first() {
        let pages = groups.iter().flat_map(|group| group.pages.clone()).collect();
        groups.insert(0, Pages { name: ALL.into(), encoding: first.encoding, pages });
    }
    groups.retain(|group| options.wants(&group.name));
    for language in handbook() {
        for &encoding in language.legacy {
            if options.wants(&format!("{} {encoding}", language.locale)) {
                groups.push(language.undeclared(encoding)?);
            }
        }
    }
    for (title, race) in [
        ("Sniffing an undeclared page", sniff as fn(&Options, &mut Table, &Pages)),
        ("Sniffing, against chardetng", sniff_beside_chardetng),
        ("Ranking candidates, with their languages", rank),
        ("Decoding an undeclared page", decode),
        ("Checking a true header", check),
    ] {
        let mut table = Table::new(title);
        groups.iter().for_each(|pages| race(&options, &mut table, pages));
        table.finish();
    }
    Ok(())
}

fn is_legacy(encoding: Encoding) -> bool {
    encoding.is_ascii_compatible() && encoding != Encoding::UTF_8
}

/// Puts spaces in the place of each label that the page declares.
fn blank_labels(page: &mut [u8]) {
    while let Some(claim) =
        Sniffer::new().claims(page).iter().find(|claim| claim.encoding.is_some())
        && let Some(offset) = claim.offset
        && let label @ [_, ..] = claim.label.trim().as_bytes()
        && let Some(at) =
            page[offset..].windows(label.len()).position(|word| word.eq_ignore_ascii_case(label))
    {
        page[offset + at..][..label.len()].fill(b' ');
    }
}

fn sniff(options: &Options, table: &mut Table, pages: &Pages) {
    let sniffer = Sniffer::new();
    let race = options
        .race(&pages.pages, pages.bytes())
        .enter("bukva", |page| sniffer.sniff(page))
        .enter("CED", |page| rivals::ced(page));
    table.row(&pages.name, &race.run());
}

/// A race of its own, as chardetng's long turns leave the caches cold for whoever comes next.
fn sniff_beside_chardetng(options: &Options, table: &mut Table, pages: &Pages) {
    let sniffer = Sniffer::new();
    let race = options
        .race(&pages.pages, pages.bytes())
        .enter("bukva", |page| sniffer.sniff(page))
        .enter("chardetng", |page| rivals::chardetng(page));
    table.row(&pages.name, &race.run());
}

fn rank(options: &Options, table: &mut Table, pages: &Pages) {
    let race = options
        .race(&pages.pages, pages.bytes())
        .enter("bukva", |page| bukva::detect(page))
        .enter("CED", |page| rivals::ced(page));
    table.row(&pages.name, &race.run());
}

fn decode(options: &Options, table: &mut Table, pages: &Pages) {
    let race = options
        .race(&pages.pages, pages.bytes())
        .enter("bukva", |page| bukva::decode(page))
        .enter("CED, encoding_rs", |page| rivals::ced(page).decode(page));
    table.row(&pages.name, &race.run());
}

fn check(options: &Options, table: &mut Table, pages: &Pages) {
    if pages.name == ALL {
        return;
    }
    let told = Sniffer::new().content_type(format!("text/html; charset={}", pages.encoding));
    let untold = Sniffer::new();
    let race = options
        .race(&pages.pages, pages.bytes())
        .enter("with header", |page| told.sniff(page))
        .enter("without", |page| untold.sniff(page));
    table.row(&pages.name, &race.run());
}
