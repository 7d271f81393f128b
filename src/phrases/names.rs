//! Finds the players' names, and recognizes them in every grammatical case.

use super::lexicon::find_term;
use super::tokens::Token;
use crate::base::players::RUSSIAN_PLAYERS;

/// The case endings of names, the longest first.
const ENDINGS: [&str; 21] = [
    "ием", "ией", "еем", "ой", "ей", "ом", "ем", "ий", "ия", "ию", "ии", "ея", "ею", "а", "я", "ы",
    "и", "е", "у", "ю", "ь",
];

/// The forms of the names `Первый` and `Второй`, the nominative first.
const ORDINAL_NAMES: [[&str; 3]; 2] =
    [["первый", "первого", "первому"], ["второй", "второго", "второму"]];

/// The two players, in the order of their first mention.
pub struct Players {
    /// The stems of the words of each name.
    stems: [Vec<String>; 2],
    /// The last word of each name, in the nominative case if the text has that.
    pub names: [String; 2],
    /// The index of the token with which they are first named together.
    pub introduction_index: Option<usize>,
}

impl Players {
    /// Reads the first `X и Y` or `X с Y` of `tokens`. Without one, the players are Petya and Vanya.
    pub fn find(tokens: &[Token], source: &str) -> Self {
        let is_name = |token: &&Token| {
            token.is_capitalized
                && token.text.chars().count() > 2
                && token.text != "перед"
                && (find_term(&token.text).is_none()
                    || ORDINAL_NAMES.iter().any(|forms| forms[0] == token.text))
        };
        let pair = (0..tokens.len()).find_map(|index| {
            ["и", "с", "со"].contains(&tokens[index].text.as_str()).then_some(())?;
            let mut first: Vec<_> =
                tokens[..index].iter().rev().take(2).take_while(is_name).collect();
            let second: Vec<_> = tokens[index + 1..].iter().take(2).take_while(is_name).collect();
            first.reverse();
            (!first.is_empty() && !second.is_empty()).then_some((
                index - first.len(),
                [first, second],
                tokens[index].text != "и",
            ))
        });
        let Some((index, pair, has_preposition)) = pair else {
            let stems =
                RUSSIAN_PLAYERS.map(|name| vec![strip_ending(&name.to_lowercase()).to_owned()]);
            return Self {
                stems,
                names: RUSSIAN_PLAYERS.map(str::to_owned),
                introduction_index: None,
            };
        };
        let stems = pair.clone().map(|words| {
            words.iter().map(|word| strip_ending(&word.text).to_owned()).collect::<Vec<_>>()
        });
        // `перед Петей и Ваней`
        let is_instrumental =
            tokens[..index].iter().rev().take(4).any(|token| token.text == "перед");
        let names = [0, 1].map(|player| {
            let (word, stem) =
                (pair[player][pair[player].len() - 1], &stems[player][stems[player].len() - 1]);
            let is_nominative = |token: &&Token| {
                token
                    .text
                    .strip_prefix(stem.as_str())
                    .is_some_and(|ending| ["", "а", "я", "ь"].contains(&ending))
            };
            let nominative = tokens
                .iter()
                .find(is_nominative)
                .filter(|_| has_preposition && player == 1 || is_instrumental);
            source[nominative.unwrap_or(word).span.range()]
                .chars()
                .filter(|letter| letter.is_alphabetic())
                .collect()
        });
        Self { stems, names, introduction_index: Some(index) }
    }

    /// The player whom `token` names before the token `next`, unless it fits both.
    pub fn identify_token(&self, token: &Token, next: Option<&Token>) -> Option<usize> {
        // No other word looks like Petya or Vanya, who need no introduction.
        let word =
            (token.is_capitalized || self.introduction_index.is_none()).then_some(&*token.text)?;
        if self.names.iter().map(|name| name.to_lowercase()).eq(ORDINAL_NAMES.map(|forms| forms[0]))
        {
            let is_adjective = next
                .is_some_and(|next| next.text == "ход" || find_term(&next.text) == Some("игрок"));
            return ORDINAL_NAMES.iter().position(|forms| !is_adjective && forms.contains(&word));
        }
        match self.stems.each_ref().map(|stems| stems.iter().any(|stem| is_form_of(word, stem))) {
            [true, false] => Some(0),
            [false, true] => Some(1),
            _ => None,
        }
    }
}

fn strip_ending(word: &str) -> &str {
    let mut stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.chars().count() >= 2).unwrap_or(word)
}

fn is_form_of(word: &str, stem: &str) -> bool {
    // The last vowel drops out of `Павел` and `Пятачок`.
    let contracted = [("ел", 'л'), ("ок", 'к'), ("ек", 'к')]
        .into_iter()
        .find_map(|(ending, consonant)| Some(format!("{}{consonant}", stem.strip_suffix(ending)?)));
    let mut endings = [Some(stem), contracted.as_deref()]
        .into_iter()
        .flatten()
        .filter_map(|stem| word.strip_prefix(stem));
    endings.any(|ending| {
        ending.is_empty()
            || ENDINGS.contains(&ending)
            || ENDINGS.contains(&strip_instrumental(ending))
    })
}

/// `Артём` ends as if it were in the instrumental case, so its own endings come after that.
fn strip_instrumental(ending: &str) -> &str {
    ending.strip_prefix("ем").unwrap_or(ending)
}
