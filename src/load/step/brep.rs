//! A body's boundary representation: faces, the loops around them, and the edges that they share.

use glam::DVec3;
use hashbrown::{HashMap, HashSet};

use super::exchange::{AttributeValue, Entity, Fault};
use super::geometry::placement::point;
use super::styles::StyleColor;

/// The most shells, faces or edges that are defined by one another in a row.
const MOST_NESTED: usize = 8;

#[derive(Default)]
pub struct Brep<'a> {
    pub faces: Vec<BrepFace<'a>>,
    pub edges: Vec<BrepEdge<'a>>,
    /// No two are at one position.
    pub vertices: Vec<DVec3>,
    /// The faces and shells that could not be read.
    pub faults: Vec<Fault>,
    edge_numbers: HashMap<u64, usize>,
    side_numbers: HashMap<[u32; 2], usize>,
    vertex_numbers: HashMap<[u64; 3], u32>,
}

pub struct BrepFace<'a> {
    pub entity: Entity<'a>,
    /// `None` for a plain polygon.
    pub surface: Option<Entity<'a>>,
    /// Its front is the side that the surface's normal points to.
    pub same_sense: bool,
    /// Seen from the front, the face is on their left.
    pub loops: Vec<Vec<EdgeUse>>,
    /// It is a wall of a cavity.
    pub bounds_void: bool,
    pub color: Option<StyleColor>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct EdgeUse {
    pub edge: usize,
    pub forward: bool,
}

pub struct BrepEdge<'a> {
    pub ends: [u32; 2],
    /// `None` for a side of a polygon.
    pub curve: Option<Entity<'a>>,
    /// It runs the way of its curve.
    pub same_sense: bool,
}

/// What an entity takes over from the one that holds it.
#[derive(Clone, Copy)]
struct Inherited {
    forward: bool,
    bounds_void: bool,
    color: Option<StyleColor>,
    depth: usize,
}

impl<'a> Brep<'a> {
    /// `body` is a solid, a surface model, a shell or a face, and `color` what it has by default.
    pub fn read(body: Entity<'a>, colors: &HashMap<u64, StyleColor>, color: Option<StyleColor>) -> Self {
        let mut brep = Self::default();
        brep.add(body, colors, Inherited { forward: true, bounds_void: false, color, depth: 0 });
        brep
    }

    fn add(&mut self, entity: Entity<'a>, colors: &HashMap<u64, StyleColor>, outer: Inherited) {
        let own = Inherited {
            color: colors.get(&entity.number).copied().or(outer.color),
            depth: outer.depth + 1,
            ..outer
        };
        let voids = entity.part("BREP_WITH_VOIDS").and_then(|part| part.items().last());
        let voids: HashSet<_> =
            voids.into_iter().flat_map(AttributeValue::items).filter_map(AttributeValue::reference).collect();
        let added = match entity.kind() {
            _ if own.depth > MOST_NESTED => entity.unsupported(),
            "ADVANCED_FACE" | "FACE_SURFACE" | "FACE" => self.add_face(entity, own),
            "ORIENTED_CLOSED_SHELL" | "ORIENTED_OPEN_SHELL" | "ORIENTED_FACE" => {
                entity.attributes().and_then(|[_, _, inner, sense]| {
                    self.add(
                        inner.entity()?,
                        colors,
                        Inherited { forward: own.forward == sense.is_true(), ..own },
                    );
                    Ok(())
                })
            }
            // Solids, surface models and shells hold nothing but shells or faces.
            _ => members(entity).try_for_each(|member| {
                let member = member.entity()?;
                let bounds_void = own.bounds_void || voids.contains(&member.number);
                self.add(member, colors, Inherited { bounds_void, ..own });
                Ok(())
            }),
        };
        self.faults.extend(added.err().map(|fault| format!("{entity}: {fault}")));
    }

