//! Groups clauses into questions, and tells the start of the game from that of one question.

use super::document::Document;
use super::questions::Question;
use super::starts::{Starts, list_unknowns};
use crate::base::span::Span;
use crate::diagnostic::Ambiguity;
use crate::phrases::model::{Clause, Phrase, QuestionPart, Request};

/// The most ranges of a game. Each new one is compared with all of them.
const MAX_RANGES: usize = 20;

#[derive(Default)]
pub struct QuestionGrouper {
    pub starts: Starts,
    finished: Vec<Question>,
    current: Question,
    /// The last numbered heading, and the label that no question has taken yet.
    section: String,
    pending_label: Option<String>,
    /// Whether a heading has come since the start of the game.
    is_past_rules: bool,
    /// Whether this sentence has a request, and whether that of `current` is in it.
    sentence_has_request: bool,
    is_in_request_sentence: bool,
    /// The start or range that has followed a request with no heading or claim since.
    trailing_span: Option<Span>,
}

impl QuestionGrouper {
    pub fn has_question(&self) -> bool {
        !self.finished.is_empty() || self.current.request.is_some()
    }

    pub fn start_sentence(&mut self, clauses: &[Phrase<Clause>]) {
        let is_request = |clause: &Phrase<Clause>| {
            matches!(clause.value, Clause::Question(QuestionPart::Request(_) | QuestionPart::Known))
        };
        (self.sentence_has_request, self.is_in_request_sentence) =
            (clauses.iter().any(is_request), false);
    }

    pub fn add_heading(&mut self, label: Option<String>, is_part: bool, document: &mut Document) {
        // A start between a request and the next heading may belong to either question.
        if let Some(span) = self.trailing_span.take().filter(|_| self.current.request.is_none()) {
            document.report_ambiguity(Ambiguity::Scope, span);
        }
        self.is_past_rules = self.starts.start.is_some();
        if !is_part {
            self.section = label.clone().unwrap_or_default();
        }
        self.pending_label =
            label.map(|label| if is_part { format!("{}{label}", self.section) } else { label });
    }

    pub fn add_starts(
        &mut self,
        Phrase { mut value, span }: Phrase<Vec<Vec<String>>>,
        document: &mut Document,
    ) {
        self.starts.heap_counts.extend(value.iter().map(|start| (start.len(), span)));
        let is_about_game = self.is_about_game();
        match (&self.starts.start, &value[..]) {
            (Some(start), [repeated]) if start.value == *repeated => {
                self.open_question();
                self.current.repeats_start = true;
            }
            (None, [_]) if is_about_game => {
                self.starts.start = Some(Phrase { value: value.remove(0), span })
            }
            (Some(start), _) if is_about_game => document.report_contradiction(span, start.span),
            _ => {
                self.open_question_at(span);
                if let Some(earlier) = self.current.starts.replace(Phrase { value, span }) {
                    document.report_contradiction(span, earlier.span);
                }
            }
        }
    }

    pub fn add_range(&mut self, range: Phrase<String>) {
        if self.is_about_game()
            && self.starts.ranges.len() < MAX_RANGES
            && !self.starts.ranges.contains(&range)
        {
            self.starts.ranges.push(range);
        } else if !self.starts.ranges.contains(&range) {
            self.open_question_at(range.span);
            self.current.ranges.push(range);
        }
    }

    pub fn add_part(
        &mut self,
        Phrase { value, span }: Phrase<QuestionPart>,
        document: &mut Document,
    ) {
        self.trailing_span = None;
        match value {
            QuestionPart::Known => self.open_question(),
            QuestionPart::Request(request) => {
                let starts = self.current.starts.clone().filter(|_| request == Request::FirstMove);
                let ranges = if request == Request::FirstMove {
                    self.current.ranges.clone()
                } else {
                    Vec::new()
                };
                self.is_in_request_sentence = false;
                self.open_question();
                if self.current.find_span().is_none() {
                    (self.current.starts, self.current.ranges) = (starts, ranges);
                }
                self.current.label = self.current.label.take().or(self.pending_label.take());
                (self.current.request, self.is_in_request_sentence) =
                    (Some(Phrase { value: request, span }), true);
            }
            QuestionPart::ConditionCount(count) => {
                self.current.min_claim_count =
                    Some(Phrase { value: self.current.claims.len().saturating_add(count), span });
            }
            QuestionPart::Claim(claim) => {
                // A marker before a claim numbers a list item, unless the question has all its claims.
                if self.pending_label.is_some() && self.current.has_all_claims() {
                    self.open_question();
                }
                self.current.label = self
                    .current
                    .label
                    .take()
                    .or(self.pending_label.take_if(|_| self.current.request.is_none()));
                self.pending_label = None;
                self.current.claims.push(Phrase { value: claim, span });
            }
            QuestionPart::Duration => self.current.duration_span = Some(span),
            QuestionPart::AnswerFormat { selectors, is_ascending } => {
                let is_neutral = selectors.is_empty() && is_ascending != Some(false);
                match &mut self.current.request {
                    Some(Phrase {
                        value: Request::Values { selectors: requested, .. }, ..
                    }) => {
                        if let Err(ambiguity) =
                            apply_answer_format(requested, selectors, is_ascending)
                        {
                            document.report_ambiguity(ambiguity, span);
                        }
                    }
                    // `Существует несколько значений S, при которых… Найдите наименьшее из них.`
                    None if is_ascending.is_none()
                        && !is_neutral
                        && !self.current.claims.is_empty() =>
                    {
                        self.current.request = Some(Phrase {
                            value: Request::Values { selectors, subject: None },
                            span,
                        });
                    }
                    _ if is_neutral || document.has_unread_sentence() => {}
                    _ => document.report_ambiguity(Ambiguity::Scope, span),
                }
            }
        }
    }

