//! Finds a statement's own words for a heap and for the objects in it.

use itertools::Itertools;

use super::lexicon::{FILLER, find_term};
use super::tokens::{Kind, Token};

const HEAP_TERM: &str = "куча";
/// The term of the prepositional plural, which names all heaps together.
const ALL_HEAPS_TERM: &str = "кучах";
/// The stems of the words that may stand for `куча`.
#[rustfmt::skip]
const CONTAINER_STEMS: [&str; 13] = [
    "стопк", "горк", "груд", "корзин", "коробк", "ящик", "банк", "шкатулк", "мешк", "сундук", "ваз", "копилк", "тарелк",
];
/// The endings of the genitive and the instrumental plural, which no verb or adverb has.
const PLURAL_ENDINGS: [&str; 5] = ["ов", "ев", "ей", "ами", "ями"];
const GENITIVE_PLURAL_ENDINGS: [&str; 6] = ["ов", "ев", "ей", "ок", "ек", ""];
const CASE_ENDINGS: [&str; 13] =
    ["", "а", "я", "у", "ы", "и", "е", "о", "ь", "ю", "ой", "ам", "ах"];

/// The stems of the nouns that one statement uses and the lexicon lacks.
pub struct Nouns {
    container_stem: Option<String>,
    object_stem: Option<String>,
}

impl Nouns {
    pub fn from_tokens(tokens: &[Token]) -> Self {
        let mut nouns = Self { container_stem: find_container_stem(tokens), object_stem: None };
        nouns.object_stem =
            find_counted_stem(tokens).or_else(|| nouns.find_introduced_stem(tokens));
        nouns
    }

    /// The stem of the objects that end the sentence which introduces the heap: `лежит куча каштанов.`
    fn find_introduced_stem(&self, tokens: &[Token]) -> Option<String> {
        let heap_index = tokens
            .iter()
            .position(|token| is_heap(self.find_term(&token.text).or(find_term(&token.text))))?;
        let (word, stop) =
            tokens[heap_index + 1..].iter().skip_while(|token| token.text == "с").next_tuple()?;
        find_noun_stem(word, &PLURAL_ENDINGS).filter(|_| stop.text == ".")
    }

    /// Whether `tokens` start with `на` for `в`, as in `на первой тарелке` or `на одну из тарелок`.
    pub fn is_on_container(&self, tokens: &[Token]) -> bool {
        let is_container = |token: &Token| {
            self.container_stem.as_ref().is_some_and(|stem| is_form_of(&token.text, stem))
        };
        let has_term = |token: &Token, terms: &[&str]| {
            token.kind == Kind::Word
                && find_term(&token.text).is_some_and(|term| terms.contains(&term))
        };
        match tokens {
            [preposition, ..] if preposition.text != "на" => false,
            [_, noun, ..] if is_container(noun) => true,
            [_, ordinal, ..]
                if self.container_stem.is_some() && has_term(ordinal, &["1й", "2й", "3й"]) =>
            {
                true
            }
            [_, _, noun, ..] if is_container(noun) => noun.text.ends_with("ах"),
            [_, pronoun, link, noun, ..] => {
                has_term(pronoun, &["1", "любой"]) && link.text == "из" && is_container(noun)
            }
            _ => false,
        }
    }

    /// The term of `word`, if it is a form of one of the nouns.
    pub fn find_term(&self, word: &str) -> Option<&'static str> {
        if self.container_stem.as_ref().is_some_and(|stem| is_form_of(word, stem)) {
            return Some(if word.ends_with("ах") { ALL_HEAPS_TERM } else { HEAP_TERM });
        }
        self.object_stem.as_ref().filter(|stem| is_form_of(word, stem)).map(|_| FILLER)
    }
}

fn is_heap(term: Option<&str>) -> bool {
    matches!(term, Some(HEAP_TERM | ALL_HEAPS_TERM))
}

/// The stem of the container that stands for a heap. `tokens` must name no heap and no other container.
fn find_container_stem(tokens: &[Token]) -> Option<String> {
    (!tokens.iter().any(|token| is_heap(find_term(&token.text)))).then_some(())?;
    let is_used = |stem: &&str| tokens.iter().any(|token| is_form_of(&token.text, stem));
    let listed = CONTAINER_STEMS.into_iter().filter(is_used).at_most_one().ok()?;
    let stem = listed.map(str::to_owned).or_else(|| find_location_stem(tokens))?;
    // Objects on the table that are mentioned later are not those in the container.
    let mut later = tokens.iter().skip_while(|token| !is_form_of(&token.text, &stem));
    (!later.any(|token| is_form_of(&token.text, "стол"))).then_some(stem)
}

/// The stem of the objects in `S каштанов`, if a numeral counts them too. Before other objects or beside
/// stones, a word such as `десятков` is a unit.
fn find_counted_stem(tokens: &[Token]) -> Option<String> {
    (!tokens.iter().any(|token| token.text.starts_with("кам"))).then_some(())?;
    let stem = tokens.array_windows().find_map(|[count, word, next]| {
        let is_unknown = count.kind == Kind::Value && ["S", "N"].contains(&&*count.text);
        (is_unknown && find_term(&next.text) != Some(FILLER))
            .then(|| find_noun_stem(word, &GENITIVE_PLURAL_ENDINGS))?
    })?;
    let is_numeral =
        |token: &Token| find_term(&token.text).unwrap_or(&token.text).parse::<u32>().is_ok();
    tokens
        .array_windows()
        .any(|[count, word]| is_numeral(count) && is_form_of(&word.text, &stem))
        .then_some(stem)
}

/// The stem of the noun in `в башне S` or `на блюде лежит S`.
fn find_location_stem(tokens: &[Token]) -> Option<String> {
    let unknown = tokens.iter().position(|token| token.kind == Kind::Value && token.text == "S")?;
    let words =
        tokens[..unknown].iter().rev().skip_while(|token| find_term(&token.text) == Some(FILLER));
    let (noun, preposition) = words.take(2).collect_tuple()?;
    (["в", "на"].contains(&&*preposition.text) && noun.text != "столе")
        .then(|| find_noun_stem(noun, &["е"]))?
}

/// The stem of `word`, if the lexicon lacks it and it has one of `endings`.
fn find_noun_stem(word: &Token, endings: &[&str]) -> Option<String> {
    (word.kind == Kind::Word && !word.is_capitalized && find_term(&word.text).is_none())
        .then_some(())?;
    let (stem, ending) =
        endings.iter().find_map(|ending| Some((word.text.strip_suffix(ending)?, ending)))?;
    (stem.chars().count() > 2)
        .then(|| stem.to_owned() + if ending.ends_with('к') { "к" } else { "" })
}

fn is_form_of(word: &str, stem: &str) -> bool {
    // The genitive plural of `стопка` is `стопок`.
    let has_inserted_vowel = stem
        .strip_suffix('к')
        .is_some_and(|root| matches!(word.strip_prefix(root), Some("ок" | "ек")));
    has_inserted_vowel
        || word.strip_prefix(stem).is_some_and(|ending| {
            CASE_ENDINGS.contains(&ending) || PLURAL_ENDINGS.contains(&ending)
        })
}
