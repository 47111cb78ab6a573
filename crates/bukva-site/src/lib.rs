//! Finds the encoding faults in a web site, and moves it to UTF-8 with nothing lost.

mod backup;
mod bidi;
mod check;
mod code;
mod convert;
mod css;
mod durable;
mod edit;
mod error;
mod file;
mod finding;
#[cfg(feature = "fonts")]
pub mod fonts;
mod htaccess;
mod include;
mod kind;
mod link;
mod outline;
mod parallel;
mod platform;
mod printable;
mod reading;
mod replace;
mod report;
mod rule;
mod search;
mod settings;
mod tree;

pub use backup::{Backup, Purpose, REPLACING, Undone};
pub use check::{Checker, Response, Surroundings};
#[cfg(feature = "training")]
#[doc(hidden)]
pub use convert::training;
pub use convert::{Change, Converter, Destination, Forms, Plan};
pub use error::Error;
pub use file::{display_path, read_document};
pub use finding::{Basis, Finding, Place};
pub use parallel::Progress;
pub use printable::{printable, printable_json, printable_lines};
pub use report::{Format, Report};
pub use rule::{Rule, Severity};
pub use settings::Settings;
