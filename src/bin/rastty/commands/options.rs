//! The options that shape a picture, shared by every command that draws one.

use clap::Args;
use glam::Vec3;

use super::values::{self, within};
use crate::viewer::{Guides, Home, Setup};
use rastty::scene::Up;
use rastty::{Background, Cull, Section, Settings, Shading, View};

/// Everything about how a model is shown, wherever the picture goes.
#[derive(Args, Clone, Debug)]
pub struct Showing {
    #[command(flatten)]
    pub camera: CameraOptions,
    #[command(flatten)]
    pub look: Look,
    #[command(flatten)]
    pub inspection: Inspection,
    #[command(flatten)]
    pub motion: Motion,
}

impl Showing {
    pub fn setup(&self) -> Setup {
        let CameraOptions { yaw, pitch, distance, eye, target, fov, ortho, up } = self.camera;
        let Inspection { section, overhang_angle, axes, bounds } = self.inspection;
        Setup {
            settings: Settings { section, overhang_degrees: overhang_angle, ..self.look.settings() },
            home: Home { yaw, pitch, distance, eye, target, fov, orthographic: ortho },
            guides: Guides { axes, bounds },
            up,
            clip: self.motion.animation.clone(),
            time: self.motion.time,
            spin: self.motion.spin,
        }
    }
}

#[derive(Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Camera (the model is centred, and its largest side is 2)")]
pub struct CameraOptions {
    /// Angle about the vertical: 0 looks from +Z, 90 from +X
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = values::degrees)]
    pub yaw: Option<f32>,
    /// Angle above the horizon
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = within(-90.0..=90.0_f32))]
    pub pitch: Option<f32>,
    /// From the eye to the target [default: the model fills the picture]
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = within(0.001..=1e5_f32))]
    pub distance: Option<f32>,
    /// Where the camera stands, in place of --yaw, --pitch and --distance
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::point)]
    #[arg(conflicts_with_all = ["yaw", "pitch", "distance"])]
    pub eye: Option<Vec3>,
    /// What the camera looks at
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::point)]
    pub target: Option<Vec3>,
    /// Vertical field of view
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = within(1.0..=179.0_f32))]
    pub fov: Option<f32>,
    /// Parallel projection
    #[arg(long)]
    pub ortho: bool,
    /// The model's up axis [default: z for STL and 3MF, otherwise y]
    #[arg(long, value_name = "AXIS")]
    pub up: Option<Up>,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Picture")]
pub struct Look {
    /// What the colours show
    #[arg(long, value_enum, default_value_t = Settings::default().view)]
    pub view: View,
    /// How surfaces are lit
    #[arg(long, value_enum, default_value_t = Settings::default().shading)]
    pub shading: Shading,
    /// Which back faces are skipped
    #[arg(long, value_enum, default_value_t = Settings::default().cull)]
    pub cull: Cull,
    /// Take NxN samples a pixel [default: 2 in motion, up to 4 at rest]
    #[arg(long, value_name = "N", value_parser = within(1..=Settings::MAX_AA))]
    pub aa: Option<usize>,
    /// gradient, none (the terminal's own, or transparent) or RRGGBB [default: gradient]
    #[arg(long, value_name = "COLOR", value_parser = values::background)]
    pub background: Option<Background>,
    /// Sort triangles far to near in place of the z-buffer
    #[arg(long)]
    pub painter: bool,
    /// Draw the edges over the surface
    #[arg(long)]
    pub wires: bool,
    /// Draw vertex normals as lines
    #[arg(long)]
    pub normal_lines: bool,
    /// Leave out the materials' maps
    #[arg(long)]
    pub no_textures: bool,
    #[command(flatten)]
    pub light: Light,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Light")]
pub struct Light {
    /// The key light's angle to the right of the camera
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = values::degrees)]
    #[arg(default_value_t = Settings::default().light_yaw)]
    light_yaw: f32,
    /// The key light's angle above the camera
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = within(-90.0..=90.0_f32))]
    #[arg(default_value_t = Settings::default().light_pitch)]
    light_pitch: f32,
    /// Cast soft shadows from the key light
    #[arg(long, overrides_with = "no_shadows")]
    shadows: bool,
    /// Cast none
    #[arg(long)]
    no_shadows: bool,
    /// Darken pockets and creases [default, but for --shading flat and smooth]
    #[arg(long, overrides_with = "no_occlusion")]
    occlusion: bool,
    /// Darken none
    #[arg(long)]
    no_occlusion: bool,
    /// Stand the model on a floor that catches its shadow
    #[arg(long, overrides_with = "no_ground")]
    ground: bool,
    /// Draw no floor
    #[arg(long)]
    no_ground: bool,
}

impl Look {
    pub fn settings(&self) -> Settings {
        let (usual, light) = (Settings::default(), &self.light);
        let is_plain = matches!(self.shading, Shading::Flat | Shading::Smooth);
        Settings {
            view: self.view,
            shading: self.shading,
            cull: self.cull,
            aa: self.aa.unwrap_or(usual.aa),
            background: self.background.unwrap_or(usual.background),
            painter: self.painter,
            wire_overlay: self.wires,
            normal_lines: self.normal_lines,
            textures: !self.no_textures,
            light_yaw: light.light_yaw,
            light_pitch: light.light_pitch,
            shadows: (usual.shadows || light.shadows) && !light.no_shadows,
            occlusion: (usual.occlusion && !is_plain || light.occlusion) && !light.no_occlusion,
            ground: (usual.ground || light.ground) && !light.no_ground,
            ..usual
        }
    }
}

#[derive(Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Inspection")]
pub struct Inspection {
    /// Cut at a fraction of the box, as in x=0.5; -x=0.5 keeps the other side
    #[arg(long, value_name = "AXIS=F", allow_hyphen_values = true, value_parser = values::section)]
    pub section: Option<Section>,
    /// How far from the vertical a face may lean before --view overhang marks it
    #[arg(long, value_name = "DEG", value_parser = within(0.0..=90.0_f32))]
    #[arg(default_value_t = Settings::default().overhang_degrees)]
    pub overhang_angle: f32,
    /// Show the axis marker and a scale bar
    #[arg(long)]
    pub axes: bool,
    /// Show the bounding box and its dimensions
    #[arg(long)]
    pub bounds: bool,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Motion")]
pub struct Motion {
    /// Turn the model
    #[arg(long)]
    pub spin: bool,
    /// The clip to play: its name, its number as `info` lists it, or none [default: the first]
    #[arg(long, value_name = "CLIP")]
    pub animation: Option<String>,
    /// The moment that a still shows, and that the viewer opens paused at
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0..=1e6_f32))]
    pub time: Option<f32>,
}
