//! Diagnostics for expressions of the wrong type.

use super::suggest_comment;
use crate::base::outcome::EndingKind;
use crate::check::symbols::SymbolTable;
use crate::diagnostic::{Diagnostic, Fix, Problem, Type};
use crate::expr::{Comparison, Operator};
use crate::syntax::Direction;
use crate::syntax::ast::{self, ExprKind};

/// The diagnostic for `expr`, which has the type `found` where `expected` is needed.
pub fn diagnose_wrong_type(
    symbols: &SymbolTable,
    expr: &ast::Expr,
    expected: &Type,
    found: Type,
) -> Diagnostic {
    // `where L1 // 19` divides a condition.
    let following = symbols.source[expr.span.end..].trim_start();
    if following.starts_with("//")
        && let Some(comment) = suggest_comment(symbols, symbols.source.len() - following.len() + 2)
    {
        return comment;
    }
    let suffixes: &[&str] = match (expected, &found, &expr.kind) {
        (Type::Condition, Type::Winner, ExprKind::Name(name)) if name.key != "winner" => &[" wins"],
        (Type::Number, Type::Winner, _)
            if symbols.source[..expr.span.start].trim_end().ends_with("moves") =>
        {
            &[":"]
        }
        (Type::Condition, _, ExprKind::Binary { operator: Operator::Remainder, .. }) => {
            &[" != 0", " = 0"]
        }
        _ => &[],
    };
    let mut fixes = suffixes.iter().map(|&suffix| Fix::uncertain(expr.span.empty_at_end(), suffix));
    let diagnostic = Problem::WrongType { wanted: expected.clone(), found }.at(expr.span);
    diagnostic.with_fix(fixes.next()).with_alternative(fixes.next())
}

/// The diagnostic for `end 62`, where `threshold` stands in place of the condition.
pub fn diagnose_bare_threshold(
    symbols: &SymbolTable,
    kind: EndingKind,
    threshold: &ast::Expr,
) -> Diagnostic {
    let comparison = match (Direction::infer(symbols.statements), kind) {
        (Some(Direction::Shrinking), EndingKind::Overshoot) => Comparison::Less,
        (Some(Direction::Shrinking), _) => Comparison::AtMost,
        (_, EndingKind::Overshoot) => Comparison::Greater,
        _ => Comparison::AtLeast,
    };
    let fix = Fix::uncertain(
        threshold.span.empty_at_start(),
        format!("{} {comparison} ", symbols.get_total_name()),
    );
    let problem = Problem::WrongType { wanted: Type::Condition, found: Type::Number };
    problem.at(threshold.span).with_fix(fix)
}

/// The diagnostic for `operands[index]` of `and` or `or`, which has the type `found` and is no
/// condition. Speech leaves out what repeats: "in 1 or 2", "S = 1 or 2", "a or b >= 10".
pub fn diagnose_wrong_operand(
    symbols: &SymbolTable,
    operands: &[ast::Expr],
    index: usize,
    found: Type,
) -> Diagnostic {
    let operand = &operands[index];
    let is_compound = |operand: &&ast::Expr| !operand.is_literal() && operand.name().is_none();
    let previous =
        operands[..index].iter().rfind(is_compound).map(|operand| (&operand.kind, operand.span));
    let next =
        operands[index + 1..].iter().find(is_compound).map(|operand| (&operand.kind, operand.span));
    let fix = match (previous, next) {
        _ if found != Type::Number => None,
        (Some((ExprKind::Wins { bound: Some(bound), .. }, _)), _) => {
            let later = operands.iter().skip_while(|operand| operand.span.end <= bound.span.end);
            let counts: Vec<_> = later.take_while(|operand| operand.is_literal()).collect();
            let span = bound.span.join(counts.last().unwrap_or(&operand).span);
            // Only `in 1 or 2 or …` is the same as `within`.
            let is_prefix = std::iter::once(&bound.moves)
                .chain(counts.iter().copied())
                .zip(1..)
                .all(|(count, number)| matches!(count.kind, ExprKind::Number(it) if it == number));
            let fix = (is_prefix && !counts.is_empty())
                .then(|| Fix::uncertain(span, format!("within {}", counts.len() + 1)));
            return Problem::SeveralCounts.at(span).with_fix(fix);
        }
        (Some((ExprKind::Compare(_, links), span)), _)
            if operand.is_literal() && links.len() == 1 =>
        {
            let prefix = &symbols.source[span.start..links[0].1.span.start];
            Some(Fix::uncertain(operand.span.empty_at_start(), prefix))
        }
        (_, Some((ExprKind::Compare(first, _), span))) if operand.name().is_some() => Some(
            Fix::uncertain(operand.span.empty_at_end(), &symbols.source[first.span.end..span.end]),
        ),
        _ => None,
    };
    match fix {
        Some(fix) => {
            Problem::WrongType { wanted: Type::Condition, found }.at(operand.span).with_fix(fix)
        }
        None => diagnose_wrong_type(symbols, operand, &Type::Condition, found),
    }
}
