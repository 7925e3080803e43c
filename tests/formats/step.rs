use std::cell::RefCell;
use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec3};
use rastty::analysis::{self, Finding};
use rastty::load::{Cause, Loaded};
use rastty::scene::Alpha;

use crate::support::*;

/// Writes entities. Each method gives the reference to the last one that it made.
#[derive(Default)]
struct Step(RefCell<Vec<String>>);

const MM: &str = "(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))";

impl Step {
    fn add(&self, entity: impl Into<String>) -> String {
        self.0.borrow_mut().push(entity.into());
        format!("#{}", self.0.borrow().len())
    }

    fn point(&self, [x, y, z]: [f64; 3]) -> String {
        self.add(format!("CARTESIAN_POINT('',({x:?},{y:?},{z:?}))"))
    }

    fn frame(&self, origin: [f64; 3], z: &str, x: &str) -> String {
        let [z, x] = [z, x].map(|it| self.add(format!("DIRECTION('',({it}))")));
        self.add(format!("AXIS2_PLACEMENT_3D('',{},{z},{x})", self.point(origin)))
    }

    fn level(&self, z: f64) -> String {
        self.frame([0.0, 0.0, z], "0.,0.,1.", "1.,0.,0.")
    }

    fn vertex(&self, at: [f64; 3]) -> String {
        self.add(format!("VERTEX_POINT('',{})", self.point(at)))
    }

    /// A whole circle about the z axis, as an edge, and its vertex.
    fn ring(&self, radius: f64, z: f64) -> (String, String) {
        let (vertex, circle) =
            (self.vertex([radius, 0.0, z]), self.add(format!("CIRCLE('',{},{radius:?})", self.level(z))));
        (self.add(format!("EDGE_CURVE('',{vertex},{vertex},{circle},.T.)")), vertex)
    }

    /// `sense`, and the sense of each edge in each loop, is T or F.
    fn face(&self, surface: &str, sense: char, loops: &[&[(&str, char)]]) -> String {
        let bound = |edges: &&[(&str, char)]| {
            let uses: Vec<_> = edges
                .iter()
                .map(|(edge, sense)| self.add(format!("ORIENTED_EDGE('',*,*,{edge},.{sense}.)")))
                .collect();
            self.add(format!(
                "FACE_BOUND('',{},.T.)",
                self.add(format!("EDGE_LOOP('',({}))", uses.join(",")))
            ))
        };
        let bounds = loops.iter().map(bound).collect::<Vec<_>>().join(",");
        self.add(format!("ADVANCED_FACE('',({bounds}),{},.{sense}.)", self.add(surface)))
    }

    /// The disc within a ring, facing up for T.
    fn disc(&self, ring: &str, z: f64, sense: char) -> String {
        self.face(&format!("PLANE('',{})", self.level(z)), sense, &[&[(ring, sense)]])
    }

    fn solid(&self, faces: &[String]) -> String {
        self.add(format!(
            "MANIFOLD_SOLID_BREP('',{})",
            self.add(format!("CLOSED_SHELL('',({}))", faces.join(",")))
        ))
    }

    /// Of radius 2 and height 5, with this surface for its side. Gives the solid and its top face.
    fn can(&self, side: &str, has_seam: bool) -> (String, String) {
        let ((low, from), (high, to)) = (self.ring(2.0, 0.0), self.ring(2.0, 5.0));
        let seam = self.add(format!("EDGE_CURVE('',{from},{to},$,.T.)"));
        let side = match has_seam {
            true => self.face(side, 'T', &[&[(&low, 'T'), (&seam, 'T'), (&high, 'F'), (&seam, 'F')]]),
            false => self.face(side, 'T', &[&[(&low, 'T')], &[(&high, 'F')]]),
        };
        let top = self.disc(&high, 5.0, 'T');
        (self.solid(&[side, top.clone(), self.disc(&low, 0.0, 'F')]), top)
    }

    fn cylinder(&self) -> String {
        format!("CYLINDRICAL_SURFACE('',{},2.)", self.level(0.0))
    }

