//! First person.
