//! Pictures: their formats, and that loading a model does not decode them.

use rastty::load::decode_image;

use crate::samples::*;
use crate::support::*;

#[test]
fn a_texture_is_measured_at_load_and_decoded_only_when_asked_for() {
    let mut file = png(&[RED; 64]);
    let data = file.windows(4).position(|it| it == b"IDAT").unwrap() + 4;
    file[data..data + 6].fill(255);
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.paint(&file);
    let image = &gltf.load().scene.images[0];
    assert_eq!(image.size(), [64, 1]);
    assert!(image.decode().is_err());
}

/// `format` is the pixel format's flags, code, bits and three masks.
fn dds(width: u32, format: [u32; 6], data: &[u8]) -> Vec<u8> {
    let mut header = [0_u32; 31];
    header[..4].copy_from_slice(&[124, 0, 1, width]);
    header[19..25].copy_from_slice(&format);
    [b"DDS ", bytemuck::cast_slice::<_, u8>(&header), data].concat()
}

#[test]
fn dds_is_read_plain_and_in_blocks() {
    let plain = dds(2, [0x40, 0, 24, 0xff_0000, 0xff00, 0xff], &[0, 0, 255, 255, 0, 0]);
    assert_eq!(decode_image("a", &plain).unwrap().texels, [RED, BLUE]);
    // Red and green in 5:6:5, and then two bits for each texel to choose between them.
    let blocks =
        dds(3, [4, u32::from_le_bytes(*b"DXT1"), 0, 0, 0, 0], &[0, 0xf8, 0xe0, 7, 0b00_01_00, 0, 0, 0]);
    assert_eq!(decode_image("a", &blocks).unwrap().texels, [RED, GREEN, RED]);
    assert!(decode_image("a", &blocks[..130]).is_err());
}

#[test]
fn tiff_is_read() {
    let mut file = std::io::Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    encoder.write_image::<tiff::encoder::colortype::RGB16>(2, 1, &[65535, 0, 0, 0, 0, 65535]).unwrap();
    assert_eq!(decode_image("a", file.get_ref()).unwrap().texels, [RED, BLUE]);
}

#[test]
fn a_panorama_keeps_light_brighter_than_white() {
    let folder = tempfile::tempdir().unwrap();
    // Three mantissas and their shared exponent, which is 2 to the power of 131 - 136.
    write(
        folder.path(),
        "a.hdr",
        b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\0\0\0\0\x80\x40\x10\x83",
    );
    exr::prelude::write_rgb_file(folder.path().join("a.exr"), 2, 1, |x, _| {
        if x == 0 { (-1.0, f32::NAN, 0.0) } else { (4.0, 2.0, 0.5) }
    })
    .unwrap();
    for name in ["a.hdr", "a.exr"] {
        let panorama = rastty::load::open_panorama(folder.path().join(name)).unwrap();
        assert_eq!(
            (panorama.width, panorama.texels),
            (2, vec![glam::Vec3::ZERO, glam::Vec3::new(4.0, 2.0, 0.5)]),
            "{name}"
        );
    }
}

#[test]
fn a_webp_frame_that_lies_about_its_size_is_refused() {
    let chunk = |name: &[u8], content: &[u8]| [name, &(content.len() as u32).to_le_bytes(), content].concat();
    // Zeros are a valid stream for an arithmetic decoder.
    let file = |side: u8| {
        let colors = [&[0x10, 8, 0, 0x9d, 0x01, 0x2a, side, 0, side, 0][..], &[0; 200]].concat();
        let header = [0, 0, 0, 0, 0, 0, 2, 0, 0, 2, 0, 0, 0, 0, 0, 2];
        let frame = [&header[..], &chunk(b"ALPH", &[0; 10]), &chunk(b"VP8 ", &colors)].concat();
        let canvas = chunk(b"VP8X", &[0x12, 0, 0, 0, 2, 0, 0, 2, 0, 0]);
        chunk(b"RIFF", &[&b"WEBP"[..], &canvas, &chunk(b"ANIM", &[0; 6]), &chunk(b"ANMF", &frame)].concat())
    };
    assert_eq!(decode_image("a", &file(3)).unwrap().texels.len(), 9);
    for side in [0, 9] {
        assert!(decode_image("a", &file(side)).unwrap_err().to_string().contains("first frame"));
    }
}
