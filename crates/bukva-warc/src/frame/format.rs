//! What differs between WARC and ARC in finding records.

use crate::arc;
use crate::header::{self, RECORD_MAGIC, RECORD_START_SIZE};

/// How many line-end bytes are looked past, after a record's block.
const MAX_LINE_ENDS: usize = RECORD_START_SIZE - RECORD_MAGIC.len();

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Warc,
    Arc,
}

/// What follows a record's block, line ends aside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Following {
    Record,
    Junk,
    Nothing,
}

impl Format {
    /// How many bytes it can take to recognise a record.
    pub(super) fn lookahead(self) -> usize {
        match self {
            Self::Warc => RECORD_START_SIZE,
            Self::Arc => MAX_LINE_ENDS + arc::MAX_LINE_SIZE,
        }
    }

    /// What is written after each block.
    pub(super) fn separator(self) -> &'static [u8] {
        match self {
            Self::Warc => b"\r\n\r\n",
            Self::Arc => b"\n",
        }
    }

    /// Whether a block is closed as it should be. ARC's one line end is too common to prove that,
    /// and some writers leave it out.
    pub(super) fn is_closed(self, after: &[u8]) -> bool {
        match self {
            Self::Warc => after.starts_with(self.separator()),
            Self::Arc => self.following(after) != Following::Junk,
        }
    }

    /// Looks a fixed way ahead, as how much more happens to be buffered must not change the answer.
    pub(super) fn following(self, after: &[u8]) -> Following {
        let blank = line_ends(&after[..after.len().min(RECORD_START_SIZE)]);
        let next = &after[blank..];
        let is_cut_line = || blank > 0 && next.len() < arc::MAX_LINE_SIZE && !next.contains(&b'\n');
        if next.is_empty() || self == Self::Arc && is_cut_line() || blank > MAX_LINE_ENDS {
            Following::Nothing
        } else if next.starts_with(RECORD_MAGIC)
            || self == Self::Arc && arc::Line::parse(next).is_some()
        {
            Following::Record
        } else {
            Following::Junk
        }
    }

    /// The first start of a record in `bytes` that `accepts` agrees to.
    pub(super) fn find_start(
        self,
        bytes: &[u8],
        accepts: impl FnMut(&usize) -> bool,
    ) -> Option<usize> {
        match self {
            Self::Warc => header::record_starts(bytes).find(accepts),
            Self::Arc => arc::record_starts(bytes).find(accepts),
        }
    }
}

/// How many CRs and LFs start `bytes`.
pub(super) fn line_ends(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count()
}
