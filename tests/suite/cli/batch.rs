//! Many models to many pictures.

use super::*;

#[test]
fn one_bad_model_fails_the_run_but_not_the_rest() {
    let folder = Folder::new();
    folder.write("broken.obj", "v 0 0 0\nf 1 2 3\n");
    folder.write("copy.obj", SQUARES);
    let models = "broken.obj squares.obj absent.obj copy.obj";
    let output = folder.command(&format!("render {models} -o 'out/{{model}}.png' {FRONT}")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    for part in ["broken.obj:2", "absent.obj", "2 of 4 models"] {
        assert!(messages(&output).contains(part), "{}", messages(&output));
    }
    assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 2);
    assert_eq!(folder.picture("out/copy.png"), folder.render(FRONT));
}

#[test]
fn pictures_that_would_share_a_name_are_refused_before_any_is_drawn() {
    let folder = Folder::new();
    fs::create_dir(folder.path("other")).unwrap();
    folder.write("other/squares.obj", SQUARES);
    let render = "render squares.obj other/squares.obj --size 8x8 -o";
    assert_eq!(folder.command(&format!("{render} '{{model}}.png'")).output().unwrap().status.code(), Some(2));
    assert!(!folder.path("squares.png").exists());
    folder.run(&format!("{render} '{{folder}}/{{model}}.png'"));
    assert!(folder.path("squares.png").exists() && folder.path("other/squares.png").exists());
}

#[test]
fn a_picture_never_replaces_its_model_s_texture() {
    let folder = Folder::new();
    folder.run("render squares.obj --size 4x4 -o squares.png");
    folder.write("squares.mtl", "newmtl red\nmap_Kd squares.png\nnewmtl blue\n");
    let texture = folder.read("squares.png");
    for name in ["squares.png", "{folder}/{model}.png"] {
        let output = folder.command(&format!("render squares.obj -o '{name}'")).output().unwrap();
        assert!(!output.status.success() && messages(&output).contains("would be overwritten"), "{name}");
        assert_eq!(folder.read("squares.png"), texture);
    }
}
