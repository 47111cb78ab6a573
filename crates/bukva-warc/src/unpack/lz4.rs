//! LZ4's frame format: <https://github.com/lz4/lz4/blob/dev/doc/lz4_Frame_format.md>.
//!
//! lz4_flex unpacks the blocks. Its own frame reader pulls its input, and so cannot say where a
//! frame ends or go on after a bad one.

use std::hash::Hasher;

use twox_hash::XxHash32;

use super::codec::Progress;

pub(super) const MAGIC: &[u8] = b"\x04\x22\x4d\x18";

const VERSION_MASK: u8 = 0b1100_0010;
const VERSION: u8 = 0b0100_0000;
const INDEPENDENT_BLOCKS: u8 = 1 << 5;
const BLOCK_CHECKSUMS: u8 = 1 << 4;
const CONTENT_SIZE: u8 = 1 << 3;
const CONTENT_CHECKSUM: u8 = 1 << 2;
const DICTIONARY: u8 = 1;

/// The bit of a block's size that marks it as not compressed.
const STORED: u32 = 1 << 31;
/// How far back a block may refer.
const HISTORY: usize = 64 << 10;

/// The next part of a frame.
#[derive(Clone, Copy, Default)]
enum Field {
    #[default]
    Magic,
    /// The flags and the largest block's size.
    Descriptor,
    /// The rest of the header, which its checksum covers with these two bytes.
    HeaderEnd([u8; 2]),
    BlockSize,
    Block(u32),
    ContentChecksum,
    SkippableSize,
    Skippable(usize),
    End,
}

/// Unpacks one frame, from input that comes in pieces of any size.
#[derive(Default)]
pub(super) struct Decoder {
    frame: Frame,
    /// The start of a field that the input ended in.
    pending: Vec<u8>,
}

#[derive(Default)]
struct Frame {
    next: Field,
    flags: u8,
    max_block_size: usize,
    checksum: XxHash32,
    /// Earlier output up to `given`, and then what is left of the last block up to `end`.
    output: Vec<u8>,
    given: usize,
    end: usize,
}

impl Decoder {
    pub(super) fn reset(&mut self) {
        self.pending.clear();
        self.frame = Frame { output: std::mem::take(&mut self.frame.output), ..Frame::default() };
    }

    /// Returns `None` if the data is corrupt.
    pub(super) fn run(&mut self, input: &[u8], output: &mut [u8]) -> Option<Progress> {
        let (Self { frame, pending }, mut rest, mut written) = (self, input, 0);
        loop {
            written += frame.give(&mut output[written..]);
            let full = frame.given < frame.end;
            let done = !full && matches!(frame.next, Field::End);
            if full || done || rest.is_empty() {
                return Some(Progress { read: input.len() - rest.len(), written, done, full });
            }
            let size = frame.field_size();
            let piece = rest.split_off(..rest.len().min(size - pending.len()))?;
            if piece.len() == size {
                frame.next = frame.read(piece)?;
                continue;
            }
            pending.extend_from_slice(piece);
            if pending.len() == size {
                frame.next = frame.read(pending)?;
                pending.clear();
            }
        }
    }
}

impl Frame {
    fn give(&mut self, to: &mut [u8]) -> usize {
        let count = to.len().min(self.end - self.given);
        to[..count].copy_from_slice(&self.output[self.given..][..count]);
        self.given += count;
        count
    }

    fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    fn field_size(&self) -> usize {
        match self.next {
            Field::Descriptor => 2,
            Field::HeaderEnd(_) => 1 + 8 * usize::from(self.has(CONTENT_SIZE)),
            Field::Block(size) => {
                (size & !STORED) as usize + 4 * usize::from(self.has(BLOCK_CHECKSUMS))
            }
            Field::Skippable(left) => left.min(HISTORY),
            _ => 4,
        }
    }

    /// Reads the next field from all its bytes, and says which follows it.
    fn read(&mut self, bytes: &[u8]) -> Option<Field> {
        let number = |bytes: &[u8]| Some(u32::from_le_bytes(bytes.try_into().ok()?));
        let skip = |left| if left == 0 { Field::End } else { Field::Skippable(left) };
        match (self.next, bytes) {
            (Field::Magic, MAGIC) => Some(Field::Descriptor),
            (Field::Magic, [0x50..=0x5f, 0x2a, 0x4d, 0x18]) => Some(Field::SkippableSize),
            (Field::Descriptor, &[flags, sizes @ (0x40 | 0x50 | 0x60 | 0x70)]) => {
                (self.flags, self.max_block_size) = (flags, 256 << (2 * (sizes >> 4)));
                let is_known = flags & VERSION_MASK == VERSION && !self.has(DICTIONARY);
                is_known.then_some(Field::HeaderEnd([flags, sizes]))
            }
            (Field::HeaderEnd(start), [rest @ .., checksum]) => {
                let hash = XxHash32::oneshot(0, &[&start, rest].concat());
                (hash.to_le_bytes()[1] == *checksum).then_some(Field::BlockSize)
            }
            (Field::BlockSize, [0, 0, 0, 0]) => {
                Some(if self.has(CONTENT_CHECKSUM) { Field::ContentChecksum } else { Field::End })
            }
            (Field::BlockSize, _) => {
                let size = number(bytes)?;
                ((size & !STORED) as usize <= self.max_block_size).then_some(Field::Block(size))
            }
            (Field::Block(size), _) => {
                let (block, checksum) = bytes.split_at((size & !STORED) as usize);
                if number(checksum).is_some_and(|hash| hash != XxHash32::oneshot(0, block)) {
                    return None;
                }
                self.unpack(block, size & STORED != 0).map(|()| Field::BlockSize)
            }
            (Field::ContentChecksum, _) => {
                (number(bytes)? == self.checksum.finish_32()).then_some(Field::End)
            }
            (Field::SkippableSize, _) => Some(skip(number(bytes)? as usize)),
            (Field::Skippable(left), _) => Some(skip(left - bytes.len())),
            _ => None,
        }
    }

    fn unpack(&mut self, block: &[u8], is_stored: bool) -> Option<()> {
        if self.has(INDEPENDENT_BLOCKS) {
            self.end = 0;
        } else if self.end > 4 * HISTORY {
            self.output.copy_within(self.end - HISTORY..self.end, 0);
            self.end = HISTORY;
        }
        self.given = self.end;
        // No byte of a block stands for more than 255.
        let room = self.max_block_size.min(255 * block.len());
        if self.output.len() < self.end + room {
            self.output.resize(self.end + room, 0);
        }
        let (history, free) = self.output.split_at_mut(self.end);
        let size = if is_stored {
            free[..block.len()].copy_from_slice(block);
            block.len()
        } else if history.is_empty() {
            lz4_flex::block::decompress_into(block, &mut free[..room]).ok()?
        } else {
            lz4_flex::block::decompress_into_with_dict(block, &mut free[..room], history).ok()?
        };
        if self.flags & CONTENT_CHECKSUM != 0 {
            self.checksum.write(&free[..size]);
        }
        self.end += size;
        Some(())
    }
}
