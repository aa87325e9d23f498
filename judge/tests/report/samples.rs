//! Results to report on.

use std::{
    io::{Read, Seek},
    path::Path,
};

use judge::{
    event::{Event, Reporter},
    model::*,
    report::{FileReport, Format, Terminal, replay},
};

pub const HOSTILE: &str =
    "::error::\u{1b}[2J\0\u{9b}\u{FFFF}</script><img src=x>]]>##[error]`|%0A\r\n  ::warning::\"'&";

pub fn excerpt(text: &str) -> Excerpt {
    let line = |text: &str| ExcerptLine { text: text.to_owned(), ..Default::default() };
    Excerpt { first_line: 1, lines: text.lines().map(line).collect(), more: false }
}

pub fn diff(line: u64, column: u64, expected: &str, actual: &str) -> Diff {
    Diff { line, column, expected: excerpt(expected), actual: excerpt(actual) }
}

pub fn case(name: &str, verdict: Verdict, cpu_ms: f64) -> CaseResult {
    CaseResult {
        name: name.to_owned(),
        verdict,
        cpu_ms,
        wall_ms: cpu_ms + 0.5,
        memory_kib: 2048,
        message: String::new(),
        killed: verdict == Verdict::Tle,
        near_limit: verdict == Verdict::Ac && cpu_ms > 900.0,
        cached: false,
        credit: None,
        told: Vec::new(),
        detail: None,
    }
}

pub fn wrong_case(name: &str) -> CaseResult {
    let detail = Detail {
        input: Some(excerpt("3\n5")),
        diff: Some(diff(2, 3, "9 2 3\n8 1 4\n7 6 5\n3 3", "9 2 3\n8 10 4\n7 6 5\n3 3")),
        stderr: Some(excerpt("debug: n = 3")),
        hints: vec!["the output differs in one token only".to_owned()],
        ..Default::default()
    };
    let message = "line 2: expected 1, got 10".to_owned();
    CaseResult { message, detail: Some(detail.into()), ..case(name, Verdict::Wa, 1.2) }
}

pub fn solution(problem: &str, name: &str, cases: Vec<CaseResult>) -> SolutionResult {
    let failure = cases.iter().map(|case| case.verdict).find(|&verdict| verdict != Verdict::Ac);
    SolutionResult {
        problem: problem.to_owned(),
        solution: name.to_owned(),
        verdict: failure.unwrap_or(Verdict::Ac),
        ok: failure.is_none(),
        score: None,
        max_score: None,
        groups: Vec::new(),
        label: None,
        surprise: None,
        surprising_case: None,
        message: String::new(),
        skipped: false,
        debug: false,
        file: format!("problems/{problem}/{name}"),
        rerun: ["judge", "run", problem, name].map(String::from).to_vec(),
        time_limit_ms: 1000.0,
        memory_limit_kib: 256 * 1024,
        cases_not_run: 0,
        cases,
    }
}

pub fn passing(count: usize) -> Vec<CaseResult> {
    (1..=count).map(|n| case(&format!("random-{n}"), Verdict::Ac, (n % 50) as f64)).collect()
}

pub fn results(command: Mode, results: Vec<SolutionResult>) -> Results {
    Results { version: RESULTS_VERSION, command, results, ..Default::default() }
}

fn scored(mut solution: SolutionResult) -> SolutionResult {
    let group = |name: &str, verdict, score, max, passed, message: &str| GroupResult {
        name: name.to_owned(),
        verdict,
        score,
        max_score: Some(max),
        passed,
        cases: 2,
        message: message.to_owned(),
    };
    solution.groups = vec![
        group("small", Verdict::Ac, 30.0, 30.0, 2, ""),
        group("큰 입력", Verdict::Wa, 0.0, 50.0, 1, ""),
        group("all", Verdict::Ac, 0.0, 20.0, 2, "needs 큰 입력"),
    ];
    SolutionResult { score: Some(30.0), max_score: Some(100.0), ..solution }
}

pub fn run() -> Results {
    let few = vec![
        case("예제-1", Verdict::Ac, 0.4),
        wrong_case("-sample 2"),
        case("big", Verdict::Ac, 950.0),
        case("largest", Verdict::Tle, 1500.0),
    ];
    let turn = |number, speaker, text: &str| Turn { speaker, number, text: text.to_owned() };
    let dialogue = vec![turn(9, Speaker::Solution, "? 50"), turn(10, Speaker::Interactor, "<")];
    let mut many = passing(100);
    many.iter_mut().skip(40).for_each(|case| case.verdict = Verdict::Wa);
    many[40].detail = Some(Detail { dialogue, ..Default::default() }.into());
    let mut unanswered = case("mine", Verdict::Na, 1.0);
    unanswered.detail = Some(Detail { output: Some(excerpt("42")), ..Default::default() }.into());
    let uncompiled = SolutionResult {
        verdict: Verdict::Ce,
        ok: false,
        message: "a.cpp:1:13: error: 'x' was not declared\n    1 | int main(){ x; }".to_owned(),
        ..solution("snail", "a.cpp", Vec::new())
    };
    let solutions = vec![
        solution("snail", "snail.rs", passing(1000)),
        solution("snail", "달팽이 (1).cpp", few),
        uncompiled,
        scored(solution("guess", "guess.py", many)),
        solution("sum", "sum.py", vec![unanswered]),
    ];
    results(Mode::Run, solutions)
}

