//! One entry of a ZIP file. Section numbers are those of PKWARE's APPNOTE.TXT.

use std::io::{self, Read};

use memchr::memmem;

use super::{DIRECTORY, Origin, invalid};
use crate::unpack::{Codec, Window};

pub(super) const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const LOCAL_HEADER_SIZE: usize = 30;
const DESCRIPTOR: &[u8] = b"PK\x07\x08";
/// The longest data descriptor, with the signature that follows it.
const DESCRIPTOR_LOOKAHEAD: usize = 28;

const ENCRYPTED: u64 = 1;
const SIZES_FOLLOW: u64 = 1 << 3;
const STORED: u64 = 0;
const DEFLATED: u64 = 8;

const OUTPUT_SIZE: usize = 256 << 10;

pub(super) struct Entry {
    pub(super) name: String,
    header_offset: u64,
    flags: u64,
    method: u64,
    data: Data,
    inflater: Option<Inflater>,
    /// Of what has been read, if the entry is open.
    checksum: Option<crc32fast::Hasher>,
}

/// Where an entry's packed bytes are.
struct Data {
    start: u64,
    /// How far they are known to go.
    end: u64,
    /// What comes after `end`, once that is their true end.
    trailer: Option<Trailer>,
}

#[derive(Clone, Copy)]
struct Trailer {
    size: usize,
    checksum: u64,
}

struct Inflater {
    codec: Codec,
    output: Vec<u8>,
    given: usize,
    filled: usize,
    full: bool,
    done: bool,
}

impl Entry {
    /// Consumes a local file header (4.3.7).
    pub(super) fn parse(window: &mut Window<impl Read>) -> io::Result<Self> {
        let header_offset = window.offset();
        let damaged =
            || invalid(format!("the ZIP file is cut or corrupt at offset {header_offset}"));
        if !window.fill(LOCAL_HEADER_SIZE)? || !window.bytes().starts_with(LOCAL_HEADER) {
            return Err(damaged());
        }
        let [flags, method, checksum, size, name_size, extra_size] =
            [6..8, 8..10, 14..18, 18..22, 26..28, 28..30].map(|at| number(&window.bytes()[at]));
        let header_size = LOCAL_HEADER_SIZE + (name_size + extra_size) as usize;
        if !window.fill(header_size)? {
            return Err(damaged());
        }
        let (name, extra) =
            window.bytes()[LOCAL_HEADER_SIZE..header_size].split_at(name_size as usize);
        let name = String::from_utf8_lossy(name).into_owned();
        let size =
            if size == u64::from(u32::MAX) { zip64_size(extra).unwrap_or(size) } else { size };
        window.consume(header_size);

        let start = window.offset();
        let data = if flags & SIZES_FOLLOW == 0 {
            Data {
                start,
                end: start.saturating_add(size),
                trailer: Some(Trailer { size: 0, checksum }),
            }
        } else {
            Data { start, end: start, trailer: None }
        };
        Ok(Self { name, header_offset, flags, method, data, inflater: None, checksum: None })
    }

    /// Gets ready for [`Self::read`].
    pub(super) fn open(&mut self) -> io::Result<Origin> {
        self.checksum = Some(crc32fast::Hasher::new());
        match self.method {
            _ if self.flags & ENCRYPTED != 0 => Err(self.error("is encrypted")),
            STORED => Ok(Origin::Stored(self.data.start)),
            DEFLATED => {
                let (codec, output) = (Codec::deflate(), vec![0; OUTPUT_SIZE]);
                self.inflater =
                    Some(Inflater { codec, output, given: 0, filled: 0, full: false, done: false });
                Ok(Origin::Deflated(self.header_offset))
            }
            _ => Err(self.error("is packed by a method other than deflate")),
        }
    }

    /// Damage only ends the bytes here. [`Self::finish`] reports it.
    pub(super) fn read(
        &mut self,
        window: &mut Window<impl Read>,
        buffer: &mut [u8],
    ) -> io::Result<usize> {
        let count = match &mut self.inflater {
            Some(inflater) => inflater.read(&mut self.data, window, buffer)?,
            None => {
                let count = self.data.next(window)?.read(buffer)?;
                window.consume(count);
                count
            }
        };
        if let Some(checksum) = &mut self.checksum {
            checksum.update(&buffer[..count]);
        }
        Ok(count)
    }

