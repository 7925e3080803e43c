//! PlayCanvas's SOG: a picture for each attribute, with a texel for each splat, and a `meta.json`
//! that says what their bytes mean. They are zipped, or loose in a folder.

use std::f32::consts::SQRT_2;

use glam::{Vec3, Vec4};
use serde::Deserialize;

use super::gather::{Splat, display_color, from_smallest_three, gather};
use crate::load::archive::Archive;
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::input::Input;
use crate::load::references::FileKind;
use crate::load::{images, limits, text};
use crate::parallel;
use crate::scene::{Image, Scene};

#[derive(Deserialize)]
struct SogMeta {
    count: usize,
    means: SogAttribute,
    scales: SogAttribute,
    quats: SogAttribute,
    sh0: SogAttribute,
    #[serde(default, rename = "shN")]
    harmonics: SogAttribute,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SogAttribute {
    files: Vec<String>,
    mins: [f32; 3],
    maxs: [f32; 3],
    /// What each byte stands for.
    codebook: Vec<Option<f32>>,
}

impl SogAttribute {
    fn table(&self, convert: impl Fn(f32) -> f32) -> [f32; 256] {
        std::array::from_fn(|byte| convert(self.codebook.get(byte).copied().flatten().unwrap_or(0.0)))
    }
}

impl SogMeta {
    fn parse(bytes: &[u8]) -> Result<Self, Cause> {
        let broken = |error| Cause::Malformed(format!("bad SOG description: {error}"));
        let value: serde_json::Value = serde_json::from_str(&text::decode(bytes)).map_err(broken)?;
        if value["version"] != 2 {
            return Err(Cause::Unsupported(
                "only SOG 2 can be read; `splat-transform` converts others".into(),
            ));
        }
        let meta: Self = serde_json::from_value(value).map_err(broken)?;
        let counts = meta.attributes().map(|attribute| attribute.files.len());
        if !matches!(counts, [2, 1, 1, 1, 0 | 2]) {
            return Err(Cause::malformed("its description does not name the pictures that SOG has"));
        }
        limits::SPLATS.check(meta.count).map(|()| meta)
    }

    fn attributes(&self) -> [&SogAttribute; 5] {
        [&self.means, &self.scales, &self.quats, &self.sh0, &self.harmonics]
    }

    fn pictures(&self, mut read: impl FnMut(&str) -> Result<Vec<u8>, Cause>) -> Result<Vec<Image>, Cause> {
        let names = self.attributes().into_iter().flat_map(|attribute| &attribute.files);
        let files: Vec<_> = names.map(|name| Ok((name, read(name)?))).collect::<Result<_, Cause>>()?;
        let in_file = |name: &str, cause| Cause::Malformed(format!("{name}: {cause}"));
        let mut unpacked = 0;
        for (name, bytes) in &files {
            let [width, height] = images::measure(name, bytes).map_err(|cause| in_file(name, cause))?.size;
            unpacked += 4 * width as u64 * height as u64;
        }
        limits::check_unpacked(files.iter().map(|file| file.1.len()).sum(), unpacked)?;
        let decode = |(name, bytes): &(&String, Vec<u8>)| {
            images::decode(name, bytes).map_err(|cause| in_file(name, cause))
        };
        parallel::try_collect(files.iter(), decode)
    }
}

pub(in crate::load) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.whole(context.progress)?;
    if bytes.starts_with(b"PK") {
        let mut archive = Archive::open(&bytes, context.progress)?;
        let meta = SogMeta::parse(&archive.read("meta.json")?)?;
        convert(&meta, &meta.pictures(|name| archive.read(name))?, context)
    } else {
        let meta = SogMeta::parse(&bytes)?;
        let read = |name: &str| {
            context.read(name, FileKind::Picture).map(Into::into).map_err(|it| it.of_reference(name))
        };
        let mut scene = convert(&meta, &meta.pictures(read)?, context)?;
        if let Some(folder) = context.name.parent().and_then(|folder| folder.file_name()) {
            scene.objects[0] = folder.to_string_lossy().into_owned();
        }
        Ok(scene)
    }
}

fn convert(meta: &SogMeta, pictures: &[Image], context: &mut Context) -> Result<Scene, Cause> {
    let [low, high, scales, rotations, colors, palette, labels] =
        std::array::from_fn(|place| pictures.get(place).map_or(&[][..], |picture| &picture.texels));
    let mut per_splat = pictures.iter().enumerate().filter(|&(place, _)| place != 5);
    if let Some((_, small)) = per_splat.find(|(_, picture)| picture.texels.len() < meta.count) {
        return Err(Cause::Malformed(format!("{} has fewer pixels than there are splats", small.name)));
    }
    // A row of the palette holds 64 sets of harmonics.
    let coefficients = pictures.get(5).map_or(0, |palette| palette.width / 64);
    let (scale_table, color_table) = (meta.scales.table(f32::exp), meta.sh0.table(|value| value));
    let harmonic_table = meta.harmonics.table(|value| value);
    let look_up = |table: &[f32; 256], [r, g, b, _]: [u8; 4]| [r, g, b].map(|byte| table[usize::from(byte)]);
    let rgb = |[r, g, b, _]: [u8; 4]| Vec3::from([r, g, b].map(f32::from));
    let (min, max) = (Vec3::from(meta.means.mins), Vec3::from(meta.means.maxs));

    gather(meta.count, coefficients, context, |range, emit| {
        let mut splat = Splat::default();
        for number in range {
            // Positions are logarithmic, so that the middle of a scene is the most exact.
            let logarithm = min + (max - min) * (rgb(low[number]) + 256.0 * rgb(high[number])) / 65535.0;
            splat.position = logarithm.map(|it| it.abs().exp_m1().copysign(it));
            splat.scale = look_up(&scale_table, scales[number]).into();
            let smallest = (rgb(rotations[number]) / 255.0 - 0.5) * SQRT_2;
            let [w, x, y, z] = from_smallest_three(smallest.into(), usize::from(rotations[number][3] & 3));
            splat.rotation = Vec4::new(x, y, z, w);
            splat.color = display_color(look_up(&color_table, colors[number]).into());
            splat.opacity = f32::from(colors[number][3]) / 255.0;
            if let Some(&[r, g, ..]) = labels.get(number) {
                let entry =
                    palette.get(usize::from(u16::from_le_bytes([r, g])) * coefficients..).unwrap_or_default();
                for (values, &texel) in splat.harmonics.iter_mut().zip(entry).take(coefficients) {
                    *values = look_up(&harmonic_table, texel);
                }
            }
            emit(&splat);
        }
        Ok(())
    })
}
