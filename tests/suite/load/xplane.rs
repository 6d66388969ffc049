//! X-Plane's OBJ8.

use impasto::{
    Camera, Framebuffer, Renderer, Settings,
    glam::{DVec3, Vec3},
    load::{Model, Quirk, xplane::Cost},
    scene::Counts,
};

use super::{
    GREEN, TRIANGLE, assert_refused, corners, files, material, open, png, primitives, quirks, texel,
};

/// Ten lines, whose indices hold the same clockwise triangle four times.
macro_rules! tables {
    () => {
        "I\n800\nOBJ\nPOINT_COUNTS 3 0 0 12
VT 0 0 0 0 0.6 0.8 0 0\nVT 1 0 0 0 0.6 0.8 1 0\nVT 0 1 0 0 0.6 0.8 0 1
IDX10 0 2 1 0 2 1 0 2 1 0\nIDX 2\nIDX 1\n"
    };
}

pub const DOOR: &str =
    concat!(tables!(), "ANIM_begin\nANIM_trans 0 0 0 2 0 0 0 1 door\nTRIS 0 3\nANIM_end\n");

/// The tables, then commands that are parted by semicolons.
pub fn object(commands: &str) -> String {
    format!("{}{}", tables!(), commands.replace("; ", "\n"))
}

/// Where the triangle's corner on the x axis goes.
fn tip(animation: &str, value: f64) -> DVec3 {
    let mut model = open(object(&format!("ANIM_begin; {animation}; TRIS 0 3; ANIM_end")));
    model.set("d", value);
    (corners(&model)[0][1] * 1e6).round() / 1e6
}

#[test]
fn the_header_tells_it_from_wavefront_and_front_faces_are_reversed() {
    let text = object("TRIS 0 3 # note");
    for text in
        [text.replace('\n', "\r"), format!("\u{feff}{}", text.replacen("I\n800", "A\n800 version", 1)), text]
    {
        let model = files(&[("m.obj", text.as_bytes())]);
        assert_eq!((corners(&model), quirks(&model)), (vec![TRIANGLE], vec![]));
    }
}

#[test]
fn state_lasts_until_it_is_changed() {
    let model = open(object(
        "TRIS 0 3; ANIM_begin; ATTR_no_cull; ATTR_no_blend 0.25; ATTR_poly_os 2; ATTR_shade_flat; ANIM_end; \
         ATTR_difuse_rgb 1 0 0; TRIS 0 3; ATTR_reset; ATTR_draped; TRIS 0 3; ATTR_cockpit; TRIS 0 3; \
         ATTR_draw_disable; TRIS 0 3",
    ));
    let looks = [0, 1, 2, 3].map(|face| material(&model, face));
    let found = looks.each_ref().map(|look| (look.one_sided, look.alpha_cutoff, look.layer));
    assert_eq!(found[..3], [(true, None, 0), (false, Some(0.25), 1), (false, Some(0.25), -1)]);
    assert!(
        looks[1].colour.y == 0.0 && looks[2].colour == looks[0].colour && looks[3].colour != looks[0].colour
    );
    let is_flat = |face: usize| primitives(&model)[face].normals() == Some([Vec3::Z; 3]);
    assert!(!is_flat(0) && is_flat(1));
    assert_eq!(model.scene.counts().triangles, 4);
}

#[test]
fn lines_and_lights_are_drawn_and_one_branch_is_taken() {
    let model = open(object(
        "VLINE 0 0 0 1 0 0; VLINE 1 0 0 1 0 0; VLINE 2 0 0 0 0 1; VLIGHT 0 0 0 0 1 0; LINES 0 2; LIGHTS 0 1; \
         IF NOT SHADOWS; TRIS 0 6; ELSE; TRIS 0 3; ENDIF; LIGHT_NAMED beacon 0 -50 0; ATTR_manip_noop; NOVELTY",
    ));
    assert_eq!(model.scene.counts(), Counts { triangles: 1, lines: 1, points: 2 });
    assert_eq!(primitives(&model)[0].colours().unwrap()[..2], [[255, 0, 0], [0, 0, 255]]);
    assert_eq!((quirks(&model), model.framing_bounds().min.y), (vec![Quirk::UnknownKeyword], 0.0));
}