    /// A tetrahedron of plain polygons, with a right angle at `corner`.
    fn tetrahedron(&self, corner: f64, side: f64) -> String {
        let corners =
            [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z].map(|it| self.point((it * side + corner).into()));
        let face = |order: [usize; 3]| {
            let path = self.add(format!("POLY_LOOP('',({}))", order.map(|it| &*corners[it]).join(",")));
            self.add(format!("FACE('',({}))", self.add(format!("FACE_OUTER_BOUND('',{path},.T.)"))))
        };
        self.add(format!(
            "CLOSED_SHELL('',({}))",
            [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(face).join(",")
        ))
    }

    /// Gives the product's definition and its representation.
    fn product(&self, name: &str, items: &[&str], units: &[&str]) -> (String, String) {
        let units = units.iter().map(|unit| self.add(*unit)).collect::<Vec<_>>().join(",");
        let context = self
            .add(format!("(GEOMETRIC_REPRESENTATION_CONTEXT(3)\nGLOBAL_UNIT_ASSIGNED_CONTEXT(({units})))"));
        let shape = self.add(format!("SHAPE_REPRESENTATION('',({}),{context})", items.join(",")));
        let formation = self.add(format!(
            "PRODUCT_DEFINITION_FORMATION('','',{})",
            self.add(format!("PRODUCT('','{name}','',())"))
        ));
        let definition = self.add(format!("PRODUCT_DEFINITION('','',{formation},$)"));
        self.add(format!(
            "SHAPE_DEFINITION_REPRESENTATION({},{shape})",
            self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{definition})"))
        ));
        (definition, shape)
    }

    /// Puts a product into another, at a frame of that.
    fn place(&self, child: &(String, String), parent: &(String, String), frame: &str) {
        let occurrence =
            self.add(format!("NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',{},{},$)", parent.0, child.0));
        let transform = self.add(format!("ITEM_DEFINED_TRANSFORMATION('','',{},{frame})", self.level(0.0)));
        let relation = self.add(format!(
            "(REPRESENTATION_RELATIONSHIP('','',{},{})REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({transform}))",
            child.1, parent.1
        ));
        let shape = self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{occurrence})"));
        self.add(format!("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relation},{shape})"));
    }

    fn paint(&self, item: &str, styles: &str) {
        let usage = self.add(format!(
            "SURFACE_STYLE_USAGE(.BOTH.,{})",
            self.add(format!("SURFACE_SIDE_STYLE('',({styles}))"))
        ));
        self.add(format!(
            "STYLED_ITEM('',({}),{item})",
            self.add(format!("PRESENTATION_STYLE_ASSIGNMENT(({usage}))"))
        ));
    }

    fn text(&self) -> String {
        let lines: Vec<_> = self
            .0
            .borrow()
            .iter()
            .zip(1..)
            .map(|(entity, number)| format!("#{number} = {entity};\n"))
            .collect();
        format!(
            "ISO-10303-21;\nHEADER;\nFILE_NAME(/* a ; comment */ 'it''s #1=(;');\nENDSEC;\nDATA;\n{}ENDSEC;\nEND-ISO-10303-21;\n",
            lines.concat()
        )
    }

    /// Loads one body, in millimetres.
    fn part(&self, body: &str) -> Loaded {
        self.product("part", &[body], &[MM]);
        load("a.step", self.text())
    }
}

#[track_caller]
fn assert_solid(loaded: &Loaded, area: f64, volume: f64) {
    let report = analysis::check_file(loaded);
    assert_eq!(report.findings(), []);
    let found = [report.area / area, report.volume.unwrap() / volume];
    assert!(
        found.iter().all(|share| (share - 1.0).abs() < 0.008),
        "area and volume are {found:?} of the true ones"
    );
}

#[test]
fn a_cylinder_has_true_normals_and_its_own_edges_with_or_without_a_seam() {
    for has_seam in [false, true] {
        let step = Step::default();
        let loaded = step.part(&step.can(&step.cylinder(), has_seam).0);
        assert_solid(&loaded, 28.0 * PI, 20.0 * PI);
        assert_eq!((loaded.unit, &loaded.scene.objects[..]), (Some("mm"), &["part".to_owned()][..]));
        let mesh = &loaded.scene.meshes[0];
        for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
            assert_near(
                *normal,
                if normal.z.abs() > 0.5 {
                    Vec3::Z * (position.z - 1.0).signum()
                } else {
                    position.with_z(0.0) / 2.0
                },
            );
        }
        let ends = mesh.feature_edges.iter().map(|ends| ends.map(|end| mesh.positions[end as usize]));
        assert!(ends.clone().all(|[from, to]| from.z == to.z));
        // Each rim is an edge of two faces.
        assert_close(ends.map(|[from, to]| from.distance(to)).sum::<f32>(), 4.0 * 2.0 * TAU);
    }
}

