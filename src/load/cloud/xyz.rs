//! Columns of text: XYZ, PTS, CSV and their like.

use std::ops::Range;

use hashbrown::HashMap;

use super::columns::{self, Column};
use super::text_rows::{Separator, cell_number, is_comment};
use crate::load::context::Context;
use crate::load::error::{Cause, excerpt};
use crate::load::input::Input;
use crate::load::{limits, probe, text};
use crate::parallel;
use crate::scene::Scene;

/// Lines that may come before the rows.
const MOST_TITLES: usize = 200;
/// A column with more different words than this holds names and not classes, and is left out.
const MOST_LABELS: usize = 4096;

struct ColumnLayout {
    separator: Separator,
    /// Where the first row begins.
    start: usize,
    /// One for each cell of a row. They are empty without a header.
    names: Vec<String>,
    is_words: Vec<bool>,
    /// Some number has a decimal point.
    has_points: bool,
}

impl ColumnLayout {
    fn of(text: &[u8]) -> Option<Self> {
        let lines: Vec<_> = text::lines(text).take(MOST_TITLES).collect();
        let rows: Vec<_> =
            lines.iter().map(|line| Separator::of_row(line).filter(|_| !is_comment(line))).collect();
        // A title may look like a row, but not like those after it.
        let sample = || rows.iter().flatten();
        let usual =
            *sample().rev().max_by_key(|row| (sample().filter(|other| other == row).count(), row.1))?;
        let (separator, width) = usual;
        let first =
            rows.iter().position(|row| row.is_some_and(|row| row.0 == separator && row.1 >= width.min(3)))?;

        let header = lines[..first].iter().rev().find_map(|line| {
            let line = &line[line.iter().position(|byte| !b"#%/ ".contains(byte))?..];
            let cells = [separator, Separator::SPACE, Separator(b',')]
                .into_iter()
                .map(|it| it.cells(line).collect::<Vec<_>>());
            cells
                .into_iter()
                .find(|cells| cells.len() == width && cells.iter().all(|cell| text::number(cell).is_none()))
        });
        let mut names: Vec<String> =
            header.into_iter().flatten().map(|name| text::decode(name).into_owned()).collect();
        // A table's index often has a column but no name.
        if let Some(index) = names.first_mut().filter(|name| name.is_empty()) {
            *index = "index".to_owned();
        }
        names.resize(width, String::new());
        // One bad cell does not make a column of words.
        let sample: Vec<_> = lines[first..].iter().filter(|line| !is_comment(line)).collect();
        let mut votes = vec![0; width];
        for line in &sample {
            for (cell, votes) in separator.cells(line).zip(&mut votes).filter(|(cell, _)| !is_blank(cell)) {
                *votes += if cell_number(cell, false).is_some() { -1 } else { 1 };
            }
        }
        let is_words = votes.into_iter().map(|votes| votes > 0).collect();
        let is_fraction = |cell: &[u8]| {
            cell.rsplit(|&byte| byte == b',').next().is_some_and(|end| end.contains(&b'.'))
                && cell_number(cell, false).is_some()
        };
        let has_points = sample.iter().flat_map(|line| separator.cells(line)).any(is_fraction);
        Some(Self {
            separator,
            start: lines[first].as_ptr().addr() - text.as_ptr().addr(),
            names,
            is_words,
            has_points,
        })
    }
}

/// What programs write for no value.
fn is_blank(cell: &[u8]) -> bool {
    matches!(cell, b"" | b"NA" | b"N/A" | b"#N/A" | b"null" | b"NULL" | b"None" | b"-")
}

#[derive(Default)]
struct ParsedLines<'a> {
    numbers: Vec<f64>,
    /// The cells of the columns of words, row after row.
    words: Vec<&'a [u8]>,
    /// The lines that are no rows.
    strays: Vec<&'a [u8]>,
    /// The sum of the lone numbers, with which PTS counts the points of each scan.
    announced: f64,
}

