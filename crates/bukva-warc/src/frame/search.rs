//! Looks for the next record where no length leads to it.

use std::io::{self, Read};

use crate::Damage;
use crate::header::{RECORD_START_SIZE, record_starts};
use crate::unpack::Stream;

/// How much is searched at once.
pub(super) const SEARCH_STEP: usize = 64 << 10;

/// Which record starts to believe inside a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Believe {
    Any,
    MemberStarts,
}

/// What ended a search, and at which index of the stream's bytes.
pub(super) enum Found {
    Record(usize),
    Stop(usize),
    Nothing,
}

/// Skips to the next record. Returns the damage to a member, if that is what comes first.
pub(super) fn abandon(stream: &mut Stream<impl Read>) -> io::Result<Option<Damage>> {
    stream.consume(1);
    let stopped = matches!(skip(stream, u64::MAX, Believe::Any)?, Found::Stop(_));
    Ok(if stopped { stream.take_damage(0) } else { None })
}

/// Moves on by `count` bytes, or to a record or a stop among them, in bounded memory.
pub(super) fn skip(
    stream: &mut Stream<impl Read>,
    mut count: u64,
    believe: Believe,
) -> io::Result<Found> {
    while count > 0 {
        let step = count.min(SEARCH_STEP as u64) as usize;
        match find_record(stream, 0, step, believe)? {
            Found::Record(at) => {
                stream.consume(at);
                return Ok(Found::Record(0));
            }
            Found::Stop(at) => {
                stream.consume(at);
                return Ok(Found::Stop(0));
            }
            Found::Nothing => stream.consume(step),
        };
        count -= step as u64;
    }
    Ok(Found::Nothing)
}

/// Looks ahead for a record or a stop at an index in `from..until`.
pub(super) fn find_record(
    stream: &mut Stream<impl Read>,
    mut from: usize,
    until: usize,
    believe: Believe,
) -> io::Result<Found> {
    while from < until {
        let end = until.min(from + SEARCH_STEP);
        stream.fill(end + RECORD_START_SIZE)?;
        let bytes = stream.bytes();
        let believed = |&at: &usize| believe == Believe::Any || stream.is_member_start(at);
        let view = &bytes[from..bytes.len().min(end + RECORD_START_SIZE)];
        if let Some(at) = record_starts(view).map(|at| from + at).find(believed)
            && at < end
        {
            return Ok(Found::Record(at));
        } else if bytes.len() < end {
            return Ok(Found::Stop(bytes.len()));
        }
        from = end;
    }
    Ok(Found::Nothing)
}
