//! A spec, a NUL and an input. Nothing panics, a spec accepts what it generates, and a guess its input.
#![no_main]

use judge::spec::{Clues, Guess, Shape, Spec, Width, tidy};

libfuzzer_sys::fuzz_target!(|data: &str| {
    let (text, input) = data.split_once('\0').unwrap_or((data, ""));
    if let Some(guess) = Guess::new(&[input.into()], &Clues::default()).spec(Width::Narrow) {
        assert!(guess.validate(tidy(input.as_bytes()).as_bytes()).is_ok());
    }
    let Ok(spec) = Spec::parse(text) else { return };
    let _ = spec.validate(input.as_bytes());
    if let Ok(generated) = spec.generate(Shape::Small, 1) {
        assert!(spec.validate(&generated).is_ok());
    }
});
