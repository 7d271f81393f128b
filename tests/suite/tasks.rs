//! Real tasks, each of which states its published answers with `expect`.

use gamec::{Language, Method};

use crate::support::{force_method, load_examples, load_fixtures, run_with_defaults};

#[test]
fn every_task_and_example_gives_its_expected_answers_and_no_warning() {
    for (path, source) in [load_fixtures("tasks"), load_examples()].concat() {
        assert!(source.contains("expect"), "{} has no `expect`", path.display());
        let report = run_with_defaults(&source);
        let messages = report.messages(&path.to_string_lossy(), &source, Language::English, false);
        assert_eq!(messages, "");
    }
}

#[test]
fn no_solver_gives_a_wrong_answer_to_a_task() {
    for method in [Method::Graph, Method::Intervals, Method::Sweep] {
        let mut options = force_method(method);
        options.limits.work /= 100;
        let mut answered_count = 0;
        for (path, source) in load_fixtures("tasks") {
            let report = gamec::run(&source, &options);
            let mut codes = report.diagnostics.iter().map(|diagnostic| diagnostic.problem.code());
            assert!(codes.all(|code| code != "unexpected-answer"), "{method:?} on {path:?}");
            answered_count +=
                report.answers.iter().filter(|answer| answer.values.is_some()).count();
        }
        assert!(answered_count > 200, "{method:?} answered only {answered_count} questions");
    }
}
