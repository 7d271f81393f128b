//! Splits tokens into sentences of terms, the input of `grammar/phrases.pest`.

use super::characters::clean_text;
use super::lexicon::{FILLER, FUTURE_FILLER, MAX_ENTRY_WORDS, find_compound_term, find_term};
use super::names::Players;
use super::nouns::Nouns;
use super::tokens::{Kind, Token, remove_repeated_formulas, tokenize};
use crate::base::span::Span;

#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    /// With the dropped words that follow it.
    pub span: Span,
    /// Whether it may be a page number.
    pub is_isolated: bool,
    /// Whether a dropped word after it speaks of what will be.
    pub precedes_future: bool,
    /// Its first token, for where the case or the number of a word matters.
    pub word: String,
}

/// The terms of one sentence.
#[derive(Clone, Debug, Default)]
pub struct Sentence {
    pub terms: Vec<Term>,
    pub span: Span,
}

impl Term {
    fn is_value(&self) -> bool {
        self.text.starts_with(|first: char| {
            first.is_ascii_alphanumeric() || first == '(' || first == '-' && self.text.len() > 1
        })
    }
}

impl Sentence {
    /// Whether the terms of `phrase`, with a space between them, occur in a row.
    pub fn contains_phrase(&self, phrase: &str) -> bool {
        let length = phrase.split(' ').count();
        self.terms
            .windows(length)
            .any(|terms| terms.iter().map(|term| &term.text).eq(phrase.split(' ')))
    }

    /// Appends `term`. A numeral such as `двадцать пять` becomes one term, and so does `Дед Мороз`.
    fn push_term(&mut self, term: Term, is_numeral: bool) {
        if let Some(last) = self.terms.last_mut() {
            let sum = last.text.parse::<u32>().ok().zip(term.text.parse::<u32>().ok()).filter(
                |&(high, low)| {
                    is_numeral
                        && low > 0
                        && (high % 100 == 0 && low < 100
                            || high % 10 == 0 && high % 100 >= 20 && low < 10)
                },
            );
            if sum.is_some() || term.text.starts_with('@') && last.text == term.text {
                last.text = sum.map_or(term.text, |(high, low)| (high + low).to_string());
                last.span = last.span.join(term.span);
                return;
            }
        }
        self.terms.push(term);
    }

    /// Keeps only the commas between two values or `+1, *2`, and the dashes that subtract from an unknown.
    fn drop_punctuation(&mut self) {
        let terms = std::mem::take(&mut self.terms);
        for (index, term) in terms.iter().enumerate() {
            let neighbors = self.terms.last().zip(terms.get(index + 1));
            let is_kept = match term.text.as_str() {
                "," => neighbors.is_some_and(|(previous, next)| {
                    previous.is_value() && (next.is_value() || ["+", "*"].contains(&&*next.text))
                }),
                "-" => neighbors.is_some_and(|(previous, next)| {
                    previous.text.ends_with(|last: char| last.is_ascii_alphabetic())
                        && next.is_value()
                }),
                _ => true,
            };
            self.terms.extend(is_kept.then(|| term.clone()));
        }
    }
}

/// The sentences of `source`, and the players' names in the order of their first mention.
pub fn read_sentences(source: &str) -> (Vec<Sentence>, [String; 2]) {
    let tokens = remove_repeated_formulas(tokenize(&clean_text(source)));
    let players = Players::find(&tokens, source);
    (split_sentences(&tokens, &players, &Nouns::from_tokens(&tokens)), players.names)
}

