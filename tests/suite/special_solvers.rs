//! The solvers that serve one class of games, against the graph solver on seeded games of that class.

use fastrand::Rng;
use gamec::Method;
use itertools::Itertools;

use crate::support::{assert_agrees_with_graph, force_method, run_game, run_game_with};

#[test]
fn retrograde_analysis_of_a_table_agrees_with_the_graph() {
    #[rustfmt::skip]
    let moves = [
        "+1", "+4", "-1", "-3", "*2", "*3", "/2 up", "(+2, -1)", "(a/2, b+3) if even(b)", "-2 if it > other",
        "a+5 if b > 3", "pass if a = 7", "it = 2 if it > 9", "+1..3", "+7 limit 1",
    ];
    #[rustfmt::skip]
    let endings = [
        "end sum >= 25", "require max <= 14; end sum = 17", "require sum <= 20; lose max = 12",
        "end sum >= 21; overshoot sum >= 26", "lose max >= 13; end min = 0", "require max <= 11",
        "end max >= 15; require a != b",
    ];
    let histories = ["", "", "", "norepeat opponent", "moves Petya: -2"];
    let mut rng = Rng::with_seed(1);
    let sources = (0..300).map(|_| {
        let (count, ending, history) = (rng.usize(2..5), rng.choice(endings).unwrap(), rng.choice(histories).unwrap());
        format!(
            "heaps K, S; moves {}; {ending}\n{history}\ngiven 0 <= K <= 16, 0 <= S <= 16
            ask (K, S, {}); ask (K, S) where Vanya wins and K <= S; ask count (K, S) where draw or W2
            ask max, sum all K + 2*S where L1; ask S from (4, S+1) where some move (L2)",
            rng.choose_multiple(moves, count).join(", "),
            rng.choice(["outcome", "winner"]).unwrap()
        )
    });
    assert_agrees_with_graph(Method::Retrograde, sources);
}

#[test]
fn retrograde_analysis_of_rows_of_several_words_agrees_with_the_graph() {
    #[rustfmt::skip]
    let moves = [
        "+1", "+4", "-1", "-3", "+70", "-64", "*2", "*3", "/2", "/3 up", "it = it*3/2 + 1", "-1 if it % 3 = 2",
        "it = 130 - it", "-digitsum(it)", "+2 if sum % 5 = 0",
    ];
    let starts = [
        "heap S; given S <= 130",
        "heaps K, S; given K <= 9, S <= 130",
        "heaps S, K; given K <= 20, S <= 90",
        "state z = 0; heap S; given S <= 130; moves (z = 1 - z, a = a - 2)",
    ];
    #[rustfmt::skip]
    let endings = [
        "end sum >= 140", "require max <= 135; end sum = 66", "require sum <= 150; lose max = 128",
        "end sum >= 133; overshoot sum >= 170",
    ];
    #[rustfmt::skip]
    let conditions = [
        "W1", "L2", "W9", "some move (W1)", "some move (W0 or L0) and not W1", "every move (Petya wins)",
        "some move (draw) and not every move (W2 or L1 or draw)", "Vanya might win within 1 and Petya wins",
    ];
    let mut rng = Rng::with_seed(2);
    let sources = (0..120).map(|_| {
        let (count, start, ending) =
            (rng.usize(2..5), rng.choice(starts).unwrap(), rng.choice(endings).unwrap());
        let subject = if start.contains('K') { "1000*K + S" } else { "S" };
        format!(
            "{start}; moves {}; {ending}
            ask count, sum all {subject} where Vanya wins; ask count, sum all {subject} where draw
            ask count, sum all {subject} where {}",
            rng.choose_multiple(moves, count).join(", "),
            rng.choice(conditions).unwrap()
        )
    });
    assert_agrees_with_graph(Method::Retrograde, sources);
}

#[test]
fn retrograde_analysis_of_moves_that_mix_the_heaps_agrees_with_the_graph() {
    let mixing = [
        "+other",
        "-other if other > 0",
        "(b, a + 1)",
        "a + b % 3",
        "it = (it + other)/2 + 1 if odd(it)",
        "+gcd(it, other + 1)",
    ];
    let others = ["-1, +2", "-3, *2", "+1, /2 exact", "+1; norepeat opponent"];
    let endings = [
        "end sum >= 75",
        "require max <= 70; end sum = 40",
        "lose max >= 68",
        "end sum >= 70; overshoot sum >= 90",
    ];
    let sources = itertools::iproduct!(mixing, others, endings).map(|(mixing, other, ending)| {
        format!(
            "heaps K, S; moves {mixing}, {other}; {ending}; given K <= 66, S <= 66
            ask count, sum all 1000*K + S where Vanya wins; ask count, sum all 1000*K + S where draw or W2
            ask count, sum all 1000*K + S where some move (W1 or L0) and not every move (Petya wins)"
        )
    });
    assert_agrees_with_graph(Method::Retrograde, sources);
}

