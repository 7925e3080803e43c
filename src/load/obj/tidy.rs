//! Rewrites an OBJ file into the plain form that tobj reads rightly, and notes what tobj ignores.
//!
//! Faces come out in *runs* that agree in object, material, smoothing and the attributes that
//! they have. Each run is a group of its own, so tobj returns one aligned mesh for each.
//!
//! tobj reads on one thread, and faces are most of its work. So several readers go through a large
//! file side by side. Each passes on all vertices, but only the faces in its *share* of the blocks.

use std::fmt::Write;
use std::io::{self, BufRead, Read};

use hashbrown::HashMap;

use super::lines::{Statements, keyword};
use crate::load::error::{Cause, excerpt};
use crate::load::geometry::Smoothing;
use crate::load::limits;
use crate::load::loaded::Counts;
use crate::load::progress::Progress;
use crate::load::text::number;

/// Stands in for the colour of a vertex that has none, in a file where others do.
const NO_COLOR: &str = " -1 -1 -1";

/// The bytes of text in a block. No run is longer, which also keeps tobj's tables in the cache.
pub(super) const BLOCK: usize = 1 << 19;

/// One in every `of` blocks, from the `first`.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub first: usize,
    pub of: usize,
}

/// What the faces of a run have in common.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct FaceRun {
    pub block: usize,
    pub object: usize,
    pub material: usize,
    pub smoothing: Smoothing,
    has_uvs: bool,
    has_normals: bool,
}

/// Numbers names in the order of their first use. Number 0 is the empty name.
pub(super) struct Names {
    pub list: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Default for Names {
    fn default() -> Self {
        Self { list: vec![String::new()], numbers: [(String::new(), 0)].into() }
    }
}

impl Names {
    fn number(&mut self, name: &str) -> usize {
        *self.numbers.entry_ref(name).or_insert_with(|| {
            self.list.push(name.to_owned());
            self.list.len() - 1
        })
    }
}

/// What the file says beside its geometry.
#[derive(Default)]
pub(super) struct Notes {
    pub runs: Vec<FaceRun>,
    pub objects: Names,
    pub materials: Names,
    pub libraries: Names,
    pub counts: Counts,
    pub has_free_form: bool,
    /// Reading stopped at a vertex with a colour, which those before it lack.
    pub has_late_colors: bool,
}

/// The tidied text, made one statement at a time as tobj asks for it.
pub(super) struct Tidy<'a> {
    statements: Statements<'a>,
    length: usize,
    progress: &'a Progress,
    share: Share,
    /// Whether every vertex is written with a colour.
    colored: bool,
    has_elements: bool,
    current: FaceRun,
    /// How many `vt` and `vn` there were so far.
    uvs: usize,
    normals: usize,
    /// How many vertices of a file without faces have been made into points.
    loose: u64,
    output: String,
    consumed: usize,
    pub notes: Notes,
    pub failure: Option<Cause>,
}

impl<'a> Tidy<'a> {
    pub fn new(text: &'a str, share: Share, colored: bool, progress: &'a Progress) -> Self {
        Self {
            statements: Statements::new(text),
            length: text.len(),
            progress,
            share,
            colored,
            has_elements: false,
            current: FaceRun::default(),
            uvs: 0,
            normals: 0,
            loose: 0,
            output: String::new(),
            consumed: 0,
            notes: Notes::default(),
            failure: None,
        }
    }

    /// The number of the line that tobj has reached.
    pub fn line(&self) -> usize {
        self.statements.line
    }

    /// Writes the next piece of output, or nothing at the end.
    fn refill(&mut self) -> Result<(), Cause> {
        while self.output.is_empty() && !self.notes.has_late_colors {
            let Some(statement) = self.statements.next() else {
                self.write_loose_points();
                return self.progress.check();
            };
            self.progress.report_sometimes(
                self.line(),
                self.length - self.statements.bytes_left(),
                self.length,
            )?;
            if self.write(&statement)?.is_none() {
                let problem = format!("line {}: cannot read {}", self.line(), excerpt(statement.as_bytes()));
                let last = self.statements.bytes_left() == 0;
                return Err(if last { Cause::Truncated(problem) } else { Cause::Malformed(problem) });
            }
        }
        Ok(())
    }

