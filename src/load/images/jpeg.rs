//! JPEG, which can be decoded at a fraction of its size for a fraction of the work.

use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use crate::load::error::Cause;

const SCALES: [JpegScale; 3] = [JpegScale::Half, JpegScale::Quarter, JpegScale::Eighth];

fn open(bytes: &[u8]) -> Result<JpegDecoder<ZCursor<&[u8]>>, Cause> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(Cause::malformed)?;
    Ok(decoder)
}

pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32), Cause> {
    let (width, height) = open(bytes)?.dimensions().unwrap_or_default();
    Ok((width as u32, height as u32))
}

/// The width, the height and the texels, with the sides halved up to `halvings` times.
pub(super) fn decode(bytes: &[u8], halvings: usize) -> Result<([usize; 2], Vec<[u8; 4]>), Cause> {
    let mut decoder = open(bytes)?;
    // The decoder adds alpha to every colour space but this rare one.
    let is_rgb = decoder.input_colorspace() == Some(ColorSpace::RGB);
    if is_rgb {
        decoder.set_options(decoder.options().jpeg_set_out_colorspace(ColorSpace::RGB));
    }
    let scale = SCALES[..halvings.min(SCALES.len())].last();
    let scaled = scale.and_then(|&scale| Some((scale, decoder.scaled_dimensions(scale)?)));
    let (width, height) = scaled.map(|it| it.1).or(decoder.dimensions()).unwrap_or_default();
    let mut texels = vec![[0; 4]; width * height];
    match scaled {
        Some((scale, _)) => decoder.decode_scaled_into(scale, texels.as_flattened_mut()),
        None => decoder.decode_into(texels.as_flattened_mut()),
    }
    .map_err(Cause::malformed)?;
    if is_rgb {
        let threes = &texels.as_flattened().as_chunks().0[..width * height];
        texels = threes.iter().map(|&[red, green, blue]| [red, green, blue, 255]).collect();
    }
    Ok(([width, height], texels))
}

#[cfg(test)]
mod tests {
    use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

    use super::*;

    #[test]
    fn channels_that_are_named_red_green_and_blue_are_taken_as_they_are() {
        let mut file = std::io::Cursor::new(Vec::new());
        RgbImage::from_pixel(8, 8, Rgb([200; 3])).write_to(&mut file, ImageFormat::Jpeg).unwrap();
        let mut file = file.into_inner();
        // The names in the frame's header and in the scan's. JFIF's own segment would overrule them.
        for (marker, first, step) in [(0xc0, 10, 3), (0xda, 5, 2)] {
            let start = file.windows(2).position(|pair| pair == [0xff, marker]).unwrap();
            (0..3).for_each(|channel| file[start + first + step * channel] = b"RGB"[channel]);
        }
        file.drain(2..20);
        assert_eq!(decode(&file, 0).unwrap().1, [[200, 128, 128, 255]; 64]);
        assert_eq!(decode(&file, 2).unwrap().1, [[200, 128, 128, 255]; 4]);
    }

    #[test]
    fn a_reduced_picture_has_the_means_of_the_whole() {
        let ramps = DynamicImage::from(RgbImage::from_fn(64, 32, |x, y| Rgb([4 * x as u8, 8 * y as u8, 99])));
        for picture in [ramps.grayscale(), ramps] {
            let mut file = std::io::Cursor::new(Vec::new());
            picture.write_to(&mut file, ImageFormat::Jpeg).unwrap();
            for (halvings, side) in [(0, 1), (1, 2), (2, 4), (3, 8), (5, 8)] {
                let ([width, height], texels) = decode(file.get_ref(), halvings).unwrap();
                assert_eq!([width, height], [64 / side, 32 / side]);
                let expected = picture.thumbnail_exact(width as u32, height as u32).into_rgba8();
                let errors = texels.as_flattened().iter().zip(expected.as_raw()).map(|(a, b)| a.abs_diff(*b));
                assert!(errors.max() <= Some(8), "{halvings} halvings");
            }
        }
    }
}
