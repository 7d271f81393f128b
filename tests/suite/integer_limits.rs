//! Ranges at both ends of `i64`, and ranges with more than 2^63 values: an answer is exact or absent.

use fastrand::Rng;
use gamec::{Method, Options, Value};
use itertools::Itertools;

const METHODS: [Option<Method>; 4] =
    [None, Some(Method::Graph), Some(Method::Intervals), Some(Method::Sweep)];

/// The numbers of each answer, or `None` for a question that fails.
fn compute_answers(source: &str, method: Option<Method>) -> Vec<Option<Vec<i128>>> {
    let mut options = Options { method, ..Options::default() };
    (options.limits.work, options.limits.memory) = (20_000_000, 50 << 20);
    let report = gamec::run(source, &options);
    assert!(!report.answers.is_empty(), "{source}\n{:?}", report.diagnostics);
    let to_number =
        |value| if let Value::Number(number) = value { number.into() } else { panic!("{value}") };
    let answers = report.answers.iter().map(|answer| answer.values.as_ref());
    answers.map(|values| Some(values?.iter().map(to_number).collect())).collect()
}

/// `i64::MIN` has no literal.
fn format_number(number: i128) -> String {
    if number < 0 { format!("({} - 1)", number + 1) } else { number.to_string() }
}

#[test]
fn a_game_shifted_to_an_i64_bound_has_shifted_answers() {
    let mut answered_count = 0;
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let (width, margin) = (rng.i128(20..300), [0, 1, 2, 9, 500][rng.usize(..5)]);
        let offset = if rng.bool() {
            i128::from(i64::MAX) - width - margin
        } else {
            i128::from(i64::MIN) + margin
        };
        let (steps, is_growing) = ([1, rng.i64(2..6)], rng.bool());
        let condition = ["W2", "L1", "Vanya wins", "Vanya might win in 1"][rng.usize(..4)];
        let build_game = |offset: i128| {
            let [low, high] = [offset, offset + width].map(format_number);
            let (sign, ending) = match is_growing {
                true => ('+', format!(">= {high} - 6")),
                false => ('-', format!("<= {low} + 6")),
            };
            let moves = steps.iter().map(|step| format!("{sign}{step}")).join(", ");
            format!(
                "numbers S; moves {moves}; end a {ending}; given S in {low}..{high}
                ask S where {condition}; ask min, largest 2 S where {condition}; ask count S where {condition}"
            )
        };
        let (source, unshifted) = (build_game(offset), compute_answers(&build_game(0), None));
        for method in METHODS {
            let answers = compute_answers(&source, method).into_iter().zip(&unshifted);
            for ((answer, unshifted), shift) in answers.zip([offset, offset, 0]) {
                let expected =
                    unshifted.as_ref().unwrap().iter().map(|number| number + shift).collect_vec();
                assert!(answer.is_some() || method.is_some() || margin < 2, "{source}");
                assert!(
                    answer.as_ref().is_none_or(|numbers| *numbers == expected),
                    "{method:?}: {answer:?}\n{source}"
                );
                answered_count += usize::from(answer.is_some());
            }
        }
    }
    assert!(answered_count > 600, "only {answered_count} answers");
}

#[test]
fn a_range_of_over_2_pow_63_values_keeps_both_bounds() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut generate_bound =
            || i128::from(i64::MAX) - rng.i128(10..1 << rng.clone().u32(5..62));
        let (low, high) = (-generate_bound(), generate_bound());
        let (modulus, is_growing) = (rng.i128(3..9), rng.bool());
        // With steps of 1 and 2, the starts 3 away from the ending are L1.
        let (rules, l1_start) = match is_growing {
            true => (format!("+1, +2; end a > {high}; given S >= {low}"), high - 2),
            false => (format!("-1, -2; end a < {low}; given S in {low}..{high}"), low + 2),
        };
        let source = format!(
            "numbers S; moves {rules}; ask S where L1; ask count S where W1; ask min, max S where not over
            ask count S where not over and S % {modulus} = 0; ask count S where not over
            ask count S where Vanya wins; ask min, max S where Petya wins or Vanya wins"
        );
        let (length, multiple_count) =
            (high - low + 1, high.div_euclid(modulus) - (low - 1).div_euclid(modulus));
        let expected = [
            vec![l1_start],
            vec![2],
            vec![low, high],
            vec![multiple_count],
            vec![length],
            vec![length / 3],
            vec![low, high],
        ];
        for method in METHODS {
            for (index, (answer, expected)) in
                compute_answers(&source, method).iter().zip(&expected).enumerate()
            {
                assert!(answer.is_some() || method.is_some() || index > 3, "{index}\n{source}");
                assert!(
                    answer.as_ref().is_none_or(|numbers| numbers == expected),
                    "{method:?} {index}: {answer:?}\n{source}"
                );
            }
        }
    }
}