    /// Gives `None` for a statement that makes no sense.
    fn write(&mut self, statement: &str) -> Result<Option<()>, Cause> {
        let (keyword, rest) = keyword(statement);
        if matches!(keyword, "f" | "fo" | "l" | "p") {
            let block = (self.length - self.statements.bytes_left()) / BLOCK;
            (self.current.block, self.has_elements) = (block, self.has_elements || !rest.is_empty());
            if block % self.share.of != self.share.first {
                return Ok(Some(()));
            }
        }
        match keyword {
            "v" => return Ok(self.write_vertex(rest)),
            "vt" => {
                self.uvs += 1;
                return Ok(self.write_attribute("vt", rest, 1, 2));
            }
            "vn" => {
                self.normals += 1;
                return Ok(self.write_attribute("vn", rest, 3, 3));
            }
            "f" | "fo" => return self.write_face(rest),
            "l" => self.write_elements(rest, 2),
            "p" => self.write_elements(rest, 1),
            "curv" | "surf" => self.notes.has_free_form = true,
            "o" | "g" => self.current.object = self.notes.objects.number(rest),
            "s" => {
                self.current.smoothing = match rest {
                    "off" | "0" => Smoothing::Flat,
                    group => Smoothing::Group(group.parse().unwrap_or(1)),
                }
            }
            _ if keyword.eq_ignore_ascii_case("usemtl") => {
                self.current.material = self.notes.materials.number(rest.trim_matches('"'));
            }
            _ if keyword.eq_ignore_ascii_case("mtllib") => _ = self.notes.libraries.number(rest),
            _ => {}
        }
        Ok(Some(()))
    }

    fn write_vertex(&mut self, rest: &str) -> Option<()> {
        self.notes.counts.vertices += 1;
        let count = count_words(rest);
        // A fourth number is a weight for curves, and a seventh is alpha.
        let kept = if count >= 6 { 6 } else { 3 };
        if kept == 6 && !self.colored {
            (self.colored, self.notes.has_late_colors) = (true, self.notes.counts.vertices > 1);
        }
        self.output.push('v');
        self.write_numbers(rest, count, kept).filter(|()| count >= 3)?;
        self.output.push_str(if self.colored && kept == 3 { NO_COLOR } else { "" });
        self.output.push('\n');
        Some(())
    }

    fn write_attribute(&mut self, keyword: &str, rest: &str, least: usize, kept: usize) -> Option<()> {
        let count = count_words(rest);
        self.output.push_str(keyword);
        self.write_numbers(rest, count, kept).filter(|()| count >= least)?;
        self.output.push('\n');
        Some(())
    }

    /// Writes exactly `kept` of the `count` numbers in `words`, with zeros for those that lack.
    fn write_numbers(&mut self, words: &str, count: usize, kept: usize) -> Option<()> {
        let plain = |byte: u8| byte.is_ascii_digit() | matches!(byte, b' ' | b'.' | b'-' | b'e' | b'+');
        if count == kept && words.bytes().fold(true, |all, byte| all & plain(byte)) {
            self.output.extend([" ", words]);
            return Some(());
        }
        for word in words.split_whitespace().chain(["0"; 2]).take(kept) {
            if word.bytes().all(plain) {
                self.output.extend([" ", word]);
            } else {
                write!(self.output, " {:e}", number(word.as_bytes())?).ok()?;
            }
        }
        Some(())
    }