#[test]
fn dds_is_tried_first_and_keeps_its_alpha() {
    let dds = |format, data: &[u8]| {
        let size = ddsfile::NewD3dParams {
            height: 1,
            width: 2,
            depth: None,
            format,
            mipmap_levels: None,
            caps2: None,
        };
        let mut bytes = Vec::new();
        ddsfile::Dds { data: data.to_vec(), ..ddsfile::Dds::new_d3d(size).unwrap() }
            .write(&mut bytes)
            .unwrap();
        bytes
    };
    let text = object("TEXTURE maps:Paint.bmp; TRIS 0 3");
    let read = |name, bytes: &[u8]| {
        files(&[("m.obj", text.as_bytes()), ("maps/paint.png", &png(GREEN)), (name, bytes)])
    };
    assert_eq!(texel(&read("other", b"")), GREEN);
    // A block whose first texel is red and whose second is clear.
    let half_red = dds(ddsfile::D3DFormat::DXT1, &[0, 0, 0, 0xf8, 0b1101, 0, 0, 0]);
    assert_eq!(texel(&read("maps/paint.DDS", &half_red)), [128, 0, 0, 128]);
    let blue = dds(ddsfile::D3DFormat::R8G8B8, &[255, 0, 0, 255, 0, 0]);
    assert_eq!(texel(&read("maps/paint.dds", &blue)), [0, 0, 255, 255]);
    assert_eq!(quirks(&read("maps/paint.dds", &blue[..blue.len() - 1])), [Quirk::BadTexture]);
}

#[test]
fn transforms_nest_interpolate_and_extrapolate() {
    let keyed = "ANIM_trans_begin d; ANIM_trans_key 2 0 0 10; ANIM_trans_key 0 0 0 0; ANIM_trans_key 1 0 0 2";
    let heights = [-1.0, 0.5, 1.5, 3.0].map(|value| tip(&format!("{keyed}; ANIM_trans_end"), value).z);
    assert_eq!(heights, [-2.0, 1.0, 6.0, 18.0]);
    assert_eq!(tip(&format!("{keyed}; ANIM_keyframe_loop 2; ANIM_trans_end"), 4.5).z, 1.0);
    let turned = "ANIM_trans 5 0 0 5 0 0 0 0 none; ANIM_begin; ANIM_trans 9 9 9 9 9 9; ANIM_end; ANIM_rotate 0 0 2 0 90 0 1 d";
    assert_eq!(tip(turned, 1.0), DVec3::new(5.0, 1.0, 0.0));
    assert_eq!(tip("ANIM_rotate_begin 0 0 1 d; ANIM_rotate_key 7 180; ANIM_rotate_end", 0.0), -DVec3::X);
    assert_eq!(tip("ANIM_trans 0 0 0 0 0 4 1 1 d", 9.0).z, 2.0);
}

#[test]
fn the_last_matching_test_hides_or_shows_until_its_group_ends() {
    let mut model = open(object(
        "ANIM_begin; ANIM_hide 1 3 d; TRIS 0 3; ANIM_begin; ANIM_show 3 4 d; TRIS 0 6; ANIM_end; ANIM_end; TRIS 0 12",
    ));
    let shown = [0.0, 1.0, 3.0].map(|value| (model.set("d", value), model.scene.counts().triangles));
    assert_eq!(shown, [(true, 7), (true, 4), (true, 6)]);
    assert_eq!(model.datarefs()[0].range, 0.0..=4.0);
    assert!(!model.set("other", 1.0));
}

#[test]
fn levels_are_selective_or_additive_and_each_starts_afresh() {
    let pinned = |model: &mut Model| {
        [0, 1].map(|lod| model.pin_lod(Some(lod)).then(|| model.scene.counts().triangles))
    };
    let mut selective = open(object("ATTR_LOD 0 10; ATTR_no_cull; TRIS 0 9; ATTR_LOD 10 20; TRIS 0 3"));
    assert!(material(&selective, 3).one_sided);
    assert_eq!((selective.lods(), pinned(&mut selective)), (vec![0.0..10.0, 10.0..20.0], [Some(3), Some(1)]));
    assert!(!selective.pin_lod(Some(2)));
    assert_eq!(
        pinned(&mut open(object("ATTR_LOD 0 10; TRIS 0 9; ATTR_LOD 0 20; TRIS 0 3"))),
        [Some(4), Some(1)]
    );
}

#[test]
fn distance_chooses_the_level_and_some_level_always_shows() {
    let model = open(object(
        "ATTR_LOD 2 4; ATTR_diffuse_rgb 1 0 0; TRIS 0 3; ATTR_LOD 6 8; ATTR_diffuse_rgb 0 0 1; TRIS 0 3; \
         ATTR_LOD 8 99; LIGHT_NAMED beacon 0 5 0",
    ));
    let is_red = [1.0, 3.0, 5.0, 7.0, 12.0].map(|distance| {
        let target = DVec3::new(0.3, 0.3, 0.0);
        let camera = Camera {
            eye: target + distance * DVec3::Z,
            target,
            ..Camera::framing(model.scene.bounds(), DVec3::Y, 1.0)
        };
        let mut picture = Framebuffer::new("64x64".parse().unwrap());
        Renderer::default().render(&model.scene, &camera, &Settings::default(), &mut picture).unwrap();
        let [blue, green, red, _] = picture.pixels()[32 * 64 + 32].to_le_bytes();
        assert_eq!(green, 0, "nothing shows at {distance}");
        red > blue
    });
    assert_eq!(is_red, [true, true, true, false, false]);
}