#[test]
fn swept_offset_and_spline_surfaces_make_the_same_cylinder() {
    let sides: [fn(&Step) -> String; 4] = [
        |step| {
            let along = step.add(format!("VECTOR('',{},3.)", step.add("DIRECTION('',(0.,0.,1.))")));
            format!(
                "SURFACE_OF_LINEAR_EXTRUSION('',{},{along})",
                step.add(format!("ELLIPSE('',{},2.,2.)", step.level(1.0)))
            )
        },
        |step| {
            let profile = step.add(format!(
                "POLYLINE('',({},{}))",
                step.point([0.0, 2.0, -1.0]),
                step.point([0.0, 2.0, 6.0])
            ));
            format!(
                "SURFACE_OF_REVOLUTION('',{profile},{})",
                step.add(format!("AXIS1_PLACEMENT('',{},$)", step.point([0.0; 3])))
            )
        },
        |step| {
            format!(
                "OFFSET_SURFACE('',{},0.5,.F.)",
                step.add(format!("CYLINDRICAL_SURFACE('',{},1.5)", step.level(0.0)))
            )
        },
        |step| {
            // Three arcs, whose middle control points are twice as far out and weigh a half.
            let row = |place: u32| {
                let (radius, (sin, cos)) =
                    (f64::from(2 + place % 2 * 2), (f64::from(place) * TAU / 6.0 + 1.0).sin_cos());
                format!("({})", [0.0, 5.0].map(|z| step.point([radius * cos, radius * sin, z])).join(","))
            };
            let (rows, weights) =
                ((0..7).map(row).collect::<Vec<_>>().join(","), "(1.,1.),(.5,.5),".repeat(3));
            format!(
                "(BOUNDED_SURFACE()B_SPLINE_SURFACE(2,1,({rows}),.UNSPECIFIED.,.F.,.F.,.F.)\
                 B_SPLINE_SURFACE_WITH_KNOTS((3,2,2,3),(2,2),(0.,1.,2.,3.),(0.,1.),.UNSPECIFIED.)\
                 RATIONAL_B_SPLINE_SURFACE(({weights}(1.,1.)))SURFACE())"
            )
        },
    ];
    for side in sides {
        let step = Step::default();
        assert_solid(&step.part(&step.can(&side(&step), true).0), 28.0 * PI, 20.0 * PI);
    }
}

#[test]
fn a_cone_in_inches_and_degrees_reaches_its_apex() {
    let step = Step::default();
    let (ring, _) = step.ring(1.0, 0.0);
    let side = step.face(&format!("CONICAL_SURFACE('',{},1.,45.)", step.level(0.0)), 'T', &[&[(&ring, 'F')]]);
    let unit = |kind: &str, size: f64, base: &str| {
        let measure =
            step.add(format!("{kind}_MEASURE_WITH_UNIT({kind}_MEASURE({size}),{})", step.add(base)));
        format!("(CONVERSION_BASED_UNIT('',{measure}){kind}_UNIT()NAMED_UNIT(*))")
    };
    let units = [
        unit("LENGTH", 25.4, MM),
        unit("PLANE_ANGLE", PI / 180.0, "(PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))"),
    ];
    step.product("cone", &[&step.solid(&[side, step.disc(&ring, 0.0, 'T')])], &[&units[0], &units[1]]);
    assert_solid(
        &load("a.stp", step.text()),
        PI * (1.0 + 2_f64.sqrt()) * 25.4_f64.powi(2),
        PI / 3.0 * 25.4_f64.powi(3),
    );
}

