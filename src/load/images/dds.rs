//! The largest level of a DirectDraw Surface.

use crate::color::to_byte;
use crate::load::error::Cause;

/// Decodes one block of 4 by 4 texels.
type BlockDecoder = fn(&[u8], &mut [[u8; 4]; 16]);

enum TexelEncoding {
    /// The bytes of a block, and its decoder.
    Blocks(usize, BlockDecoder),
    /// The bytes of a texel, and the bits of red, green, blue and alpha in it.
    Masks(usize, [u32; 4]),
}

struct DdsPicture<'a> {
    width: u32,
    height: u32,
    encoding: TexelEncoding,
    data: &'a [u8],
}

fn cut_short() -> Cause {
    Cause::Truncated("the DDS picture is smaller than its header states".into())
}

impl<'a> DdsPicture<'a> {
    fn parse(bytes: &'a [u8]) -> Result<Self, Cause> {
        const HAS_ALPHA: u32 = 1;
        const HAS_CODE: u32 = 4;
        const IS_GREY: u32 = 1 << 17;
        let word =
            |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |it| u32::from_le_bytes(*it));
        let flags = word(80);
        let code = if flags & HAS_CODE == 0 { [0; 4] } else { word(84).to_le_bytes() };
        // The later header names a DXGI format instead.
        let (dxgi, start) = if &code == b"DX10" { (word(128), 148) } else { (0, 128) };
        let encoding = match (&code, dxgi) {
            (b"DXT1", _) | (_, 70..=72) => {
                TexelEncoding::Blocks(8, |it, out| bcdec_rs::bc1(it, out.as_flattened_mut(), 16))
            }
            (b"DXT2" | b"DXT3", _) | (_, 73..=75) => {
                TexelEncoding::Blocks(16, |it, out| bcdec_rs::bc2(it, out.as_flattened_mut(), 16))
            }
            (b"DXT4" | b"DXT5", _) | (_, 76..=78) => {
                TexelEncoding::Blocks(16, |it, out| bcdec_rs::bc3(it, out.as_flattened_mut(), 16))
            }
            (b"ATI1" | b"BC4U", _) | (_, 79 | 80) => TexelEncoding::Blocks(8, grey_block),
            (b"ATI2" | b"BC5U", _) | (_, 82 | 83) => TexelEncoding::Blocks(16, normal_block),
            (_, 97..=99) => {
                TexelEncoding::Blocks(16, |it, out| bcdec_rs::bc7(it, out.as_flattened_mut(), 16))
            }
            (_, 27..=29) => TexelEncoding::Masks(4, [0xff, 0xff00, 0xff_0000, 0xff00_0000]),
            (_, 87 | 91) => TexelEncoding::Masks(4, [0xff_0000, 0xff00, 0xff, 0xff00_0000]),
            ([0, 0, 0, 0], _) if matches!(word(88), 8 | 16 | 24 | 32) => {
                let [r, g, b] = if flags & IS_GREY == 0 { [92, 96, 100] } else { [92; 3] }.map(word);
                TexelEncoding::Masks(word(88) as usize / 8, [r, g, b, word(104) * (flags & HAS_ALPHA)])
            }
            _ => return Err(Cause::Unsupported("this kind of DDS picture cannot be read".into())),
        };
        Ok(Self {
            width: word(16),
            height: word(12),
            encoding,
            data: bytes.get(start..).ok_or_else(cut_short)?,
        })
    }
}

fn grey_block(block: &[u8], texels: &mut [[u8; 4]; 16]) {
    let mut levels = [0; 16];
    bcdec_rs::bc4(block, &mut levels, 4, false);
    *texels = levels.map(|level| [level, level, level, 255]);
}

/// Two channels hold the x and y of a unit normal.
fn normal_block(block: &[u8], texels: &mut [[u8; 4]; 16]) {
    let mut pairs = [[0; 2]; 16];
    bcdec_rs::bc5(block, pairs.as_flattened_mut(), 8, false);
    *texels = pairs.map(|[r, g]| {
        let [x, y] = [r, g].map(|byte| f32::from(byte) / 127.5 - 1.0);
        [r, g, to_byte(0.5 + 0.5 * (1.0 - x * x - y * y).max(0.0).sqrt()), 255]
    });
}

pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32), Cause> {
    DdsPicture::parse(bytes).map(|surface| (surface.width, surface.height))
}

pub(super) fn decode(bytes: &[u8]) -> Result<Vec<[u8; 4]>, Cause> {
    let DdsPicture { width, height, encoding, data } = DdsPicture::parse(bytes)?;
    let [width, height] = [width, height].map(|side| side as usize);
    match encoding {
        TexelEncoding::Masks(size, masks) => {
            let texel = |bytes: &[u8]| {
                let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
                masks.map(|mask| (u64::from(bits & mask) * 255).checked_div(mask.into()).unwrap_or(255) as u8)
            };
            Ok(data.get(..width * height * size).ok_or_else(cut_short)?.chunks(size).map(texel).collect())
        }
        TexelEncoding::Blocks(size, decode_block) => {
            let across = width.div_ceil(4);
            let blocks = data.get(..across * height.div_ceil(4) * size).ok_or_else(cut_short)?;
            let mut texels = vec![[0; 4]; width * height];
            for (rows, blocks) in texels.chunks_mut(4 * width).zip(blocks.chunks(across * size)) {
                for (block, left) in blocks.chunks(size).zip((0..).step_by(4)) {
                    let mut decoded = [[0; 4]; 16];
                    decode_block(block, &mut decoded);
                    for (row, four) in rows.chunks_mut(width).zip(decoded.chunks(4)) {
                        row[left..].iter_mut().zip(four).for_each(|(texel, value)| *texel = *value);
                    }
                }
            }
            Ok(texels)
        }
    }
}
