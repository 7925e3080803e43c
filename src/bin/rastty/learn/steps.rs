//! What each step of the lesson says.

/// In the order of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Step {
    Vertices,
    Triangles,
    Frustum,
    Culling,
    Clipping,
    Coverage,
    Depth,
    Interpolation,
    Light,
    Cells,
}

pub struct StepText {
    pub title: &'static str,
    /// At most three lines of 78 columns.
    pub explanation: &'static str,
    pub source: &'static str,
}

impl Step {
    pub fn all() -> &'static [Self] {
        clap::ValueEnum::value_variants()
    }

    pub fn text(self) -> StepText {
        let (title, source, explanation) = match self {
            Self::Vertices => (
                "Vertices",
                "src/scene/mesh.rs",
                "A model begins as a list of points in space. One matrix takes each to the screen: look_at \
                 moves it before the camera, perspective shrinks what is far, and viewport scales it to pixels.",
            ),
            Self::Triangles => (
                "Triangles",
                "src/render/geometry/project.rs",
                "A second list joins the points in threes. A triangle is always flat and its edges stay \
                 straight on the screen, so only its corners need projecting. Nothing is solid yet.",
            ),
            Self::Frustum => (
                "The frustum",
                "src/render/geometry/transform.rs",
                "A camera sees a pyramid of space, shown here from outside. Perspective divides x and y by \
                 the distance w, which squeezes that pyramid into the picture. Zoom, and watch it move.",
            ),
            Self::Culling => (
                "Back faces",
                "src/render/raster/edge.rs",
                "Corners run counter-clockwise when seen from the front, so the sign of a triangle's area on \
                 the screen tells which side shows. Red ones face away and are dropped: the camera misses none.",
            ),
            Self::Clipping => (
                "Clipping",
                "src/render/geometry/clip.rs",
                "Grey triangles are outside the view and are dropped. Yellow ones cross its border. At the \
                 sides the scan just stops, but what reaches behind the eye must be cut before dividing by w.",
            ),
            Self::Coverage => (
                "Coverage",
                "src/render/raster/triangle.rs",
                "Each edge has a function that is positive on its inner side, and a pixel is covered when all \
                 three are positive at its centre. On an edge, the top-left rule gives it to one neighbour.",
            ),
            Self::Depth => (
                "The depth buffer",
                "src/render/raster/depth.rs",
                "Each pixel keeps the depth of the nearest surface so far, and only a nearer one replaces it. \
                 A painter sorts whole triangles instead, which fails wherever they cross or overlap in a ring.",
            ),
            Self::Interpolation => (
                "Interpolation",
                "src/render/raster/barycentric.rs",
                "The three edge functions weigh the corners' values: barycentrics. Far parts are squeezed on \
                 the screen, so each weight must be divided by its corner's w, or straight lines bend.",
            ),
            Self::Light => (
                "Light",
                "src/render/shade/blinn_phong.rs",
                "Ambient light comes from all around. Diffuse light follows the cosine between the normal n \
                 and the light l. A highlight shows where n is near h, halfway between the light and the eye.",
            ),
            Self::Cells => (
                "Pixels become cells",
                "src/cells/blocks.rs",
                "A character cell has two colours, so a half block shows two pixels: one as the glyph and one \
                 behind it. An escape sequence sets each colour, and only cells that change are sent again.",
            ),
        };
        StepText { title, explanation, source }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::text::wrapped;

    #[test]
    fn every_step_fits_eighty_columns_and_names_a_file_that_exists() {
        for StepText { title, explanation, source } in Step::all().iter().map(|step| step.text()) {
            assert!(wrapped(explanation, 78).count() <= 3, "{title}");
            assert!(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(source).is_file(), "{source}");
        }
    }
}
