//! The triangles of a 3MF mesh, and what they are painted with.

use glam::Vec3;

use super::xml::TagAttributes;
use crate::scene::weld::weld;

/// A group of properties, and an entry in it for each corner of a triangle.
pub(super) type Paint = (u32, [u32; 3]);

/// The group that stands for a slicer's filaments. A file's own ids are below 2³¹.
pub(super) const FILAMENTS: u32 = u32::MAX;

/// Stands for the group of the enclosing object, until that is known.
const OBJECTS_GROUP: u32 = u32::MAX - 1;

/// Slicers count filaments from 1, and mean by 0 that of the enclosing object.
pub(super) fn filament_paint(filament: u32) -> Option<Paint> {
    Some((FILAMENTS, [filament.checked_sub(1)?; 3]))
}

#[derive(Default)]
pub(super) struct Triangles {
    pub corners: Vec<[u32; 3]>,
    /// Ends at the last triangle that has any.
    pub paints: Vec<Option<Paint>>,
    /// A slicer has painted some triangle in several filaments.
    pub has_fine_paint: bool,
}

impl Triangles {
    /// Adds a triangle, whose `corners` may have been read already. Its painted filaments count only
    /// `with_filaments`.
    #[inline]
    pub fn add(
        &mut self,
        mut corners: [Option<u32>; 3],
        attributes: TagAttributes,
        with_filaments: bool,
    ) -> Option<()> {
        let (mut group, mut entries, mut paint) = (None, [None; 3], None);
        for (name, value) in attributes {
            match *name {
                [b'v', digit @ b'1'..=b'3'] => corners[usize::from(digit - b'1')] = whole_number(value),
                [b'p', digit @ b'1'..=b'3'] => entries[usize::from(digit - b'1')] = whole_number(value),
                [b'p', b'i', b'd'] => group = whole_number(value),
                _ if with_filaments && (name == b"paint_color" || name.ends_with(b":mmu_segmentation")) => {
                    self.has_fine_paint |= value.last().and_then(hex_digit).is_some_and(|code| code & 3 != 0);
                    paint = main_filament(value).and_then(filament_paint);
                }
                _ => {}
            }
        }
        let corners = [corners[0]?, corners[1]?, corners[2]?];
        let stated =
            entries[0].map(|first| (group.unwrap_or(OBJECTS_GROUP), entries.map(|it| it.unwrap_or(first))));
        if let Some(paint) = paint.or(stated) {
            self.paints.resize(self.corners.len(), None);
            self.paints.push(Some(paint));
        }
        self.corners.push(corners);
        Some(())
    }

    /// Adds triangles to those of an object that has this `group` of its own.
    pub fn append(&mut self, more: Self, group: Option<u32>) {
        if !more.paints.is_empty() {
            let settle =
                |paint: Paint| if paint.0 == OBJECTS_GROUP { Some((group?, paint.1)) } else { Some(paint) };
            self.paints.resize(self.corners.len(), None);
            self.paints.extend(more.paints.into_iter().map(|paint| paint.and_then(settle)));
        }
        self.corners.extend(more.corners);
        self.has_fine_paint |= more.has_fine_paint;
    }

    /// Whether the vertex numbers leave edges open where vertices share a position.
    pub fn are_unwelded(&self, positions: &[Vec3]) -> bool {
        // Every edge of a closed mesh is run along once each way, so these terms cancel.
        let mix = |from: u32, to: u32| {
            let product = (u64::from(from) << 32 | u64::from(to)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (product ^ product >> 29).wrapping_mul(0xc2b2_ae3d_27d4_eb4f)
        };
        let edges = || self.corners.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let add = |sum: u64, (a, b): (u32, u32)| {
            let term = mix(a.min(b), a.max(b));
            sum.wrapping_add(if a < b {
                term
            } else if a > b {
                term.wrapping_neg()
            } else {
                0
            })
        };
        if edges().fold(0, add) == 0 {
            return false;
        }
        let (distinct, places) = weld(positions.len(), |vertex| positions[vertex]);
        let mut users = vec![None; distinct.len()];
        edges().any(|(vertex, _)| *users[places[vertex as usize] as usize].get_or_insert(vertex) != vertex)
    }
}

#[inline]
fn whole_number(digits: &[u8]) -> Option<u32> {
    let digits = Some(digits.strip_prefix(b"+").unwrap_or(digits)).filter(|it| !it.is_empty())?;
    digits.iter().try_fold(0_u32, |number, digit| {
        number.checked_mul(10)?.checked_add(char::from(*digit).to_digit(10)?)
    })
}

fn hex_digit(digit: &u8) -> Option<u32> {
    char::from(*digit).to_digit(16)
}

/// The filament that covers most of a triangle that PrusaSlicer or a descendant has painted.
///
/// The digits are a tree, read from the end. The low two bits of a digit say how many sides of a
/// piece are cut. With none, the high two hold its filament, and 3 means that more digits add to it.
fn main_filament(digits: &[u8]) -> Option<u32> {
    let mut digits = digits.iter().rev().map_while(hex_digit);
    if digits.clone().next()? & 3 == 0 {
        return leaf_filament(digits.next()?, &mut digits);
    }
    let (mut pieces, mut shares) = (vec![1.0_f32], [0.0; 64]);
    while let Some(share) = pieces.pop() {
        let code = digits.next()?;
        if let cuts @ 1.. = code & 3 {
            pieces.extend(std::iter::repeat_n(share / (cuts + 1) as f32, cuts as usize + 1));
            continue;
        }
        *shares.get_mut(leaf_filament(code, &mut digits)? as usize)? += share;
    }
    (0..64).max_by(|&a, &b| shares[a as usize].total_cmp(&shares[b as usize]))
}

fn leaf_filament(code: u32, digits: &mut impl Iterator<Item = u32>) -> Option<u32> {
    let (mut filament, mut goes_on) = (code >> 2, code >> 2 == 3);
    while goes_on && filament < 64 {
        let more = digits.next()?;
        filament += more;
        goes_on = more == 15;
    }
    Some(filament)
}
