//! Whole polygons, painted in their order, give what a ray caster would.

use fastrand::Rng;
use impasto::{Method, Settings, Shade};

use crate::{
    made::{camera, on_black, size, soup},
    oracle::{Oracle, render},
};

#[test]
fn crowds_of_partly_hidden_faces_match_the_oracle() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let (scene, camera) = (soup(rng, 1500, &[1.0]), camera(rng));
        let settings = Settings { method: Method::Newell, ..on_black(Shade::Id) };
        let picture = render(&scene, &camera, &settings, size());
        assert_eq!(Oracle::new(&scene, &camera, &settings, size()).wrong_pixels(&picture), 0, "seed {seed}");
    }
}
