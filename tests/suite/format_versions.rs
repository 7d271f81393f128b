//! Every file of a released format version runs, or migrates to one with the same answers.
//! The answers here are those of the release that introduced the version.

use gamec::Language;

use crate::support::{apply_fix, run_with_defaults};

fn compute_answers(source: &str) -> String {
    run_with_defaults(source).text(Language::English).trim_end().to_owned()
}

#[test]
fn version_1_files_migrate_by_the_alternative_fix() {
    for (source, expected) in [
        ("heaps 7, S; moves +1, *2; end sum >= 77; ask sum S / 2 where W1", "1: 459"),
        ("heaps 7, S; moves +1, *2; end sum >= 77; ask min S after move where В1", "1: 31"),
        ("heaps 7, S; moves +1, *2; end sum >= 77; ask max - min where L2", "1: -7"),
        ("heap S; end heap >= 29; ask S where L1; moves *2+1", "1: 7 8 9 10 11 12 13"),
        (
            "heap S; end heap >= 29; ask S where L1; moves heap*3/2; given S > 1",
            "1: 14 15 16 17 18 19",
        ),
        ("heaps 7, S; moves (+1, *2); end sum >= 77; ask min S where W2", "1: 9"),
        ("heaps 10,000; moves -1, -2; ask winner", "1: Petya"),
    ] {
        let report = run_with_defaults(source);
        let alternative = report.diagnostics[0].alternative.as_ref().expect(source);
        assert_eq!(compute_answers(&apply_fix(source, alternative)), expected, "{source}");
    }
}

#[test]
fn version_1_files_migrate_by_the_steps_in_the_changelog() {
    for (source, migrated, expected) in [
        (
            "heap S; moves -2, -3, -5; given S <= 10; ask S where Vanya wins",
            "heap S; moves -2, -3, -5; given S <= 10; ask S where Vanya wins and not over",
            "1: 7 8",
        ),
        (
            "heaps K, S; moves +1, +2; end sum >= 20; given 0 <= K <= S; ask count (K, S) where Petya wins",
            "heaps K, S; moves +1, +2; end sum >= 20; given 0 <= K <= S, S >= 1; ask count (K, S) where Petya wins",
            "1: 76",
        ),
        (
            "heaps 7, S; moves +1, *2; end sum >= 77; given S <= 9; ask S from (S, 3) where Petya wins",
            "heaps 7, S; moves +1, *2; end sum >= 77; given K <= 9; ask K from (K, 3) where Petya wins",
            "1: 1 3 4 5 7 9",
        ),
        (
            "heaps 7, S / K; moves +1, *2; end sum >= 77; ask S where W2 and K = 1 and S < 40",
            "heaps 7, S / K; moves +1, *2; end sum >= 77; given K = 1; ask S where W2 and S < 40",
            "1: 31 34",
        ),
        (
            "heap S; end heap >= 29; ask S where L1; moves +4..1, *2",
            "heap S; end heap >= 29; ask S where L1; moves *2",
            "1: 8 9 10 11 12 13 14",
        ),
        (
            "heap S; end heap >= 29; moves Petya: +1, *2; ask min S where W1",
            "heap S; end heap >= 29; moves Petya: +1, *2; moves Vanya: pass if false; ask min S where W1",
            "1: 1",
        ),
        (
            "heap S; moves +1, *2; ask S where L1; end heap >= 58   // 2",
            "heap S; moves +1, *2; ask S where L1; end heap >= 58 / 2",
            "1: 14",
        ),
    ] {
        assert_ne!(compute_answers(source), expected, "{source}");
        assert_eq!(compute_answers(migrated), expected, "{migrated}");
    }
}

#[test]
fn version_1_identifiers_that_became_keywords_remain_valid() {
    for name in ["all", "distinct"] {
        let source = format!("heap {name}; moves +1, *2; end heap >= 29; ask sum {name} where W2");
        assert_eq!(compute_answers(&source), "1: 20");
    }
}
