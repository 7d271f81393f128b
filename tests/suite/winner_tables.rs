//! The tables of winners against the graph solver, on games with many moves.

use fastrand::Rng;
use gamec::Method;
use itertools::Itertools;

use crate::support::{assert_agrees_with_graph, force_method, run_game_with};

#[test]
fn the_sieve_of_windows_agrees_with_the_graph() {
    #[rustfmt::skip]
    let games = [
        "-1..digitsum(it)", "-1..isqrt(it); lose heap <= 2", "-k for k in isqrt(it) + 1..it/2 + 70, -1",
        "-2..digitsum(it) if odd(it), /3 if it > 0; end heap <= 9", "it = k for k in it/3..it/2 - 1, -7",
        "-1..it % 13, -k^2 for k in 1..25", "+1..digitsum(it); end heap >= 700; overshoot heap >= 705",
        "+k for k in 3..isqrt(it) + 3, +1; lose heap >= 660",
    ];
    let conditions = ["Vanya wins", "L2 or W3", "some move (Petya wins and heap % 3 = 0)"];
    let sources = games.into_iter().cartesian_product(conditions).map(|(game, condition)| {
        format!("heap S; moves {game}; given S <= 650; ask count, sum, min S where {condition}")
    });
    assert_agrees_with_graph(Method::WinnerTable, sources);
}

#[test]
fn the_sieve_agrees_with_the_graph() {
    #[rustfmt::skip]
    let moves = [
        "-k^2 for k in 1..isqrt(it)", "-2^k for k in 1..12", "-k for k in 1..99 if prime(k + 1)", "-7",
        "-40000", "-3*k for k in 2..min(50, it)", "-5 if it > 9", "-1..it/2000",
        "-k^2 for k in 1..isqrt(it/2)", "-k^3 for k in 1..20 if odd(k) or it % 3 = 1",
    ];
    let endings = ["", "", "lose heap = 0", "end heap <= 70", "end heap = 3; lose heap <= 40"];
    let mut rng = Rng::with_seed(2);
    let sources = (0..40).map(|index| {
        let (count, ending) = (rng.usize(1..3), rng.choice(endings).unwrap());
        format!(
            "heap S; moves {}\n{ending}\ngiven S <= {}; ask count, sum, max S where Petya wins
            ask S from S + 5 where Vanya wins and S > 20; ask count S where S < 99 and every move (Petya wins)",
            rng.choose_multiple(moves, count).join(", "),
            if index % 10 == 0 { 70_000 } else { 700 }
        )
    });
    assert_agrees_with_graph(Method::WinnerTable, sources);
}

#[test]
fn the_sieve_of_growing_heaps_and_of_other_moves_agrees_with_the_graph() {
    #[rustfmt::skip]
    let games = [
        "+k^2 for k in 1..30; require heap <= 700", "+k^2 for k in 1..isqrt(700 - it); end heap >= 700",
        "+k^2 for k in 1..12; end heap >= 700", "+k for k in 2..60 if prime(k); lose heap >= 639",
        "+3*k + 1 for k in 0..20; end heap >= 640; overshoot heap >= 660", "+2, +7; require heap <= 704; end heap = 704",
        "+k^2 for k in 1..20, +1 + it % 7; end heap >= 690", "-k^2 for k in 1..isqrt(it), /2 if it > 0",
        "-k^2 for k in 1..25, -digitsum(it) if odd(it); lose heap <= 3", "-k^2 for k in 1..25, /3 up; end heap <= 9",
    ];
    let conditions = [
        "Vanya wins",
        "L2 or W3",
        "some move (Petya wins and heap % 3 = 0)",
        "every move (W1 or W0)",
        "Vanya might win in 1",
    ];
    let sources = itertools::iproduct!(games, conditions, [1, 130]).map(|(game, condition, low)| {
        format!("heap S; moves {game}; given {low} <= S <= 630; ask count, sum, min S where {condition}; ask count S from S + 9 where Petya wins")
    });
    assert_agrees_with_graph(Method::WinnerTable, sources);
}

#[test]
fn the_sieve_declines_a_game_whose_rules_may_fail() {
    for rules in [
        "+1..3; require 10/(heap - 12) > -20, heap <= 10",
        "+1, +9223372036854775800; require heap <= 10",
        "-1..3; end heap <= 0 or heap * 2 * 10^18 < 0",
    ] {
        let source = format!("heap S; moves {rules}; given S <= 9; ask S where Vanya wins");
        let actual = run_game_with(&source, &force_method(Method::WinnerTable));
        assert!(actual.contains("unsupported-question"), "{source}: {actual}");
    }
}

#[test]
fn winning_counters_agree_with_the_graph() {
    #[rustfmt::skip]
    let ranges = [
        "1..min(a, most)", "1..most", "2..a if k <= most", "1..most if k != 3 and most > 1", "max(1, most)..2*most",
        "1..70 if k != most", "1..a if abs(k - most) > 2 or even(most)",
    ];
    let updates = ["2*k", "k", "k + 1", "3*k - 1", "a/2"];
    let others =
        ["", "lose heap = 0", "end heap <= 4", "moves (a = a/2, most = 3) if most > 4 and a > 0"];
    let sources = itertools::iproduct!(ranges, updates, others).map(|(range, update, other)| {
        format!(
            "heap S; state most = S - 1; moves (a = a-k, most = {update}) for k in {range}\n{other}
            given S <= 90; ask S where Vanya wins; ask (S, position) after move where Petya wins and S < 30"
        )
    });
    assert_agrees_with_graph(Method::WinnerTable, sources);
}

