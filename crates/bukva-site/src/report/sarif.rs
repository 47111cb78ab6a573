//! SARIF 2.1.0, which code-scanning services read.

use std::io::{self, Write};
use std::path::Path;
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use regex_lite::Regex;
use serde_json::{Value, json};

use super::{Report, counted_message, printable_json};
use crate::{Error, Finding, Rule, link};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const NOT_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
#[rustfmt::skip]
const NOT_IN_URL: &AsciiSet = &CONTROLS
    .add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let tool = json!({"driver": {
        "name": "bukva",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Value::from_iter(Rule::ALL.iter().copied().map(descriptor)),
    }});
    let notification =
        |error: &Error| json!({"level": "error", "message": text(&error.to_string())});
    let invocation = json!({
        "executionSuccessful": report.failures.is_empty(),
        "toolExecutionNotifications": Value::from_iter(report.failures.iter().map(notification)),
    });
    let safe = |value: Value| printable_json(&value.to_string()).into_owned();

    // The results go out one by one: as a tree of values, each would take 10 KB.
    write!(out, r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"tool":{tool},"#)?;
    write!(out, r#""invocations":[{}],"#, safe(invocation))?;
    write!(out, r#""columnKind":"unicodeCodePoints","results":["#)?;
    for (index, finding) in report.findings.iter().enumerate() {
        write!(out, "{}{}", if index == 0 { "" } else { "," }, safe(result(finding)))?;
    }
    writeln!(out, "]}}]}}")
}

fn descriptor(rule: Rule) -> Value {
    let first_sentence = rule.explanation().split_inclusive(". ").next().unwrap_or_default();
    json!({
        "id": rule,
        "shortDescription": text(first_sentence.trim_end()),
        "fullDescription": text(rule.explanation()),
        "help": text(rule.help()),
        "defaultConfiguration": {"level": rule.severity()},
    })
}

fn result(finding: &Finding) -> Value {
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": text(&counted_message(finding)),
        "occurrenceCount": finding.count,
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(&finding.path)},
            "region": {"startLine": finding.line, "startColumn": finding.column},
        }}],
    })
}

/// In a SARIF message braces mark placeholders, and brackets mark links unless a backslash that is
/// not itself escaped comes before them.
fn text(message: &str) -> Value {
    let mut message = message.replace('{', "{{").replace('}', "}}");
    if message.contains(['[', ']']) {
        message = message.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    }
    json!({"text": message})
}

fn uri(path: &str) -> String {
    /// How a byte that is not UTF-8 is shown in a path, once the backslash is encoded.
    static ODD_BYTE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("%5Cx([89a-f][0-9a-f])").expect("the pattern is valid"));
    if link::scheme(path).is_some_and(|scheme| path[scheme.len()..].starts_with("://")) {
        return utf8_percent_encode(path, NOT_IN_URL).to_string();
    }
    let mut encoded = utf8_percent_encode(path.trim_start_matches('/'), NOT_IN_PATH).to_string();
    let scheme = if cfg!(windows) && path.starts_with("//") {
        // The server of a share is the URL's host.
        "file://"
    } else if Path::new(path).is_absolute() {
        if cfg!(windows) {
            // The colon of a drive stays as it is.
            encoded = encoded.replacen("%3A", ":", 1);
        }
        "file:///"
    } else {
        ""
    };
    format!("{scheme}{}", ODD_BYTE.replace_all(&encoded, "%$1"))
}