pub fn verify() -> Results {
    let labelled = |problem, label: &str, name, ok, cases| SolutionResult {
        label: Some(label.to_owned()),
        ok,
        ..solution(problem, &format!("submissions/{label}/{name}"), cases)
    };
    let cached = passing(3).into_iter().map(|case| CaseResult { cached: true, ..case }).collect();
    let slow = vec![case("max", Verdict::Tle, 1500.0)];
    let solutions = vec![
        labelled("snail", "accepted", "달팽이.py", true, cached),
        labelled("snail", "accepted", "close.py", true, vec![case("max", Verdict::Ac, 950.0)]),
        labelled("snail", "time_limit_exceeded", "slow.py", true, slow),
        labelled("snail", "wrong_answer", "off.cpp", true, vec![wrong_case("as-labelled")]),
        SolutionResult {
            surprise: Some("labelled wrong_answer, but it passed every case".to_owned()),
            ..labelled("snail", "wrong_answer", "weak.cpp", false, passing(3))
        },
        SolutionResult {
            surprise: Some("labelled accepted, but it got WA".to_owned()),
            surprising_case: Some("2".to_owned()),
            ..labelled("tornado", "accepted", "a.cpp", false, vec![wrong_case("2")])
        },
        SolutionResult {
            skipped: true,
            verdict: Verdict::Na,
            message: "kotlinc is not installed".to_owned(),
            ..labelled("tornado", "accepted", "a.kt", false, Vec::new())
        },
    ];
    let problem = |name: &str, findings| ProblemResult {
        problem: name.to_owned(),
        path: format!("problems/{name}"),
        cases: 3,
        findings,
        ..Default::default()
    };
    let passed = |check| Finding::new(check, Severity::Passed, "fine");
    let faults = vec![
        passed("answers"),
        Finding::new("inputs", Severity::Skipped, "a .viva validator cannot run here"),
        Finding::new("checker", Severity::Failed, "it accepts empty output\non case 1"),
    ];
    let problems = vec![
        problem("snail", vec![passed("inputs"), passed("answers")]),
        problem("tornado", faults),
    ];
    Results { problems, ..results(Mode::Verify, solutions) }
}

/// Every string holds `text`, and every number is at an extreme.
pub fn hostile(command: Mode, text: &str, number: f64) -> Results {
    fn poison(value: &mut serde_json::Value, text: &str, number: f64) {
        use serde_json::Value;
        const KEYWORDS: [&str; 5] = ["version", "command", "verdict", "severity", "speaker"];
        match value {
            Value::String(string) => *string = text.to_owned() + string,
            Value::Number(old) if old.is_f64() => *value = number.into(),
            Value::Number(_) => *value = (number as u64).into(),
            Value::Array(items) => items.iter_mut().for_each(|item| poison(item, text, number)),
            Value::Object(fields) => (fields.iter_mut())
                .filter(|(key, _)| !KEYWORDS.contains(&key.as_str()))
                .for_each(|(_, field)| poison(field, text, number)),
            _ => {}
        }
    }
    let mut all = Results { command, ..verify() };
    all.results.extend(run().results.into_iter().skip(1));
    let mut value = serde_json::to_value(all).unwrap();
    poison(&mut value, text, number);
    serde_json::from_value(value).unwrap()
}

pub fn assert_inert(log: &str) {
    for line in log.split('\n') {
        assert!(!line.trim_start().starts_with("::") && !line.contains("##["), "{line}");
        assert!(!line.contains(char::is_control), "{line:?}");
    }
}

/// What a terminal of `width` columns shows, without its colours.
pub fn shown(results: &Results, width: usize) -> String {
    let mut file = tempfile::tempfile().unwrap();
    let output = anstream::StripStream::new(file.try_clone().unwrap());
    let mut terminal = Terminal::writing_to(results.command, output, width);
    replay(results, &mut terminal).unwrap();
    let mut text = String::new();
    file.rewind().and_then(|()| file.read_to_string(&mut text)).unwrap();
    text
}

pub fn save(format: Format, results: &Results, path: &Path) {
    FileReport::create(format, path).unwrap().report(Event::Finished(results)).unwrap();
}

pub fn written(format: Format, results: &Results) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    save(format, results, file.path());
    std::fs::read_to_string(file.path()).unwrap()
}