#[test]
fn whole_balls_and_rings_need_no_edges() {
    // The last two are the outer and the inner part of a ring whose tube is thicker than its hole.
    let spindle = |side: f64| {
        let angle = (-side * 0.6_f64).acos();
        (4.0 * PI * 5.0 * (side * 3.0 * angle + 4.0), TAU * (100.0 - 64.0 / 3.0 + side * 75.0 * angle))
    };
    let surfaces = [
        ("SPHERICAL_SURFACE('',FRAME,3.)", (36.0 * PI, 36.0 * PI)),
        ("TOROIDAL_SURFACE('',FRAME,3.,1.)", (12.0 * PI * PI, 6.0 * PI * PI)),
        ("DEGENERATE_TOROIDAL_SURFACE('',FRAME,3.,5.,.T.)", spindle(1.0)),
        ("DEGENERATE_TOROIDAL_SURFACE('',FRAME,3.,5.,.F.)", spindle(-1.0)),
    ];
    for (surface, (area, volume)) in surfaces {
        let step = Step::default();
        let face = step.face(&surface.replace("FRAME", &step.level(0.0)), 'T', &[]);
        assert_solid(&step.part(&step.solid(&[face])), area, volume);
    }
}

#[test]
fn the_way_that_a_loop_runs_tells_which_part_of_a_ball_is_meant() {
    for (on_ball, on_disc, height) in [('T', 'F', 2.0), ('F', 'T', 8.0_f64)] {
        let step = Step::default();
        let (ring, _) = step.ring(4.0, 3.0);
        let askew = step.frame([0.0; 3], "0.8,0.,0.6", "0.,1.,0.");
        let cap = step.face(&format!("SPHERICAL_SURFACE('',{askew},5.)"), 'T', &[&[(&ring, on_ball)]]);
        let loaded = step.part(&step.solid(&[cap, step.disc(&ring, 3.0, on_disc)]));
        assert_solid(&loaded, PI * (10.0 * height + 16.0), PI * height.powi(2) * (5.0 - height / 3.0));
    }
}

#[test]
fn a_face_with_the_wrong_sense_follows_its_neighbours() {
    let step = Step::default();
    let ((low, _), (high, _)) = (step.ring(2.0, 0.0), step.ring(2.0, 5.0));
    let side = step.face(&step.cylinder(), 'F', &[&[(&low, 'T')], &[(&high, 'T')]]);
    let loaded = step.part(&step.solid(&[side, step.disc(&high, 5.0, 'T'), step.disc(&low, 0.0, 'F')]));
    assert_solid(&loaded, 28.0 * PI, 20.0 * PI);
}

#[test]
fn the_chords_of_a_thin_tube_do_not_cross() {
    let step = Step::default();
    let ((low, _), (high, _)) = (step.ring(2.0, 0.0), step.ring(2.0, 5.0));
    let inner = |z: f64| {
        let vertex = step.vertex([1.999 * 0.6, 1.999 * 0.8, z]);
        step.add(format!(
            "EDGE_CURVE('',{vertex},{vertex},{},.T.)",
            step.add(format!("CIRCLE('',{},1.999)", step.level(z)))
        ))
    };
    let (inner_low, inner_high) = (inner(0.0), inner(5.0));
    let loaded = step.part(&step.solid(&[
        step.face(&step.cylinder(), 'T', &[&[(&low, 'T')], &[(&high, 'F')]]),
        step.face(
            &format!("CYLINDRICAL_SURFACE('',{},1.999)", step.level(0.0)),
            'F',
            &[&[(&inner_low, 'F')], &[(&inner_high, 'T')]],
        ),
        step.face(&format!("PLANE('',{})", step.level(5.0)), 'T', &[&[(&high, 'T')], &[(&inner_high, 'F')]]),
        step.face(&format!("PLANE('',{})", step.level(0.0)), 'F', &[&[(&low, 'F')], &[(&inner_low, 'T')]]),
    ]));
    assert_solid(&loaded, TAU * 5.0 * 3.999, PI * 5.0 * (4.0 - 1.999 * 1.999));
}

#[test]
fn a_void_is_a_cavity_whichever_way_it_is_written() {
    for sense in ['T', 'F'] {
        let step = Step::default();
        let void = step.add(format!("ORIENTED_CLOSED_SHELL('',*,{},.{sense}.)", step.tetrahedron(1.0, 3.0)));
        let loaded =
            step.part(&step.add(format!("BREP_WITH_VOIDS('',{},({void}))", step.tetrahedron(0.0, 12.0))));
        let report = analysis::check_file(&loaded);
        assert_eq!((report.findings(), report.volume), (Vec::new(), Some(288.0 - 4.5)));
    }
}

