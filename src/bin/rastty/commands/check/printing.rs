//! The questions that `rastty check` answers for a printer when it is asked, and their rules.

use glam::DVec3;
use rastty::analysis::{self, Fit, Part, TooLarge, Workpiece, millimeters_in};
use rastty::load::{Loaded, printable};
use rastty::scene::Up;
use serde_json::{Map, Value, json};

use crate::commands::report::{brief, place};
use crate::options::choices::Choice;
use crate::options::values::within;

/// The most collisions that are told in words.
const MOST_LISTED: usize = 5;
/// A figure breaks its rule only by more than this share, which covers a file's rounding.
const SLACK: f64 = 1e-4;

/// Thresholds are in millimetres, so that one command suits files of any unit.
#[derive(clap::Args)]
#[command(next_help_heading = "Printing (a file that states no unit is taken to be in mm)")]
pub struct PrintingOptions {
    /// Find the thinnest wall, and fail if it is thinner than this
    #[arg(long, value_name = "MM", value_parser = within(0.0..=1e9_f64))]
    min_wall: Option<f64>,
    /// Fail if parts collide, or come closer than this; 0 lets them touch
    #[arg(long, value_name = "MM", value_parser = within(0.0..=1e9_f64))]
    clearance: Option<f64>,
    /// Fail unless it fits a printer of this size in mm, turned if need be
    #[arg(long, value_name = "XxYxZ", value_parser = bed_size)]
    bed: Option<DVec3>,
    /// Give the mass when printed solid; PLA has 1.24
    #[arg(long, value_name = "G_PER_CM3", value_parser = within(0.0..=1e3_f64))]
    density: Option<f64>,
    /// Fail if it weighs more than this
    #[arg(long, value_name = "GRAMS", requires = "density", value_parser = within(0.0..=1e15_f64))]
    max_mass: Option<f64>,
    /// Give the area that leans further than this from the vertical, and the best way up
    #[arg(long, value_name = "DEG", value_parser = within(0.0..=90.0_f32))]
    overhang_angle: Option<f32>,
    /// Fail if more than this area overhangs, at 45 degrees unless --overhang-angle is given
    #[arg(long, value_name = "MM2", value_parser = within(0.0..=1e15_f64))]
    max_overhang: Option<f64>,
    /// Which of the file's axes is up [default: as its format has it]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = Up::parser())]
    up: Option<Up>,
}

fn bed_size(text: &str) -> Result<DVec3, String> {
    let sides: Option<Vec<_>> = text.split(['x', 'X']).map(|side| within(1e-3..=1e9)(side).ok()).collect();
    let sides = sides.and_then(|sides| <[f64; 3]>::try_from(sides).ok());
    sides.map(DVec3::from).ok_or("expected width, depth and height, as in 250x210x220".into())
}

/// The answers, for people and for programs.
#[derive(Default)]
pub struct Answers {
    pub rows: Vec<(&'static str, String)>,
    pub facts: Map<String, Value>,
    pub broken_rules: Vec<String>,
}

impl Answers {
    /// `parts` are the files that the model was joined from, if any. `volume` is the model's.
    pub fn of(
        loaded: &Loaded,
        parts: &[Part],
        volume: Option<f64>,
        options: &PrintingOptions,
    ) -> Result<Self, TooLarge> {
        let mut writer = AnswerWriter { loaded, answers: Self::default() };
        let asks_fit = parts.len() > 1 || options.clearance.is_some();
        let asks_overhang = options.overhang_angle.is_some() || options.max_overhang.is_some();
        if let Some(density) = options.density {
            writer.mass(volume.map(|volume| analysis::mass(volume, loaded.unit, density)), options.max_mass);
        }
        if asks_fit || asks_overhang || options.min_wall.is_some() || options.bed.is_some() {
            let workpiece = Workpiece::new(&loaded.scene, parts)?;
            let up = options.up.unwrap_or(loaded.scene.up);
            if asks_fit {
                writer.fit(&workpiece.fit(), options.clearance);
            }
            if let Some(least) = options.min_wall {
                writer.wall(&workpiece, least);
            }
            if let Some(bed) = options.bed {
                writer.bed(&workpiece, bed, up);
            }
            if asks_overhang {
                writer.overhang(&workpiece, options.overhang_angle.unwrap_or(45.0), up, options.max_overhang);
            }
        }
        Ok(writer.answers)
    }
}

struct AnswerWriter<'a> {
    loaded: &'a Loaded,
    answers: Answers,
}