/// A sentence ends at `.` or `?`, and before a capitalized word that is not a name or a list item.
fn split_sentences(tokens: &[Token], players: &Players, nouns: &Nouns) -> Vec<Sentence> {
    let (mut sentences, mut index) = (vec![Sentence::default()], 0);
    let mut was_numeral = false;
    while let Some(token) = tokens.get(index) {
        let player = players.identify_token(token, tokens.get(index + 1));
        // A line or a parenthesis before the players are introduced is a title.
        let ends_title = |last: &Token| last.text == ")" || token.is_line_start && last.text != ",";
        let follows_title = players.introduction_index == Some(index)
            && tokens[..index].last().is_some_and(ends_title);
        let is_numbered_player = find_term(&token.text) == Some("игрок")
            && !token.is_line_start
            && tokens.get(index + 1).is_some_and(|next| ["1", "2"].contains(&&*next.text));
        if follows_title
            || opens_sentence(&tokens[..index], token, player.is_some() || is_numbered_player)
        {
            sentences.push(Sentence::default());
        }
        let (text, token_count) = match (player, nouns.find_term(&token.text)) {
            (Some(player), _) => (format!("@{player}"), 1),
            (None, Some(term)) => (term.to_owned(), 1),
            (None, None) => read_term(
                &tokens[index..],
                sentences.last().and_then(|last| last.terms.last()),
                nouns,
            ),
        };
        let span = token.span.join(tokens[index + token_count - 1].span);
        let sentence = sentences.last_mut().expect("there is always a sentence");
        sentence.span =
            if sentence.span.range().is_empty() { span } else { sentence.span.join(span) };
        let is_numeral = token.kind == Kind::Word && text.parse::<u32>().is_ok();
        match (text.as_str(), sentence.terms.last_mut()) {
            (FILLER | FUTURE_FILLER, Some(last)) => {
                last.span = last.span.join(span);
                last.precedes_future |= text == FUTURE_FILLER;
            }
            (FILLER | FUTURE_FILLER | "." | "?" | ":" | "(" | ")", _) => {}
            _ => sentence.push_term(
                Term {
                    text,
                    span,
                    is_isolated: token.is_isolated,
                    precedes_future: false,
                    word: token.text.clone(),
                },
                is_numeral && was_numeral,
            ),
        }
        (index, was_numeral) = (index + token_count, is_numeral);
    }
    sentences.iter_mut().for_each(Sentence::drop_punctuation);
    sentences.retain(|sentence| !sentence.terms.is_empty());
    sentences
}

fn opens_sentence(preceding: &[Token], token: &Token, is_name: bool) -> bool {
    let is_initial = |token: &Token| token.kind == Kind::Word && token.text.chars().count() == 1;
    match preceding {
        [] => false,
        _ if ["#19", "#20", "#21"].contains(&&*token.text)
            && preceding.last().is_some_and(|last| last.kind == Kind::Value) =>
        {
            true
        }
        [.., word, stop] if stop.text == "." && is_initial(word) => token.is_capitalized,
        // `(действие А)`
        [.., open, _] if open.text == "(" && is_initial(token) => false,
        [.., last] => match last.text.as_str() {
            "." | "?" => true,
            ":" | ";" => token.is_capitalized && find_term(&token.text) == Some("задание"),
            "(" => false,
            _ => {
                token.is_capitalized
                    && !is_name
                    && !token.is_emphasized
                    && last.kind != Kind::Marker
                    && token.text != "вами"
            }
        },
    }
}

/// The term that `tokens` start with after `previous`, and the number of tokens in it.
fn read_term(tokens: &[Token], previous: Option<&Term>, nouns: &Nouns) -> (String, usize) {
    let first = &tokens[0];
    let is_genitive_heap = |token: &Token| {
        token.text.ends_with(['и', 'ы', 'а'])
            && nouns.find_term(&token.text).or(find_term(&token.text)) == Some("куча")
            && !token.text.ends_with("ми")
    };
    // `один камень из кучи` would have the same terms as `одну из куч`.
    if previous.is_some_and(|term| term.text == "1")
        && first.text == "из"
        && tokens.get(1).is_some_and(is_genitive_heap)
    {
        return (FILLER.to_owned(), 2);
    }
    if nouns.is_on_container(tokens) {
        return ("в".to_owned(), 1);
    }
    if first.kind != Kind::Word {
        return (first.text.clone(), 1);
    }
    // The words of an entry may have a comma or a full stop between them, as in `т. е.`.
    let is_inner_mark = |index: usize| {
        tokens[index].text == "," && first.text == "для"
            || tokens[index].text == "." && first.text == "т"
    };
    let indices: Vec<_> = (0..tokens.len().min(2 * MAX_ENTRY_WORDS))
        .filter(|&index| !is_inner_mark(index))
        .take(MAX_ENTRY_WORDS)
        .collect();
    let words: Vec<_> = indices.iter().map(|&index| tokens[index].text.as_str()).collect();
    let compound = (2..=words.len())
        .rev()
        .find_map(|count| Some((find_compound_term(&words[..count])?, indices[count - 1] + 1)));
    let (term, token_count) =
        compound.unwrap_or((find_term(&first.text).unwrap_or(&first.text), 1));
    (term.to_owned(), token_count)
}