#[test]
fn retrograde_analysis_of_long_ranges_agrees_with_the_graph() {
    #[rustfmt::skip]
    let games = [
        "heap S; moves +k^2 for k in 1..40, -7; require heap <= 900; end heap = 900; given S < 900",
        "heap S; moves +1..it/4, -3; end heap >= 200; overshoot heap >= 220",
        "heap S; moves -k for k in 2..50 if it % k = 1, +5; require heap <= 300; lose heap <= 4; given S <= 300",
        "heaps 3, S; moves +1..other, -2; end sum >= 45",
    ];
    let sources = games.into_iter().cartesian_product([
        "Petya wins",
        "L2 or draw",
        "some move (W1 and odd(sum))",
    ]);
    let sources =
        sources.map(|(game, condition)| format!("{game}; ask count, sum S where {condition}"));
    assert_agrees_with_graph(Method::Retrograde, sources);
}

#[test]
fn retrograde_analysis_keeps_the_winner_past_the_ranks_that_it_stores() {
    let source = "heap S; moves -1, -2, +1 if it = 30001; given S <= 60000; ask count, max S where Vanya wins";
    assert_agrees_with_graph(Method::Retrograde, [source.to_owned()].into_iter());
}

#[test]
fn the_sweep_of_long_rows_with_nonlinear_moves_agrees_with_the_graph() {
    #[rustfmt::skip]
    let moves = [
        "-digitsum(it)", "-isqrt(it)", "-(it % 100 + 1)", "-(it % 150 + 40) if odd(it)", "-(it*it % 301 + 1)",
        "-(it % 7 + 2)", "-3 if it % 5 < 2", "-gcd(it, 360)", "-gcd(it, it/7 + 5)", "-2 if prime(it)", "-4 if prime(2*it + 1)", "-70", "-500", "-1", "-33", "/3", "it = it/2 - it % 20",
    ];
    let starts = [
        "heap S; given S <= 3000",
        "heaps 3, S; given S <= 900",
        "heap S; given S <= 900; norepeat opponent",
    ];
    let mut rng = Rng::with_seed(3);
    let sources = (0..60).map(|_| {
        let (count, start) = (rng.usize(2..4), rng.choice(starts).unwrap());
        format!(
            "{start}; moves {}; end sum <= 10; ask count, sum S where Vanya wins; ask count, sum S where {}",
            rng.choose_multiple(moves, count).join(", "),
            rng.choice(["L9", "W20", "L130"]).unwrap()
        )
    });
    assert_agrees_with_graph(Method::Sweep, sources);
}

#[test]
fn the_sweep_of_children_in_many_rows_agrees_with_the_graph() {
    let growing = ["+other", "+2*other", "+other/2 if other > 1", "+other % 7 + 1"];
    let growing = growing.map(|rule| format!("+2, {rule}; end sum >= 170"));
    let passing =
        ["/2 if it > 0", "/3 up if it > 1", "it = it*2/3 if it > 0", "/2 exact if it > 0"];
    let passing =
        passing.map(|rule| format!("(it = it-3, other = other+1), {rule}; given K + S <= 170"));
    let others =
        ["(it = it+3, other = other-1) if other > 1, *2; end sum >= 150; norepeat own".to_owned()];
    let sources = itertools::chain!(growing, passing, others).map(|rules| {
        format!(
            "heaps K, S; moves {rules}; ask count, sum all 1000*K + S where Vanya wins
            ask count, sum all 1000*K + S where W3 or some move (Petya wins and a % 3 = 1)"
        )
    });
    assert_agrees_with_graph(Method::Sweep, sources);
}

