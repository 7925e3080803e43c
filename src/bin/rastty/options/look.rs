//! The options that fill the renderer's [`Settings`], and the way back from settings to options.

use std::ops::RangeInclusive;

use rastty::{Background, Cull, Settings, Shading, View};

use super::choices::{Choice, ViewChoice};
use super::values::{self, within};

pub const POINT_SIZES: RangeInclusive<f32> = 0.1..=20.0;

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Picture")]
pub struct LookOptions {
    /// What the colours show [default: shaded]
    #[arg(long, value_parser = ViewChoice::parser())]
    pub view: Option<ViewChoice>,
    /// How surfaces are lit [default: auto]
    #[arg(long, value_parser = Shading::parser())]
    pub shading: Option<Shading>,
    /// Which faces are skipped [default: auto]
    #[arg(long, value_parser = Cull::parser())]
    pub cull: Option<Cull>,
    /// Take NxN samples a pixel [default: 2 in motion, up to 4 at rest]
    #[arg(long, value_name = "N", value_parser = within(1..=Settings::MAX_AA))]
    pub aa: Option<usize>,
    /// gradient, none (the terminal's own, or transparent) or RRGGBB [default: gradient]
    #[arg(long, value_name = "COLOR", value_parser = values::background)]
    pub background: Option<Background>,
    /// Sort triangles far to near in place of the z-buffer
    #[arg(long)]
    pub painter: bool,
    /// Draw the wireframe over the surface
    #[arg(long)]
    pub wires: bool,
    /// Keep a wireframe's hidden lines, so that --cull shows
    #[arg(long)]
    pub see_through: bool,
    /// Draw lines along creases and silhouettes [default for machined shapes]
    #[arg(long, overrides_with = "no_edges")]
    pub edges: bool,
    /// Draw none
    #[arg(long)]
    pub no_edges: bool,
    /// Draw vertex normals as lines
    #[arg(long)]
    pub normal_lines: bool,
    /// Leave out the materials' maps
    #[arg(long)]
    pub no_textures: bool,
    /// Multiplies the size of points [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = within(POINT_SIZES))]
    pub point_size: Option<f32>,
    /// How far from the vertical a face may lean before it overhangs [default: 45]
    #[arg(long, value_name = "DEG", value_parser = within(0.0..=90.0_f32))]
    pub overhang_angle: Option<f32>,

    /// The key light's angle to the right of the camera [default: -32]
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = values::degrees)]
    #[arg(help_heading = "Light")]
    pub light_yaw: Option<f32>,
    /// The key light's angle above the camera [default: 40]
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = within(-90.0..=90.0_f32))]
    #[arg(help_heading = "Light")]
    pub light_pitch: Option<f32>,
    /// Cast soft shadows from the key light
    #[arg(long, help_heading = "Light")]
    pub shadows: bool,
    /// Darken pockets and creases [default, but for --shading flat and smooth]
    #[arg(long, help_heading = "Light", overrides_with = "no_occlusion")]
    pub occlusion: bool,
    /// Darken none
    #[arg(long, help_heading = "Light")]
    pub no_occlusion: bool,
    /// Stand the model on a floor that catches its shadow
    #[arg(long, help_heading = "Light")]
    pub ground: bool,
}

impl LookOptions {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.view = self.view.map_or(settings.view, ViewChoice::rendered);
        settings.shading = self.shading.unwrap_or(settings.shading);
        settings.cull = self.cull.unwrap_or(if self.see_through { Cull::Off } else { settings.cull });
        settings.background = self.background.unwrap_or(settings.background);
        settings.painter = self.painter;
        settings.wire_overlay = self.wires;
        settings.see_through = self.see_through;
        settings.edges = (self.edges || self.no_edges).then_some(self.edges);
        settings.normal_lines = self.normal_lines;
        settings.textures = !self.no_textures;
        settings.overhang_degrees = self.overhang_angle.unwrap_or(settings.overhang_degrees);
        settings.light_yaw = self.light_yaw.unwrap_or(settings.light_yaw);
        settings.light_pitch = self.light_pitch.unwrap_or(settings.light_pitch);
        settings.shadows = self.shadows;
        settings.occlusion = (has_occlusion(settings.shading) || self.occlusion) && !self.no_occlusion;
        settings.ground = self.ground;
        settings.point_size = self.point_size.unwrap_or(settings.point_size);
        // The presenter simplifies only a frame that moves.
        settings.level_of_detail = true;
        settings
    }
}

/// Whether a shading comes with ambient occlusion unless the user says otherwise.
pub fn has_occlusion(shading: Shading) -> bool {
    !matches!(shading, Shading::Flat | Shading::Smooth)
}

/// The value of an option.
#[derive(Clone, Copy, PartialEq)]
pub enum OptionValue {
    /// Left to the model.
    Unset,
    Switch(bool),
    Word(&'static str),
    Number(f32),
}

/// The options that keys can change, with the values that give these settings.
pub fn options_of(
    settings: &Settings,
    view: ViewChoice,
) -> impl Iterator<Item = (&'static str, OptionValue)> + use<> {
    use OptionValue::{Number, Switch, Unset, Word};
    [
        ("view", Word(view.name())),
        ("wires", Switch(settings.wire_overlay)),
        ("see-through", Switch(settings.see_through)),
        ("edges", settings.edges.map_or(Unset, Switch)),
        ("point-size", Number(settings.point_size)),
        ("backdrop", Switch(settings.backdrop)),
        ("normal-lines", Switch(settings.normal_lines)),
        ("textures", Switch(settings.textures)),
        ("shadows", Switch(settings.shadows)),
        ("occlusion", Switch(settings.occlusion)),
        ("ground", Switch(settings.ground)),
        ("light-yaw", Number(settings.light_yaw)),
        ("light-pitch", Number(settings.light_pitch)),
        ("cull", Word(settings.cull.name())),
        ("painter", Switch(settings.painter)),
        ("shading", Word(settings.shading.name())),
    ]
    .into_iter()
}

/// Those that no option has changed.
pub fn usual_options() -> impl Iterator<Item = (&'static str, OptionValue)> {
    options_of(&Settings::default(), ViewChoice::Rendered(View::Shaded))
}
