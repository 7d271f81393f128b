//! Parses an answer typed by the user: `21, 24`, `21 24`, `28..54`, `(3, 5)`, `Петя` or `нет`.

use crate::base::limits;
use crate::base::outcome::Outcome;
use crate::compile::Program;
use crate::diagnostic::Type;
use crate::expr::NO_WINNER;
use crate::hir::find_player;
use crate::ir::ValueRange;
use crate::syntax::keywords::parse_outcome;
use crate::syntax::{Token, TokenKind, tokenize};

/// The answers that say that no value qualifies.
const EMPTY_ANSWERS: [&str; 3] = ["none", "нет", "таких значений нет"];

/// The tokens around the values that say nothing, and those between the ends of a range.
const DECORATIONS: [&str; 16] = [
    ",",
    ";",
    ":",
    "(",
    ")",
    "{",
    "}",
    "and",
    "и",
    "answer",
    "ответ",
    "from",
    "от",
    "камень",
    "камня",
    "камней",
];
const RANGE_SIGNS: [&str; 6] = ["..", "...", "…", "to", "до", "<="];

impl Program {
    /// The values of `answer_type` in `text`. Returns `None` if it is malformed.
    pub(super) fn parse_answer(&self, text: &str, answer_type: &Type) -> Option<Vec<ValueRange>> {
        let tokens = tokenize(text.trim().trim_end_matches('.'));
        let words = itertools::join(tokens.iter().map(|token| &token.text), " ");
        if *answer_type != Type::Condition && EMPTY_ANSWERS.contains(&words.as_str()) {
            return Some(Vec::new());
        }
        let tokens = remove_decorations(&tokens);
        let (mut rest, mut ranges) = (&tokens[..], Vec::new());
        while !rest.is_empty() || ranges.is_empty() {
            let mut value = Vec::new();
            self.parse_value(&mut rest, answer_type, &mut value)?;
            let mut range = ValueRange::from_value(&value);
            // The dash of `28-54` touches the number before it, and that of `28, -54` does not.
            let end = tokens[tokens.len() - rest.len() - 1].span.end;
            if let [sign, tail @ ..] = rest
                && (sign.is_any(&RANGE_SIGNS) || sign.is("-") && sign.span.start == end)
            {
                rest = tail;
                range.last = parse_number(&mut rest).filter(|&last| last >= range.first)?;
            }
            ranges.push(range);
            (ranges.len() <= limits::ANSWER_ENTRIES).then_some(())?;
        }
        Some(ranges)
    }

    /// Consumes one value of `value_type` from `tokens`, and appends its numbers to `output`.
    fn parse_value(
        &self,
        tokens: &mut &[Token],
        value_type: &Type,
        output: &mut Vec<i64>,
    ) -> Option<()> {
        let number = match value_type {
            Type::Tuple(parts) => {
                return parts.iter().try_for_each(|part| self.parse_value(tokens, part, output));
            }
            Type::Number => parse_number(tokens)?,
            _ => match (value_type, tokens.split_off_first()?.text.as_str()) {
                (Type::Condition, "true" | "yes" | "да" | "верно") => 1,
                (Type::Condition, "false" | "no" | "нет" | "неверно") => 0,
                (Type::Outcome, "ничья") => Outcome::DRAW.0.into(),
                (Type::Outcome, word) => parse_outcome(word)?.0.into(),
                (Type::Winner, "draw" | "ничья") => NO_WINNER,
                (Type::Winner, word)
                    if let Some(player) =
                        ["первый", "второй"].iter().position(|name| *name == word)
                        && self.ir.rules.players.is_none() =>
                {
                    player as i64
                }
                (Type::Winner, word) => find_player(self.ir.rules.players.as_ref(), word)? as i64,
                _ => return None,
            },
        };
        output.push(number);
        Some(())
    }
}

/// `tokens` without the `DECORATIONS` and the unknown, as in `S = 21` and `28 <= S <= 54`.
fn remove_decorations(mut tokens: &[Token]) -> Vec<Token> {
    let mut kept = Vec::new();
    while let [first, rest @ ..] = tokens {
        tokens = match rest {
            [sign, tail @ ..] if first.kind == TokenKind::Word && sign.is("=") => tail,
            [name, sign, tail @ ..]
                if first.is("<=") && name.kind == TokenKind::Word && sign.is("<=") =>
            {
                kept.push(first.clone());
                tail
            }
            _ => {
                let is_kept = !first.is_any(&DECORATIONS) && first.kind != TokenKind::LineBreak;
                kept.extend(is_kept.then(|| first.clone()));
                rest
            }
        };
    }
    kept
}

fn parse_number(tokens: &mut &[Token]) -> Option<i64> {
    let first = tokens.split_off_first()?;
    match first.is("-") {
        true => format!("-{}", tokens.split_off_first()?.text).parse().ok(),
        false => first.text.parse().ok(),
    }
}