#[test]
fn the_sweep_of_shifted_ranges_and_of_extrema_agrees_with_the_graph() {
    #[rustfmt::skip]
    let moves = [
        "(a-k, b-k-1) for k in 1..a", "(a-k-2, b/2) for k in 1..a/2", "(a-2*k-1, b-3) for k in 0..min(a, b)", "(a-k+1, b-1) for k in 1..a",
        "(a-k, b-j) for k in 1..a for j in k..k+1", "(a-j-1, b-k) for j in 0..2 for k in j..b",
        "-min if min > 0", "-abs(a - b) if a != b", "it = max(it - 5, it/2) if it > 0", "(a = min(a, b) - 1, b = max(a, b) - 3)",
    ];
    let endings = ["", "end sum <= 4", "lose min = 0", "norepeat opponent"];
    let sources = moves.into_iter().cartesian_product(endings).map(|(rule, ending)| {
        format!(
            "heaps K, S; moves -2, {rule}\n{ending}\ngiven K <= 45, S <= 40; ask count, sum all 1000*K + S where Vanya wins
            ask count, sum all 1000*K + S where W3 or some move (Petya wins and a % 3 = 1)"
        )
    });
    assert_agrees_with_graph(Method::Sweep, sources);
}

#[test]
fn the_sweep_of_multiples_of_another_heap_agrees_with_the_graph() {
    #[rustfmt::skip]
    let moves = [
        "-k*other for k in 1..it/other if other > 0", "-k*other for k in 2..it/other if other > 0, -1",
        "-k*other for k in 1..(it - 1)/other if other > 1", "-k*(other + 1) for k in 1..it/(other + 1)",
        "-k*other for k in 1..it/max(other, 1) if other > 0 and odd(sum), -2", "(a - k*b, b) for k in 1..a/(b + 3) if b > 0",
        "(a - k*b, b - 1) for k in 1..a/b if b > 0", "-k*other for k in 1..it/other if other > 0, -1..it",
    ];
    let endings = ["", "end min = 0", "lose min = 0", "end sum <= 7", "require sum != 11"];
    let sources = moves.into_iter().cartesian_product(endings).map(|(rule, ending)| {
        format!(
            "heaps K, S; moves {rule}\n{ending}\ngiven K <= 70, S <= 40; ask count, sum all 1000*K + S where Vanya wins
            ask count, sum all 1000*K + S where W3 or L2"
        )
    });
    assert_agrees_with_graph(Method::Sweep, sources);
}

#[test]
fn the_sweep_of_a_state_that_counts_the_moves_agrees_with_the_graph() {
    #[rustfmt::skip]
    let games = [
        "(a = a-k, t = t+1) for k in 1..min(a, t)", "(a = a-t, t = t+1), (a = a-2, t = t+1); lose heap <= 3",
        "(a = a+k, t = t+1) for k in 1..t; end heap >= 90", "(a = a+1, t = t+2), (a = 2*a + t, t = t); end heap >= 200",
        "(a = a-1, t = t-1), (a = a-4, t = t-2) if t % 3 = 0", "(a = a-3, t = t+1) if a > t, (a = a-1, t = t+1)",
    ];
    let sources =
        games.into_iter().cartesian_product(["Vanya wins", "L2 or every move (W2 and odd(t))"]);
    let sources = sources.map(|(game, condition)| {
        format!("heap S; state t = 1; moves {game}; given S <= 80; ask S where {condition}")
    });
    assert_agrees_with_graph(Method::Sweep, sources);
}

#[test]
fn the_sweep_of_remainders_of_large_products_agrees_with_the_graph() {
    let amounts =
        ["it * it % 19", "(it^3 - 7*it) % 23", "(5 - it * it) % 41", "it * it % 50021 % 30"];
    let sources = amounts.map(|amount| {
        format!(
            "heap S; moves -({amount} + 1), -6; given S <= 60000; ask count, sum S where Vanya wins"
        )
    });
    assert_agrees_with_graph(Method::Sweep, sources.into_iter());
}

#[test]
fn the_sweep_of_long_chains_of_guarded_moves_agrees_with_the_graph() {
    let moves =
        ["-d for d in digits(it) if d > 0", "-1 if it % 9 > 0, -2 if it % 5 > 0, -7 if odd(it)"];
    let others = ["/3", "/2 exact", "-500 if it % 1000 = 0"];
    let sources = moves.into_iter().cartesian_product(others).map(|(near, far)| {
        format!(
            "heaps 0, S; moves {near}, {far}; end sum <= 10; given S <= 30000
            ask count, sum S where Vanya wins; ask count, sum S where L0 or W3"
        )
    });
    assert_agrees_with_graph(Method::Sweep, sources);
}

