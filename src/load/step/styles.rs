//! The colours of parts and faces.

use hashbrown::HashMap;

use super::exchange::{AttributeValue, Entity, Exchange};

/// sRGB and opacity.
pub type StyleColor = [u8; 4];

/// The colour of each entity that has one of its own.
pub fn colors(file: &Exchange) -> HashMap<u64, StyleColor> {
    let mut colors = HashMap::new();
    for kind in ["STYLED_ITEM", "OVER_RIDING_STYLED_ITEM"] {
        for styled in file.entities().filter(|entity| entity.kind() == kind) {
            let Ok([_, styles, item]) = styled.attributes() else { continue };
            let mut look = SurfaceStyle { color: None, opacity: 255 };
            look.gather(styles, 0);
            colors.extend(item.reference().zip(look.color.map(|[r, g, b]| [r, g, b, look.opacity])));
        }
    }
    colors
}

struct SurfaceStyle {
    color: Option<[u8; 3]>,
    opacity: u8,
}

impl SurfaceStyle {
    /// A colour lies six or so entities below its style, by one of several routes. This follows all
    /// that concern surfaces.
    fn gather(&mut self, value: AttributeValue, depth: usize) {
        const ROUTES: [&str; 3] = ["PRESENTATION_STYLE", "SURFACE_S", "FILL_AREA_STYLE"];
        let Some(entity) = value.reference().and_then(|_| value.entity().ok()) else {
            return value.items().filter(|_| depth < 20).for_each(|item| self.gather(item, depth + 1));
        };
        match entity.kind() {
            "SURFACE_STYLE_TRANSPARENT" => {
                self.opacity = entity.all().number().map_or(255, |transparency| byte(1.0 - transparency));
            }
            // Those are the styles of the lines on a surface.
            "SURFACE_STYLE_BOUNDARY" | "SURFACE_STYLE_PARAMETER_LINE" => {}
            kind if ROUTES.iter().any(|route| kind.starts_with(route)) => {
                self.gather(entity.all(), depth + 1)
            }
            _ => self.color = self.color.or_else(|| color_of(entity)),
        }
    }
}

fn byte(share: f64) -> u8 {
    (share * 255.0).round() as u8
}

fn color_of(entity: Entity) -> Option<[u8; 3]> {
    /// The bits of a colour's place are its red, green and blue.
    const PREDEFINED: [&str; 8] = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
    match entity.kind() {
        "COLOUR_RGB" => {
            let [_, red, green, blue] = entity.attributes().ok()?;
            Some([red.number().ok()?, green.number().ok()?, blue.number().ok()?].map(byte))
        }
        "DRAUGHTING_PRE_DEFINED_COLOUR" => {
            let name = entity.all().items().next()?.string();
            let place = PREDEFINED.iter().position(|known| known.eq_ignore_ascii_case(&name))?;
            Some([1, 2, 4].map(|bit| if place & bit == 0 { 0 } else { 255 }))
        }
        _ => None,
    }
}
