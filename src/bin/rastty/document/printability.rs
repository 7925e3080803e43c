//! The questions that `rastty check` and the panel answer for a printer, and their rules.

use glam::{DVec3, Vec3};
use rastty::analysis::{self, Fit, Part, TooLarge, Workpiece, millimeters_in};
use rastty::load::printable;
use rastty::scene::{Scene, Up};
use serde_json::{Map, Value, json};

use crate::options::choices::Choice;
use crate::options::overrides::Overrides;
use crate::options::printability::PrintabilityOptions;
use crate::ui::numbers::{brief, place, unit_suffix};

/// The most collisions that are told in words.
const MOST_LISTED: usize = 5;
/// A figure breaks its rule only by more than this share, which covers a file's rounding.
const SLACK: f64 = 1e-4;
const COLLISION_COLOR: [u8; 3] = [255, 60, 50];
const GAP_COLOR: [u8; 3] = [90, 255, 220];
const WALL_COLOR: [u8; 3] = [255; 3];
/// The printer and the plastic that the panel assumes: a common desktop one, and PLA.
const USUAL_BED: DVec3 = DVec3::new(220.0, 220.0, 250.0);
const USUAL_DENSITY: f64 = 1.24;

/// The answers, for people and for programs.
#[derive(Default)]
pub struct Answers {
    pub rows: Vec<(&'static str, String)>,
    pub facts: Map<String, Value>,
    pub broken_rules: Vec<String>,
    /// Where the collisions, the gap and the thinnest wall are, with a colour for each.
    pub lines: Vec<([Vec3; 2], [u8; 3])>,
}

impl Answers {
    /// `parts` are the files that the model was joined from, if any. `volume` is the model's.
    pub fn of(
        scene: &Scene,
        unit: Option<&str>,
        parts: &[Part],
        volume: Option<f64>,
        options: &PrintabilityOptions,
    ) -> Result<Self, TooLarge> {
        let mut writer = AnswerWriter { scene, unit, answers: Self::default() };
        let asks_fit = parts.len() > 1 || options.clearance.is_some();
        let asks_overhang = options.overhang_angle.is_some() || options.max_overhang.is_some();
        if let Some(density) = options.density {
            writer.mass(volume.map(|volume| analysis::mass(volume, unit, density)), options.max_mass);
        }
        if asks_fit || asks_overhang || options.min_wall.is_some() || options.bed.is_some() {
            let workpiece = Workpiece::new(scene, parts)?;
            let up = options.up.unwrap_or(scene.up);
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

    /// Every answer, for a model that stands with `up` pointing up.
    pub fn all(scene: &Scene, unit: Option<&str>, parts: &[Part], up: Up, overrides: &Overrides) -> Self {
        let bed = overrides.inspection.bed.unwrap_or(USUAL_BED);
        let density = overrides.inspection.density.unwrap_or(USUAL_DENSITY);
        let options = PrintabilityOptions {
            min_wall: Some(0.0),
            clearance: Some(0.0),
            bed: Some(bed),
            density: Some(density),
            overhang_angle: Some(overrides.look.settings().overhang_degrees),
            up: Some(up),
            ..PrintabilityOptions::default()
        };
        let mut answers = Self::of(scene, unit, parts, analysis::check(scene).volume, &options)
            .unwrap_or_else(|error| Self { rows: vec![("error", error.to_string())], ..Self::default() });
        // The panel has no command line beside it to tell what was assumed.
        for (question, answer) in &mut answers.rows {
            match *question {
                "mass" => *answer += &format!(" solid at {density} g/cm^3"),
                "bed" => *answer = format!("{}x{}x{}: {answer}", bed.x, bed.y, bed.z),
                _ => {}
            }
        }
        answers
    }
}

struct AnswerWriter<'a> {
    scene: &'a Scene,
    unit: Option<&'a str>,
    answers: Answers,
}

impl AnswerWriter<'_> {
    fn millimeters(&self) -> f64 {
        self.unit.and_then(millimeters_in).unwrap_or(1.0)
    }

    /// A length, an area or a volume in the file's unit.
    fn measure(&self, value: f64, power: u8) -> String {
        brief(value) + &unit_suffix(self.unit, power)
    }

    /// A point of the scene in the file's coordinates, in words and as numbers.
    fn locate(&self, point: DVec3) -> (String, [f64; 3]) {
        let scene = self.scene;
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

        let outlines = fit.collisions.iter().flat_map(|collision| &collision.outline);
        self.answers.lines.extend(outlines.map(|&ends| (ends, COLLISION_COLOR)));
        self.answers.lines.extend(fit.gap.map(|gap| (gap.ends.map(|end| end.as_vec3()), GAP_COLOR)));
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
        let wall = workpiece.thinnest_wall();
        self.answers.lines.extend(wall.as_ref().map(|wall| (wall.ends.map(|end| end.as_vec3()), WALL_COLOR)));
        let wall = wall.map(|it| (it.thickness, self.locate(it.ends[0].midpoint(it.ends[1]))));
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
