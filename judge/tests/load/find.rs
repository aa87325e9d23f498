//! Finding problems and solutions from what the user typed.

use std::{
    env,
    path::{Path, PathBuf},
    sync::Mutex,
};

use crate::support::Package;
use judge::{
    locate,
    problem::{self, Source},
};

const MANIFEST: &str = "[package]\nname = 'all'\n[[bin]]\nname = 'odd'\npath = 'odd/one.rs'";

fn repository() -> Package {
    Package::of(
        ".git/HEAD tests/stray.in snail.cpp solutions/src/bin/snail.rs solutions/odd/one.rs \
         solutions/src/bin/two/main.rs solutions/src/lib.rs solutions/src/main.rs \
         problems/snail/tests/deep/1.in problems/snail/submissions/accepted/a.py \
         problems/10/1.in problems/10/1.out problems/10/inner/1.in problems/10/sol.py problems/2/problem.toml \
         problems/old/x/test/1.in problems/.hidden/1.in problems/target/1.in",
    )
    .with("solutions/Cargo.toml", MANIFEST)
}

/// Tests share the working folder, so they take turns.
fn standing_in<T>(folder: &Path, act: impl FnOnce() -> T) -> T {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    env::set_current_dir(folder).unwrap();
    let result = act();
    env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
    result
}

fn solution(name: &str, problem: &str) -> anyhow::Result<Source> {
    locate::find_solution(name.as_ref(), &locate::load(problem.as_ref()).unwrap())
}

#[test]
fn every_problem_is_discovered_once_even_if_broken() {
    let package = repository();
    let found = locate::discover(&package.root).unwrap();
    let names: Vec<_> = found.iter().map(|path| package.name_of(path)).collect();
    assert_eq!(names, ["problems/2", "problems/10", "problems/old/x", "problems/snail", "tests"]);
    assert_eq!(locate::discover(&found[1]).unwrap(), found[1..2]);
    assert!(locate::discover(&package.root.join("gone")).is_err());
}

#[test]
fn problems_under_a_repositorys_tests_are_not_its_cases() {
    let package = Package::of("test/a/problem.toml test/a/1.in test/b/data/secret/1.in");
    let expected = ["test/a", "test/b"].map(|name| package.root.join(name));
    assert_eq!(locate::discover(&package.root).unwrap(), expected);
}

#[test]
fn templates_and_fixtures_do_not_hide_a_repositorys_problems() {
    let package =
        Package::of("dev.in tests/log.out a/1.1.in a/1.1.out b/1.in x/problems/c/tests/1.out");
    let expected = ["a", "b", "x/problems/c"].map(|name| package.root.join(name));
    assert_eq!(locate::discover(&package.root).unwrap(), expected);
    assert!(!problem::is_problem(&Package::of("paths.mk.in tests/log.out").root));
}

#[test]
fn a_problem_is_found_by_path_or_name() {
    standing_in(&repository().root.join("solutions"), || {
        let find = |name: &str| locate::find(name.as_ref());
        assert_eq!(find("snail").unwrap(), Path::new("../problems/snail"));
        assert_eq!(find("../problems/10").unwrap(), Path::new("../problems/10"));
        assert_eq!(find("x").unwrap(), Path::new("../problems/old/x"));
        assert!(find("snial").unwrap_err().to_string().contains("did you mean `snail`?"));
    });
}

#[test]
fn the_problem_is_the_one_you_stand_in() {
    let package = repository();
    let here = |folder| standing_in(&package.root.join(folder), || locate::find_here().unwrap());
    assert_eq!(here("problems/snail"), [PathBuf::from(".")]);
    assert_eq!(here("problems/snail/tests/deep"), [PathBuf::from("../..")]);
    assert_eq!(here("").len(), 4);
    assert_eq!(here("problems")[0], Path::new("./2"));
}

#[test]
fn a_solution_finds_its_problem() {
    standing_in(&repository().root, || {
        for (solution, problem) in [
            ("problems/10/sol.py", "problems/10"),
            ("problems/snail/submissions/accepted/a.py", "problems/snail"),
            ("solutions/src/bin/snail.rs", "problems/snail"),
            ("snail.cpp", "problems/snail"),
        ] {
            assert_eq!(locate::find_for_solution(solution.as_ref()).unwrap(), Path::new(problem));
        }
        assert!(locate::find_for_solution("solutions/odd/one.rs".as_ref()).is_err());
    });
}

#[test]
fn cargo_builds_the_binaries_of_the_users_package() {
    standing_in(&repository().root, || {
        let binary = |name| solution(name, "problems/snail").unwrap().cargo.map(|it| it.name);
        for name in ["snail", "odd", "two", "all"] {
            assert_eq!(binary(name).as_deref(), Some(name));
        }
        assert_eq!(binary("solutions/odd/one.rs").as_deref(), Some("odd"));
        assert_eq!(binary("solutions/src/lib.rs"), None);
        let reference = locate::load("problems/snail".as_ref()).unwrap().reference.unwrap();
        assert_eq!(reference.path, Path::new("solutions/src/bin/snail.rs"));
        assert_eq!(reference.cargo.unwrap().package, Path::new("solutions"));
        assert!(solution("snial", "problems/snail").unwrap_err().to_string().contains("`snail`"));
    });
}

#[test]
fn cargo_downloads_nothing_for_what_may_have_come_with_a_problem() {
    let package = Package::of("1.in src/main.rs solutions/src/bin/p.rs ../other/1.in")
        .with("Cargo.toml", MANIFEST)
        .with("solutions/Cargo.toml", MANIFEST);
    standing_in(&package.root, || {
        assert_eq!(package.load().reference, None);
        for problem in [".", "../other"] {
            assert_eq!(solution("p", problem).unwrap().cargo, None);
        }
    });
    let downloads_only_from_src = |package: &Package, within: &str| {
        let (source, root) = (package.root.join("src/main.rs"), package.root.to_str().unwrap());
        standing_in(&package.root.join(within), || {
            assert_eq!(
                solution(source.to_str().unwrap(), root).unwrap().cargo.unwrap().may_download,
                within == "src"
            );
        })
    };
    downloads_only_from_src(&package, "src");
    downloads_only_from_src(&package, "..");
    downloads_only_from_src(&package.with("problem.toml", ""), ".");
}

#[test]
fn a_sources_project_is_its_repository_or_where_you_stand() {
    standing_in(&repository().root.join("problems"), || {
        let project = |name| solution(name, "snail").unwrap().project;
        assert_eq!(project("10/sol.py"), Path::new(".."));
        assert_eq!(project("submissions/accepted/a.py"), Path::new("snail"));
        assert_eq!(project("snail/submissions/accepted/a.py"), Path::new("snail"));
    });
    standing_in(&Package::of("q/1.in deep/a.c ../far/b.c").root, || {
        assert_eq!(solution("deep/a.c", "q").unwrap().project, Path::new("."));
        assert_eq!(solution("../far/b.c", "q").unwrap().project, Path::new("../far"));
    });
}
