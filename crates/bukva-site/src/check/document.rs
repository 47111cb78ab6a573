//! One document under examination, and what the rules say of it.

use std::fmt::Display;
use std::ops::Range;

use bukva::{Claim, Encoding, Sniffer, Verdict};

use super::{bytes, characters, declarations, direction, header, prose, template};
use crate::css::{self, Comments};
use crate::edit::Edit;
use crate::file::Fingerprint;
use crate::finding::Findings;
use crate::kind::Kind;
use crate::outline::{Outline, Role};
use crate::reading::{Reading, rival_of_bom, survey};
use crate::{Finding, Rule, Severity};

/// What is known of a document besides its bytes.
pub(super) struct Origin<'a> {
    pub name: &'a str,
    pub kind: Kind,
    pub sniffer: Sniffer,
    /// The headers that a real server sent.
    pub content_types: &'a [Vec<u8>],
    /// Who names the charset that the sniffer has, as the start of a sentence.
    pub sender: &'static str,
    pub wants: &'a dyn Fn(Rule) -> bool,
}

/// What the rules look at.
pub(super) struct Document<'a> {
    pub origin: &'a Origin<'a>,
    pub bytes: &'a [u8],
    /// The text that its author meant, and the same with server code masked.
    pub text: &'a str,
    pub masked: &'a str,
    pub verdict: &'a Verdict,
    pub reading: &'a Reading,
    pub outline: &'a Outline,
    pub claims: &'a [Claim],
}

impl Document<'_> {
    /// The claim that browsers obey.
    pub fn told(&self) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.valid)
    }

    /// Whether this is what a visitor gets, as opposed to a piece or a template of it.
    pub fn is_whole_page(&self) -> bool {
        let is_served_page =
            !self.origin.content_types.is_empty() && self.origin.kind == Kind::Html;
        is_served_page && (self.outline.opens_page || self.outline.has_page_part)
            || self.outline.is_finished_page(self.text, self.origin.kind)
    }
}

/// Where the rules put what they find.
pub(super) struct Sink<'a> {
    pub wants: &'a dyn Fn(Rule) -> bool,
    findings: Findings,
    fixes: Vec<(Rule, Edit)>,
}

impl Sink<'_> {
    pub fn add(&mut self, rule: Rule, span: Range<usize>, message: impl Display) {
        self.add_with_fix(rule, span, message, None);
    }

    pub fn add_with_fix(
        &mut self,
        rule: Rule,
        span: Range<usize>,
        message: impl Display,
        fix: Option<Edit>,
    ) {
        if (self.wants)(rule) {
            self.findings.record(rule, span, message, fix.is_some());
            self.fixes.extend(fix.map(|fix| (rule, fix)));
        }
    }
}

/// A link to another file of the site.
pub(super) struct Edge {
    pub target: Option<usize>,
    pub role: Role,
    pub is_style_sheet: bool,
    pub has_integrity: bool,
    pub charset: Option<Encoding>,
}

/// A document's findings, and what the rules for the whole site need of it.
pub(super) struct Checked {
    pub findings: Vec<Finding>,
    pub fixes: Vec<(Rule, Edit)>,
    pub reading: Reading,
    /// Of the bytes that the fixes are for, if there are any.
    pub fingerprint: Option<Fingerprint>,
    /// The encoding that browsers are told.
    pub told: Option<Encoding>,
    pub has_live_text: bool,
    pub sets_direction: bool,
    pub links: Vec<Edge>,
}

impl Checked {
    pub fn withdraw_fixes(&mut self, is_unsafe: impl Fn(Rule) -> bool) {
        self.fixes.retain(|(rule, _)| !is_unsafe(*rule));
        let findings = self.findings.iter_mut().filter(|finding| is_unsafe(finding.rule));
        findings.for_each(|finding| finding.fixable = false);
    }
}

