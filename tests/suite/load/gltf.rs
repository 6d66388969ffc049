//! glTF and GLB.

use base64::Engine;
use impasto::{
    glam::{DVec3, Vec2, Vec3},
    load::Quirk,
    scene::Wrap,
};
use serde_json::{Value, json};

use super::{TRIANGLE, assert_refused, corners, files, material, open, png, primitives, quirks, texel};

/// Three positions, then three short indices.
fn buffer() -> Vec<u8> {
    let positions = TRIANGLE.iter().flat_map(|corner| corner.as_vec3().to_array()).flat_map(f32::to_le_bytes);
    positions.chain([0, 0, 1, 0, 2, 0, 0, 0]).collect()
}

fn embed(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

/// A textured triangle, with each JSON pointer in `edits` set to its value.
pub fn document(edits: &[(&str, Value)]) -> String {
    let mut root = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 2 }, "indices": 1, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "baseColorFactor": [1, 0.2140, 0, 0.5] } }],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "wrapS": 33071, "wrapT": 33648 }],
        "images": [{ "uri": embed(&png([0, 255, 0, 128])) }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR" },
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 36, "byteStride": 12 },
            { "buffer": 0, "byteOffset": 36, "byteLength": 8 },
        ],
        "buffers": [{ "byteLength": 44, "uri": embed(&buffer()) }],
    });
    for (pointer, value) in edits {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        root.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    root.to_string()
}

