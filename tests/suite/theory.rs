//! Games with a closed-form solution.

use gamec::Method;

use crate::support::{force_method, run_game};

/// Asserts that the graph and sweep solvers both give `expected` as the values of `subject` over
/// the losing starts.
fn assert_losing_starts(rules: &str, subject: &str, expected: impl Iterator<Item = String>) {
    let expected: Vec<_> = expected.collect();
    assert!(!expected.is_empty());
    for method in [Method::Graph, Method::Sweep] {
        let options = force_method(method);
        let mut report = gamec::run(&format!("{rules}; ask {subject} where Vanya wins"), &options);
        let values = report.answers.remove(0).values.expect("the question is answered");
        let actual: Vec<_> = values.iter().map(|value| value.to_string()).collect();
        assert_eq!(actual, expected, "{method:?}");
    }
}

#[test]
fn nim_is_lost_where_the_heaps_xor_to_zero() {
    let pairs = (1..=20).flat_map(|k| (1..=20).map(move |m| (k, m)));
    let expected = pairs.filter(|(k, m)| k != m).map(|(k, m)| format!("({k}, {m}, {})", k ^ m));
    let rules = "heaps K, M, S; moves -1..it; given K <= 20, M <= 20, S <= 31";
    assert_losing_starts(rules, "(K, M, S)", expected);
}

#[test]
fn wythoffs_game_is_lost_at_multiples_of_the_golden_ratio() {
    let pairs = (1..).map(|n: u32| (n + (5 * n * n).isqrt()) / 2).zip(1..);
    let pairs = pairs.map(|(low, n)| (low, low + n)).take_while(|&(_, high)| high <= 130);
    let rules = "heaps K, S; moves -1..it, (a-k, b-k) for k in 1..min; given K <= S <= 130";
    assert_losing_starts(rules, "(K, S)", pairs.map(|pair| format!("{pair:?}")));
}

#[test]
fn subtracting_1_to_n_is_lost_at_multiples_of_n_plus_1() {
    for max_take in [1, 3, 10, 70] {
        let multiples = (1..=1000).filter(|heap| heap % (max_take + 1) == 0);
        let rules = format!("heap S; moves -1..{max_take}; given S <= 1000");
        assert_losing_starts(&rules, "S", multiples.map(|heap| heap.to_string()));
    }
}

#[test]
fn subtracting_1_3_or_4_has_period_7() {
    let expected = (1..=500).filter(|heap| [0, 2].contains(&(heap % 7)));
    let rules = "heap S; moves -1, -3, -4; given S <= 500";
    assert_losing_starts(rules, "S", expected.map(|heap| heap.to_string()));
    let huge_range =
        "heap S; moves -1, -3, -4; given S <= 7 * 10^17; ask count, max S where Vanya wins";
    assert_eq!(run_game(huge_range), "1: 200000000000000000 700000000000000000");
}

#[test]
fn subtracting_up_to_half_is_lost_at_powers_of_2_minus_1() {
    let expected = (1..=10).map(|power| ((1 << power) - 1).to_string());
    assert_losing_starts("heap S; moves -1..it/2; given S <= 1500", "S", expected);
}

#[test]
fn fibonacci_nim_is_lost_at_fibonacci_numbers() {
    let source = "heap S; state most = S - 1; given 2 <= S <= 100; ask S where Vanya wins
        moves (heap = heap - k, most = 2 * k) for k in 1..most";
    assert_eq!(run_game(source), "1: 2 3 5 8 13 21 34 55 89");
}
