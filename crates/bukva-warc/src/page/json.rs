//! A page as a line of JSON.
//!
//! With serde_json, a whole run over a gzipped crawl takes 1.5 times as long, as it escapes text a
//! byte at a time. `examples/json_writers.rs` measures this.

use std::io::{self, Write};

use super::Page;
use super::escape::write_string;

impl Page<'_> {
    /// Writes the page as one line of JSON, with its line end. It makes many small writes.
    pub fn write_json(&self, output: &mut dyn Write) -> io::Result<()> {
        member(output, r#"{"url":"#, self.url.as_deref())?;
        member(output, r#","date":"#, self.date.as_deref())?;
        member(output, r#","record_id":"#, self.record_id.as_deref())?;
        match self.status {
            Some(status) => write!(output, r#","status":{status}"#)?,
            None => output.write_all(br#","status":null"#)?,
        }
        member(output, r#","content_type":"#, self.content_type.as_deref())?;
        member(output, r#","encoding":"#, Some(self.verdict.encoding.name()))?;
        member(output, r#","source":"#, Some(self.verdict.source.name()))?;
        write!(output, r#","confidence":{:?},"offset":{}"#, self.confidence(), self.offset)?;
        output.write_all(if self.cut { br#","cut":true"# } else { br#","cut":false"# })?;
        member(output, r#","text":"#, Some(&self.text))?;
        output.write_all(b"}\n")
    }
}

fn member(output: &mut dyn Write, key: &str, value: Option<&str>) -> io::Result<()> {
    output.write_all(key.as_bytes())?;
    match value {
        Some(value) => write_string(value, output),
        None => output.write_all(b"null"),
    }
}
