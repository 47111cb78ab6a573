//! Finds where each record starts and ends, without taking a Content-Length on trust.

mod digest;
mod format;
mod header_end;
mod search;
mod text_mode;

use std::io::{self, Read};

use digest::Mismatch;
use format::{Following, Format, line_ends};
use header_end::{HeaderEnd, header_end};
use search::{Accept, Found, SEARCH_STEP, abandon, find_record, skip};

use crate::header::{
    self, MAX_HEADER_SIZE, RECORD_MAGIC, Repeats, is_record_start, is_response_start,
};
use crate::unpack::{Codec, Stop, Stream, Window};
use crate::zip::Origin;
use crate::{Damage, Offset, Skip, arc};

/// A record's bytes, or the reason why a stretch of the archive has none.
pub(crate) struct Frame<Bytes> {
    pub(crate) offset: Offset,
    pub(crate) content: Result<Content<Bytes>, Skip>,
    pub(crate) damage: Option<Damage>,
}

pub(crate) struct Content<Bytes> {
    /// The header and then the block.
    pub(crate) bytes: Bytes,
    pub(crate) header_size: usize,
    /// Whether the block was too large to hold, so that this is only its start.
    pub(crate) oversized: bool,
}

impl<Bytes> Frame<Bytes> {
    fn unreadable(offset: Offset, damage: Damage) -> Self {
        Self { offset, content: Err(Skip::Damaged), damage: Some(damage) }
    }

    /// The same frame with its bytes in another form, such as a copy or a slice.
    pub(crate) fn map<'a, New>(&'a self, change: impl FnOnce(&'a Bytes) -> New) -> Frame<New> {
        let content = match self.content {
            Ok(Content { ref bytes, header_size, oversized }) => {
                Ok(Content { bytes: change(bytes), header_size, oversized })
            }
            Err(skip) => Err(skip),
        };
        Frame { offset: self.offset, content, damage: self.damage }
    }
}

pub(crate) struct Framer<R> {
    pub(crate) stream: Stream<R>,
    pub(crate) origin: Origin,
    max_block_size: usize,
    /// That of the last record, which is the one to search for after damage.
    format: Format,
    /// Whether what comes next is the rest of a record that has been reported as damaged.
    lost: bool,
    /// The last record, if it is not given as the stream has it.
    copy: Vec<u8>,
}

impl<R: Read> Framer<R> {
    pub(crate) fn new(
        window: Window<R>,
        codec: Codec,
        origin: Origin,
        max_page_size: usize,
    ) -> Self {
        Self {
            stream: Stream::new(window, codec),
            origin,
            // The cap keeps sums of sizes from overflowing.
            max_block_size: max_page_size.min(usize::MAX / 4) + MAX_HEADER_SIZE,
            format: Format::Warc,
            lost: false,
            copy: Vec::new(),
        }
    }

    /// Starts on another archive, which the input is now at the start of.
    pub(crate) fn reopen(&mut self, origin: Origin) -> io::Result<()> {
        (self.origin, self.format, self.lost) = (origin, Format::Warc, false);
        self.stream.reopen()
    }

    pub(crate) fn has_ended(&mut self) -> io::Result<bool> {
        self.peek_offset().map(|_| self.stream.has_ended())
    }

    /// Forgets what was read, and returns the input, whose next byte must be the file's at `offset`.
    pub(crate) fn restart(&mut self, offset: u64) -> &mut R {
        self.lost = false;
        self.stream.restart(offset);
        self.stream.input()
    }

    /// Where in the archive the next frame starts.
    pub(crate) fn peek_offset(&mut self) -> io::Result<Offset> {
        if std::mem::take(&mut self.lost) {
            skip(&mut self.stream, u64::MAX, Accept::Any(self.format))?;
        }
        while self.stream.fill(1)? {
            match line_ends(self.stream.bytes()) {
                0 => break,
                count => self.stream.consume(count),
            };
        }
        Ok(self.stream.offset())
    }

    pub(crate) fn next_frame(&mut self) -> io::Result<Option<Frame<&[u8]>>> {
        let origin = self.origin;
        Ok(self.read_frame()?.map(|frame| Frame { offset: origin.locate(frame.offset), ..frame }))
    }

