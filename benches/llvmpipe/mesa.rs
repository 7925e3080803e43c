//! llvmpipe through EGL, with no display.
//!
//! OpenGL's calls are `unsafe` because they are C's. All of them here run on the thread where the
//! context is current, and every buffer is as long as the sizes that go with it.

use anyhow::{Context, Error, Result, ensure};
use glam::{Mat4, Vec4};
use glow::HasContext;
use khronos_egl as egl;
use rastty::Camera;
use rastty::scene::Mesh;

const VERTEX: &str = "#version 330
uniform mat4 to_clip;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
out vec3 place, bearing;
void main() { place = position; bearing = normal; gl_Position = to_clip * vec4(position, 1); }";

/// The same terms as rastty's smooth shading, but with no sRGB step.
const LIT: &str = "#version 330
uniform vec3 eye;
in vec3 place, bearing;
out vec4 color;
const vec3 KEY = vec3(-0.406, 0.643, 0.65), FILL = vec3(0.974, -0.087, 0.207);
void main() {
    vec3 n = normalize(bearing), v = normalize(eye - place);
    float light = 0.1 + max(dot(n, KEY), 0) + 0.15 * max(dot(n, FILL), 0), edge = 1 - abs(dot(n, v));
    float shine = 0.2 * pow(max(dot(n, normalize(KEY + v)), 0), 32) + 0.2 * edge * edge * edge;
    color = vec4(vec3(0.72, 0.6, 0.46) * light + shine, 1);
}";

const NORMALS: &str = "#version 330
in vec3 place, bearing;
out vec4 color;
void main() { color = vec4(normalize(bearing) / 2 + 0.5, 1); }";

#[derive(Clone, Copy)]
pub enum Picture {
    Lit,
    Normals,
}

pub struct Mesa {
    gl: glow::Context,
    /// Keeps the library loaded.
    _egl: egl::DynamicInstance<egl::EGL1_5>,
    programs: [glow::Program; 2],
    indices: i32,
    size: [i32; 2],
    pixels: Vec<[u8; 4]>,
}

impl Mesa {
    pub fn new() -> Result<Self> {
        const PLATFORM_SURFACELESS: egl::Enum = 0x31dd;
        let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }
            .context("Mesa is needed; on Debian, install libegl1 and libgl1-mesa-dri")?;
        let display = unsafe {
            egl.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
        }?;
        egl.initialize(display)?;
        egl.bind_api(egl::OPENGL_API)?;
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl.choose_first_config(display, &wanted)?.context("EGL offers no OpenGL")?;
        let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 3, egl::NONE];
        egl.make_current(display, None, None, Some(egl.create_context(display, config, None, &version)?))?;

        let find =
            |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |found| found as *const _);
        let gl = unsafe { glow::Context::from_loader_function(find) };
        let programs = [compile(&gl, LIT)?, compile(&gl, NORMALS)?];
        unsafe {
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::CULL_FACE);
            gl.bind_vertex_array(Some(gl.create_vertex_array().map_err(Error::msg)?));
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer().map_err(Error::msg)?));
        }
        let mesa = Self { gl, _egl: egl, programs, indices: 0, size: [0; 2], pixels: Vec::new() };
        ensure!(mesa.name().contains("llvmpipe"), "found {}; set LIBGL_ALWAYS_SOFTWARE=1", mesa.name());
        Ok(mesa)
    }

    pub fn name(&self) -> String {
        [glow::RENDERER, glow::VERSION].map(|what| unsafe { self.gl.get_parameter_string(what) }).join(", ")
    }

    pub fn upload(&mut self, mesh: &Mesh) -> Result<()> {
        let gl = &self.gl;
        let fill = |target, bytes| -> Result<()> {
            unsafe {
                gl.bind_buffer(target, Some(gl.create_buffer().map_err(Error::msg)?));
                gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
            }
            Ok(())
        };
        for (location, attribute) in (0..).zip([&mesh.positions, &mesh.normals]) {
            fill(glow::ARRAY_BUFFER, bytemuck::cast_slice(attribute))?;
            unsafe {
                gl.vertex_attrib_pointer_f32(location, 3, glow::FLOAT, false, 0, 0);
                gl.enable_vertex_attrib_array(location);
            }
        }
        self.indices = i32::try_from(3 * mesh.triangles.len())?;
        fill(glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&mesh.triangles))
    }

    pub fn resize(&mut self, size: [usize; 2]) -> Result<()> {
        self.pixels.resize(size[0] * size[1], [0; 4]);
        self.size = size.map(|side| side as i32);
        let (gl, [width, height]) = (&self.gl, self.size);
        for (format, role) in
            [(glow::RGBA8, glow::COLOR_ATTACHMENT0), (glow::DEPTH_COMPONENT24, glow::DEPTH_ATTACHMENT)]
        {
            unsafe {
                let buffer = Some(gl.create_renderbuffer().map_err(Error::msg)?);
                gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                gl.renderbuffer_storage(glow::RENDERBUFFER, format, width, height);
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, role, glow::RENDERBUFFER, buffer);
                gl.viewport(0, 0, width, height);
            }
        }
        Ok(())
    }

    /// Draws a frame and reads it back, bottom row first.
    pub fn draw(&mut self, camera: &Camera, picture: Picture) -> &[[u8; 4]] {
        let (gl, program, [width, height]) = (&self.gl, self.programs[picture as usize], self.size);
        let to_clip = to_clip(camera, width as f32 / height as f32).to_cols_array();
        let pixels = glow::PixelPackData::Slice(Some(self.pixels.as_flattened_mut()));
        unsafe {
            gl.use_program(Some(program));
            gl.uniform_matrix_4_f32_slice(
                gl.get_uniform_location(program, "to_clip").as_ref(),
                false,
                &to_clip,
            );
            gl.uniform_3_f32_slice(gl.get_uniform_location(program, "eye").as_ref(), &camera.eye.to_array());
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            gl.draw_elements(glow::TRIANGLES, self.indices, glow::UNSIGNED_INT, 0);
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
        }
        &self.pixels
    }
}

/// OpenGL's projection with no far plane.
fn to_clip(camera: &Camera, aspect: f32) -> Mat4 {
    let [x, y, z] = camera.axes().map(|axis| axis.extend(-axis.dot(camera.eye)));
    let zoom = (camera.fov_degrees.to_radians() / 2.0).tan().recip();
    Mat4::from_cols(x * zoom / aspect, y * zoom, -z - Vec4::W * 2.0 * Camera::NEAR, -z).transpose()
}

fn compile(gl: &glow::Context, fragment: &str) -> Result<glow::Program> {
    unsafe {
        let program = gl.create_program().map_err(Error::msg)?;
        for (stage, source) in [(glow::VERTEX_SHADER, VERTEX), (glow::FRAGMENT_SHADER, fragment)] {
            let shader = gl.create_shader(stage).map_err(Error::msg)?;
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        ensure!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
        Ok(program)
    }
}
