//! The library's Russian text.

mod actions;
mod description;
mod exam_phrases;
mod export;
mod glossary;
mod grundy;
mod names;
mod problems;
mod sentences;
mod solution;
mod sums;

pub(in crate::render) use description::Formatter;
pub(in crate::render) use export::format_note;
pub(in crate::render) use glossary::get_definition;
pub(in crate::render) use problems::format_problem;

use super::Phrases;
use crate::base::outcome::Outcome;
use crate::base::players::RUSSIAN_PLAYERS as PLAYERS;
use crate::diagnostic::UnsupportedReason;
use crate::query::{SolverSelection, Value};
pub use exam_phrases::EXAM_PHRASES;

pub(in crate::render) const PHRASES: Phrases = Phrases {
    error: "ошибка",
    warning: "предупреждение",
    certain_fix: "напишите:",
    likely_fix: "возможно, нужно:",
    alternative_fix: "или:",
    import_title: "Перевести условие в запись игры",
    no_answer: "нет ответа",
    number_sign: "№",
    none: "таких значений нет",
};

/// The players, with the names that the file gives them, if any.
#[derive(Clone, Copy)]
pub(in crate::render) struct Players<'a>(pub Option<&'a [String; 2]>);

impl<'a> Players<'a> {
    fn get_name(self, player: usize) -> &'a str {
        // `Problem::PlayerWithoutMoves` is public, so `player` may be any number.
        self.0.map_or(PLAYERS[player % 2], |names| &names[player % 2])
    }

    /// A player in the genitive.
    fn format_genitive(self, player: usize) -> String {
        names::decline_to_genitive(self.get_name(player))
    }
}

pub(in crate::render) fn format_value(value: &Value) -> String {
    match value {
        Value::Condition(truth) => if *truth { "да" } else { "нет" }.to_owned(),
        Value::Outcome(Outcome::DRAW) => "ничья".to_owned(),
        Value::Player(player, None) => PLAYERS[player % 2].to_owned(),
        _ => value.to_string(),
    }
}

/// A number with its noun, in the forms that go with 1, 2 and 5.
fn format_count(
    count: impl TryInto<u64> + std::fmt::Display + Copy,
    [one, few, many]: [&str; 3],
) -> String {
    let noun = match count.try_into().map(|count: u64| (count % 100, count % 10)) {
        Ok((11..=14, _)) => many,
        Ok((_, 1)) => one,
        Ok((_, 2..=4)) => few,
        _ => many,
    };
    format!("{count} {noun}")
}

#[rustfmt::skip]
pub(in crate::render) fn format_selection(selection: SolverSelection) -> String {
    let (method, reason) = match selection {
        SolverSelection::NoSolver => ("без решателя", "по оценкам не подходит ни одна начальная позиция"),
        SolverSelection::Intervals => ("интервалы", "вопрос касается лишь нескольких ходов"),
        SolverSelection::RowSweep => ("таблица по строкам", "позиции лежат плотно и все ходы ведут в одну сторону"),
        SolverSelection::PeriodicSweep => ("таблица с пропуском повторов", "она состоит из одной периодической строки"),
        SolverSelection::Grundy { is_sum: true } => ("теорема Шпрага — Гранди", "игра распадается на независимые конечные игры"),
        SolverSelection::Grundy { is_sum: false } => ("числа Гранди", "игра конечна и число ходов считать не нужно"),
        SolverSelection::GrundyPeriod => ("один период чисел Гранди", "доказано, что дальше они повторяются"),
        SolverSelection::Retrograde => ("ретроанализ по таблице", "позиции плотно заполняют таблицу, но их нельзя упорядочить"),
        SolverSelection::Sieve => ("решето", "ходы забирают одни и те же количества из любой кучи"),
        SolverSelection::WinningCounters => ("таблица выигрывающих ходов", "диапазон ходов велик"),
        SolverSelection::WinnerSearch => ("перебор до первого выигрывающего хода", "нужен только победитель"),
        SolverSelection::Graph(unsupported_reason) => ("граф", match unsupported_reason {
            None => "позиций нужно немного или они уже разобраны",
            Some(UnsupportedReason::Question) => "таблицы лучших ходов для этого вопроса мало",
            Some(UnsupportedReason::Unbounded) => "не найдена граница для куч",
            Some(UnsupportedReason::NoOrder) => "ходы ведут в разные стороны",
            Some(UnsupportedReason::Irregular) => "в правиле возможна ошибка либо ходов и их историй слишком много для таблицы",
        }),
    };
    format!("{method}, потому что {reason}")
}
