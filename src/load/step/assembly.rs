//! The tree of products, and where each puts its bodies.
//!
//! A product has *representations*, which list its bodies. It holds another product either through
//! an occurrence with a transform between their representations, or through a *mapped item*.

use glam::{DAffine3, DVec3};
use hashbrown::{HashMap, HashSet};

use super::exchange::{AttributeValue, Entity, Exchange, Fault};
use super::geometry::placement::{placement, transformation};
use super::units::Units;

/// A product or a mapped representation. Lengths are in millimetres.
#[derive(Default)]
pub struct ProductShape<'a> {
    pub name: String,
    /// Each with the representation that lists it.
    pub bodies: Vec<(Entity<'a>, Entity<'a>)>,
    /// Each with its transform into this one.
    pub children: Vec<(usize, DAffine3)>,
}

#[derive(Default)]
pub struct ProductTree<'a> {
    pub components: Vec<ProductShape<'a>>,
    /// Those that are in no other.
    pub roots: Vec<usize>,
    /// What had to be left out.
    pub faults: Vec<Fault>,
}

/// The items that are drawn, and those that should be and cannot.
const EXACT: [&str; 5] = [
    "MANIFOLD_SOLID_BREP",
    "BREP_WITH_VOIDS",
    "FACETED_BREP",
    "SHELL_BASED_SURFACE_MODEL",
    "FACE_BASED_SURFACE_MODEL",
];
const LOOSE: [&str; 4] = ["CLOSED_SHELL", "OPEN_SHELL", "ADVANCED_FACE", "FACE_SURFACE"];
const TESSELLATED: [&str; 4] = [
    "TESSELLATED_SOLID",
    "TESSELLATED_SHELL",
    "TRIANGULATED_SURFACE_SET",
    "COMPLEX_TRIANGULATED_SURFACE_SET",
];
const UNSUPPORTED: [&str; 7] = [
    "CSG_SOLID",
    "EXTRUDED_AREA_SOLID",
    "REVOLVED_AREA_SOLID",
    "EXTRUDED_FACE_SOLID",
    "REVOLVED_FACE_SOLID",
    "SWEPT_DISK_SOLID",
    "SOLID_REPLICA",
];

/// Whether the file means it as a surface, and not as a solid.
pub fn is_sheet(body: Entity) -> bool {
    body.kind().ends_with("SURFACE_MODEL")
        || matches!(body.kind(), "OPEN_SHELL" | "ADVANCED_FACE" | "FACE_SURFACE")
}

pub fn is_tessellated(body: Entity) -> bool {
    TESSELLATED.contains(&body.kind())
}

/// The relations between products and representations, by entity number.
#[derive(Default)]
struct Relations<'a> {
    /// The product definitions, in the order of the file.
    products: Vec<Entity<'a>>,
    representations: HashMap<u64, Vec<Entity<'a>>>,
    /// The product that each of those belongs to.
    owners: HashMap<u64, u64>,
    /// Representations that describe one shape together.
    links: HashMap<u64, Vec<Entity<'a>>>,
    /// An occurrence, its parent and its child.
    occurrences: Vec<[u64; 3]>,
    /// For an occurrence, the relationship that places it.
    placements: HashMap<u64, Entity<'a>>,
    /// Some shape is in another file.
    has_external: bool,
}

impl<'a> Relations<'a> {
    /// A relation that cannot be read has no effect.
    fn add(&mut self, entity: Entity<'a>) -> Option<()> {
        let defined_by = |shape: AttributeValue| shape.entity().ok()?.attributes::<3>().ok()?[2].reference();
        match entity.kind() {
            "PRODUCT_DEFINITION" | "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS" => {
                self.products.push(entity)
            }
            "SHAPE_DEFINITION_REPRESENTATION" => {
                let [shape, representation] = entity.attributes().ok()?;
                self.representations
                    .entry(defined_by(shape)?)
                    .or_default()
                    .push(representation.entity().ok()?);
            }
            "SHAPE_REPRESENTATION_RELATIONSHIP" => {
                let [_, _, first, second] = entity.attributes().ok()?;
                for (from, to) in [(first, second), (second, first)] {
                    self.links.entry(from.reference()?).or_default().push(to.entity().ok()?);
                }
            }
            "NEXT_ASSEMBLY_USAGE_OCCURRENCE" => {
                let [_, _, _, parent, child] = entity.attributes().ok()?;
                self.occurrences.push([entity.number, parent.reference()?, child.reference()?]);
            }
            "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION" => {
                let [relationship, shape] = entity.attributes().ok()?;
                self.placements.insert(defined_by(shape)?, relationship.entity().ok()?);
            }
            "DOCUMENT_FILE" => self.has_external = true,
            _ => {}
        }
        Some(())
    }

