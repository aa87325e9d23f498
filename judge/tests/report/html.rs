use std::{env, fs, process::Command};

use judge::{
    model::{Mode, Verdict},
    report::Format,
};

use crate::samples::*;

#[test]
fn every_failure_opens_its_own_evidence() {
    let html = written(Format::Html, &run());
    let failures: Vec<_> = html.split("<button popovertarget=\"").skip(1).collect();
    assert_eq!(failures.len(), 63);
    for failure in failures {
        let id = failure.split('"').next().unwrap();
        let case = failure.split("title=\"").nth(1).unwrap().split(':').next().unwrap();
        let popover = html.split(&format!("id=\"{id}\">")).nth(1).unwrap();
        assert!(popover.lines().next().unwrap().contains(case), "{case}");
    }
    assert!(html.contains(r#"<span class="new token">10</span>"#) && html.contains("큰 입력 0/50"));
}

#[test]
fn the_page_opens_with_what_failed_and_an_index() {
    let wrong = solution("q", "b", vec![case("edge", Verdict::Wa, 1.0)]);
    let html =
        written(Format::Html, &results(Mode::Run, vec![solution("p", "a", passing(3)), wrong]));
    let (opening, rest) = html.split_once("<section id=\"s0\">").unwrap();
    assert!(opening.contains("wrong answer") && opening.contains("edge"));
    assert!(opening.contains("href=\"#s1\"") && rest.contains("id=\"s1\""));
}

#[test]
fn a_case_keeps_its_column_when_others_were_not_run() {
    let partial = solution("p", "b", vec![case("random-3", Verdict::Wa, 1000.0)]);
    let both = results(Mode::Run, vec![solution("p", "a", passing(3)), partial]);
    let html = written(Format::Html, &both);
    assert_eq!(html.matches("style=\"grid-column:").count(), 1);
    assert!(html.contains("grid-column:3"));
    assert!(html.contains(r#"class="WA" cx="62.5%""#) && html.contains(r#"limit"  x1="62.5%""#));
}

#[test]
fn cells_follow_the_columns_when_no_solution_ran_every_case() {
    let cases = |names: &[&str]| names.iter().map(|name| case(name, Verdict::Ac, 1.0)).collect();
    let both = vec![solution("p", "a", cases(&["z", "2"])), solution("p", "b", cases(&["10"]))];
    let html = written(Format::Html, &results(Mode::Run, both));
    assert!(html.find("\"2: AC").unwrap() < html.find("\"z: AC").unwrap());
}

#[test]
fn hostile_text_makes_no_element_in_a_browser() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    save(Format::Html, &hostile(Mode::Verify, HOSTILE, 1e308), &page);
    let html = fs::read_to_string(&page).unwrap();
    assert_inert(&html);
    assert!(!html.contains("<img") && !html.contains("</script"));

    let mut browser = Command::new("chromium");
    browser
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update"])
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .args(["--timeout=20000", "--dump-dom"])
        .arg(&page);
    let Ok(output) = browser.output() else {
        assert!(env::var("CI").as_deref() != Ok("true"), "chromium is not installed");
        return eprintln!("skipped: chromium is not installed");
    };
    let dom = String::from_utf8_lossy(&output.stdout);
    assert!(dom.contains("&lt;/script&gt;&lt;img src=x&gt;"), "{output:?}");
    for tag in ["<pre", "<button", "<section", "<circle"] {
        assert_eq!(dom.matches(tag).count(), html.matches(tag).count());
    }
}
