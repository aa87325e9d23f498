//! Polygon packages.

use std::time::Duration;

use crate::support::{Package, label, score};
use judge::model::{Bytes, Verdict::*};

const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem>
  <judging input-file="sum.in" output-file="" run-count="1">
    <testset name="pretests"><time-limit>1</time-limit></testset>
    <testset name="tests">
      <time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>4</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test group="hard" points="0"/><test group="hard" points="60"/>
        <test group="easy" points="10"/><test group="easy" points="30"/>
      </tests>
      <groups>
        <group name="easy" points-policy="each-test"/>
        <group name="hard" points="60" points-policy="complete-group">
          <dependencies><dependency group="easy"/></dependencies>
        </group>
      </groups>
    </testset>
  </judging>
  <files><resources><file path="files/testlib.h"/></resources></files>
  <assets>
    <checker><source path="files/check.cpp"/><testset><test-count>0</test-count></testset></checker>
    <validators><validator><source path="files/v.cpp"/></validator></validators>
    <solutions>
      <solution tag="accepted"><source path="solutions/a.py" type="python.pypy3-64"/></solution>
      <solution tag="main"><source path="solutions/main.cpp"/></solution>
      <solution tag="time-limit-exceeded-or-accepted"><source path="solutions/slow.cpp"/></solution>
      <solution tag="do-not-run"><source path="solutions/never.cpp"/></solution>
    </solutions>
  </assets>
</problem>"#;

fn package(xml: &str) -> Package {
    let files = "tests/01 tests/01.a tests/02 tests/03 tests/04 files/check.cpp files/v.cpp \
        solutions/a.py solutions/main.cpp solutions/slow.cpp ../outside.cpp";
    Package::of(files).with("problem.xml", xml)
}

#[test]
fn a_full_package_loads() {
    let package = package(XML);
    assert_eq!(package.cases()[..2], ["01: tests/01 tests/01.a", "02: tests/02 -"]);
    let problem = package.load();
    assert_eq!(problem.limits.time, Duration::from_millis(1500));
    assert_eq!(problem.limits.memory, Bytes::mib(64));
    assert_eq!((problem.input_file.as_deref(), &problem.output_file), (Some("sum.in"), &None));
    assert_eq!(problem.cases[0].validator_args, ["--testset", "tests", "--group", "hard"]);
    assert_eq!(problem.checkers[0].source.include, [package.root.join("files")]);
    assert!(problem.reference.as_ref().unwrap().path.ends_with("main.cpp"));
    assert_eq!(problem.submissions[0].source.language.as_deref(), Some("pypy"));
    assert_eq!(label(&problem, "slow.cpp").rules[0].permitted, [Ac, Tle]);
    assert!(problem.findings[0].message.contains("never.cpp is tagged do-not-run"));
}

#[test]
fn groups_score_by_their_policy() {
    let problem = package(XML).load();
    assert_eq!(problem.cases[3].full_points, Some(30.0));
    for (outcomes, points) in
        [("AC AC AC AC", 100.0), ("WA AC AC AC", 40.0), ("AC AC AC WA*0.5", 25.0)]
    {
        assert_eq!(score(&problem, outcomes).points, points);
    }
    assert_eq!(package(&XML.replace(" points=", " unused=")).load().scoring, None);
}

#[test]
fn what_would_be_judged_wrongly_is_refused_by_name() {
    for (from, to, words) in [
        (r#"run-count="1""#, r#"run-count="0""#, "run-count"),
        ("<test-count>4", "<test-count>99999999999", "tests/05 is missing"),
        ("files/check.cpp", "files/gone.cpp", "gone.cpp does not exist"),
        ("files/check.cpp", "../outside.cpp", "leads outside"),
        ("sum.in", "../sum.in", "plain file name"),
        (r#"dependency group="easy""#, r#"dependency group="hard""#, "cycle"),
        (r#"testlib.h"/>"#, r#"g.cpp"><assets><asset name="solution"/></assets></file>"#, "g.cpp"),
        ("</problem>", "", "problem.xml"),
    ] {
        package(&XML.replace(from, to)).is_refused(&[words]);
    }
}

#[test]
fn deep_nesting_is_refused() {
    package(&"<a>".repeat(100_000)).is_refused(&["problem.xml"]);
}
