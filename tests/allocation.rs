//! A steady frame allocates nothing. This has a binary of its own because it replaces the allocator.
#![expect(unsafe_code, reason = "an allocator has no safe interface")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::atomic::{AtomicUsize, Ordering},
};

use impasto::{Framebuffer, Renderer, Settings, Size, Sort, demo::Demo, timing::Route};
use strum::VariantArray;

struct Counting;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// One thread, because with more, which of them meets the fullest tile first is a matter of chance.
#[test]
fn a_steady_frame_allocates_nothing() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let demo = Demo::open(impasto::demo::DEFAULT).unwrap();
        let (path, mut picture) =
            (Route::Orbit.from(demo.camera(), 3), Framebuffer::new(Size::new(320, 200).unwrap()));
        for &sort in Sort::VARIANTS {
            let (mut renderer, settings) = (Renderer::default(), Settings { sort, ..Settings::default() });
            // Buffers that are swapped with each other take a few laps to reach their sizes.
            let [first, .., last] = [(); 5].map(|()| {
                let before = ALLOCATIONS.load(Ordering::Relaxed);
                for shot in &path.shots {
                    renderer.render(demo.scene(), &shot.camera, &settings, &mut picture).unwrap();
                }
                ALLOCATIONS.load(Ordering::Relaxed) - before
            });
            assert!(first > 0 && last == 0, "{sort}: {first} allocations at first, and {last} at last");
        }
    });
}
