//! Any bytes either load, with finite bounds, or are refused. Their start chooses the format.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut model) = impasto::load::from_bytes(bytes, "no such folder/model") else { return };
    for dataref in model.datarefs().iter().take(4) {
        assert!(model.set(&dataref.name, *dataref.range.end()));
    }
    assert!(model.pin_lod(model.lods().len().checked_sub(1)));
    let bounds = model.scene.bounds();
    assert!(bounds.is_empty() || bounds.size().is_finite());
});
