//! The pictures that a material library names, and their options.

use glam::{Affine2, Vec2};

use super::lines::keyword;
use crate::load::references::steps;
use crate::load::text::number;
use crate::scene::{Texture, Wrap};

/// A picture's name and the options before it.
pub(super) struct MtlMap {
    pub file: String,
    pub texture: Texture,
    pub bump_scale: f32,
}

impl MtlMap {
    pub fn parse(mut rest: &str, folder: &str) -> Option<Self> {
        let (mut scale, mut offset, mut wrap, mut bump_scale) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat, 1.0);
        loop {
            let (option, mut after) = keyword(rest);
            let most = match option {
                "-s" | "-o" | "-t" => 3,
                "-mm" => 2,
                "-bm" | "-boost" | "-texres" => 1,
                "-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => 0,
                _ => break,
            };
            if most == 0 {
                let (word, tail) = keyword(after);
                wrap = if (option, word) == ("-clamp", "on") { Wrap::Clamp } else { wrap };
                after = tail;
            }
            for axis in 0..most {
                let (word, tail) = keyword(after);
                let Some(value) = number(word.as_bytes()).filter(|_| !tail.is_empty()) else { break };
                match (option, axis) {
                    ("-s", 0 | 1) => scale[axis] = value as f32,
                    ("-o", 0 | 1) => offset[axis] = value as f32,
                    ("-bm", _) => bump_scale = value as f32,
                    _ => {}
                }
                after = tail;
            }
            rest = after;
        }
        // Some exporters put options after the name.
        if let Some((name, multiplier)) = rest.split_once(" -bm ") {
            (rest, bump_scale) = (name, number(multiplier.trim().as_bytes()).unwrap_or(1.0) as f32);
        }
        // The options count v from the bottom, and meshes from the top.
        let shift = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
        let transform = Affine2::from_scale_angle_translation(scale, 0.0, shift);
        let texture = Texture { transform, wrap: [wrap; 2], ..Texture::new(0) };
        let name = rest.trim_matches('"');
        steps(name).last().map(|_| Self { file: format!("{folder}{name}"), texture, bump_scale })
    }
}

/// A material's maps of colour, opacity, highlight, bumps and glow.
pub(super) struct Maps(pub [Option<MtlMap>; 5]);

impl Maps {
    pub fn of(source: &tobj::Material, folder: &str) -> Self {
        let statements = [
            source.diffuse_texture.as_ref(),
            source.dissolve_texture.as_ref(),
            source.specular_texture.as_ref(),
            source.normal_texture.as_ref(),
            source.unknown_param.get("map_Ke"),
        ];
        Self(statements.map(|statement| MtlMap::parse(statement?, folder)))
    }
}
