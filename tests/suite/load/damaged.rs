//! However a file is damaged, it loads or is refused: a seeded, quick cousin of the fuzzer.

use impasto::load;

use super::{gltf, ply, stl, xplane};

const ROUNDS: usize = 1500;
const WORDS: [&str; 14] = [
    "0",
    "-1",
    "7",
    "1e38",
    "nan",
    "4294967295",
    "18446744073709551615",
    "/",
    ",",
    "\\\n",
    "\n",
    " ",
    "#",
    "\0",
];

fn samples() -> [Vec<u8>; 8] {
    let obj = "newmtl a\nKd 1 0 0\nd .5\nmap_Kd -s 1 2 t\nv 0 0 0 1 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 2 1\nvt 0 1\n\
               vn 0 0 1\nusemtl a\ns 1\nf 1/1/1 2/1/1 3//1 4 -1\ng b\nf 3 2 1\nl 1 2 3\np 4\n";
    let object = xplane::object(
        "VLINE 0 0 0 1 1 1; VLIGHT 0 0 0 1 1 1; ATTR_LOD 0 9; ATTR_emission_rgb 1 1 1; ANIM_begin; ANIM_hide 1 2 d; \
         ANIM_rotate_begin 0 1 0 d; ANIM_rotate_key 0 0; ANIM_rotate_key 1 9; ANIM_keyframe_loop 2; ANIM_rotate_end; \
         TRIS 0 6; LINES 9 0; LIGHTS 0 1; ANIM_end; ATTR_LOD 9 99; ANIM_trans 0 0 0 1 1 1 0 1 e; TRIS 3 3",
    );
    let [ply_text, gltf_text] = [ply::text(), gltf::document(&[])].map(String::into_bytes);
    let ply_binary = ply::binary("little", u32::to_le_bytes);
    [
        obj.into(),
        object.into(),
        stl::TEXT.into(),
        stl::binary("", 1),
        ply_text,
        ply_binary,
        gltf_text,
        gltf::glb(),
    ]
}

fn damage(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let at = random.usize(..bytes.len());
    let span = at..bytes.len().min(at + random.usize(..12));
    match random.u8(..5) {
        0 => bytes[at] = random.u8(..),
        1 => drop(bytes.drain(span)),
        2 => drop(bytes.splice(at..at, bytes[span].to_vec())),
        _ => {
            let digit = (at..bytes.len()).find(|&at| bytes[at].is_ascii_digit()).unwrap_or(at);
            bytes.splice(digit..=digit, WORDS[random.usize(..WORDS.len())].bytes());
        }
    }
}

#[test]
fn damaged_files_load_with_finite_bounds_or_are_refused() {
    for (seed, sample) in samples().iter().enumerate() {
        let (mut random, mut loaded) = (fastrand::Rng::with_seed(seed as u64), 0);
        for _ in 0..ROUNDS {
            let mut bytes = sample.clone();
            (0..random.u8(1..4)).for_each(|_| damage(&mut bytes, &mut random));
            if let Ok(model) = load::from_bytes(&bytes, "nowhere/model") {
                assert!(model.scene.bounds().size().is_finite(), "{}", bytes.escape_ascii());
                loaded += 1;
            }
        }
        assert!((1..ROUNDS).contains(&loaded), "sample {seed} loaded {loaded} times");
    }
}
