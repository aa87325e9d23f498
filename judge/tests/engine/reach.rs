use std::time::Duration;

use judge::workflow::stress::reach::{Reach, Scale, Trials};

const QUICK: Duration = Duration::from_millis(1);
const LONG: Duration = Duration::from_secs(1);

fn scale(input: &str) -> Scale {
    Scale::of(input.as_bytes())
}

fn array(length: usize) -> Scale {
    scale(&format!("{length}\n{}", "1 ".repeat(length)))
}

#[test]
fn slowness_is_put_down_to_the_number_that_caused_it() {
    let mut reach = Reach::default();
    reach.record(scale("900000000 800000000"), LONG, false);
    assert_eq!(reach.expected_cost(scale("900000000 1")), None);
    reach.record(scale("5 800000000"), QUICK, true);
    assert_eq!(reach.expected_cost(scale("900000000 1")), Some(LONG));
    assert_eq!(reach.expected_cost(scale("70 999999999")), None);
}

#[test]
fn a_hang_on_one_small_input_does_not_hide_the_larger_ones() {
    let mut reach = Reach::default();
    reach.record(array(1), LONG, false);
    reach.record(array(3), QUICK, true);
    assert_eq!([1, 5].map(|length| reach.expected_cost(array(length))), [Some(LONG), None]);
}

#[test]
fn costly_inputs_get_only_their_share_of_the_time() {
    let mut reach = Reach::default();
    reach.record(array(3), QUICK, true);
    reach.record(array(100), LONG, false);
    let patience = |length, seconds, limit| {
        reach.patience(array(length), Duration::from_secs(seconds), LONG * limit)
    };
    assert!(patience(200, 1, 5).is_none() && patience(10, 1, 5).is_some());
    assert_eq!(patience(200, 60, 5), Some(LONG * 2));
    assert_eq!(patience(200, 60, 1), None);
}

#[test]
fn a_quick_answer_right_after_slow_ones_is_ruled_out() {
    let (mut reach, mut trials) = (Reach::default(), Trials::default());
    for (length, was_too_slow) in [(1, true), (4, false), (30, true), (30, true), (31, false)] {
        trials.record(array(length), was_too_slow);
    }
    assert!(!reach.rules_out(array(5), &trials) && trials.is_hopeless(array(30)));
    assert!(reach.rules_out(array(31), &trials));
    assert_eq!([30, 31, 500].map(|length| reach.is_beyond(array(length))), [false, true, true]);
}