    fn read_frame(&mut self) -> io::Result<Option<Frame<&[u8]>>> {
        let offset = self.peek_offset()?;
        self.stream.fill(RECORD_MAGIC.len())?;
        if self.stream.bytes().is_empty() {
            let Some(Stop::Damaged(damage, file)) = self.stream.take_stop() else {
                return Ok(None);
            };
            return Ok(Some(Frame::unreadable(Offset { file, unpacked: 0 }, damage)));
        }
        let is_warc = self.stream.bytes().starts_with(RECORD_MAGIC);
        if is_warc { self.warc_record(offset) } else { self.arc_record(offset) }.map(Some)
    }

    fn warc_record(&mut self, offset: Offset) -> io::Result<Frame<&[u8]>> {
        self.format = Format::Warc;
        let header_size = match header_end(&mut self.stream)? {
            HeaderEnd::At(size) => size,
            HeaderEnd::Cut => {
                let damage = abandon(&mut self.stream, self.format)?.unwrap_or(Damage::Cut);
                return Ok(Frame::unreadable(offset, damage));
            }
            HeaderEnd::PastLimit => {
                let damage = abandon(&mut self.stream, self.format)?;
                return Ok(Frame { offset, content: Err(Skip::HeaderTooLarge), damage });
            }
        };
        let header = &self.stream.bytes()[..header_size];
        let [length] = header::values(header, ["content-length"], Repeats::Last);
        let length = length.and_then(|digits| header::number(&digits));
        if header.ends_with(text_mode::SEPARATOR)
            && let Some(length) = length.filter(|&length| length <= self.max_block_size as u64)
            && let Some(record) = text_mode::take(&mut self.stream, header_size, length as usize)?
        {
            self.copy = record;
            let content = Content { bytes: &self.copy[..], header_size, oversized: false };
            return Ok(Frame { offset, content: Ok(content), damage: None });
        }
        self.block(offset, header_size, length)
    }

    fn arc_record(&mut self, offset: Offset) -> io::Result<Frame<&[u8]>> {
        self.stream.fill(arc::MAX_LINE_SIZE)?;
        let Some(line) = arc::Line::parse(self.stream.bytes()) else {
            let damage = abandon(&mut self.stream, self.format)?.unwrap_or(Damage::NotARecord);
            return Ok(Frame::unreadable(offset, damage));
        };
        self.format = Format::Arc;
        self.block(offset, line.size, header::number(line.length))
    }

    fn block(
        &mut self,
        offset: Offset,
        header_size: usize,
        length: Option<u64>,
    ) -> io::Result<Frame<&[u8]>> {
        // A record with no length is read like one whose length is too great: up to the next.
        match length.unwrap_or(u64::MAX) {
            length if length <= self.max_block_size as u64 => {
                self.record(offset, header_size, header_size + length as usize)
            }
            length => self.large_record(offset, header_size, length),
        }
    }

    /// Reads a record that is said to be `size` bytes long, header included.
    fn record(
        &mut self,
        offset: Offset,
        header_size: usize,
        size: usize,
    ) -> io::Result<Frame<&[u8]>> {
        self.stream.fill(size + self.format.lookahead())?;
        let after = self.stream.bytes().get(size..).unwrap_or_default();
        let (is_closed, following) = (self.format.is_closed(after), self.format.following(after));
        let is_last = following == Following::Nothing && self.stream.is_whole();
        let is_in_view = self.stream.bytes().len() >= size;
        if is_in_view && is_closed && (following == Following::Record || is_last) {
            return Ok(self.take_checked(offset, header_size, size));
        }
        // Something is amiss. If a record or a stop lies inside this one, its length is too great.
        let found = find_record(
            &mut self.stream,
            header_size,
            size + SEARCH_STEP,
            Accept::Any(self.format),
        )?;
        let wrong_length =
            (!is_closed && following == Following::Junk).then_some(Damage::WrongLength);
        let damage = match found {
            Found::Record(end) | Found::Stop(end) if end < size => {
                return Ok(self.take_short(offset, header_size, found));
            }
            // A cut after the record's end belongs to the next one.
            Found::Stop(_) if is_closed && self.stream.is_cut() => None,
            Found::Stop(_) => self.stream.take_damage(size).or(wrong_length),
            Found::Record(_) | Found::Nothing => wrong_length,
        };
        self.lost = damage.is_some();
        Ok(self.take(offset, header_size, size, damage))
    }

