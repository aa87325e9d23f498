//! JUnit XML, as GitLab and Jenkins read it.

use std::collections::HashMap;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{
    escape::{safe, safe_lines},
    evidence, figures, overview,
    page::Page,
    solution,
};
use crate::model::{
    CaseResult, Finding, Mode, ProblemResult, Results, Severity, SolutionResult, Status, Verdict,
};

/// GitLab refuses a file of 30 MB. These two limits keep a report well under that.
const MOST_CASES: usize = 50_000;
const EVIDENCE_BYTES: usize = 4 << 20;

pub fn render(results: &Results) -> anyhow::Result<String> {
    let cases: usize = results.results.iter().map(|solution| solution.cases.len()).sum();
    let mut writer = Writer { uses: HashMap::new(), evidence_left: EVIDENCE_BYTES };
    let mut report = Report::new("judge");
    for problem in results.problems.iter().filter(|problem| !problem.findings.is_empty()) {
        report.add_test_suite(writer.checks(problem));
    }
    if results.command == Mode::Run && cases <= MOST_CASES {
        report.add_test_suites(results.results.iter().map(|solution| writer.cases(solution)));
    } else {
        let problems = results.results.chunk_by(|a, b| a.problem == b.problem);
        report.add_test_suites(problems.map(|solutions| writer.solutions(solutions)));
    }
    report.set_time(report.test_suites.iter().filter_map(|suite| suite.time).sum());
    Ok(report.to_string()?)
}

struct Writer {
    /// GitLab counts only the first test of each class and name.
    uses: HashMap<(String, String), usize>,
    evidence_left: usize,
}

impl Writer {
    fn checks(&mut self, problem: &ProblemResult) -> TestSuite {
        let tests = problem.findings.iter().map(|finding| self.finding(&problem.problem, finding));
        suite(&format!("{} checks", problem.problem), tests.collect())
    }

    /// One test for each solution.
    fn solutions(&mut self, solutions: &[SolutionResult]) -> TestSuite {
        let tests = solutions.iter().map(|it| self.solution("solutions", &it.solution, it));
        suite(&solutions[0].problem, tests.collect())
    }

    /// One test for each case.
    fn cases(&mut self, solution: &SolutionResult) -> TestSuite {
        let mut tests: Vec<_> = solution.cases.iter().map(|it| self.case(solution, it)).collect();
        if !solution.ok && solution.first_failure().is_none() || solution.cases.is_empty() {
            tests.push(self.solution(&solution.solution, solution.verdict.meaning(), solution));
        }
        let mut suite = suite(&format!("{} {}", solution.problem, solution.solution), tests);
        suite.set_system_out(summary(solution));
        suite
    }

    fn finding(&mut self, problem: &str, finding: &Finding) -> TestCase {
        let mut status = match finding.severity {
            Severity::Passed | Severity::Note => TestCaseStatus::success(),
            Severity::Skipped => TestCaseStatus::skipped(),
            Severity::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Severity::Broken => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        let body = Page::plain(|page| overview::finding(page, finding));
        status.set_message(first_line(&finding.message)).set_description(&body);
        let mut test =
            self.test([problem, "checks"], &finding.check, finding.file.as_deref(), status);
        if finding.severity == Severity::Note {
            test.set_system_out(body);
        }
        test
    }

    fn solution(&mut self, class: &str, name: &str, solution: &SolutionResult) -> TestCase {
        let mut status = match solution.status() {
            _ if solution.skipped => TestCaseStatus::skipped(),
            Status::AsExpected => TestCaseStatus::success(),
            Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            _ => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        if !solution.ok {
            let message = first_line(&solution::complaint(solution));
            self.explain(&mut status, message, |page| solution::explanation(page, solution));
            status.set_type(solution.verdict.code());
        }
        let mut test = self.test([&solution.problem, class], name, Some(&solution.file), status);
        test.set_time(figures::duration(solution.cases.iter().map(|case| case.cpu_ms).sum()));
        test.set_system_out(summary(solution));
        test
    }

    fn case(&mut self, solution: &SolutionResult, case: &CaseResult) -> TestCase {
        let mut status = match case.verdict {
            Verdict::Ac => TestCaseStatus::success(),
            Verdict::Na => TestCaseStatus::skipped(),
            Verdict::Je => TestCaseStatus::non_success(NonSuccessKind::Error),
            _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        if case.verdict != Verdict::Ac {
            let what = if case.message.is_empty() { case.verdict.meaning() } else { &case.message };
            self.explain(&mut status, first_line(&format!("{}: {what}", case.verdict)), |page| {
                evidence::with_rerun(page, solution, case);
            });
            status.set_type(case.verdict.code());
        }
        let class = [&*solution.problem, &solution.solution];
        let mut test = self.test(class, &case.name, Some(&solution.file), status);
        test.set_time(figures::duration(case.cpu_ms));
        test
    }

    /// GitLab shows only the body, so it is never left empty.
    fn explain(&mut self, status: &mut TestCaseStatus, message: String, write: impl Fn(&mut Page)) {
        let mut body = if self.evidence_left > 0 { Page::plain(write) } else { String::new() };
        self.evidence_left = self.evidence_left.saturating_sub(body.len());
        if body.is_empty() {
            body.clone_from(&message);
        }
        status.set_message(message).set_description(body);
    }

    fn test(
        &mut self,
        class: [&str; 2],
        name: &str,
        file: Option<&str>,
        status: TestCaseStatus,
    ) -> TestCase {
        // Jenkins splits a class name at its last dot, which would show `a.cpp` as `cpp`.
        let class = class.map(|part| safe(part).replace('.', "_")).join(".");
        let mut name = safe(name);
        loop {
            let uses = self.uses.entry((class.clone(), name.clone())).or_default();
            *uses += 1;
            if *uses == 1 {
                break;
            }
            name = format!("{name} ({uses})");
        }
        let mut test = TestCase::new(name, status);
        test.set_classname(class);
        if let Some(file) = file.filter(|file| !file.is_empty()) {
            test.extra.insert("file".into(), safe(file).into());
        }
        test
    }
}

fn suite(name: &str, tests: Vec<TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(safe(name));
    suite.set_time(tests.iter().filter_map(|test| test.time).sum()).add_test_cases(tests);
    suite
}

fn summary(solution: &SolutionResult) -> String {
    Page::plain(|page| {
        page.message(&format!("{}: {}", solution.verdict, solution::tally(solution)), 1);
        solution::groups(page, solution);
        solution::usage(page, solution);
    })
}

fn first_line(message: &str) -> String {
    safe_lines(&message.chars().take_while(|&next| next != '\n').take(160).collect::<String>())
}