#[test]
fn winning_counters_of_other_shapes_agree_with_the_graph() {
    #[rustfmt::skip]
    let one_heap = [
        "state most = 3; moves (a = a+k, most = 2*k) for k in 1..most; end heap >= 200",
        "state most = 2; moves (a = a+k, most = k+1) for k in 1..most; end heap >= 200; overshoot heap >= 203",
        "state last = 1; moves (a = a+k, last = k) for k in last..last+3; require heap <= 200",
        "moves -1..140; norepeat opponent", "moves -1..70, /2 if it > 0; norepeat opponent; lose heap <= 2",
        "moves +2..75; norepeat opponent; lose heap >= 200", "moves -k for k in 1..it if (it + k*k) % 11 = 3",
    ];
    #[rustfmt::skip]
    let two_heaps = [
        "moves -k*other for k in 1..it/other if other > 0; end min = 0", "moves -1..it; norepeat opponent; end sum <= 3",
        "state most = 2; moves (it = it-k, most = k+1) for k in 1..min(it, most)",
        "moves (it = it-2*k, other = other+k) for k in 1..it; lose sum <= 5",
        "moves (a = a-k, b = b-k*k) for k in 1..a, b-1; end sum <= 2",
    ];
    let one_heap =
        one_heap.map(|rules| format!("heap S; {rules}; given S <= 199; ask S where Vanya wins"));
    let two_heaps = two_heaps.map(|rules| {
        format!("heaps K, S; {rules}; given K <= 30, S <= 24; ask (K, S) where Vanya wins")
    });
    for source in one_heap.into_iter().chain(two_heaps) {
        assert_agrees_with_graph(Method::WinnerTable, std::iter::once(source));
    }
}

#[test]
fn ranks_from_winning_counters_agree_with_the_graph() {
    #[rustfmt::skip]
    let games = [
        "state most = 4; moves (a = a-k, most = 2*k) for k in 1..min(a, most)", "moves -1..70; norepeat opponent",
        "state last = 2; moves (a = a-k, last = k) for k in last..2*last, (a = a/2, last = 1) if odd(a)",
    ];
    let endings = [
        "",
        "lose heap <= 2",
        "end heap <= 9; overshoot heap <= 6",
        "end heap = 5; lose heap <= 3",
    ];
    let conditions = [
        "L0 or W1",
        "L1 or W2",
        "Vanya wins within 3 and not L2",
        "some move (W2 or W0) and not W1",
    ];
    for (game, ending, condition) in itertools::iproduct!(games, endings, conditions) {
        let source = format!(
            "heap S; {game}\n{ending}\ngiven S <= 160; ask count, sum S where {condition}; ask count S where W4"
        );
        assert_agrees_with_graph(Method::WinnerTable, std::iter::once(source));
    }
}

#[test]
fn marks_of_parents_agree_with_the_graph() {
    #[rustfmt::skip]
    let games = [
        "-1..it/2", "-1..other, -7", "-k^2 for k in 1..isqrt(it), (a-1, b-1)", "(a-k, b+k/2) for k in 1..a, b-3",
        "-k for k in it/3+1..it/2 if odd(k + other), /3 if it > 0", "-2*k for k in 1..min; norepeat opponent",
    ];
    let endings =
        ["", "lose min = 0", "end sum <= 9; overshoot sum <= 6", "end a*b = 12; require sum != 20"];
    let conditions = ["Vanya wins and K < S", "L1 or W2", "every move (Vanya wins or a % 5 = 0)"];
    let sources = itertools::iproduct!(games, endings, conditions).map(|(moves, ending, condition)| {
        format!(
            "heaps K, S; moves {moves}\n{ending}\ngiven K <= 70, S <= 33; ask count, sum all 1000*K + S where {condition}"
        )
    });
    assert_agrees_with_graph(Method::WinnerTable, sources);
}

#[test]
fn winning_keys_of_one_heap_agree_with_the_graph() {
    #[rustfmt::skip]
    let games = [
        "moves -k^2 for k in 1..isqrt(it); norepeat opponent", "moves -(k % 9 + 1) for k in 1..it; norepeat opponent",
        "state t = 0; moves (a = a - k^2, t = 1 - t) for k in 1..isqrt(a) if t = 0 or odd(k)",
        "state last = 0; moves (a = a-k, last = 3*k) for k in 1..40 if k + a != last",
        "moves -k for k in divisors(it) if k < it", "moves -1, /k for k in divisors(it + 1) if prime(k); norepeat opponent",
        "state most = 3; moves (a = a-k, most = 2*k) for k in divisors(a) if k <= most",
        "state m = 2; moves (a = a-k, m = 2) for k in 3..min(a, 3) if (m + 1) % k = 0",
    ];
    let endings = ["", "lose heap <= 2", "end heap <= 9; overshoot heap <= 6"];
    let conditions =
        ["Vanya wins", "L0 or W2 or L3", "Vanya might win in 1", "every move (Vanya wins)"];
    let sources =
        itertools::iproduct!(games, endings, conditions).map(|(game, ending, condition)| {
            format!("heap S; {game}\n{ending}\ngiven S <= 300; ask count, sum S where {condition}")
        });
    assert_agrees_with_graph(Method::WinnerTable, sources);
}
