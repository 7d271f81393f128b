//! The class of unbounded ranges that `docs/language.md` specifies is decided under the default limits.

use gamec::{Method, Report};
use itertools::Itertools;

use crate::support::{force_method, get_seeds, run_game, run_with_defaults};

/// Answers are compared with those of the graph solver for the starts up to this one.
const COMPARED_START_COUNT: i64 = 40;

/// Generates a game with one unknown heap and at most nine moves over all heaps.
fn generate_game(rng: &mut fastrand::Rng) -> String {
    let heap_count = rng.usize(1..=3);
    let known_heaps = (1..heap_count).map(|_| format!("{}, ", rng.u32(1..=100))).join("");
    let moves = (0..if heap_count == 3 { 3 } else { 4 }).map(|_| {
        let (addend, factor) = (rng.u32(1..=10), rng.u32(2..=5));
        match rng.u32(0..7) {
            0 => format!("+{addend}"),
            1 => format!("-{addend}"),
            2 => format!("*{factor}"),
            3 => format!("/{factor}"),
            4 => format!("/{factor} up"),
            5 => "*1.5".to_owned(),
            _ => "/1.5".to_owned(),
        }
    });
    let moves = moves.unique().join(", ");
    let threshold = if rng.bool() { rng.u32(5..300) } else { 10_u32.pow(rng.u32(3..=9)) };
    format!(
        "heaps {known_heaps}S; moves {moves}; {} {} {} {threshold}",
        rng.choice(["end", "end", "lose"]).unwrap(),
        rng.choice(["sum", "product", "min", "max"]).unwrap(),
        rng.choice([">=", ">", "<=", "<", "="]).unwrap(),
    )
}

fn collect_small_values(report: &Report) -> Option<Vec<i64>> {
    let values = report.answers[0].values.as_ref()?.iter();
    let values = values.map(|value| value.to_string().parse().unwrap());
    Some(values.take_while(|&value| value <= COMPARED_START_COUNT).collect())
}

#[test]
fn random_games_of_the_stated_class_are_decided() {
    let graph_only = force_method(Method::Graph);
    let mut compared_count = 0;
    for seed in get_seeds(150) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let game = generate_game(&mut rng);
        let conditions = ["W1", "L1", "W2", "L2", "Petya might win in 2", "Vanya might win in 2"];
        let source = format!("{game}; ask S where {}", rng.choice(conditions).unwrap());
        let report = run_with_defaults(&source);
        let Some(values) = collect_small_values(&report) else {
            let mut codes = report.diagnostics.iter().map(|diagnostic| diagnostic.problem.code());
            assert!(codes.any(|code| code == "endless-answer"), "{source}");
            continue;
        };
        let bounded = format!("{source}; given S <= {COMPARED_START_COUNT}");
        let expected = collect_small_values(&gamec::run(&bounded, &graph_only));
        assert_eq!(Some(values), expected, "{source}");
        compared_count += 1;
    }
    assert!(compared_count > 100, "only {compared_count} answers were compared");
}

#[test]
fn a_remainder_of_a_rounded_number_is_decided() {
    let game = "heaps 7, S; moves /3, /3 exact, /2 up, *2; end product = 179";
    let bounded = run_game(&format!("{game}; given S <= 10^6; ask count S where L4"));
    assert_eq!(run_game(&format!("{game}; ask count S where L4")), bounded);
    assert!(!bounded.contains("no answer"), "{bounded}");
}

#[test]
fn might_win_with_three_heaps_is_decided() {
    let game = "heaps 23, 23, S; moves -7, /2 up, /1.5; lose product <= 10^9";
    let question = "ask S where Vanya might win in 2";
    let unbounded = run_with_defaults(&format!("{game}; {question}"));
    let values = unbounded.answers[0].values.as_ref().expect("the open range is decided").iter();
    let values =
        values.map(|value| value.to_string()).take_while(|value| value.as_str() < "1890400");
    let bounded = format!("{game}; given 1890350 <= S < 1890400; {question}");
    let graph_only = force_method(Method::Graph);
    let expected = gamec::run(&bounded, &graph_only).answers.remove(0).values.unwrap();
    assert_eq!(values.collect_vec(), expected.iter().map(|value| value.to_string()).collect_vec());
}
