//! From bytes that come in pieces to text: `Decoder`, and the stream behind the codecs.

use bukva::code_points::Inserts;
use bukva::{Encoding, Kind, Sniffer, Source, Stream};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::data::Data;
use crate::decode::read;
use crate::options::{Encodings, Errors, Header, Options, exception};
use crate::raw::to_str;
use crate::strict::Fault;
use crate::verdict::Verdict;

/// What to do after a piece has been pushed.
#[derive(Clone, Copy, PartialEq)]
enum Then {
    Wait,
    Flush,
    Finish,
}

enum State {
    Open(Box<Stream>),
    Finished(bukva::Verdict),
    /// Text was dropped with the error, so every later call fails alike.
    Failed(PyErr),
}

/// A stream, with its text that is not given out yet and the input of that and all later text.
struct Pieces {
    sniffer: Sniffer,
    state: State,
    text: String,
    held: Vec<u8>,
}

impl Pieces {
    fn new(sniffer: Sniffer, stream: Stream) -> Self {
        let state = State::Open(Box::new(stream));
        Self { sniffer, state, text: String::new(), held: Vec::new() }
    }

    fn verdict(&self) -> Option<&bukva::Verdict> {
        match &self.state {
            State::Open(stream) => stream.verdict(),
            State::Finished(verdict) => Some(verdict),
            State::Failed(_) => None,
        }
    }

    /// Pushes a piece. `fails` says which faults are errors. With `inserts`, some of the text is left
    /// there, and must be taken next.
    fn push<'a>(
        &mut self,
        py: Python,
        data: &'a Data,
        then: Then,
        inserts: Option<&mut Inserts<'a>>,
        fails: impl Fn(Fault) -> bool,
    ) -> PyResult<()> {
        let mut stream = match std::mem::replace(&mut self.state, State::Failed(finished())) {
            State::Open(stream) => stream,
            State::Failed(error) => return Err(self.fail(py, error)),
            done @ State::Finished(_) => {
                self.state = done;
                return Err(finished());
            }
        };
        let text = &mut self.text;
        let pushed = data.read(py, |bytes| {
            stream.push_or_keep(bytes, text, inserts)?;
            match then {
                Then::Wait => {}
                Then::Flush => stream.flush(text)?,
                Then::Finish => return stream.finish(text).map(State::Finished),
            }
            Ok(State::Open(stream))
        });
        self.state = pushed.map_err(|error| self.fail(py, exception(error)))?;
        if let Some(verdict) = self.verdict()
            && let Some(fault) = Fault::of(verdict).filter(|&fault| fails(fault))
        {
            let error = fault.error(&[&self.held, data.bytes(py)].concat(), verdict, &self.sniffer);
            return Err(self.fail(py, error));
        }
        Ok(())
    }

    fn fail(&mut self, py: Python, error: PyErr) -> PyErr {
        self.state = State::Failed(error.clone_ref(py));
        error
    }

    /// Gives out the text. `piece` is what was pushed last.
    fn take<'py>(
        &mut self,
        py: Python<'py>,
        piece: &[u8],
        inserts: Inserts,
    ) -> PyResult<Bound<'py, PyString>> {
        let pending = if let State::Open(stream) = &self.state { stream.pending() } else { 0 };
        let earlier = pending.saturating_sub(piece.len());
        self.held.drain(..self.held.len() - earlier);
        self.held.extend_from_slice(&piece[piece.len() + earlier - pending..]);
        let text = to_str(py, &inserts.join(&self.text));
        self.text.clear();
        text
    }
}

fn finished() -> PyErr {
    PyValueError::new_err("the decoder is finished")
}

/// Decodes a page that comes in pieces, in bounded memory.
///
/// It takes the options of `sniff`. It holds text back while a declaration may still come or the
/// evidence is incomplete, which is for 4 MiB at most.
#[pyclass(module = "bukva")]
pub(crate) struct Decoder {
    pieces: Pieces,
    errors: Errors,
}