    /// The given representations and all that are linked to them, short of another product's.
    fn closure(&self, file: &Exchange, mut found: Vec<Entity<'a>>) -> Vec<Entity<'a>> {
        let mut seen: HashSet<_> = found.iter().map(|it| it.number).collect();
        let mut next = 0;
        while let Some(links) =
            found.get(next).map(|it| self.links.get(&it.number).map_or(&[][..], Vec::as_slice))
            && file.spend(50 * links.len()).is_ok()
        {
            found.extend(
                links.iter().filter(|it| !self.owners.contains_key(&it.number) && seen.insert(it.number)),
            );
            next += 1;
        }
        found
    }

    /// From an occurrence's child to its parent, whose representations are `of_parent`.
    fn transform(&self, occurrence: u64, of_parent: &HashSet<u64>) -> Result<DAffine3, Fault> {
        let Some(&relationship) = self.placements.get(&occurrence) else { return Ok(DAffine3::IDENTITY) };
        let with_transform = relationship.part("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION");
        let Some(operator) = with_transform.and_then(|part| part.items().last()) else {
            return Ok(DAffine3::IDENTITY);
        };
        let [_, _, first, second] =
            relationship.part("REPRESENTATION_RELATIONSHIP").unwrap_or(relationship.all()).first()?;
        let (first, second, operator) = (first.entity()?, second.entity()?, operator.entity()?);
        let transform = match operator.kind() {
            "ITEM_DEFINED_TRANSFORMATION" => {
                let [_, _, from, to] = operator.attributes()?;
                in_millimeters(placement(to)?, second) * in_millimeters(placement(from)?, first).inverse()
            }
            _ => in_millimeters(transformation(operator)?, second),
        };
        // The child should come first, and with some writers does not.
        let is_swapped = of_parent.contains(&first.number) && !of_parent.contains(&second.number);
        Ok(if is_swapped { transform.inverse() } else { transform })
    }
}

fn in_millimeters(transform: DAffine3, representation: Entity) -> DAffine3 {
    let translation: DVec3 = transform.translation * Units::of(representation).millimeters;
    DAffine3 { translation, ..transform }
}

fn product_name(definition: Entity) -> Option<String> {
    let formation = definition.attributes::<3>().ok()?[2].entity().ok()?;
    let [id, name] = formation.attributes::<3>().ok()?[2].entity().ok()?.attributes().ok()?;
    [name.string(), id.string()].into_iter().find(|name| !name.trim().is_empty())
}

impl<'a> ProductTree<'a> {
    pub fn read(file: &'a Exchange) -> Self {
        let mut relations = Relations::default();
        file.entities().for_each(|entity| _ = relations.add(entity));
        for product in &relations.products {
            let own = relations.representations.get(&product.number).into_iter().flatten();
            relations.owners.extend(own.map(|representation| (representation.number, product.number)));
        }
        let assembly = Self::of(file, &relations);
        if assembly.components.iter().any(|component| !component.bodies.is_empty()) {
            return assembly;
        }
        // With no usable product, each representation stands by itself.
        let products: Vec<_> =
            file.entities().filter(|entity| entity.kind().ends_with("SHAPE_REPRESENTATION")).collect();
        let representations = products.iter().map(|&it| (it.number, vec![it])).collect();
        let owners = products.iter().map(|it| (it.number, it.number)).collect();
        let mut loose =
            Self::of(file, &Relations { products, representations, owners, ..Relations::default() });
        loose.faults.splice(..0, assembly.faults);
        loose
    }

