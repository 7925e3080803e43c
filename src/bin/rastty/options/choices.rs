//! The names of the library's enums, on the command line and on the screen.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use rastty::scene::Up;
use rastty::{Channel, ColorDepth, Cull, Mode, Shading, View};

use crate::terminal::ModeChoice;

/// One of a few named values.
pub trait Choice: Copy + PartialEq + Send + Sync + 'static {
    /// Each value with its name and what it means.
    const CHOICES: &'static [(Self, &'static str, &'static str)];

    fn name(self) -> &'static str {
        Self::CHOICES.iter().find(|choice| choice.0 == self).map_or("", |choice| choice.1)
    }

    fn meaning(self) -> &'static str {
        Self::CHOICES.iter().find(|choice| choice.0 == self).map_or("", |choice| choice.2)
    }

    /// The next in the list, and the first after the last.
    fn following(self) -> Self {
        Self::CHOICES.iter().skip_while(|choice| choice.0 != self).nth(1).unwrap_or(&Self::CHOICES[0]).0
    }

    fn parser() -> impl TypedValueParser<Value = Self> {
        let names = Self::CHOICES.iter().map(|&(_, name, meaning)| PossibleValue::new(name).help(meaning));
        PossibleValuesParser::new(names).try_map(|name| {
            Self::CHOICES.iter().find(|choice| choice.1 == name).map(|choice| choice.0).ok_or("unknown name")
        })
    }
}

/// What the colours show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViewChoice {
    Rendered(View),
    /// A copy of the model is drawn, which analysis has coloured.
    Thickness,
}

impl ViewChoice {
    pub fn rendered(self) -> View {
        if let Self::Rendered(view) = self { view } else { View::Shaded }
    }
}

impl Choice for ViewChoice {
    const CHOICES: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Rendered(View::Shaded), "shaded", "Lit materials"),
        (Self::Rendered(View::Wireframe), "wireframe", "Edges alone, with hidden lines removed"),
        (Self::Rendered(View::Depth), "depth", "The z-buffer: near is bright"),
        (Self::Rendered(View::Normals), "normals", "The unit world normal n as the colour n/2 + 1/2"),
        (Self::Rendered(View::Overdraw), "overdraw", "How many triangles cover each sample"),
        (Self::Rendered(View::Uv), "uv", "A checker over the texture coordinates"),
        (Self::Rendered(View::Objects), "objects", "One colour for each object"),
        (Self::Rendered(View::Defects), "defects", "What `check` finds, on plain grey"),
        (Self::Rendered(View::Overhang), "overhang", "Faces that need support when printed"),
        (Self::Thickness, "thickness", "How thick the walls are"),
        (Self::Rendered(View::Channel(Channel::BaseColor)), "base-color", "The colour before any light"),
        (Self::Rendered(View::Channel(Channel::Metallic)), "metallic", "White for metal"),
        (Self::Rendered(View::Channel(Channel::Roughness)), "roughness", "White for matt"),
        (Self::Rendered(View::Channel(Channel::Normal)), "normal-map", "The normal after the normal map"),
        (Self::Rendered(View::Channel(Channel::Occlusion)), "occlusion-map", "White where all light arrives"),
        (Self::Rendered(View::Channel(Channel::Emissive)), "emissive", "The light that it gives off"),
        (Self::Rendered(View::Channel(Channel::Alpha)), "alpha", "White for opaque"),
    ];
}

impl Choice for Shading {
    const CHOICES: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Auto, "auto", "As each material asks"),
        (Self::Flat, "flat", "Blinn-Phong on face normals"),
        (Self::Smooth, "smooth", "Blinn-Phong on interpolated normals"),
        (Self::Toon, "toon", "Bands of light, with silhouette and crease lines"),
        (Self::Unlit, "unlit", "Base colours alone"),
    ];
}

impl Choice for Cull {
    const CHOICES: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Auto, "auto", "Skips back faces that cannot be seen, or that the file hides"),
        (Self::On, "on", "Skips every back face"),
        (Self::Off, "off", "Skips no face"),
        (Self::Front, "front", "Skips every front face, which shows the far side from within"),
    ];
}

impl Choice for Up {
    const CHOICES: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Y, "y", "As in glTF and OBJ"),
        (Self::Z, "z", "As in STL and 3MF"),
        (Self::NegY, "-y", "Y points down, as in COLMAP"),
        (Self::NegZ, "-z", "Z points down"),
        (Self::X, "x", "X points up"),
        (Self::NegX, "-x", "X points down"),
    ];
}

impl Choice for ModeChoice {
    const CHOICES: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Fixed(Mode::Half), "half", "Half blocks: 1x2 pixels a cell, each in its own colour"),
        (Self::Fixed(Mode::Blocks), "blocks", "The block shape that fits each cell best"),
        (Self::Best, "best", "The sharpest that this terminal and link can carry"),
        (Self::Fixed(Mode::Quad), "quad", "Quadrants: 2x2 pixels in two colours"),
        (Self::Fixed(Mode::Sextant), "sextant", "Sextants: 2x3 pixels in two colours"),
        (Self::Fixed(Mode::Octant), "octant", "Octants: 2x4 pixels in two colours"),
        (Self::Fixed(Mode::Braille), "braille", "2x4 dots in one colour"),
        (Self::Fixed(Mode::Ascii), "ascii", "7-bit characters, chosen by shape and brightness"),
        (Self::Fixed(Mode::Kitty), "kitty", "Real pixels, by the kitty graphics protocol"),
        (Self::Fixed(Mode::Sixel), "sixel", "Real pixels, as sixels"),
        (Self::Fixed(Mode::Iterm), "iterm", "Real pixels, by iTerm2's inline images"),
    ];
}

/// `None` leaves the choice to the terminal.
impl Choice for Option<ColorDepth> {
    const CHOICES: &'static [(Self, &'static str, &'static str)] = &[
        (None, "auto", "As many as the terminal has"),
        (Some(ColorDepth::Truecolor), "truecolor", "24 bits"),
        (Some(ColorDepth::Ansi256), "256", "xterm's cube and greys"),
        (Some(ColorDepth::Ansi16), "16", "The ANSI colours"),
        (Some(ColorDepth::None), "none", "Shade characters"),
    ];
}