    /// Moves past the rest of the entry. If it was opened, it must match its checksum.
    pub(super) fn finish(&mut self, window: &mut Window<impl Read>) -> io::Result<()> {
        if self.checksum.is_some() {
            while self.read(window, &mut [0; 4096])? > 0 {}
        }
        while let count @ 1.. = self.data.next(window)?.len() {
            window.consume(count);
        }
        let trailer = match self.data.trailer {
            Some(trailer) if window.offset() == self.data.end => trailer,
            _ => return Err(self.error("is cut short")),
        };
        window.consume(trailer.size);
        match self.checksum.take().map(|checksum| u64::from(checksum.finalize())) {
            Some(checksum) if checksum != trailer.checksum => Err(self.error("fails its checksum")),
            _ => Ok(()),
        }
    }

    fn error(&self, what: &str) -> io::Error {
        invalid(format!("the ZIP entry {:?} {what}", self.name))
    }
}

impl Data {
    /// Some of the next bytes, which the caller is to consume. There are none at the end.
    fn next<'a>(&mut self, window: &'a mut Window<impl Read>) -> io::Result<&'a [u8]> {
        if self.trailer.is_none() && self.end == window.offset() {
            self.look_for_descriptor(window)?;
        }
        window.fill(1)?;
        let count = (self.end - window.offset()).min(window.bytes().len() as u64);
        Ok(&window.bytes()[..count as usize])
    }

    /// A data descriptor (4.3.9) states the size of what is before it, and comes before a header.
    fn look_for_descriptor(&mut self, window: &mut Window<impl Read>) -> io::Result<()> {
        let has_more = window.fill(2 * DESCRIPTOR_LOOKAHEAD)?;
        let (bytes, size_so_far) = (window.bytes(), self.end - self.start);
        let searched = bytes.len() - if has_more { DESCRIPTOR_LOOKAHEAD } else { 0 };
        let trailer = |at: usize| {
            let fields = bytes.get(at..at + 12)?;
            let is_header = |size: &usize| {
                let next = bytes.get(at + size..).unwrap_or_default();
                next.starts_with(LOCAL_HEADER) || next.starts_with(DIRECTORY[0])
            };
            // The sizes have 32 bits or 64, and the low half comes first.
            let size = [16, 24].into_iter().find(is_header)?;
            let fits = number(&fields[8..]) == (size_so_far + at as u64) & 0xffff_ffff;
            fits.then(|| (at, Trailer { size, checksum: number(&fields[4..8]) }))
        };
        let found =
            memmem::find_iter(bytes, DESCRIPTOR).take_while(|&at| at < searched).find_map(trailer);
        self.end += found.map_or(searched, |(at, _)| at) as u64;
        self.trailer = found.map(|(_, trailer)| trailer);
        Ok(())
    }
}

impl Inflater {
    fn read(
        &mut self,
        data: &mut Data,
        window: &mut Window<impl Read>,
        buffer: &mut [u8],
    ) -> io::Result<usize> {
        while self.given == self.filled && !self.done {
            if self.full {
                self.filled = self.codec.make_room(&mut self.output, self.filled);
                self.given = self.filled;
            }
            let input = data.next(window)?;
            let Some(progress) = self.codec.run(input, &mut self.output, self.filled) else {
                self.done = true;
                break;
            };
            self.done = progress.done || input.is_empty() && !progress.full;
            self.full = progress.full;
            self.filled += progress.written;
            window.consume(progress.read);
        }
        let count = (&self.output[self.given..self.filled]).read(buffer)?;
        self.given += count;
        Ok(count)
    }
}

/// The packed size in a header's extra field for ZIP64 (4.5.3), which follows the unpacked one.
fn zip64_size(mut extra: &[u8]) -> Option<u64> {
    loop {
        let (id, size) = extra.split_off(..4)?.split_at(2);
        let field = extra.split_off(..number(size) as usize)?;
        if number(id) == 1 {
            return field.get(8..16).or(field.get(..8)).map(number);
        }
    }
}

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