#[test]
fn the_search_with_cutoffs_agrees_with_the_graph() {
    let moves = ["-1", "-1..it", "/2 if it > 0", "a-2", "(a-1, b+1, c-1)", "-min if min > 0"];
    let endings = ["", "lose sum = 0", "end sum <= 4", "end min = 0; lose max = 2", "norepeat own"];
    let sources = moves.into_iter().array_combinations().cartesian_product(endings).map(|([first, second], ending)| {
        format!("heaps X, Y, Z; moves {first}, {second}\n{ending}\ngiven max(X, Y, Z) <= 5; ask (X, Y, Z, winner)")
    });
    assert_agrees_with_graph(Method::WinnerSearch, sources);
}

#[test]
fn branch_and_bound_finds_the_extremes_of_the_whole_table() {
    let rules = [
        "+1, *2; end sum >= 30000",
        "+3, *3; lose max >= 20000",
        "+1..3, *2 if it < other; end sum >= 25000",
    ];
    for (rules, class) in rules.into_iter().cartesian_product(["L1", "W2"]) {
        let game = format!(
            "heaps K, S; moves {rules}; given K >= 4000, S >= 4000, K <= 15000, S <= 15000"
        );
        let source =
            format!("{game}; ask smallest 2 K + S where {class}; ask max 2*K - S where {class}");
        let expected = run_game_with(&source, &force_method(Method::Sweep));
        assert_eq!(run_game(&source), expected, "{source}");
    }
}

#[test]
fn large_questions_are_answered_within_a_small_budget() {
    let mut options = gamec::Options::default();
    options.limits.work = 400_000_000;
    #[rustfmt::skip]
    let cases = [
        ("heap S; moves -digitsum(it), -1; end heap <= 0; ask S where L2", "12"),
        ("heap S; moves -1..it/2; end heap <= 10; ask S where L2", "43"),
        ("heaps K, S; moves +1, *2; end sum >= 10^6; ask min K+S where L1", "500000"),
        ("heaps 100000, 3; moves -k*other for k in 1..it/other; end min = 0; ask winner", "Petya"),
        ("heaps K, S; moves -k*other for k in 1..it/other; end min = 0; given K <= 2000, S <= 2000; ask count (K, S) where Vanya wins and K = 2000", "763"),
        ("heap S; moves -1..isqrt(it); given S <= 10^7; ask count S where Vanya wins", "6311"),
        ("heap 10^9; moves -k for k in it/2+1..it/2+3; ask winner", "Vanya"),
        ("heap 10^9; state m = 1000; moves -1, -2, (a = a-3, m = 0) if m > 0; ask winner", "Vanya"),
        ("heaps 1, 2, 3, 4, 5, 6, 7, 8, 9; moves -1..it; lose sum = 0; ask winner", "Petya"),
        ("heap S; moves -k for k in 1..it if prime(k + 1); given S <= 10^5; ask count S where Vanya wins", "91"),
        ("heap S; moves -k for k in 1..it-1 if it % k = 0; given 2 <= S <= 20000; ask count S where Vanya wins", "9999"),
        ("heap S; moves -1..100; norepeat opponent; given S <= 10^5; ask count S where Vanya wins", "990"),
        ("heap S; moves -k for k in divisors(it) if k < it; given 1 <= S <= 500000; ask count S where Vanya wins", "250000"),
        ("heap S; state t = 0; moves (a = a - k^2, t = 1 - t) for k in 1..isqrt(a); given S <= 10^6; ask count S where Vanya wins", "13951"),
        ("heap 20000; state most = 19999; moves (a = a-k, most = 2*k) for k in 1..min(a, most); ask min heap after move where Petya wins", "17711"),
        ("heap S; state m = S - 1; moves (a = a-k, m = min(2*k, 100)) for k in 1..min(a, m); given 2 <= S <= 10^5; ask count S where Vanya wins", "10"),
        ("heap 10^7; moves -k for k in 1..100 if k % 30 = 1; norepeat opponent; ask winner", "Vanya"),
        ("heap 10^7; state t = 1; moves (a = a-k, t = k) for k in 1..t+1 if k <= 3; ask winner", "Vanya"),
    ];
    for (source, expected) in cases {
        assert_eq!(run_game_with(source, &options), format!("1: {expected}"), "{source}");
    }
}
