use super::*;

const POINT: DVec3 = DVec3::new(0.5, 0.75, -0.25);

fn size() -> Size {
    Size::new(800, 600).unwrap()
}

fn navigator(projection: Projection, up: DVec3) -> Navigator {
    let bounds = Bounds { min: -DVec3::ONE, max: DVec3::ONE };
    Navigator::new(Camera { projection, ..Camera::framing(bounds, up, size().aspect()) }, up, bounds)
}

fn place(navigator: &Navigator) -> DVec2 {
    project(POINT, &navigator.camera, size()).unwrap()
}

#[test]
fn zooms_and_orbits_hold_their_point_and_pans_carry_it() {
    for projection in [Projection::Perspective, Projection::Orthographic] {
        let mut navigator = navigator(projection, DVec3::Y);
        let (start, distance) = (place(&navigator), navigator.reach());
        navigator.zoom(3.0, start, size());
        assert!(navigator.reach() < 0.7 * distance);
        navigator.set_pivot(Some(POINT));
        navigator.turn(DVec2::new(120.0, -70.0), size());
        assert!(place(&navigator).abs_diff_eq(start, 1e-6), "{projection:?}");

        let drag = DVec2::new(-31.0, 17.0);
        navigator.pan(drag, size());
        assert!(place(&navigator).abs_diff_eq(start + drag, 1e-6), "{projection:?}");
    }
}

#[test]
fn the_near_side_of_the_model_follows_a_drag() {
    let mut navigator = navigator(Projection::Perspective, DVec3::Z);
    let near_side = -navigator.camera.forward();
    navigator.turn(DVec2::splat(20.0), size());
    assert!(project(near_side, &navigator.camera, size()).unwrap().cmpgt(middle(size())).all());
}

#[test]
fn an_orbit_stops_at_the_pole_and_comes_back_upright() {
    let mut navigator = navigator(Projection::Perspective, DVec3::Y);
    navigator.rotate(DVec2::new(0.3, 9.0));
    assert!(navigator.camera.forward().abs_diff_eq(DVec3::NEG_Y, 1e-9));
    navigator.rotate(DVec2::new(0.3, -FRAC_PI_2));
    assert!(navigator.axes()[1].abs_diff_eq(DVec3::Y, 1e-9));
}

#[test]
fn framing_again_gives_the_first_view() {
    let mut navigator = navigator(Projection::Perspective, DVec3::Z);
    let start = place(&navigator);
    navigator.turn(DVec2::splat(90.0), size());
    navigator.zoom(5.0, DVec2::ZERO, size());
    navigator.frame(size());
    assert!(place(&navigator).abs_diff_eq(start, 1e-6));
}

#[test]
fn a_leaning_camera_is_not_jolted_upright() {
    let camera = Camera::new(DVec3::Z * 9.0, DVec3::ZERO, DVec3::new(0.3, 1.0, 0.0));
    let mut navigator = Navigator::new(camera, DVec3::Y, Bounds::EMPTY);
    navigator.rotate(DVec2::splat(1e-6));
    assert!(navigator.camera.basis().abs_diff_eq(camera.basis(), 1e-5));
}

#[test]
fn an_axis_view_flips_when_asked_for_again() {
    for (up, axis) in itertools::iproduct!(DVec3::AXES, DVec3::AXES) {
        let mut navigator = navigator(Projection::Perspective, up);
        for forward in [-axis, axis, -axis] {
            navigator.view_along(axis, size());
            assert!(navigator.camera.forward().abs_diff_eq(forward, 1e-9), "{axis} with {up} up");
        }
    }
}

#[test]
fn walking_keeps_the_eye_level_and_looking_keeps_it_still() {
    let mut navigator = Navigator { is_walking: true, ..navigator(Projection::Perspective, DVec3::Y) };
    let start = navigator.camera.eye;
    navigator.turn(DVec2::new(40.0, 25.0), size());
    assert_eq!(navigator.camera.eye, start);
    navigator.walk(DVec3::Z, 1.0);
    let step = navigator.camera.eye - start;
    assert!(step.y.abs() < 1e-12 && step.dot(navigator.camera.forward()) > 0.1);
}

#[test]
fn no_amount_of_zoom_spoils_the_camera() {
    for (scale, offset) in [(1e-9, 0.0), (1e12, 0.0), (1e-3, 6e6), (0.0, 5.0)] {
        let bounds = Bounds { min: DVec3::splat(offset), max: DVec3::splat(offset + scale) };
        let mut navigator = Navigator::new(Camera::framing(bounds, DVec3::Y, 1.0), DVec3::Y, bounds);
        for notches in [[50.0; 40], [-50.0; 40]].concat() {
            navigator.zoom(notches, DVec2::new(10.0, 500.0), size());
            navigator.rotate(DVec2::splat(0.1));
            assert_eq!(navigator.camera.validate(), Ok(()), "size {scale} at {offset}");
        }
    }
}

#[test]
fn an_orthographic_zoom_stays_outside_the_model_and_perspective_gets_its_lens_back() {
    let mut navigator = navigator(Projection::Orthographic, DVec3::Y);
    let first = navigator.camera;
    navigator.zoom(30.0, middle(size()), size());
    assert!(navigator.camera.eye.length() > navigator.radius());
    let beside = navigator.camera.target + navigator.axes()[0] * 0.01;
    let before = project(beside, &navigator.camera, size()).unwrap();
    navigator.switch_projection();
    assert_eq!(navigator.camera.fov, first.fov);
    assert!(project(beside, &navigator.camera, size()).unwrap().abs_diff_eq(before, 1e-6));
}
