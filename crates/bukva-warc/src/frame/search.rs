//! Looks for the next record where no length leads to it.

use std::io::{self, Read};

use super::Format;
use crate::Damage;
use crate::unpack::Stream;

/// How much is searched at once.
pub(super) const SEARCH_STEP: usize = 64 << 10;

/// Which record starts a search accepts.
#[derive(Clone, Copy)]
pub(super) enum Accept {
    Any(Format),
    MemberStarts(Format),
}

/// What ended a search, and at which index of the stream's bytes.
pub(super) enum Found {
    Record(usize),
    Stop(usize),
    Nothing,
}

/// Skips to the next record. Returns the damage to a member, if that is what comes first.
pub(super) fn abandon(
    stream: &mut Stream<impl Read>,
    format: Format,
) -> io::Result<Option<Damage>> {
    stream.consume(1);
    let stopped = matches!(skip(stream, u64::MAX, Accept::Any(format))?, Found::Stop(_));
    Ok(if stopped { stream.take_damage(0) } else { None })
}

/// Moves on by `count` bytes, or to a record or a stop among them, in bounded memory.
pub(super) fn skip(
    stream: &mut Stream<impl Read>,
    mut count: u64,
    accept: Accept,
) -> io::Result<Found> {
    while count > 0 {
        let step = count.min(SEARCH_STEP as u64) as usize;
        match find_record(stream, 0, step, accept)? {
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
    accept: Accept,
) -> io::Result<Found> {
    let (Accept::Any(format) | Accept::MemberStarts(format)) = accept;
    while from < until {
        let end = until.min(from + SEARCH_STEP);
        stream.fill(end + format.lookahead())?;
        let bytes = stream.bytes();
        let accepts =
            |at: &usize| matches!(accept, Accept::Any(_)) || stream.is_member_start(from + at);
        let view = &bytes[from..bytes.len().min(end + format.lookahead())];
        if let Some(at) = format.find_start(view, accepts).map(|at| from + at)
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