impl<'a> ParsedLines<'a> {
    fn read(text: &'a [u8], range: Range<usize>, layout: &ColumnLayout) -> Self {
        let (mut piece, width) = (Self::default(), layout.names.len());
        for line in text::lines(&text[range]).filter(|line| !is_comment(line)) {
            let (start, words_before) = (piece.numbers.len(), piece.words.len());
            let mut found = 0;
            for (cell, &is_word) in layout.separator.cells(line).zip(&layout.is_words) {
                let number = if is_word { None } else { cell_number(cell, layout.has_points) };
                found += usize::from(number.is_some());
                piece.numbers.push(number.unwrap_or(f64::NAN));
                piece.words.extend(is_word.then_some(cell));
            }
            let cells = piece.numbers.len() - start;
            // A short row is filled up, but only so far that memory stays in step with the text.
            if found >= 2 && cells >= width.min(3).max(width / 4) {
                piece.numbers.resize(start + width, f64::NAN);
                piece.words.extend(layout.is_words[cells..].iter().filter(|&&it| it).map(|_| &line[..0]));
                continue;
            }
            match piece.numbers[start..] {
                [count] if count.fract() == 0.0 => piece.announced += count,
                _ if layout.separator.cells(line).all(<[u8]>::is_empty) => {}
                _ => piece.strays.push(line),
            }
            piece.numbers.truncate(start);
            piece.words.truncate(words_before);
        }
        piece
    }
}

pub(in crate::load) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.whole(context.progress)?;
    let text = text::decode(&bytes);
    let text = text.trim_end_matches(['\0', '\x1a']).as_bytes();
    let layout = ColumnLayout::of(text).ok_or(Cause::NoGeometry("it has no rows of numbers"))?;
    let width = layout.names.len();
    limits::FIELDS.check(width)?;

    let ranges = text::pieces(text, layout.start);
    let step = context.progress.steps(ranges.len());
    let pieces = parallel::try_collect(ranges.into_iter(), |range| {
        step().map(|()| ParsedLines::read(text, range, &layout))
    })?;
    let mut all = ParsedLines::default();
    all.numbers.reserve_exact(pieces.iter().map(|piece| piece.numbers.len()).sum());
    for piece in pieces {
        all.numbers.extend(piece.numbers);
        all.words.extend(piece.words);
        all.strays.extend(piece.strays);
        all.announced += piece.announced;
    }
    let count = all.numbers.len() / width;
    let is_pts = probe::extension(context.name) == "pts";
    let announced =
        text::lines(&text[..layout.start]).last().and_then(text::number).map(|it| it + all.announced);
    if let Some(announced) = announced.filter(|&announced| is_pts && announced > count as f64) {
        context.leave_out(format!("it states {announced} points, and holds {count}"));
    }
    if let [first, ..] = all.strays[..] {
        context.leave_out(format!(
            "{} of its lines cannot be read as points, such as {}",
            all.strays.len(),
            excerpt(first)
        ));
    }

    let labels = number_words(&mut all, &layout);
    let mut columns = Column::of_rows(layout.names.iter().cloned(), &all.numbers);
    let mut labels = labels.into_iter();
    let mut is_words = layout.is_words.iter();
    columns.retain_mut(|column| {
        is_words.next() != Some(&true) || {
            column.labels = labels.next().unwrap_or_default();
            column.labels.len() <= MOST_LABELS
        }
    });
    if layout.names.iter().all(String::is_empty) {
        columns::guess_names(&mut columns, count, is_pts);
    }
    columns::scene_of(count, columns, context)
}

/// Gives the different words of each column of words, and puts their places among the numbers.
fn number_words(all: &mut ParsedLines, layout: &ColumnLayout) -> Vec<Vec<String>> {
    let places: Vec<_> = (0..layout.names.len()).filter(|&place| layout.is_words[place]).collect();
    let number_column = |(nth, &place): (usize, &usize)| {
        let (mut labels, mut known) = (Vec::new(), HashMap::new());
        let words = all.words.iter().skip(nth).step_by(places.len());
        for (row, &word) in all.numbers.chunks_mut(layout.names.len()).zip(words) {
            row[place] = *known.entry(word).or_insert_with(|| {
                labels.push(text::decode(word).into_owned());
                (labels.len() - 1) as f64
            });
            if labels.len() > MOST_LABELS {
                break;
            }
        }
        labels
    };
    places.iter().enumerate().map(number_column).collect()
}