    fn of(file: &'a Exchange, relations: &Relations<'a>) -> Self {
        let mut assembly = Self::default();
        // Products come first, and mapped representations that belong to none are added behind them.
        let mut numbers: HashMap<u64, usize> =
            relations.products.iter().enumerate().map(|(at, it)| (it.number, at)).collect();
        let own =
            |product: &Entity| relations.representations.get(&product.number).cloned().unwrap_or_default();
        let mut shapes: Vec<_> =
            relations.products.iter().map(|it| relations.closure(file, own(it))).collect();
        while let Some(representations) = shapes.get(assembly.components.len()).cloned() {
            let name =
                relations.products.get(assembly.components.len()).and_then(|&product| product_name(product));
            let mut component = ProductShape { name: name.unwrap_or_default(), ..ProductShape::default() };
            let mut component_of = |mapped: Entity<'a>| {
                *numbers
                    .entry(*relations.owners.get(&mapped.number).unwrap_or(&mapped.number))
                    .or_insert_with(|| {
                        shapes.push(relations.closure(file, vec![mapped]));
                        shapes.len() - 1
                    })
            };
            let mut seen = HashSet::new();
            for representation in representations {
                let items = representation.all().items().nth(1).into_iter().flat_map(AttributeValue::items);
                for item in items.filter(|item| seen.insert(item.reference())) {
                    let added =
                        item.entity().and_then(|item| component.add(item, representation, &mut component_of));
                    assembly.faults.extend(added.err().filter(|_| assembly.faults.len() < 100));
                }
            }
            // A file may have both the exact shape and a mesh of it.
            if component.bodies.iter().any(|body| !is_tessellated(body.0)) {
                component.bodies.retain(|body| !is_tessellated(body.0));
            }
            assembly.components.push(component);
        }

        let as_set = |shape: &Vec<Entity>| shape.iter().map(|it| it.number).collect::<HashSet<_>>();
        let shapes: Vec<_> = shapes.iter().map(as_set).collect();
        let mapped = |(parent, it): (usize, &ProductShape)| {
            it.children.iter().map(|child| [parent, child.0]).collect::<Vec<_>>()
        };
        let mapped: HashSet<_> = assembly.components.iter().enumerate().flat_map(mapped).collect();
        for [occurrence, parent, child] in &relations.occurrences {
            let (Some(&parent), Some(&child)) = (numbers.get(parent), numbers.get(child)) else { continue };
            if relations.placements.contains_key(occurrence) || !mapped.contains(&[parent, child]) {
                match relations.transform(*occurrence, &shapes[parent]) {
                    Ok(transform) => assembly.components[parent].children.push((child, transform)),
                    Err(fault) => assembly.faults.push(fault),
                }
            }
        }

        let held: HashSet<_> =
            assembly.components.iter().flat_map(|it| &it.children).map(|child| child.0).collect();
        assembly.roots =
            (0..assembly.components.len()).filter(|component| !held.contains(component)).collect();
        let is_external = |(number, it): &(usize, &ProductShape)| {
            relations.has_external && held.contains(number) && it.bodies.is_empty() && it.children.is_empty()
        };
        let external = assembly.components.iter().enumerate().filter(is_external);
        assembly.faults.extend(external.map(|(_, it)| format!("the part {} is in another file", it.name)));
        assembly
    }
}

impl<'a> ProductShape<'a> {
    /// Takes in one of a representation's items. `component_of` gives a representation's number.
    fn add(
        &mut self,
        item: Entity<'a>,
        representation: Entity<'a>,
        component_of: &mut impl FnMut(Entity<'a>) -> usize,
    ) -> Result<(), Fault> {
        let kind = item.kind();
        if EXACT.iter().any(|kind| item.part(kind).is_some()) || LOOSE.contains(&kind) || is_tessellated(item)
        {
            self.bodies.push((item, representation));
        } else if kind == "MAPPED_ITEM" {
            let [_, map, target] = item.attributes()?;
            let [origin, mapped] = map.entity()?.attributes()?;
            let (mapped, to) =
                (mapped.entity()?, placement(target).or_else(|_| transformation(target.entity()?))?);
            let transform =
                in_millimeters(to, representation) * in_millimeters(placement(origin)?, mapped).inverse();
            self.children.push((component_of(mapped), transform));
        } else if UNSUPPORTED.contains(&kind) {
            return item.unsupported();
        } else if kind == "GEOMETRIC_SET" {
            let [_, elements] = item.attributes()?;
            let is_patch =
                |it: &Entity| matches!(it.kind(), "CURVE_BOUNDED_SURFACE" | "RECTANGULAR_TRIMMED_SURFACE");
            return elements
                .items()
                .flat_map(AttributeValue::entity)
                .find(is_patch)
                .map_or(Ok(()), Entity::unsupported);
        }
        Ok(())
    }
}
