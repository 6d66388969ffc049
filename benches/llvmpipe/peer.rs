//! llvmpipe through EGL, with one light, trilinear textures and a depth buffer.
//!
//! It is spared what the painter is not: cut-outs are discarded, and glass is blended unsorted.
#![expect(unsafe_code, reason = "OpenGL has no safe interface")]

use anyhow::{Context as _, Result, ensure};
use glam::dcamera::rh;
use glow::HasContext;
use image::RgbaImage;
use impasto::{Camera, Cull, Scene, Settings, Size, scene::Bounds};
use khronos_egl as egl;

use crate::batches::{Batch, Vertex, batches};

const MISSING: &str = "this benchmark needs Mesa's llvmpipe; on Debian: apt install libegl1 libgl1-mesa-dri";
const PLATFORM_SURFACELESS_MESA: egl::Enum = 0x31dd;

const VERTEX_SHADER: &str = "
    uniform mat4 to_clip;
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 corner_normal;
    layout(location = 2) in vec2 corner_uv;
    out vec3 normal;
    out vec2 uv;
    void main() {
        gl_Position = to_clip * vec4(position, 1);
        normal = corner_normal;
        uv = corner_uv;
    }";
const FRAGMENT_SHADER: &str = "
    uniform vec4 colour;
    uniform vec3 sight;
    uniform sampler2D map;
    in vec3 normal;
    in vec2 uv;
    out vec4 result;
    void main() {
        vec4 texel = TEXTURED ? texture(map, uv) : vec4(1);
        if (CUT_OUT && texel.a < 0.5) discard;
        float light = mix(0.3, 1.0, abs(dot(sight, normalize(normal))));
        result = vec4(colour.rgb * texel.rgb * light, colour.a);
    }";

/// A context that is current on the thread that made it, for as long as the program runs.
pub struct Llvmpipe {
    gl: glow::Context,
    /// Plain, textured, and textured with cut-outs.
    programs: [glow::Program; 3],
    size: Size,
}

/// One scene's buffers and textures.
pub struct Upload<'a> {
    peer: &'a Llvmpipe,
    draws: Vec<Draw>,
    bounds: Bounds,
}

struct Draw {
    program: usize,
    colour: [f32; 4],
    texture: Option<glow::Texture>,
    vertices: glow::VertexArray,
    count: i32,
}

impl Llvmpipe {
    pub fn new(size: Size) -> Result<Self> {
        let (width, height) = (size.width() as i32, size.height() as i32);
        // SAFETY: no other thread runs yet. The library is never unloaded, and the context is made
        // current before any of its functions is called.
        unsafe {
            std::env::set_var("LIBGL_ALWAYS_SOFTWARE", "1");
            let egl =
                Box::leak(Box::new(egl::DynamicInstance::<egl::EGL1_5>::load_required().context(MISSING)?));
            let display = egl
                .get_platform_display(PLATFORM_SURFACELESS_MESA, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
                .context(MISSING)?;
            egl.initialize(display).context(MISSING)?;
            egl.bind_api(egl::OPENGL_API)?;
            let wanted = [
                [egl::SURFACE_TYPE, egl::PBUFFER_BIT],
                [egl::RENDERABLE_TYPE, egl::OPENGL_BIT],
                [egl::ALPHA_SIZE, 8],
                [egl::DEPTH_SIZE, 24],
                [egl::NONE; 2],
            ];
            let config = egl.choose_first_config(display, wanted.as_flattened())?.context(MISSING)?;
            let surface = egl.create_pbuffer_surface(
                display,
                config,
                &[egl::WIDTH, width, egl::HEIGHT, height, egl::NONE],
            )?;
            let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 3, egl::NONE];
            egl.make_current(
                display,
                Some(surface),
                Some(surface),
                Some(egl.create_context(display, config, None, &version)?),
            )?;

            let address =
                |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |function| function as _);
            let gl = glow::Context::from_loader_function(address);
            ensure!(gl.get_parameter_string(glow::RENDERER).contains("llvmpipe"), MISSING);
            gl.enable(glow::DEPTH_TEST);
            gl.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA);
            let programs = [(false, false), (true, false), (true, true)].map(|kind| program(&gl, kind));
            Ok(Self { gl, programs, size })
        }
    }

    pub fn version(&self) -> String {
        // SAFETY: the context is current.
        unsafe { [glow::RENDERER, glow::VERSION].map(|name| self.gl.get_parameter_string(name)).join(", ") }
    }

    pub fn picture(&self) -> RgbaImage {
        let mut image = RgbaImage::new(self.size.width(), self.size.height());
        let (width, height) = (image.width() as i32, image.height() as i32);
        let pixels = glow::PixelPackData::Slice(Some(&mut image));
        // SAFETY: the context is current, and the image has the size that is read.
        unsafe { self.gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels) };
        image::imageops::flip_vertical(&image)
    }

    fn switch(&self, capability: u32, is_on: bool) {
        // SAFETY: the context is current.
        unsafe { if is_on { self.gl.enable(capability) } else { self.gl.disable(capability) } }
    }

    fn upload(&self, batch: &Batch<'_>, opacity: f32) -> Draw {
        let (gl, material) = (&self.gl, batch.material);
        // SAFETY: the context is current, the attributes lie within a `Vertex`, and an image holds
        // four bytes for each of its pixels.
        unsafe {
            let vertices = gl.create_vertex_array().expect("a vertex array");
            gl.bind_vertex_array(Some(vertices));
            let buffers = [bytemuck::cast_slice(&batch.vertices), bytemuck::cast_slice(&batch.indices)];
            for (target, bytes) in [glow::ARRAY_BUFFER, glow::ELEMENT_ARRAY_BUFFER].into_iter().zip(buffers) {
                gl.bind_buffer(target, gl.create_buffer().ok());
                gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
            }
            for (location, floats, offset) in [(0, 3, 0), (1, 3, 12), (2, 2, 24)] {
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_pointer_f32(
                    location,
                    floats,
                    glow::FLOAT,
                    false,
                    size_of::<Vertex>() as i32,
                    offset,
                );
            }
            let texture = material.texture.as_ref().and_then(|texture| {
                let (image, name) = (texture.to_image(), gl.create_texture().ok());
                let (target, width, height) = (glow::TEXTURE_2D, image.width() as i32, image.height() as i32);
                let texels = glow::PixelUnpackData::Slice(Some(&image));
                gl.bind_texture(target, name);
                gl.tex_image_2d(
                    target,
                    0,
                    glow::RGBA8 as i32,
                    width,
                    height,
                    0,
                    glow::RGBA,
                    glow::UNSIGNED_BYTE,
                    texels,
                );
                gl.generate_mipmap(target);
                gl.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR as i32);
                name
            });
            Draw {
                program: material
                    .texture
                    .as_ref()
                    .map_or(0, |texture| if texture.is_opaque() { 1 } else { 2 }),
                colour: material.colour.extend(material.opacity * opacity).into(),
                texture,
                vertices,
                count: batch.indices.len() as i32,
            }
        }
    }
}

