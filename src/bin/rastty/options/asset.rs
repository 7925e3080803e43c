//! The options that choose among what a file brings: its cameras, lights, variants and fields.

use std::path::PathBuf;

use clap::ValueHint;

use super::values;

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Assets")]
pub struct AssetOptions {
    /// Look through one of the file's cameras, by its name or its number from 1
    #[arg(long = "camera", value_name = "NAME", conflicts_with_all = ["from", "at", "eye", "target", "yaw", "pitch", "distance"])]
    pub scene_camera: Option<String>,
    /// Use the file's own lights in place of the studio
    #[arg(long)]
    pub lights: bool,
    /// Light it by an equirectangular .hdr or .exr
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub environment: Option<PathBuf>,
    /// Show the environment behind it too
    #[arg(long)]
    pub backdrop: bool,
    /// One of the file's material variants, by its name or its number from 1
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// Draw the bones of skins, and the frames of a robot's links
    #[arg(long)]
    pub skeleton: bool,
    /// Show a material's texture coordinates over its texture, by its name or its number from 1
    #[arg(long, value_name = "MATERIAL", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub uv_layout: Option<String>,
}

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Points and fields")]
pub struct FieldOptions {
    /// Colour by a field that `info` lists, by height, or by none [default: a plain cloud's most telling]
    #[arg(long, value_name = "NAME")]
    pub color_by: Option<String>,
    /// The values at the two ends of the colour scale [default: all but the outliers]
    #[arg(long, value_name = "LO,HI", allow_hyphen_values = true, value_parser = values::range)]
    pub range: Option<[f64; 2]>,
    /// Leave out the points of a class, by its value; may be repeated
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_delimiter = ',')]
    pub hide_class: Vec<i64>,
}