/// Runs the rules on a document, unless it is binary. `follow` lists its links.
pub(super) fn inspect(
    bytes: &[u8],
    mut origin: Origin,
    follow: impl FnOnce(&Outline, &str) -> Vec<Edge>,
) -> Option<Checked> {
    let kind = origin.kind;
    let is_undeclared =
        || origin.sniffer.claims(bytes).iter().all(|claim| claim.source == bukva::Source::Bom);
    let rival = rival_of_bom(bytes, kind)
        .filter(|_| is_undeclared())
        .map(|rival| kind.sniffer(Some(rival)));
    let mut decoded = match survey(rival.as_ref().unwrap_or(&origin.sniffer), bytes) {
        Ok(decoded) if decoded.verdict.is_binary() => return None,
        Ok(surveyed) => surveyed,
        Err(error) => return Some(prohibited(&origin, &error)),
    };
    let mut outline = Outline::read(&decoded.text, kind);
    // With no real header, one that the file's own code sends stands for it.
    if let Some(sent) =
        outline.sent_by_code().filter(|_| origin.content_types.is_empty() && kind.is_html())
    {
        (origin.sniffer, origin.sender) = (kind.sniffer(Some(sent)), "the header says");
        decoded = survey(&origin.sniffer, bytes).ok()?;
        outline = Outline::read(&decoded.text, kind);
    }
    let (text, verdict, reading) = (&*decoded.text, &decoded.verdict, decoded.reading);
    let (masked, claims) = (outline.code.mask(text), origin.sniffer.claims(bytes));
    let document = Document {
        origin: &origin,
        bytes,
        text,
        masked: &masked,
        verdict,
        reading: &reading,
        outline: &outline,
        claims: &claims,
    };
    let mut sink = Sink { wants: origin.wants, findings: Findings::default(), fixes: Vec::new() };
    bytes::check(&document, &mut sink);
    if kind.is_static() || kind.is_html() {
        for rules in [header::check, declarations::check, characters::check, prose::check] {
            rules(&document, &mut sink);
        }
    }

    let has_live_text = match kind {
        Kind::Css => css::has_live_text(text, Comments::Block),
        Kind::Script => css::has_live_text(text, Comments::BlockAndLine),
        _ => outline.code.has_live_text(text),
    };
    let mut findings = sink.findings.finish(origin.name, text);
    if !has_live_text && !text.is_ascii() {
        // Nobody sees a comment garbled.
        let of_bytes = findings.iter_mut().filter(|finding| {
            !matches!(finding.rule, Rule::InvalidReference | Rule::ProhibitedEncoding)
        });
        of_bytes.for_each(|finding| finding.severity = finding.severity.min(Severity::Warning));
    }
    if kind.is_foreign() {
        let of_convert =
            findings.iter_mut().filter(|finding| finding.help.starts_with("run `bukva convert`"));
        of_convert.for_each(|finding| {
            finding.help = "run `bukva convert --force=GLOB`, or exclude the file".into()
        });
    }
    if outline.may_hold_secrets(kind) {
        findings.iter_mut().for_each(Finding::quote_only_the_place);
    }
    let mut checked = Checked {
        findings,
        fingerprint: (!sink.fixes.is_empty()).then(|| Fingerprint::of(bytes)),
        fixes: sink.fixes,
        told: document.told().and_then(|claim| claim.encoding),
        has_live_text,
        sets_direction: kind == Kind::Css && direction::is_set_in_css(text),
        links: follow(&outline, text),
        reading,
    };
    if !checked.fixes.is_empty() && template::may_have_unknown_code(origin.name, kind, &masked) {
        checked.withdraw_fixes(|rule| rule != Rule::NonstandardLabel);
    }
    Some(checked)
}

/// There is no text to check, only the refusal to report.
fn prohibited(origin: &Origin, error: &bukva::Error) -> Checked {
    let message = match error {
        bukva::Error::Prohibited(encoding) => {
            format!("the file is in {encoding}, which no browser reads")
        }
        other => other.to_string(),
    };
    let finding = Finding::new(Rule::ProhibitedEncoding, origin.name, message);
    Checked {
        findings: Vec::from_iter((origin.wants)(finding.rule).then_some(finding)),
        fixes: Vec::new(),
        reading: Reading { encoding: Encoding::REPLACEMENT, spans: Vec::new() },
        fingerprint: None,
        told: None,
        has_live_text: false,
        sets_direction: false,
        links: Vec::new(),
    }
}