impl AnswerWriter<'_> {
    fn millimeters(&self) -> f64 {
        self.loaded.unit.and_then(millimeters_in).unwrap_or(1.0)
    }

    /// A length, an area or a volume in the file's unit.
    fn measure(&self, value: f64, power: usize) -> String {
        let unit = self.loaded.unit.map(|unit| format!(" {unit}{}", ["", "^2", "^3"][power - 1]));
        brief(value) + &unit.unwrap_or_default()
    }

    /// A point of the scene in the file's coordinates, in words and as numbers.
    fn locate(&self, point: DVec3) -> (String, [f64; 3]) {
        let scene = &self.loaded.scene;
        let point = point + scene.origin;
        (place(point, scene.bounds().size().max_element().into()), point.to_array())
    }

    fn add(&mut self, label: &'static str, text: String, facts: Value, broken_rule: Option<String>) {
        self.answers.rows.push((label, text));
        self.answers.facts.extend(facts.as_object().cloned().unwrap_or_default());
        self.answers.broken_rules.extend(broken_rule);
    }

    fn mass(&mut self, grams: Option<f64>, most: Option<f64>) {
        let text = grams.map_or("unknown".to_owned(), |grams| brief(grams) + " g");
        let is_broken = |most: &f64| grams.is_none_or(|grams| grams > most * (1.0 + SLACK));
        let broken =
            most.filter(is_broken).map(|most| format!("its mass is {text}, and the most is {most} g"));
        self.add("mass", text, json!({ "mass": grams }), broken);
    }

    fn fit(&mut self, fit: &Fit, least: Option<f64>) {
        let names = |parts: [usize; 2]| parts.map(|part| &fit.names[part]);
        let pair = |parts| printable(format_args!("{} and {}", names(parts)[0], names(parts)[1]));
        let mut collisions = Vec::new();
        for (number, collision) in fit.collisions.iter().enumerate() {
            let ((at, coordinates), depth) = (self.locate(collision.at), self.measure(collision.depth, 1));
            let what = match collision.volume {
                Some(volume) => format!("share {}, {depth} deep", self.measure(volume, 3)),
                None => "cross".to_owned(),
            };
            if number < MOST_LISTED {
                self.answers.rows.push(("collision", format!("{} {what} at {at}", pair(collision.parts))));
            }
            collisions.push(json!({
                "parts": names(collision.parts), "volume": collision.volume, "depth": collision.depth, "at": coordinates,
            }));
        }

        let gap_place = fit.gap.map(|gap| self.locate(gap.ends[0].midpoint(gap.ends[1])));
        let text = match (fit.gap.zip(gap_place.as_ref()), fit.collisions.len()) {
            (Some((gap, (at, _))), _) if gap.distance == 0.0 => {
                format!("none: {} touch, as at {at}", pair(gap.parts))
            }
            (Some((gap, (at, _))), _) => {
                format!("{} between {} at {at}", self.measure(gap.distance, 1), pair(gap.parts))
            }
            (None, 0) => "there is only one part".to_owned(),
            (None, 1) => "none: 1 collision".to_owned(),
            (None, count) => format!("none: {count} collisions"),
        };
        let broken = least.and_then(|least| match fit.gap {
            _ if !fit.collisions.is_empty() => Some("parts collide".to_owned()),
            _ if fit.unfinished => Some("there are too many parts to compare".to_owned()),
            Some(gap) if gap.distance * self.millimeters() < least * (1.0 - SLACK) => {
                Some(format!("parts are closer than {least} mm"))
            }
            _ => None,
        });
        let facts = json!({
            "clearance": fit.clearance(),
            "clearance_at": gap_place.map(|it| it.1),
            "overlap_volume": fit.overlap_volume(),
            "collisions": collisions,
        });
        self.add("clearance", text, facts, broken);
    }

    fn wall(&mut self, workpiece: &Workpiece, least: f64) {
        let wall =
            workpiece.thinnest_wall().map(|it| (it.thickness, self.locate(it.ends[0].midpoint(it.ends[1]))));
        let text = match &wall {
            Some((thickness, (at, _))) => format!("{} at {at}", self.measure(*thickness, 1)),
            None => "none: no two faces lie opposite each other".to_owned(),
        };
        let (thickness, at) = wall.map(|(thickness, (_, at))| (thickness, at)).unzip();
        let is_thin =
            thickness.is_some_and(|thickness| thickness * self.millimeters() < least * (1.0 - SLACK));
        let broken = is_thin.then(|| format!("a wall is thinner than {least} mm"));
        self.add("thinnest wall", text, json!({ "min_wall": thickness, "min_wall_at": at }), broken);
    }

    fn bed(&mut self, workpiece: &Workpiece, bed: DVec3, up: Up) {
        let fit = workpiece.bed_fit(bed / self.millimeters(), up);
        let text = fit.map_or("does not fit, any of the six ways up".to_owned(), |fit| {
            let way = if fit.up == up { String::new() } else { format!(" with {} up", fit.up.name()) };
            let turn = if fit.turn_degrees == 0.0 {
                String::new()
            } else {
                format!(" turned by {}°", brief(fit.turn_degrees))
            };
            format!(
                "fits{way}{turn}, and takes {} mm",
                (fit.size * self.millimeters()).to_array().map(brief).join(" x ")
            )
        });
        let how =
            fit.map(|it| json!({ "up": it.up.name(), "turn": it.turn_degrees, "size": it.size.to_array() }));
        let broken = fit.is_none().then(|| "it does not fit the bed".to_owned());
        self.add("bed", text, json!({ "fits_bed": fit.is_some(), "on_bed": how }), broken);
    }

    fn overhang(&mut self, workpiece: &Workpiece, degrees: f32, up: Up, most: Option<f64>) {
        let overhang = workpiece.overhang(degrees, up);
        let (best, least) = overhang.ways_up[0];
        let advice = match best == up {
            true => "no way up has less".to_owned(),
            false => format!("{} with {} up", self.measure(least, 2), best.name()),
        };
        let text = format!("{} past {degrees}°; {advice}", self.measure(overhang.area, 2));
        let by_up: Map<_, _> =
            overhang.ways_up.iter().map(|(way, area)| (way.name().to_owned(), json!(area))).collect();
        let is_broken = |most: &f64| overhang.area * self.millimeters().powi(2) > most * (1.0 + SLACK);
        let broken = most.filter(is_broken).map(|most| format!("more than {most} mm^2 overhangs"));
        let facts =
            json!({ "overhang_area": overhang.area, "best_up": best.name(), "overhang_by_up": by_up });
        self.add("overhang", text, facts, broken);
    }
}
