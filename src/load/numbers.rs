//! Numbers in binary formats.

/// A type of number.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NumberType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl NumberType {
    /// By the letter for signed, unsigned or floating, as NumPy and PCD write it, and the bytes.
    pub fn of(letter: &str, size: usize) -> Option<Self> {
        let choices: &[Self] = match letter {
            "i" => &[Self::I8, Self::I16, Self::I32, Self::I64],
            "u" | "b" => &[Self::U8, Self::U16, Self::U32, Self::U64],
            "f" => &[Self::F16, Self::F32, Self::F64],
            _ => &[],
        };
        choices.iter().copied().find(|choice| choice.size() == size)
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// The number that `bytes` begins with, if it is long enough.
    #[inline(always)]
    pub fn read(self, bytes: &[u8], big_endian: bool) -> Option<f64> {
        #[inline(always)]
        fn lowest_first<const N: usize>(bytes: &[u8], big_endian: bool) -> Option<[u8; N]> {
            let mut bytes = *bytes.first_chunk()?;
            if big_endian {
                bytes.reverse();
            }
            Some(bytes)
        }
        Some(match self {
            Self::I8 => i8::from_le_bytes(lowest_first(bytes, big_endian)?).into(),
            Self::U8 => u8::from_le_bytes(lowest_first(bytes, big_endian)?).into(),
            Self::I16 => i16::from_le_bytes(lowest_first(bytes, big_endian)?).into(),
            Self::U16 => u16::from_le_bytes(lowest_first(bytes, big_endian)?).into(),
            Self::I32 => i32::from_le_bytes(lowest_first(bytes, big_endian)?).into(),
            Self::U32 => u32::from_le_bytes(lowest_first(bytes, big_endian)?).into(),
            Self::I64 => i64::from_le_bytes(lowest_first(bytes, big_endian)?) as f64,
            Self::U64 => u64::from_le_bytes(lowest_first(bytes, big_endian)?) as f64,
            Self::F16 => from_half(u16::from_le_bytes(lowest_first(bytes, big_endian)?)),
            Self::F32 => f32::from_le_bytes(lowest_first(bytes, big_endian)?).into(),
            Self::F64 => f64::from_le_bytes(lowest_first(bytes, big_endian)?),
        })
    }
}

/// IEEE 754's binary16: a sign, five bits of exponent and ten of fraction.
fn from_half(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3ff);
    let size = match bits >> 10 & 31 {
        0 => fraction * 2_f64.powi(-24),
        31 => f64::NAN,
        exponent => (1024.0 + fraction) * 2_f64.powi(i32::from(exponent) - 25),
    };
    if bits >> 15 == 0 { size } else { -size }
}

/// The little-endian word at a place, if the bytes reach so far.
#[inline]
pub(super) fn u32_at(bytes: &[u8], place: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(place..)?.first_chunk()?))
}

/// A flat list in groups of `N`, without a copy where that can be done. A remainder is dropped.
pub(super) fn regroup<T: bytemuck::Pod, const N: usize>(flat: Vec<T>) -> Vec<[T; N]>
where
    [T; N]: bytemuck::Pod,
{
    bytemuck::try_cast_vec(flat).unwrap_or_else(|(_, flat)| flat.as_chunks().0.to_vec())
}