#[test]
fn an_assembly_places_named_and_colored_instances() {
    let step = Step::default();
    let (can, top) = step.can(&step.cylinder(), false);
    let fill = step.add(format!("FILL_AREA_STYLE_COLOUR('',{})", step.add("COLOUR_RGB('',1.,0.,0.)")));
    step.paint(
        &can,
        &step.add(format!("SURFACE_STYLE_FILL_AREA({})", step.add(format!("FILL_AREA_STYLE('',({fill}))")))),
    );
    let (blue, clear) =
        (step.add("DRAUGHTING_PRE_DEFINED_COLOUR('blue')"), step.add("SURFACE_STYLE_TRANSPARENT(0.6)"));
    step.paint(
        &top,
        &step.add(format!("SURFACE_STYLE_RENDERING_WITH_PROPERTIES(.NORMAL_SHADING.,{blue},({clear}))")),
    );
    let pin = step.product(r"\X2\00D8\X0\4 d''acier", &[&can], &[MM]);
    let whole = step.product("hinge", &[], &["(LENGTH_UNIT()SI_UNIT(.CENTI.,.METRE.))"]);
    step.place(&pin, &whole, &step.level(0.0));
    step.place(&pin, &whole, &step.frame([3.0, 0.0, 0.0], "1.,0.,0.", "0.,1.,0."));

    let loaded = load("a.step", step.text());
    assert_solid(&loaded, 56.0 * PI, 40.0 * PI);
    let scene = &loaded.scene;
    assert_eq!((scene.meshes.len(), scene.instances.len(), scene.bounds().max.x), (2, 4, 35.0));
    assert_eq!(
        scene.hierarchy.iter().map(|it| &*it.name).collect::<Vec<_>>(),
        ["hinge", "Ø4 d'acier", "Ø4 d'acier"]
    );
    let [blue, red] = [0, 1].map(|mesh| material(&loaded, mesh));
    assert_eq!(
        (blue.color.to_array(), blue.alpha, red.color.to_array()),
        ([0.0, 0.0, 1.0, 0.4], Alpha::Blend, [1.0, 0.0, 0.0, 1.0])
    );
}

#[test]
fn a_mapped_item_is_an_instance_and_a_sheet_takes_no_volume_away() {
    let step = Step::default();
    let (_, can) = step.product("can", &[&step.can(&step.cylinder(), false).0], &[MM]);
    let map = step.add(format!("REPRESENTATION_MAP({},{can})", step.level(5.0)));
    let sheet = step.add(format!("OPEN_SHELL('',({}))", step.disc(&step.ring(1.0, 0.0).0, 0.0, 'T')));
    let items = [
        format!("MAPPED_ITEM('',{map},{})", step.level(20.0)),
        format!("SHELL_BASED_SURFACE_MODEL('',({sheet}))"),
    ];
    step.product("shelf", &[&step.add(&items[0]), &step.add(&items[1])], &[MM]);
    let loaded = load("a.step", step.text());
    let report = analysis::check_file(&loaded);
    assert_eq!((loaded.scene.bounds().max.z, report.findings()), (20.0, vec![Finding::Holes(1)]));
    assert!((report.volume.unwrap() / (20.0 * PI) - 1.0).abs() < 0.008);
}

#[test]
fn tessellated_faces_are_strips_fans_and_triangles() {
    let step = Step::default();
    let points = step.add("COORDINATES_LIST('',4,((0.,0.,0.),(6.,0.,0.),(0.,6.,0.),(0.,0.,6.)))");
    let base = step.add(format!("TRIANGULATED_FACE('',{points},3,((0.,0.,-1.)),$,(1,3,2),((1,2,3)))"));
    let rest = step.add(format!("COMPLEX_TRIANGULATED_FACE('',{points},4,(),$,(),((1,2,4,3)),((1,4,3)))"));
    let loaded = step.part(&step.add(format!("TESSELLATED_SOLID('',({base},{rest}),$)")));
    assert_solid(&loaded, 54.0 + 18.0 * 3_f64.sqrt(), 36.0);
}

