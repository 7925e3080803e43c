//! A frame allocates nothing.

#![cfg_attr(windows, allow(clippy::missing_const_for_thread_local, reason = "it is, but MinGW hides that"))]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

use rastty::Framebuffer;
use rastty::scene::{Material, Scene, Texture};
use rastty::{Camera, Model, Renderer, Settings, View};

use crate::shapes::*;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
thread_local!(static IS_WATCHED: Cell<bool> = const { Cell::new(false) });

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(IS_WATCHED.get().into(), Ordering::Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn after_the_first_frame_an_orbit_allocates_nothing() {
    let textured = Material { color_map: Some(Texture::new(0)), ..matte() };
    let images = vec![image(64, 64, |x, y| [x as u8, y as u8, 0, 255]).into()];
    let model = Model::new(Scene { images, ..scene([(torus(40), textured), (sphere(0.3, 8), matte())]) });
    model.optimize();
    let effects = Settings { shadows: true, occlusion: true, ground: true, ..Settings::default() };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    pool.broadcast(|_| IS_WATCHED.set(true));

    for settings in [Settings::default(), effects, Settings { view: View::Wireframe, ..Settings::default() }]
    {
        let (mut renderer, mut picture) = (Renderer::new(), Framebuffer::new(200, 100));
        let [first, rest] = pool.install(|| {
            [0..1, 1..24].map(|steps| {
                let before = ALLOCATIONS.load(Ordering::Relaxed);
                for step in steps.map(|step| step as f32) {
                    let camera = Camera::orbit(step * 15.0, step * 3.0, 5.0 - step * 0.15);
                    renderer.render(&model, &camera, &settings, &mut picture);
                }
                ALLOCATIONS.load(Ordering::Relaxed) - before
            })
        });
        assert!(first > 0, "the counter is not counting");
        assert_eq!(rest, 0, "{settings:?}");
    }
}