    /// Reads a record whose block is said to be too large to hold. Believing a false length would
    /// lose the rest of the archive, so the next record is looked for on the way.
    fn large_record(
        &mut self,
        offset: Offset,
        header_size: usize,
        length: u64,
    ) -> io::Result<Frame<&[u8]>> {
        self.stream.fill(header_size + SEARCH_STEP)?;
        let block = &self.stream.bytes()[header_size..];
        let block = &block[..block.len().min(SEARCH_STEP)];
        let head_size = if is_response_start(block) { header::size(block) } else { None };
        let payload = &block[head_size.unwrap_or(0)..];
        let holds_an_archive = is_record_start(payload) || arc::Line::parse(payload).is_some();
        let has_own_member = offset.file > 0 && self.stream.is_member_start(0);
        // Either way, the block may quote records that are not the archive's own.
        let accept = if holds_an_archive || has_own_member {
            Accept::MemberStarts(self.format)
        } else {
            Accept::Any(self.format)
        };

        let found =
            find_record(&mut self.stream, header_size, header_size + self.max_block_size, accept)?;
        if !matches!(found, Found::Nothing) {
            return Ok(self.take_short(offset, header_size, found));
        }
        self.copy = self.stream.bytes()[..header_size + MAX_HEADER_SIZE].to_vec();
        self.stream.consume(header_size + self.max_block_size);
        let found = skip(&mut self.stream, length - self.max_block_size as u64, accept)?;
        let damage = self.damage_at(&found);
        let content = Content { bytes: &self.copy[..], header_size, oversized: true };
        Ok(Frame { offset, content: Ok(content), damage })
    }

    /// Takes a record whose length leads to a record's end, which may yet be that of a later one.
    fn take_checked(&mut self, offset: Offset, header_size: usize, size: usize) -> Frame<&[u8]> {
        let (header, block) = self.stream.bytes()[..size].split_at(header_size);
        let fills_member = self.stream.is_one_member(size + self.format.separator().len());
        let mismatch = if fills_member || self.format == Format::Arc {
            None
        } else {
            digest::check(header, block)
        };
        match mismatch {
            None => self.take(offset, header_size, size, None),
            Some(Mismatch::EndsAt(end)) => {
                self.take(offset, header_size, header_size + end, Some(Damage::WrongLength))
            }
            // Going back to the records inside would hash them again, once for each.
            Some(Mismatch::Unknown(end)) => {
                let mut frame = self.take(offset, header_size, size, Some(Damage::WrongDigest));
                if let Ok(content) = &mut frame.content {
                    content.bytes = &content.bytes[..header_size + end];
                }
                frame
            }
        }
    }

    /// Takes a record that ends before its length says.
    fn take_short(&mut self, offset: Offset, header_size: usize, found: Found) -> Frame<&[u8]> {
        let end = match found {
            Found::Record(end) | Found::Stop(end) => end,
            Found::Nothing => header_size,
        };
        let block = &self.stream.bytes()[header_size..end];
        let size = header_size + block.strip_suffix(self.format.separator()).unwrap_or(block).len();
        let damage = self.damage_at(&found);
        self.take(offset, header_size, size, damage)
    }

    fn take(
        &mut self,
        offset: Offset,
        header_size: usize,
        size: usize,
        damage: Option<Damage>,
    ) -> Frame<&[u8]> {
        let bytes = self.stream.consume(size);
        let content = match damage {
            // Nothing tells which of a corrupt member's bytes are right.
            Some(Damage::Corrupt) => Err(Skip::Damaged),
            _ => Ok(Content { bytes, header_size, oversized: false }),
        };
        Frame { offset, content, damage }
    }

    /// What it means to find this inside a record.
    fn damage_at(&mut self, found: &Found) -> Option<Damage> {
        match *found {
            Found::Record(_) => Some(Damage::WrongLength),
            Found::Stop(end) => self.stream.take_damage(end).or(Some(Damage::Cut)),
            Found::Nothing => None,
        }
    }
}