pub fn glb() -> Vec<u8> {
    let (json, buffer) = (document(&[("/buffers", json!([{ "byteLength": 44 }]))]), buffer());
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let word = |value: usize| (value as u32).to_le_bytes();
    let chunks =
        [&word(json.len()), b"JSON", json.as_bytes(), &word(buffer.len()), b"BIN\0", &buffer].concat();
    [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat()
}

#[test]
fn every_container_gives_the_same_triangle() {
    let external = document(&[("/buffers/0/uri", json!("my%20data.bin"))]);
    let external = files(&[("m.gltf", external.as_bytes()), ("my data.bin", &buffer())]);
    for model in [open(document(&[])), open(glb()), external] {
        assert_eq!((corners(&model), quirks(&model)), (vec![TRIANGLE], vec![]));
        assert_eq!(primitives(&model)[0].uvs(), Some([Vec2::Y, Vec2::ONE, Vec2::ZERO]));
        let look = material(&model, 0);
        assert!(look.one_sided && look.colour.abs_diff_eq(Vec3::new(1.0, 0.5, 0.0), 1e-3));
        assert_eq!(look.texture.unwrap().wrap(), [Wrap::Clamp, Wrap::Mirror]);
    }
}

#[test]
fn nodes_nest_and_share_their_mesh() {
    let nodes =
        json!([{ "mesh": 0, "scale": [2, 2, 2], "children": [1] }, { "mesh": 0, "translation": [0, 0, 1] }]);
    let model = open(document(&[("/nodes", nodes)]));
    assert_eq!(corners(&model), [TRIANGLE.map(|c| 2.0 * c), TRIANGLE.map(|c| 2.0 * (c + DVec3::Z))]);
    let meshes: Vec<_> = model.scene.nodes().iter().filter_map(|node| node.mesh()).collect();
    assert!(std::sync::Arc::ptr_eq(meshes[0], meshes[1]));
}

#[test]
fn alpha_modes_decide_what_alpha_means() {
    for (mode, expected) in
        [("OPAQUE", (1.0, None, 255)), ("BLEND", (0.5, None, 128)), ("MASK", (1.0, Some(1.0), 128))]
    {
        let model = open(document(&[("/materials/0/alphaMode", json!(mode))]));
        assert_eq!(
            (material(&model, 0).opacity, material(&model, 0).alpha_cutoff, texel(&model)[3]),
            expected
        );
    }
}

#[test]
fn a_mask_that_cuts_nothing_is_opaque() {
    let model =
        open(document(&[("/materials/0/alphaMode", json!("MASK")), ("/materials/0/alphaCutoff", json!(0))]));
    assert_eq!((material(&model, 0).alpha_cutoff, texel(&model)), (None, [0, 255, 0, 255]));
}

#[test]
fn a_texture_transform_scales_turns_then_offsets() {
    let transform = json!({ "KHR_texture_transform": { "scale": [2, 2], "rotation": std::f32::consts::FRAC_PI_2, "offset": [0, 3] } });
    let model =
        open(document(&[("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions", transform)]));
    assert!(primitives(&model)[0].uvs().unwrap()[1].abs_diff_eq(Vec2::ZERO, 1e-5));
}

#[test]
fn modes_sparse_and_quantised_accessors_are_read() {
    let counts = |mode: u32| open(document(&[("/meshes/0/primitives/0/mode", json!(mode))])).scene.counts();
    assert_eq!([counts(0).points, counts(1).lines, counts(2).lines, counts(3).lines], [3, 1, 3, 2]);
    let sparse = json!({
        "count": 1,
        "indices": { "bufferView": 1, "componentType": 5123 },
        "values": { "bufferView": 0, "byteOffset": 12 },
    });
    assert_eq!(
        corners(&open(document(&[("/accessors/0/sparse", sparse)])))[0],
        [DVec3::X, DVec3::X, DVec3::Y]
    );
    let shorts = [
        ("/accessors/0/componentType", json!(5122)),
        ("/extensionsRequired", json!(["KHR_mesh_quantization"])),
    ];
    assert_eq!(
        corners(&open(document(&shorts)))[0][1],
        DVec3::new(0.0, f64::from(1f32.to_bits() >> 16), 0.0)
    );
}

#[test]
fn what_is_not_drawn_does_not_stop_a_file() {
    let pointer =
        json!([{ "channels": [{ "sampler": 0, "target": { "path": "pointer" } }], "samplers": [] }]);
    let edits = [
        ("/scenes", json!([{ "nodes": [0] }, { "name": "empty" }])),
        ("/animations", pointer),
        ("/extensionsRequired", json!(["KHR_lights_punctual"])),
    ];
    assert_eq!(corners(&open(document(&edits))), [TRIANGLE]);
    let instanced = document(&[("/extensionsUsed", json!(["EXT_mesh_gpu_instancing"]))]);
    assert_eq!(quirks(&open(instanced)), [Quirk::NotApplied]);
}

#[test]
fn distant_nodes_keep_their_digits() {
    let x = 5_000_000.3;
    let matrix = json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1]);
    for edit in [("/nodes/0/translation", json!([x, 0, 0])), ("/nodes/0/matrix", matrix)] {
        assert_eq!(corners(&open(document(&[edit])))[0][0].x, x);
    }
}

#[test]
fn a_picture_that_glows_over_black_is_shown_unlit() {
    let glowing = json!([{
        "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1] },
        "emissiveTexture": { "index": 0 },
        "emissiveFactor": [1, 1, 1],
    }]);
    let model = open(document(&[("/materials", glowing)]));
    assert!(material(&model, 0).unlit && material(&model, 0).colour.min_element() > 0.99);
    assert_eq!(texel(&model), [0, 255, 0, 255]);
}

#[test]
fn faults_are_named() {
    let cases = [
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "requires KHR_draco_mesh_compression"),
        ("/accessors/0/count", json!(1_000_000), "claims more than its buffer view holds"),
        ("/accessors/0/count", json!(2), "index 2 is out of range"),
        ("/accessors/1/count", json!(1u64 << 40), "limit"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "accessor 9"),
        ("/nodes/0/children", json!([0]), "its own ancestor"),
        ("/nodes/0/mesh", json!(4), "nodes[0].mesh"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin was not found"),
    ];
    for (pointer, value, cause) in cases {
        assert_refused(document(&[(pointer, value)]), None, cause);
    }
    assert_refused(&glb()[..100], None, "the header claims");
    assert_eq!(quirks(&open(document(&[("/images/0/uri", json!("gone.png"))]))), [Quirk::MissingTexture]);
}