#[test]
fn a_face_that_cannot_be_meshed_is_named_and_the_rest_is_shown() {
    let step = Step::default();
    let loaded = step.part(&step.can("DUPIN_CYCLIDE_SURFACE('',$)", false).0);
    assert!(
        matches!(&loaded.incomplete[..], [line] if line.contains("ADVANCED_FACE #") && line.contains("DUPIN_CYCLIDE"))
    );
    assert!(loaded.counts.triangles > 0 && !analysis::check_file(&loaded).is_sound());
}

#[test]
fn the_way_that_a_file_is_saved_does_not_matter_and_a_cut_does() {
    let step = Step::default();
    let whole = step.part(&step.can(&step.cylinder(), true).0);
    let text = step.text();
    // Some writers break lines at a fixed width, even within a number.
    let (header, data) = text.split_at(text.find("DATA").unwrap());
    let wrapped = [header.as_bytes(), &data.as_bytes().chunks(7).collect::<Vec<_>>().join(&b'\n')].concat();
    for bytes in resaved(&text).into_iter().chain([wrapped, text.to_lowercase().into()]) {
        let loaded = load("a", bytes);
        assert_eq!((triangles(&loaded.scene), loaded.warnings), (triangles(&whole.scene), Vec::new()));
    }
    assert_eq!(load("a.step", &text[..text.rfind("ENDSEC").unwrap()]).incomplete, ["the file is cut short"]);
    assert!(matches!(refusal("a.step", &text[..text.len() / 2]), Cause::Truncated(_)));
    assert_refused("a.step", Step::default().text(), "no solids");
}

#[test]
fn assemblies_that_hold_themselves_or_multiply_are_refused() {
    for is_cycle in [true, false] {
        let step = Step::default();
        let mut products = vec![step.product("", &[&step.tetrahedron(0.0, 1.0)], &[MM])];
        for level in 0..40 {
            products.push(step.product("", &[], &[MM]));
            let children = if is_cycle { [level, 0] } else { [level; 2] };
            children
                .iter()
                .for_each(|&child| step.place(&products[child], &products[level + 1], &step.level(0.0)));
        }
        if is_cycle {
            step.place(&products[20], &products[10], &step.level(0.0));
        }
        assert!(matches!(refusal("a.step", step.text()), Cause::TooLarge { .. }));
    }
}

#[test]
fn no_change_to_one_number_causes_a_panic() {
    let step = Step::default();
    let (ring, _) = step.ring(4.0, 3.0);
    let ring_face =
        step.face(&format!("TOROIDAL_SURFACE('',{},4.,3.)", step.level(0.0)), 'T', &[&[(&ring, 'T')]]);
    step.part(&step.solid(&[ring_face, step.disc(&ring, 3.0, 'F')]));
    let text = step.text();
    for (place, _) in text.match_indices(['2', '3', '4']).filter(|&(place, _)| place > 90).step_by(2) {
        for other in ["0", "1", "9E99", "1E-99"] {
            let changed = [&text[..place], other, &text[place + 1..]].concat();
            if let Ok(loaded) =
                rastty::load::from_bytes("a.step", changed.as_bytes(), &[], &Default::default())
            {
                assert!(loaded.scene.validate().is_ok());
            }
        }
    }
}

#[test]
fn a_spline_of_too_high_a_degree_is_left_out_and_the_limit_is_named() {
    let most = rastty::load::limits::SPLINE_DEGREE.most;
    for degree in [most, most + 1] {
        let step = Step::default();
        let points: Vec<_> = (0..=degree).map(|it| step.point([2.0, 0.0, it as f64 - 1.0])).collect();
        let profile = step.add(format!("BEZIER_CURVE('',{degree},({}),$,.F.,.F.)", points.join(",")));
        let axis = step.add(format!("AXIS1_PLACEMENT('',{},$)", step.point([0.0; 3])));
        let loaded = step.part(&step.can(&format!("SURFACE_OF_REVOLUTION('',{profile},{axis})"), true).0);
        if degree == most {
            assert_solid(&loaded, 28.0 * PI, 20.0 * PI);
        } else {
            assert_warns(&loaded, "the limit is 25");
        }
    }
}