impl<'a> Upload<'a> {
    /// Uploads the levels of detail that `camera` sees.
    pub fn new(peer: &'a Llvmpipe, scene: &Scene, camera: &Camera, settings: &Settings) -> Self {
        let bounds = scene.bounds();
        let batches = batches(scene, camera.eye, bounds.centre());
        let mut draws: Vec<_> =
            batches.iter().map(|batch| peer.upload(batch, settings.geometry.opacity)).collect();
        draws.sort_by_key(|draw| (draw.colour[3] < 1.0, draw.program));
        peer.switch(glow::CULL_FACE, settings.geometry.cull == Cull::Back);
        Self { peer, draws, bounds }
    }

    /// Draws a frame, and waits until it is finished.
    pub fn draw(&self, camera: &Camera) {
        let (Llvmpipe { gl, programs, size }, eye) = (self.peer, camera.eye - self.bounds.centre());
        let far = eye.length() + self.bounds.radius();
        let projection =
            rh::proj::opengl::perspective(camera.fov.to_radians(), size.aspect(), camera.near, far);
        let to_clip =
            (projection * rh::view::look_to_mat4(eye, camera.forward(), camera.up.normalize())).as_mat4();
        let sight = camera.forward().as_vec3();
        // SAFETY: the context is current, and each index lies within its batch.
        unsafe {
            gl.depth_mask(true);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            for draw in &self.draws {
                let uniform = |name| gl.get_uniform_location(programs[draw.program], name);
                gl.use_program(Some(programs[draw.program]));
                gl.uniform_matrix_4_f32_slice(uniform("to_clip").as_ref(), false, to_clip.as_ref());
                gl.uniform_3_f32_slice(uniform("sight").as_ref(), sight.as_ref());
                gl.uniform_4_f32_slice(uniform("colour").as_ref(), &draw.colour);
                self.peer.switch(glow::BLEND, draw.colour[3] < 1.0);
                gl.depth_mask(draw.colour[3] >= 1.0);
                gl.bind_texture(glow::TEXTURE_2D, draw.texture);
                gl.bind_vertex_array(Some(draw.vertices));
                gl.draw_elements(glow::TRIANGLES, draw.count, glow::UNSIGNED_INT, 0);
            }
            gl.finish();
        }
    }
}

/// # Safety
/// The context must be current.
unsafe fn program(gl: &glow::Context, (is_textured, is_cut_out): (bool, bool)) -> glow::Program {
    // SAFETY: the caller's promise.
    unsafe {
        let program = gl.create_program().expect("a program");
        for (kind, body) in [(glow::VERTEX_SHADER, VERTEX_SHADER), (glow::FRAGMENT_SHADER, FRAGMENT_SHADER)] {
            let shader = gl.create_shader(kind).expect("a shader");
            gl.shader_source(
                shader,
                &format!(
                    "#version 330\n#define TEXTURED {is_textured}\n#define CUT_OUT {is_cut_out}\n{body}"
                ),
            );
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
        program
    }
}
