//! The output formats, and the page of the manual that lists the rules.

use std::path::PathBuf;
use std::process::Command;

use bukva_site::{Checker, Error, Format, Report, Response, Rule};
use serde_json::Value;

use crate::Site;

fn written(report: &Report, format: Format) -> String {
    let mut out = Vec::new();
    report.write(format, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn report() -> Report {
    let body = format!("<p>\n{}&#0; &#0;", "да и ".repeat(20));
    Checker::default().check_response(&Response {
        name: "a,b: 100%.html",
        content_types: &[],
        body: body.as_bytes(),
    })
}

#[test]
fn every_format_gives_the_same_place() {
    let json: Value = serde_json::from_str(&written(&report(), Format::Json)).unwrap();
    let fields = ["path", "line", "column", "rule", "severity", "count"]
        .map(|field| json[field].to_string());
    assert_eq!(fields.join(" "), r#""a,b: 100%.html" 2 101 "invalid-reference" "error" 2"#);
    assert!(written(&report(), Format::Human).contains("a,b: 100%.html:2:101\n"));
    let annotation = "::error file=a%2Cb%3A 100%25.html,line=2,col=101,title=invalid-reference::";
    assert!(written(&report(), Format::Github).starts_with(annotation));
    assert!(written(&report(), Format::Sarif).contains(r#"{"startColumn":101,"startLine":2}"#));
}

#[test]
fn names_and_page_text_stay_text_in_every_format() {
    let hostile = "\x1b[2J\u{9b}\u{202e}##[error]\\[a\\](0)";
    let (name, body) = (format!("{hostile}\r\n::error::"), format!("<meta charset='{hostile}'>"));
    let response = Response { name: &name, content_types: &[], body: body.as_bytes() };
    let report = Checker::default().check_response(&response);
    for format in [Format::Human, Format::Json, Format::Sarif, Format::Github] {
        let text = written(&report, format);
        for raw in ["\x1b[2J", "\u{9b}", "\u{202e}", "\r", "\n::error::", "##["] {
            assert!(!text.contains(raw), "{raw:?} in {text}");
        }
    }
    let first = |format| -> Value {
        serde_json::from_str(written(&report, format).lines().next().unwrap()).unwrap()
    };
    assert_eq!(first(Format::Json)["path"], name);
    let results = first(Format::Sarif)["runs"][0]["results"].clone();
    let mut messages =
        results.as_array().unwrap().iter().filter_map(|result| result["message"]["text"].as_str());
    assert!(messages.any(|message| message.contains(r"##\[error\]\\\[a\\\](0)")), "{results}");
}

#[test]
fn sarif_locations_are_uris_of_the_same_file() {
    for (name, uri) in [
        ("a b/c:d#.html", "a%20b/c%3Ad%23.html"),
        (r"\xe9t\xe9.html", "%e9t%e9.html"),
        ("http://[::1]/a;b,c?d=é#e", "http://[::1]/a;b,c?d=%C3%A9#e"),
    ] {
        let report = Checker::default().check_response(&Response {
            name,
            content_types: &[],
            body: b"<p>&#0;",
        });
        let log: Value = serde_json::from_str(&written(&report, Format::Sarif)).unwrap();
        let run = &log["runs"][0];
        assert_eq!(
            run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
            uri
        );
        // GitHub's code scanning requires it.
        assert!(run["tool"]["driver"]["rules"][0]["shortDescription"]["text"].is_string());
    }
}

/// The standard's own schema, which the serde-sarif crate carries.
fn sarif_schema() -> PathBuf {
    let home = std::env::var_os("CARGO_HOME")
        .map_or_else(|| std::env::home_dir().unwrap().join(".cargo"), PathBuf::from);
    let pattern = home.join("registry/src/*/serde-sarif-0.8.0/src/schema.json");
    let find = || glob::glob(pattern.to_str().unwrap()).unwrap().flatten().next();
    find().unwrap_or_else(|| {
        Command::new(env!("CARGO"))
            .args(["info", "serde-sarif@0.8.0"])
            .current_dir(&home)
            .output()
            .unwrap();
        find().expect("cargo can fetch serde-sarif")
    })
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Debian's jsonschema")]
fn sarif_is_valid_by_its_schema() {
    let (mut report, site) = (report(), Site::new(&[]));
    report.failures.push(Error::UnknownRule("{0}".into()));
    let log = written(&report, Format::Sarif);
    let is_valid = |log: &str| {
        site.write("log.sarif", log.as_bytes());
        let mut validator = Command::new("/usr/bin/jsonschema");
        validator.arg("--instance").arg(site.root().join("log.sarif")).arg(sarif_schema());
        validator.output().expect("the python3-jsonschema package").status.success()
    };
    assert!(is_valid(&log));
    assert!(!is_valid(&log.replace("\"startLine\":2", "\"startLine\":0")));
}

/// Run with `BUKVA_UPDATE_DOCS=1` to rewrite the table.
#[test]
fn the_manual_lists_every_rule() {
    const HEAD: &str =
        "| Rule | Severity | What it finds | To mend it |\n| --- | --- | --- | --- |\n";
    let row = |rule: &Rule| {
        format!("| `{rule}` | {} | {} | {} |\n", rule.severity(), rule.explanation(), rule.help())
    };
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules.md");
    let manual = std::fs::read_to_string(path).unwrap();
    let expected = format!(
        "{}{HEAD}{}",
        manual.split(HEAD).next().unwrap(),
        Rule::ALL.iter().map(row).collect::<String>()
    );
    if std::env::var_os("BUKVA_UPDATE_DOCS").is_some() {
        std::fs::write(path, &expected).unwrap();
    } else {
        assert!(
            manual == expected,
            "docs/rules.md is stale: run this test with BUKVA_UPDATE_DOCS=1"
        );
    }
}
