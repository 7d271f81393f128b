//! Builds the parts of a question: what to find, and the claims about who wins.

use itertools::Itertools;

use super::node::{Node, Rule};
use crate::phrases::model::{Claim, Deadline, Modality, QuestionPart, Request, Selector, WinClaim};

pub fn build_question_part(node: &Node) -> Option<QuestionPart> {
    Some(match node.rule() {
        Rule::known => QuestionPart::Known,
        Rule::winner_request => QuestionPart::Request(Request::Winner),
        Rule::first_move_request => QuestionPart::Request(Request::FirstMove),
        Rule::duration_request => QuestionPart::Duration,
        Rule::condition_count => QuestionPart::ConditionCount(node.get_count().unwrap_or(1)),
        Rule::claim => QuestionPart::Claim(build_claim(node)?),
        Rule::answer_format => {
            // `количество` has the same term as `число`, but asks for a count.
            let names_count = node.get_terms().iter().any(|term| term.word.starts_with("кол"));
            (!names_count || node.has_child(Rule::counting)).then_some(())?;
            let is_descending = node
                .filter_children(Rule::order)
                .map(|order| order.text().contains("убывание"))
                .all_equal_value();
            QuestionPart::AnswerFormat {
                selectors: build_selectors(node)?,
                is_ascending: is_descending.ok().map(|is_descending| !is_descending),
            }
        }
        _ => QuestionPart::Request(build_request(node)?),
    })
}

pub fn build_request(node: &Node) -> Option<Request> {
    let selection = node.find_child(Rule::selection)?;
    let mut subjects = Vec::new();
    for child in selection.children() {
        match child.rule() {
            Rule::formula | Rule::tuple => subjects.push(child.to_source()),
            Rule::total_subject => subjects.push("sum".to_owned()),
            Rule::ordinal => subjects.push(('a'..='c').nth(child.to_index()?)?.to_string()),
            _ => {}
        }
    }
    let subject = subjects.into_iter().dedup().at_most_one().ok()?;
    let selectors = build_selectors(&selection)?;
    // `сколько камней в куче` asks for no count, and `количество S, при которых` may ask for one.
    let is_unclear_count = match selection.has_child(Rule::counting) {
        true => selection.text().contains("куча") && !selection.text().contains("значение"),
        false => {
            selectors.is_empty()
                && selection.has_word(&["количество", "число"])
                && node.has_word(&["которых"])
        }
    };
    (!is_unclear_count).then_some(())?;
    let is_ascending =
        |order: Node| !order.text().contains("убывание") && selectors != ["max", "min"];
    selection.filter_children(Rule::order).all(is_ascending).then_some(())?;
    Some(Request::Values { selectors, subject })
}

/// A count without `наименьших` or `наибольших`, as in `два значения`, selects every value.
fn build_selectors(node: &Node) -> Option<Vec<Selector>> {
    let words = node.children().filter_map(|child| match (child.rule(), child.text()) {
        (Rule::extreme, "минимальный") => Some("min"),
        (Rule::extreme, _) => Some("max"),
        (Rule::aggregate, "сумма") => Some("sum"),
        (Rule::aggregate, _) => Some("product"),
        (Rule::counting, _) => Some("count"),
        _ => None,
    });
    let words = words.collect_vec();
    Some(match (&node.list_numbers()?[..], &words[..]) {
        (&[count @ (2..)], ["min"]) => vec![format!("smallest {count}")],
        (&[count @ (2..)], ["max"]) => vec![format!("largest {count}")],
        ([] | [_], []) | ([] | [1], [_]) | ([] | [2], ["min", "max"] | ["max", "min"]) => {
            words.into_iter().map(str::to_owned).collect()
        }
        _ => return None,
    })
}

