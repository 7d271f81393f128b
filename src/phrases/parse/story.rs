//! Reads a title or a story, which stands before the rules.

use super::node::{Rule, parse_terms};
use super::rules::build_rules;
use crate::phrases::lexicon::find_term;
use crate::phrases::model::{Clause, Phrase, Rule as GameRule};
use crate::phrases::sentence::Sentence;

/// The terms of the lexicon that state no rule by themselves.
#[rustfmt::skip]
const STORY_TERMS: [&str; 18] = [
    "игра", "игрок", "в", "из", "с", "он", "этот", "свой", "который", "чтобы", "описать", "куча", "число", "сумма", "очередь",
    "изменить", "выигрышный", "стратегия",
];

/// The clauses of `sentence` as a title or a story; `None` if it has a word that a rule may need.
pub fn parse_story(sentence: &Sentence) -> Option<Vec<Phrase<Clause>>> {
    parse_terms(Rule::story, &sentence.terms, |root| {
        let mut words = root.filter_children(Rule::story_word).map(|word| word.text());
        words.all(|word| find_term(word).is_none() || STORY_TERMS.contains(&word)).then_some(())?;
        // With no names, it is a title such as `Теория игр: уменьшение кучи`.
        let is_title = ["игра", "стратегия"].iter().any(|term| sentence.contains_phrase(term))
            && root
                .filter_children(Rule::story_move)
                .all(|action| action.get_terms()[0].word.ends_with("ние"));
        (is_title || root.has_child(Rule::name)).then_some(())?;
        let mut rules = root
            .find_child(Rule::first_player)
            .map_or(Some(Vec::new()), |node| build_rules(&node))?;
        rules.extend(root.has_child(Rule::story_move).then_some(GameRule::AnnouncedMoves));
        Some(rules.into_iter().map(|rule| root.to_phrase(Clause::Rule(rule))).collect())
    })
}
