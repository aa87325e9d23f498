//! A spec, a NUL and an input. Nothing panics, and a spec accepts what it generates.
#![no_main]

use judge::spec::{Shape, Spec};

libfuzzer_sys::fuzz_target!(|data: &str| {
    let (text, input) = data.split_once('\0').unwrap_or((data, ""));
    let Ok(spec) = Spec::parse(text) else { return };
    let _ = spec.validate(input.as_bytes());
    if let Ok(generated) = spec.generate(Shape::Small, 1) {
        assert!(spec.validate(&generated).is_ok());
    }
});
