//! Everything about how a model is shown, wherever the picture goes. All of it is optional.

use glam::DVec3;
use rastty::Section;

use super::asset::{AssetOptions, FieldOptions};
use super::camera::CameraOptions;
use super::look::LookOptions;
use super::values::{self, within};

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    #[command(flatten)]
    pub camera: CameraOptions,
    #[command(flatten)]
    pub look: LookOptions,
    #[command(flatten)]
    pub inspection: InspectionOptions,
    #[command(flatten)]
    pub motion: MotionOptions,
    #[command(flatten)]
    pub asset: AssetOptions,
    #[command(flatten)]
    pub fields: FieldOptions,
}

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Inspection")]
pub struct InspectionOptions {
    /// Cut at a fraction of the box, as in x=0.5; -x=0.5 keeps the other side
    #[arg(long, value_name = "AXIS=F", allow_hyphen_values = true, value_parser = values::section)]
    pub section: Option<Section>,
    /// Cut at a coordinate in the file's units, as in z=12; -z=12 keeps the other side
    #[arg(long, value_name = "AXIS=N", allow_hyphen_values = true, value_parser = values::section_at)]
    #[arg(conflicts_with = "section")]
    pub section_at: Option<(Section, f64)>,
    /// Show the axis marker and a scale bar
    #[arg(long)]
    pub axes: bool,
    /// Show the bounding box and its dimensions
    #[arg(long)]
    pub bounds: bool,
    /// Write no legend over the picture
    #[arg(long)]
    pub no_legend: bool,
    /// Leave out an object, or a file of --together, by its name or its number from 1; may be repeated
    #[arg(long, value_name = "OBJECT")]
    pub hide: Vec<String>,
    /// Make one see-through in the same way
    #[arg(long, value_name = "OBJECT")]
    pub translucent: Vec<String>,
    /// The printer that the panel tries it on, in mm [default: 220x220x250]
    #[arg(long, value_name = "XxYxZ", value_parser = values::bed)]
    pub bed: Option<DVec3>,
    /// The density that the panel weighs it at [default: 1.24, as of PLA]
    #[arg(long, value_name = "G_PER_CM3", value_parser = within(0.0..=1e3_f64))]
    pub density: Option<f64>,
}

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Motion")]
pub struct MotionOptions {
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