    fn add_face(&mut self, entity: Entity<'a>, own: Inherited) -> Result<(), Fault> {
        let [_, bounds] = entity.attributes()?;
        let (surface, same_sense) = match entity.attributes() {
            Ok([_, _, surface, sense]) => (Some(surface.entity()?), sense.is_true() == own.forward),
            Err(_) => (None, true),
        };
        let mut loops = Vec::new();
        for bound in bounds.items() {
            let [_, path, sense] = bound.entity()?.attributes()?;
            let mut uses = self.read_loop(path.entity()?)?;
            if sense.is_true() != own.forward {
                uses.reverse();
                uses.iter_mut().for_each(|it| it.forward = !it.forward);
            }
            loops.extend((!uses.is_empty()).then_some(uses));
        }
        self.faces.push(BrepFace {
            entity,
            surface,
            same_sense,
            loops,
            bounds_void: own.bounds_void,
            color: own.color,
        });
        Ok(())
    }

    fn read_loop(&mut self, path: Entity<'a>) -> Result<Vec<EdgeUse>, Fault> {
        let [_, items] = path.attributes()?;
        match path.kind() {
            "EDGE_LOOP" => items.items().map(|edge| self.read_edge(edge)).collect(),
            "POLY_LOOP" => {
                let corners =
                    items.items().map(|it| Ok(self.vertex(point(it)?))).collect::<Result<Vec<_>, Fault>>()?;
                let side = |(&from, &to): (&u32, &u32)| {
                    let ends = [from.min(to), from.max(to)];
                    let edge = *self.side_numbers.entry(ends).or_insert_with(|| {
                        self.edges.push(BrepEdge { ends, curve: None, same_sense: true });
                        self.edges.len() - 1
                    });
                    EdgeUse { edge, forward: from < to }
                };
                Ok(corners.iter().zip(corners.iter().cycle().skip(1)).map(side).collect())
            }
            // It marks an apex, or stands in for the rim of a face that has none.
            "VERTEX_LOOP" => Ok(Vec::new()),
            _ => path.unsupported(),
        }
    }

    fn read_edge(&mut self, mut reference: AttributeValue<'a>) -> Result<EdgeUse, Fault> {
        let mut forward = true;
        for _ in 0..MOST_NESTED {
            if let Some(&edge) = reference.reference().and_then(|number| self.edge_numbers.get(&number)) {
                return Ok(EdgeUse { edge, forward });
            }
            let entity = reference.entity()?;
            let [_, start, end, inner, sense] = entity.attributes()?;
            match entity.kind() {
                "ORIENTED_EDGE" => (reference, forward) = (inner, forward == sense.is_true()),
                "EDGE_CURVE" => {
                    let mut vertex = |it: AttributeValue| {
                        Ok::<_, Fault>(self.vertex(point(it.entity()?.attributes::<2>()?[1])?))
                    };
                    let ends = [vertex(start)?, vertex(end)?];
                    let curve = inner.reference().map(|_| inner.entity()).transpose()?;
                    self.edge_numbers.insert(entity.number, self.edges.len());
                    self.edges.push(BrepEdge { ends, curve, same_sense: sense.is_true() });
                }
                _ => return entity.unsupported(),
            }
        }
        Err("its edges are defined in a circle".into())
    }

    fn vertex(&mut self, position: DVec3) -> u32 {
        *self.vertex_numbers.entry((position + 0.0).to_array().map(f64::to_bits)).or_insert_with(|| {
            self.vertices.push(position);
            self.vertices.len() as u32 - 1
        })
    }
}

/// The references among an entity's attributes, and in its lists.
fn members(entity: Entity<'_>) -> impl Iterator<Item = AttributeValue<'_>> {
    /// A complex entity has its lists one level deeper.
    fn gather<'a>(value: AttributeValue<'a>, levels: usize, found: &mut Vec<AttributeValue<'a>>) {
        found.extend(value.reference().map(|_| value));
        value.items().filter(|_| levels > 0).for_each(|item| gather(item, levels - 1, found));
    }
    let mut found = Vec::new();
    gather(entity.all(), 3, &mut found);
    found.into_iter()
}