#[pymethods]
impl Decoder {
    #[new]
    #[pyo3(
        signature = (
            *, content_type=None, url=None, locale=None, encoding=None, encodings=None,
            errors=Errors::Replace, browser=false
        ),
        text_signature = "(*, content_type=None, url=None, locale=None, encoding=None, \
            encodings=None, errors='replace', browser=False)"
    )]
    fn new(
        content_type: Option<Header>,
        url: Option<&Bound<PyString>>,
        locale: Option<&str>,
        encoding: Option<&str>,
        encodings: Option<Encodings>,
        errors: Errors,
        browser: bool,
    ) -> PyResult<Self> {
        let options = Options { content_type, url, locale, encoding, encodings, browser };
        let sniffer = options.sniffer()?;
        let stream = sniffer.stream();
        Ok(Self { pieces: Pieces::new(sniffer, stream), errors })
    }

    /// Takes the next bytes, and returns the text that is ready. The last call must be `final`.
    #[pyo3(signature = (data, /, r#final=false))]
    fn decode<'py>(
        &mut self,
        py: Python<'py>,
        data: Data,
        r#final: bool,
    ) -> PyResult<Bound<'py, PyString>> {
        let then = if r#final { Then::Finish } else { Then::Wait };
        let mut inserts = Inserts::default();
        self.pieces.push(py, &data, then, Some(&mut inserts), |_| self.errors == Errors::Strict)?;
        self.pieces.take(py, data.bytes(py), inserts)
    }

    /// The verdict so far, or None while the encoding is open. Later bytes may add notes.
    #[getter]
    fn verdict(&self) -> Option<Verdict> {
        self.pieces.verdict().cloned().map(Verdict::from)
    }
}

/// `io.TextIOWrapper` multiplies the size of its next read by the last one's bytes per character.
/// A few characters for a large piece would make it read gigabytes, so they wait for more.
const MOST_BYTES_PER_CHARACTER: usize = 16;

/// `io.TextIOWrapper` copies all that is held for each 8 KiB that it reads, which takes seconds over
/// a whole window. So once this much is held, and this much of it is not ASCII text, we choose.
const ENOUGH_HELD: usize = 256 << 10;
const ENOUGH_EVIDENCE: usize = 4 << 10;

fn is_ascii_text(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r')
}

/// Whether the bytes are ASCII text, with no sign of UTF-7 or HZ.
#[pyfunction]
pub(crate) fn is_plain(data: &[u8]) -> bool {
    // With no early exit, the compiler tests many bytes at once.
    let is_text = |part: &[u8]| part.iter().fold(true, |all, &byte| all & is_ascii_text(byte));
    data.chunks(1024).all(is_text)
        && !data.starts_with(b"+/v")
        && memchr::memmem::find(data, b"~{").is_none()
}

/// Decodes plain text for the codecs, from the start of a file or from a saved position.
#[pyclass(module = "bukva._bukva")]
pub(crate) struct CodecStream {
    pieces: Pieces,
    /// Whether the stream has yet to choose the encoding, and has been given no bytes.
    is_new: bool,
    /// Whether no text has been given out, in a stream that began at the start of the file.
    at_start: bool,
    /// A stream that is told the encoding takes a byte order mark for text.
    drops_bom: bool,
    /// How many bytes were not ASCII text, while the encoding was open.
    evidence: usize,
}

#[pymethods]
impl CodecStream {
    /// named: an encoding to use, and whether to read spans in other encodings rightly.
    /// decision: what `state` gave for an earlier stream on the same file.
    #[new]
    fn new(
        named: Option<(String, bool)>,
        decision: Option<usize>,
        at_start: bool,
    ) -> PyResult<Self> {
        let known = match named {
            Some((name, is_mixed)) => Some((name.parse().map_err(exception)?, is_mixed)),
            None => decision.and_then(|index| Encoding::all().nth(index)).zip(Some(true)),
        };
        let sniffer = Sniffer::new().kind(Kind::Text);
        let stream = match known {
            Some((encoding, true)) => sniffer.stream_in(encoding),
            Some((encoding, false)) => sniffer.clone().encoding(encoding).stream_in(encoding),
            None => sniffer.stream(),
        };
        let (is_new, drops_bom) = (known.is_none(), known.is_some());
        Ok(Self { pieces: Pieces::new(sniffer, stream), is_new, at_start, drops_bom, evidence: 0 })
    }