    fn write_face(&mut self, rest: &str) -> Result<Option<()>, Cause> {
        let corners = count_words(rest);
        limits::CORNERS.check(corners)?;
        if corners < 3 {
            // At the very end this is a file cut short; elsewhere, an exporter's way to write an edge.
            if self.statements.bytes_left() == 0 && self.notes.counts.lines == 0 {
                return Ok(None);
            }
            self.write_elements(rest, corners.max(1));
            return Ok(Some(()));
        }
        self.notes.counts.triangles += corners as u64 - 2;
        limits::TRIANGLES.check(self.notes.counts.triangles)?;

        // An attribute counts only if every corner has it, and the file has any.
        let (mut with_uv, mut with_normal) = (0, 0);
        if rest.contains('/') {
            for [_, uv, normal] in rest.split_ascii_whitespace().map(fields) {
                if !(is_safe_index(uv, self.uvs) && is_safe_index(normal, self.normals)) {
                    return Ok(None);
                }
                with_uv += usize::from(!matches!(uv, "" | "0"));
                with_normal += usize::from(!matches!(normal, "" | "0"));
            }
        }
        let (has_uvs, has_normals) =
            (with_uv == corners && self.uvs > 0, with_normal == corners && self.normals > 0);
        self.enter(FaceRun { has_uvs, has_normals, ..self.current });
        if (has_uvs || with_uv == 0) && (has_normals || with_normal == 0) {
            self.output.extend(["f ", rest]);
        } else {
            self.output.push('f');
            for [vertex, uv, normal] in rest.split_ascii_whitespace().map(fields) {
                let (uv, normal) = (if has_uvs { uv } else { "" }, if has_normals { normal } else { "" });
                self.output.extend([" ", vertex, "/", uv, "/", normal]);
            }
        }
        self.output.push('\n');
        Ok(Some(()))
    }

    /// Writes points or the segments of a polyline, which tobj takes as faces of one or two corners.
    fn write_elements(&mut self, rest: &str, corners: usize) {
        let vertices: Vec<_> = rest.split_ascii_whitespace().map(|word| fields(word)[0]).collect();
        for element in vertices.windows(corners) {
            self.enter(self.current);
            self.output.extend(["f ", &element.join(" "), "\n"]);
            *if corners == 1 { &mut self.notes.counts.points } else { &mut self.notes.counts.lines } += 1;
        }
    }

    /// A file with vertices alone is a point cloud.
    fn write_loose_points(&mut self) {
        let Counts { vertices, .. } = self.notes.counts;
        if self.loose == vertices || self.has_elements || self.share.first > 0 {
            return;
        }
        // Short runs keep tobj's tables small.
        self.notes.runs.push(self.current);
        self.output.push_str("g\n");
        let end = vertices.min(self.loose + (1 << 14));
        for vertex in self.loose + 1..=end {
            let _ = if self.normals as u64 == vertices {
                writeln!(self.output, "f {vertex}//{vertex}")
            } else {
                writeln!(self.output, "f {vertex}")
            };
        }
        (self.loose, self.notes.counts.points) = (end, end);
    }

    fn enter(&mut self, run: FaceRun) {
        if self.notes.runs.last() != Some(&run) {
            self.notes.runs.push(run);
            self.output.push_str("g\n");
        }
    }
}

/// The vertex, texture and normal numbers of a corner.
fn fields(corner: &str) -> [&str; 3] {
    let mut fields = corner.as_bytes().split(|&byte| byte == b'/');
    let mut start = 0;
    [(); 3].map(|()| {
        let length = fields.next().map_or(0, <[u8]>::len);
        start += length + 1;
        corner.get(start - length - 1..start - 1).unwrap_or_default()
    })
}

/// tobj's arithmetic overflows on an index that is huge, or counts back past the first of `count`.
fn is_safe_index(field: &str, count: usize) -> bool {
    match field.as_bytes() {
        [] | [b'0'] => true,
        [b'1'..=b'9', rest @ ..] => rest.len() < 12,
        _ => {
            count == 0
                || field
                    .parse::<i32>()
                    .is_ok_and(|index| index != 0 && index.unsigned_abs() as usize <= count)
        }
    }
}

/// Counts the words of trimmed text by their ends, which vectorises.
fn count_words(text: &str) -> usize {
    let ends = text.as_bytes().windows(2).filter(|pair| (pair[0] > b' ') & (pair[1] <= b' ')).count();
    ends + usize::from(!text.is_empty())
}

impl BufRead for Tidy<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed == self.output.len() {
            self.output.clear();
            self.consumed = 0;
            if let Err(cause) = self.refill() {
                self.failure = Some(cause);
                return Err(io::ErrorKind::InvalidData.into());
            }
        }
        Ok(&self.output.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl Read for Tidy<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}