pub fn build_claim(node: &Node) -> Option<Claim> {
    let node = node.children().next()?;
    let list_players = |node: &Node| {
        (node
            .children()
            .filter(|child| matches!(child.rule(), Rule::player | Rule::numbered_opponent)))
        .map(|player| player.to_player())
        .collect::<Option<Vec<_>>>()
    };
    let players = list_players(&node)?;
    match node.rule() {
        Rule::no_winner => return Some(Claim::Draw),
        // `Петя выигрывает, Ваня не может` is two claims.
        Rule::win_claim if players.len() > 1 => return None,
        // The claim before it may have taken its deadline.
        Rule::inverted_claim if !node.has_child(Rule::deadline) => return None,
        Rule::opponent_choice => {
            return Some(Claim::Choice { chooser: players[0], winner: players[1] });
        }
        _ => {}
    }
    let mut opponents = node.descendants().filter(|inner| inner.rule() == Rule::numbered_opponent);
    opponents
        .all(|opponent| opponent.has_word(&["первого", "второго", "первый", "второй"]))
        .then_some(())?;
    let is_forced = node.rule() == Rule::strategy_claim || node.has_child(Rule::any_play);
    let modality = match (is_forced, node.has_child(Rule::bad_move)) {
        (true, true) => return None,
        (true, false) => Modality::Forced,
        // In the present tense, `после хода Пети` may also mean after any.
        (false, true)
            if node.has_child(Rule::won)
                || node.text().contains("неудачный")
                || node.text().contains("ошиб")
                || node.text().contains("хотя") =>
        {
            Modality::SomePlay
        }
        (false, true) => return None,
        (false, false) if node.has_child(Rule::won) => Modality::Past,
        (false, false) => Modality::Unqualified,
    };
    let circumstances =
        node.children().filter(|child| matches!(child.rule(), Rule::any_play | Rule::bad_move));
    let deadline = match node.filter_children(Rule::deadline).at_most_one().ok()? {
        Some(deadline) => Some(build_deadline(&deadline)?),
        None if modality == Modality::SomePlay => None,
        None => build_implied_deadline(&node)?,
    };
    // What depends on the opponent must be the number of moves, and not the win.
    let has_choice = is_forced || matches!(deadline, Some(Deadline::Within(2..)));
    (has_choice || !node.has_child(Rule::dependence)).then_some(())?;
    node.filter_children(Rule::negation).at_most_one().ok()?;
    // `всегда не выигрывает вторым ходом` denies more than a strategy.
    let mut kinds = node.children().map(|child| child.rule());
    (![Rule::any_play, Rule::negation, Rule::deadline].iter().all(|kind| kinds.contains(kind)))
        .then_some(())?;
    Some(Claim::Win(WinClaim {
        player: players.first().copied(),
        opponents: circumstances
            .map(|child| list_players(&child))
            .collect::<Option<Vec<_>>>()?
            .concat(),
        is_negated: node.has_child(Rule::negation) || node.has_child(Rule::negation_word),
        modality,
        deadline,
    }))
}

/// The deadline of a `claim` that has no `deadline` node. Returns `None` if it is unclear.
fn build_implied_deadline(claim: &Node) -> Option<Option<Deadline>> {
    let mut plays = claim.filter_children(Rule::any_play);
    if claim.has_child(Rule::immediately) {
        // After a move of the opponent, `сразу` may be about any later move.
        return plays.all(|play| play.get_terms().len() == 1).then_some(Some(Deadline::Exactly(1)));
    }
    // `после любого хода Пети Ваня выигрывает` may mean with his reply, or in the end.
    (claim.rule() == Rule::strategy_claim || !plays.any(|play| play.has_word(&["хода", "ходе"])))
        .then_some(None)
}

pub fn build_deadline(node: &Node) -> Option<Deadline> {
    // `выигрывает вторым` names a move, but `выигрывает второй` a player.
    (!node.has_child(Rule::ellipsis) || node.has_word(&["первым", "вторым", "третьим"]))
        .then_some(())?;
    let counts =
        node.children().filter(|child| matches!(child.rule(), Rule::ordinal | Rule::number));
    let counts: Vec<_> = counts.map(|count| count.to_number()).collect::<Option<_>>()?;
    match counts[..] {
        [(..1)] => None,
        [count] if node.has_child(Rule::at_most) => Some(Deadline::Within(count)),
        [count] if node.has_child(Rule::fewer) => {
            (count > 1).then_some(Deadline::Within(count - 1))
        }
        [1] => Some(Deadline::Exactly(1)),
        [count] if node.has_child(Rule::ordinal) || node.has_child(Rule::exactly) => {
            Some(Deadline::Exactly(count))
        }
        [count] => Some(Deadline::Count(count)),
        [first, .., last] if counts.iter().copied().eq((first..=last).take(counts.len())) => {
            Some(if first == 1 { Deadline::Within(last) } else { Deadline::Count(last) })
        }
        _ => None,
    }
}
