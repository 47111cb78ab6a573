//! Archives built here, whole and damaged, and real ones where they are at hand.

mod arc;
mod build;
mod damage;
mod fields;
mod limits;
mod real;
mod records;
mod threads;
mod wacz;