    pub fn into_parts(mut self, document: &mut Document) -> (Starts, Vec<Question>) {
        self.finished.extend(self.current.find_span().is_some().then_some(self.current));
        // The range of `(7, S)` says nothing about `(3, S)`, though that of `(K, S)` does.
        let has_constant = |start: &Phrase<Vec<String>>| {
            start.value.iter().any(|value| value.parse::<i64>().is_ok())
        };
        let list_own_unknowns = |question: &Question| {
            question.starts.as_ref().map_or(vec![], |starts| list_unknowns(&starts.value.concat()))
        };
        let has_own_range = |question: &Question| !list_own_unknowns(question).is_empty();
        // A start with an unknown of the game may also hold for the next question, if that states none.
        let unknowns =
            self.starts.start.as_ref().map_or(vec![], |start| list_unknowns(&start.value));
        for [earlier, later] in self.finished.array_windows() {
            let shares_unknown =
                list_own_unknowns(earlier).iter().any(|own| unknowns.contains(own));
            if shares_unknown && later.starts.is_none() && !later.repeats_start {
                document.report_ambiguity(Ambiguity::Scope, later.find_span().unwrap_or_default());
            }
        }
        if self.starts.start.as_ref().is_some_and(has_constant)
            && self.finished.iter().any(has_own_range)
        {
            let ranges = std::mem::take(&mut self.starts.ranges);
            for question in self.finished.iter_mut().filter(|question| question.starts.is_none()) {
                question.ranges.extend(ranges.iter().cloned());
            }
        }
        (self.starts, self.finished)
    }

    /// Whether a start or a range here belongs to every question.
    fn is_about_game(&self) -> bool {
        !self.has_question()
            && !self.is_past_rules
            && !self.sentence_has_request
            && self.current.find_span().is_none()
    }

    /// [`Self::open_question`] for the start or the range at `span`.
    fn open_question_at(&mut self, span: Span) {
        let is_trailing = self.current.request.is_some()
            && !self.is_in_request_sentence
            && self.pending_label.is_none();
        self.trailing_span = self.trailing_span.or(is_trailing.then_some(span));
        self.open_question();
    }

    /// Finishes the current question if it has a request in an earlier sentence.
    fn open_question(&mut self) {
        if self.current.request.is_some() && !self.is_in_request_sentence {
            self.finished.push(std::mem::take(&mut self.current));
        }
        if self.current.request.is_none() {
            self.current.label = self.pending_label.take().or(self.current.label.take());
        }
    }
}

/// Applies the `selectors` and the order of a later sentence to those that are `requested`.
fn apply_answer_format(
    requested: &mut Vec<String>,
    selectors: Vec<String>,
    is_ascending: Option<bool>,
) -> Result<(), Ambiguity> {
    let is_pair = |selectors: &[String]| selectors == ["min", "max"] || selectors == ["max", "min"];
    let selects_two = requested.len() == 1 && requested[0].ends_with(" 2");
    if requested.is_empty() || is_pair(requested) && is_pair(&selectors) {
        *requested = selectors;
    } else if !(selectors.is_empty()
        || selectors == *requested
        || selects_two && selectors == ["min", "max"])
    {
        return Err(Ambiguity::Contradiction);
    }
    match is_ascending {
        Some(is_ascending) if is_pair(requested) => {
            requested.sort_by_key(|selector| (selector == "min") != is_ascending)
        }
        Some(false) => return Err(Ambiguity::Order),
        _ => {}
    }
    Ok(())
}
