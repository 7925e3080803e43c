//! Typed lists of numbers: strided, quantized or sparse.

use super::buffers::Buffers;
use super::schema::{Accessor, SparseList, item};
use crate::load::error::Cause;

/// What a stored number becomes.
pub(super) trait StoredNumber: Copy + Default {
    fn from(value: f64) -> Self;
}

impl StoredNumber for f32 {
    fn from(value: f64) -> Self {
        value as f32
    }
}

impl StoredNumber for u32 {
    fn from(value: f64) -> Self {
        value as u32
    }
}

const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const INT: u32 = 5124;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

impl Accessor {
    pub fn width(&self) -> usize {
        match self.shape.as_str() {
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => 1,
        }
    }

    /// The stored number that stands for 1, if the numbers are fractions.
    pub fn full_scale(&self) -> f32 {
        match self.component_type {
            BYTE => 127.0,
            UNSIGNED_BYTE => 255.0,
            SHORT => 32767.0,
            UNSIGNED_SHORT => 65535.0,
            _ => 1.0,
        }
    }

    /// The number that marks a break in a list of indices.
    pub fn restart(&self) -> u32 {
        if self.full_scale() > 1.0 { self.full_scale() as u32 } else { u32::MAX }
    }

    /// Turns stored numbers into the fractions that they stand for.
    pub fn normalize(&self, values: &mut [f32]) {
        let scale = self.full_scale();
        if scale > 1.0 {
            values.iter_mut().for_each(|value| *value = (*value / scale).max(-1.0));
        }
    }
}

/// Elements in a buffer view, known to fit in it.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    width: usize,
    component_type: u32,
}

impl<'a> Elements<'a> {
    fn new(data: &'a Buffers, list: &SparseList, count: usize, width: usize) -> Result<Self, Cause> {
        let SparseList { buffer_view, byte_offset, component_type } = *list;
        let size = width
            * match component_type {
                BYTE | UNSIGNED_BYTE => 1,
                SHORT | UNSIGNED_SHORT => 2,
                INT | UNSIGNED_INT | FLOAT => 4,
                other => return Err(Cause::Malformed(format!("an accessor has the unknown type {other}"))),
            };
        let view = data.view(buffer_view)?;
        let stride = data.document.buffer_views[buffer_view].byte_stride.max(size);
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = view.get(byte_offset..).and_then(|rest| rest.get(..needed));
        let bytes = bytes.ok_or_else(|| {
            Cause::Malformed(format!("an accessor reaches beyond buffer view {buffer_view}"))
        })?;
        Ok(Self { bytes, stride, width, component_type })
    }

    /// The elements at `places`, cut to `N` numbers or filled up with zeros.
    fn read<T: StoredNumber, const N: usize>(&self, places: impl Iterator<Item = usize>) -> Vec<[T; N]> {
        match self.component_type {
            BYTE => self.convert(places, i8::from_le_bytes),
            UNSIGNED_BYTE => self.convert(places, u8::from_le_bytes),
            SHORT => self.convert(places, i16::from_le_bytes),
            UNSIGNED_SHORT => self.convert(places, u16::from_le_bytes),
            FLOAT => self.convert(places, f32::from_le_bytes),
            _ => self.convert(places, u32::from_le_bytes),
        }
    }

    fn convert<T: StoredNumber, const N: usize, const SIZE: usize, S: Into<f64>>(
        &self,
        places: impl Iterator<Item = usize>,
        decode: impl Fn([u8; SIZE]) -> S,
    ) -> Vec<[T; N]> {
        let element = |place: usize| {
            let numbers = self.bytes[place * self.stride..][..self.width * SIZE].as_chunks().0;
            std::array::from_fn(|i| {
                numbers.get(i).map_or(T::default(), |&bytes| T::from(decode(bytes).into()))
            })
        };
        places.map(element).collect()
    }
}

impl Buffers<'_> {
    pub fn accessor(&self, index: usize) -> Result<&Accessor, Cause> {
        item(&self.document.accessors, index, "accessor")
    }

    /// An accessor's numbers as they are stored: all its elements, or those at the rising `picks`.
    pub fn stored<T: StoredNumber, const N: usize>(
        &self,
        index: usize,
        picks: Option<&[u32]>,
    ) -> Result<Vec<[T; N]>, Cause> {
        let accessor = self.accessor(index)?;
        let Accessor { byte_offset, component_type, count, .. } = *accessor;
        if picks.and_then(<[u32]>::last).is_some_and(|&last| last as usize >= count) {
            return Err(Cause::Malformed(format!("a primitive refers to a vertex beyond accessor {index}")));
        }
        let wanted = picks.map_or(count, <[u32]>::len);
        let list = |buffer_view| SparseList { buffer_view, byte_offset, component_type };
        let elements =
            accessor.buffer_view.map(|view| Elements::new(self, &list(view), count, accessor.width()));
        let elements = elements.transpose()?;
        self.spend(wanted, size_of::<[T; N]>())?;
        let places = (0..wanted).map(|i| picks.map_or(i, |picks| picks[i] as usize));
        let mut values = elements.map_or_else(|| vec![[T::default(); N]; wanted], |it| it.read(places));

        if let Some(sparse) = &accessor.sparse {
            self.spend(sparse.count, size_of::<[T; N]>())?;
            let places =
                Elements::new(self, &sparse.indices, sparse.count, 1)?.read::<u32, 1>(0..sparse.count);
            let list = SparseList { component_type, ..sparse.values };
            let changes = Elements::new(self, &list, sparse.count, accessor.width())?.read(0..sparse.count);
            for ([place], change) in places.into_iter().zip(changes) {
                let slot = picks.map_or(Some(place as usize), |picks| picks.binary_search(&place).ok());
                if let Some(value) = slot.and_then(|slot| values.get_mut(slot)) {
                    *value = change;
                }
            }
        }
        Ok(values)
    }

    /// All that an accessor's numbers stand for.
    pub fn floats<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>, Cause> {
        let (accessor, mut values) = (self.accessor(index)?, self.stored(index, None)?);
        if accessor.normalized {
            accessor.normalize(values.as_flattened_mut());
        }
        Ok(values)
    }
}
