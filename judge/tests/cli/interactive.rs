//! Interactive problems: who failed first, deadlocks and the dialogue.

use judge::model::{
    Speaker,
    Verdict::{self, *},
};

use crate::world::{World, hints};

const GUESS: &str = r#"for (int n = 1;; n++) { char reply[9]; printf("%d\n", n); fflush(stdout); scanf("%8s", reply); if (*reply == 'y') break; }"#;

/// The secret is 3. A guess above 9 is rejected, and the solution is told so.
fn guessing(protocol: &str, cases: usize) -> World {
    let (accept, reject) = if protocol == "icpc" { (42, 43) } else { (0, 1) };
    let world = World::new();
    world.write(
        "p/problem.toml",
        format!("time_limit = '300ms'\n[interactor]\nprogram = 'i.c'\nprotocol = '{protocol}'"),
    );
    world.c("p/i.c", &format!(
        r#"int secret, guess; fscanf(fopen(argv[1], "r"), "%d", &secret);
        while (scanf("%d", &guess) == 1 && guess < 10) {{ puts(guess == secret ? "yes" : "no"); fflush(stdout); if (guess == secret) return {accept}; }}
        puts("rejected"); fflush(stdout); burn(2); fputs("not a guess", stderr); return {reject};"#
    ));
    for number in 0..cases {
        world.write(&format!("p/tests/{number}.in"), "3\n");
    }
    world
}

fn always(world: &World, body: &str, verdict: Verdict) {
    let (results, _) = world.c("a.c", body).results("run p a.c");
    let others: Vec<_> =
        results.results[0].cases.iter().filter(|case| case.verdict != verdict).collect();
    assert!(others.is_empty() && results.results[0].cases.len() == 100, "{body}: {others:?}");
}

#[test]
fn a_right_dialogue_is_ac_and_a_wrong_one_is_shown() {
    for protocol in ["icpc", "testlib"] {
        let world = guessing(protocol, 1);
        world.c("a.c", GUESS).expect("p a.c", Ac);
        let case = world.c("a.c", &GUESS.replace("n++", "n += 10")).expect("p a.c", Wa);
        let dialogue: Vec<_> = case
            .detail
            .unwrap()
            .dialogue
            .into_iter()
            .map(|turn| (turn.speaker == Speaker::Solution, turn.text))
            .collect();
        assert_eq!(
            dialogue[..4],
            [(true, "1"), (false, "no"), (true, "11"), (false, "rejected")]
                .map(|(own, text)| (own, text.to_owned()))
        );
        assert_eq!(case.message, "not a guess");
    }
}

#[test]
fn a_rejection_stands_whatever_the_solution_does_next() {
    let world = guessing("icpc", 100);
    let rejected = r#"puts("99"); fflush(stdout); getchar();"#;
    always(&world, &format!("{rejected} return 1;"), Wa);
    always(&world, &format!("{rejected} burn(30000);"), Wa);
    always(&world, r#"puts("1"); fflush(stdout); getchar(); return 1;"#, Re);
}

#[test]
fn a_loop_after_a_right_dialogue_is_tle_and_earns_nothing() {
    let world = guessing("icpc", 1);
    world.write(
        "p/problem.toml",
        world.read("p/problem.toml") + "\n[[subtask]]\nname = 'all'\npoints = 100\ncases = '*'",
    );
    let result =
        &world.c("a.c", &format!("{GUESS} burn(30000);")).results("run p a.c").0.results[0];
    assert_eq!((result.verdict, result.score), (Tle, Some(0.0)));
}

#[test]
fn a_deadlock_is_recognised() {
    let world = guessing("icpc", 1);
    let case = world
        .c("a.c", &GUESS.replace("fflush(stdout);", "if (n == 1) fflush(stdout);"))
        .expect("p a.c -t 20s", Tle);
    assert!(case.message.contains("deadlock") && hints(&case).contains("flush"), "{case:?}");
    assert_eq!(case.detail.unwrap().dialogue.len(), 2);

    let case = world
        .c("a.c", r#"for (int i = 0; i < 50000000; i++) puts("1");"#)
        .expect("p a.c -t 20s", Tle);
    assert!(hints(&case).contains("flush") && !case.detail.unwrap().dialogue.is_empty());
}

#[test]
fn a_solution_that_only_pauses_is_no_deadlock() {
    guessing("icpc", 1).c("a.c", &format!("usleep(900000); {GUESS}")).expect("p a.c -t 2s", Ac);
}

#[test]
fn an_interactor_that_breaks_is_je() {
    let world = guessing("icpc", 1);
    assert!(
        world
            .c("a.c", GUESS)
            .c("p/i.c", "abort();")
            .expect("p a.c", Je)
            .message
            .contains("the interactor p/i.c")
    );
}

#[test]
fn a_checker_reads_what_a_testlib_interactor_wrote() {
    let world = guessing("testlib", 1);
    world.write("p/problem.toml", "[interactor]\nprogram = 'i.sh'\n[checker]\nprogram = 'c.sh'");
    world.write("p/i.sh", "read guess; echo $guess > $2").write("p/c.sh", "cmp $1 $2");
    world.write("a.sh", "echo 3").expect("p a.sh", Ac);
    world.write("a.sh", "echo 4").expect("p a.sh", Wa);
}

#[test]
fn endless_queries_are_not_put_down_to_flushing() {
    let world = World::adding();
    world.write("p/problem.toml", "time_limit = '100ms'\n[interactor]\nprogram = 'i.c'");
    world.c(
        "p/i.c",
        r#"while (getchar() != EOF) { burn(clock() / 1000 + 2); write(1, "!", 1); } return 1;"#,
    );
    world.c("a.c", r#"char reply; while (write(1, "?", 1) > 0 && read(0, &reply, 1) > 0);"#);
    assert!(!hints(&world.expect("p a.c", Tle)).contains("flush"));
}