    /// flush: hold back no text that can be given.
    /// errors: the name of one of Python's error handlers.
    fn decode<'py>(
        &mut self,
        py: Python<'py>,
        data: Data,
        r#final: bool,
        flush: bool,
        errors: &str,
    ) -> PyResult<Bound<'py, PyString>> {
        let fails = |fault| match errors {
            "strict" => true,
            "replace" => false,
            _ => matches!(fault, Fault::Malformed),
        };
        let piece = data.bytes(py);
        let is_first = std::mem::take(&mut self.is_new);
        if is_first && r#final {
            // One call weighs all the evidence, and is faster.
            let sniffer = &self.pieces.sniffer;
            let (text, verdict) = read(py, &data, sniffer, Errors::Replace)?;
            if let Some(fault) = Fault::of(&verdict).filter(|&fault| fails(fault)) {
                let error = fault.error(piece, &verdict, sniffer);
                return Err(self.pieces.fail(py, error));
            }
            (self.pieces.state, self.at_start) = (State::Finished(verdict), false);
            return to_str(py, &text);
        }
        let then = match (r#final, flush || self.has_enough_evidence(piece)) {
            (true, _) => Then::Finish,
            (false, true) => Then::Flush,
            (false, false) => Then::Wait,
        };
        let least = if r#final || flush { 0 } else { piece.len() / MOST_BYTES_PER_CHARACTER };
        let mut inserts = Inserts::default();
        // The first text may wait, or lose its byte order mark.
        let is_later = !is_first && !self.at_start;
        self.pieces.push(py, &data, then, is_later.then_some(&mut inserts), fails)?;
        let text = &mut self.pieces.text;
        // `tell` can find a place in the first text only by starting again, which is slow.
        if inserts.is_empty() && text.len() < least.max(1) || is_first {
            self.pieces.held.extend_from_slice(piece);
            return Ok(PyString::new(py, ""));
        }
        if std::mem::take(&mut self.at_start) && self.drops_bom && text.starts_with('\u{feff}') {
            text.remove(0);
        }
        self.pieces.take(py, piece, inserts)
    }

    /// Takes the start of what the next call of `decode` goes on with. That call judges its faults.
    fn hold(&mut self, py: Python, data: Data) -> PyResult<()> {
        self.has_enough_evidence(data.bytes(py));
        self.pieces.push(py, &data, Then::Wait, None, |_| false)?;
        self.pieces.held.extend_from_slice(data.bytes(py));
        Ok(())
    }

    /// The bytes whose text has not been given out, and then `unfed`.
    fn held<'py>(&self, py: Python<'py>, unfed: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
        let held = &self.pieces.held;
        PyBytes::new_with(py, held.len() + unfed.len(), |bytes| {
            let (start, end) = bytes.split_at_mut(held.len());
            start.copy_from_slice(held);
            end.copy_from_slice(unfed);
            Ok(())
        })
    }

    /// Whether no text has been given out of the file, and a number for the encoding if it is known.
    fn state(&self) -> (bool, Option<usize>) {
        let decision = match self.pieces.verdict() {
            Some(verdict) if verdict.is_binary() => Some(Encoding::WINDOWS_1252),
            // ASCII decides nothing.
            Some(verdict) if verdict.source != Source::Default => Some(verdict.encoding),
            _ => None,
        };
        let index = |encoding| Encoding::all().position(|other| other == encoding);
        (self.at_start, decision.and_then(index))
    }
}

impl CodecStream {
    /// Whether the encoding is open, and can be chosen once `piece` is pushed.
    fn has_enough_evidence(&mut self, piece: &[u8]) -> bool {
        if self.pieces.verdict().is_some() {
            return false;
        }
        self.evidence += piece.iter().filter(|&&byte| !is_ascii_text(byte)).count();
        self.evidence >= ENOUGH_EVIDENCE && self.pieces.held.len() + piece.len() >= ENOUGH_HELD
    }
}