#[test]
fn levels_share_a_repeated_batch_and_interleaved_state_shares_clusters() {
    let many = "IDX 0; IDX 2; IDX 1; ".repeat(300);
    let model =
        open(object(&format!("{many}ATTR_LOD 0 9; TRIS 12 900; TRIS 0 3; ATTR_LOD 9 99; TRIS 12 900")));
    let meshes: Vec<_> = model.scene.nodes().iter().filter_map(|node| node.mesh()).collect();
    assert!(std::sync::Arc::ptr_eq(meshes[0], meshes[2]));
    let interleaved = open(object(&"ATTR_cull; TRIS 0 3; ATTR_no_cull; TRIS 0 3; ".repeat(16)));
    assert_eq!(interleaved.scene.nodes()[1].mesh().unwrap().cluster_count(), 2);
}

#[test]
fn the_stream_drops_what_is_redundant_and_counts_the_rest() {
    let model = open(object(
        "ATTR_cull; TRIS 0 3; ATTR_no_cull; ATTR_cull; ANIM_begin; ANIM_hide 0 1 d; ANIM_end; ATTR_poly_os 0.00; TRIS 3 3; \
         ATTR_hard; ATTR_cockpit; ANIM_begin; ANIM_rotate 0 0 1 0 9 0 1 d; TRIS 6 3; ANIM_end; LIGHT_NAMED a 0 0 0; DEBUG",
    ));
    let (report, lod) = (&model.reports[0], &model.reports[0].lods[0]);
    let expected = [
        "TRIS 0 6",
        "ANIM_begin",
        "  ANIM_rotate d (2 keys)",
        "  ATTR_cockpit",
        "  ATTR_hard",
        "  TRIS 6 3",
        "ANIM_end",
        "LIGHT x1",
    ];
    assert_eq!(lod.stream, expected);
    assert_eq!(Vec::from_iter(lod.changes.values().copied()), [1, 1, 0, 0, 1, 1]);
    assert!(report.debug && lod.triangles == 3 && lod.changes.keys().next() == Some(&Cost::Primitive));
}

#[test]
fn advice_is_given_only_where_it_applies() {
    let heavy = format!("ATTR_LOD 0 500; {}", "TRIS 0 12; ".repeat(25_000));
    let cases = [
        ("ATTR_LOD 0 500; ATTR_no_cull; ATTR_cockpit; TRIS 0 3", None),
        ("TRIS 0 3", Some("no far LOD")),
        ("ATTR_LOD 0 90000; TRIS 0 3", Some("is huge")),
        ("ATTR_LOD 0 500; TRIS 0 3; ATTR_no_cull; TRIS 0 3", Some("two-sided")),
        ("ATTR_LOD 0 500; ATTR_shade_flat; TRIS 0 3", Some("flat normals")),
        (
            "ATTR_LOD 0 500; ATTR_cockpit; TRIS 0 3; ATTR_no_cockpit; TRIS 0 3; ATTR_cockpit; TRIS 0 3",
            Some("2 times"),
        ),
        (&heavy, Some("add a second")),
    ];
    for (commands, expected) in cases {
        let advice = open(object(commands)).reports.remove(0).advice;
        assert_eq!(advice.len(), usize::from(expected.is_some()), "{advice:?}");
        assert!(advice.iter().zip(expected).all(|(advice, words)| advice.contains(words)), "{advice:?}");
    }
}

#[test]
fn faults_are_named_with_their_line() {
    let cases = [
        ("TRIS 6 9", 11, "past the end"),
        ("TRIS 0 4", 11, "no multiple of 3"),
        ("TRIS 0 -3", 11, "cannot be a count"),
        ("IDX 7; TRIS 10 3", 12, "uses vertex 7"),
        ("VT 0 0 0", 11, "VT needs"),
        ("ATTR_diffuse_rgb 1", 11, "expected 3 numbers"),
        ("ATTR_LOD 5 1", 11, "cannot run"),
        ("ANIM_end", 11, "without ANIM_begin"),
        ("ANIM_begin; TRIS 0 3", 11, "never ended"),
        ("ANIM_rotate_key 0 0", 11, "outside a table"),
        ("POINT_COUNTS 4000000000 0 0 0", 11, "claims 4000000000 VT"),
        (&"ANIM_begin; ".repeat(2000), 1011, "limit"),
    ];
    for (commands, line, cause) in cases {
        assert_refused(object(commands), Some(line), cause);
    }
    assert_refused("I\n700\nOBJ\n", Some(2), "version 700");
}

#[test]
fn hiding_may_loop_and_a_wholly_hidden_object_says_so() {
    let mut model = open(object("ANIM_begin; ANIM_hide 0 0.5 d; ANIM_keyframe_loop 2; TRIS 0 3; ANIM_end"));
    assert_eq!(quirks(&model), [Quirk::AllHidden]);
    let shown = [1.0, 4.25].map(|value| {
        model.set("d", value);
        corners(&model).len()
    });
    assert_eq!(shown, [1, 0]);
    assert!(model.pin_lod(Some(0)) && !model.pin_lod(Some(1)));
}
