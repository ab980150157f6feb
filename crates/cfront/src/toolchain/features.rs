//! The answers to `__has_attribute`, `__has_builtin` and their like.

use rocm_gen_parse::Diagnostic;
use rustc_hash::FxHashMap;

use super::standard::Language;
use crate::word_lists;
use crate::word_lists::{BUILTIN_VARIANTS, Entry, FEATURE_OPERATORS, FEATURES, USUAL_QUESTIONS};

/// One use of such an operator.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FeatureTest {
    pub operator: &'static str,
    pub operand: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Features {
    /// The operators that the compiler has.
    operators: Vec<&'static str>,
    answers: Answers,
}

#[derive(Clone, Debug)]
enum Answers {
    /// What the compiler has said so far.
    Asked(FxHashMap<FeatureTest, String>),
    /// GCC 12's, for this language.
    Gcc(Language),
    /// Those few of clang-cl's that are listed.
    ClangCl,
}

/// What starts each line of the compiler's output that is an answer.
const OPERATOR_MARK: &str = "rocm_gen_operator";
const ANSWER_MARK: &str = "rocm_gen_answer";

impl Features {
    pub(super) fn of_gcc(operators: &[&'static str], language: Language) -> Self {
        Self { operators: operators.to_vec(), answers: Answers::Gcc(language) }
    }

    pub(super) fn of_clang_cl() -> Self {
        Self { operators: FEATURE_OPERATORS.to_vec(), answers: Answers::ClangCl }
    }

    /// Those of a compiler that is yet to be asked.
    pub(super) fn unasked() -> Self {
        Self { operators: Vec::new(), answers: Answers::Asked(FxHashMap::default()) }
    }

    /// The operator called `name`, if the compiler has it.
    pub fn operator(&self, name: &str) -> Option<&'static str> {
        self.operators.iter().copied().find(|operator| *operator == name)
    }

    /// The number that `question` gives, unless the compiler has to be asked.
    pub fn answer(&self, question: &FeatureTest) -> Option<&str> {
        match &self.answers {
            Answers::Asked(answers) => answers.get(question).map(String::as_str),
            Answers::Gcc(language) => gcc_answer(question, *language),
            Answers::ClangCl => {
                let listed = word_lists::entries(FEATURES, &["clang-cl", question.operator]);
                let operand = question.operand.trim_matches('_');
                Some(listed.iter().find(|entry| entry.name == operand)?.value)
            }
        }
    }

    /// Takes the answers from what the compiler has made of the [`source`] of `questions`.
    pub(super) fn add_answers(
        &mut self,
        questions: &[FeatureTest],
        output: &str,
    ) -> Result<(), Diagnostic> {
        let Answers::Asked(answers) = &mut self.answers else { return Ok(()) };
        let lines = output.lines().filter(|line| !line.starts_with('#'));
        let mut words = lines.flat_map(str::split_whitespace);
        self.operators.clear();
        while let Some(word) = words.next() {
            if word == OPERATOR_MARK {
                self.operators.extend(numbered(FEATURE_OPERATORS, words.next()));
            } else if word == ANSWER_MARK
                && let Some(question) = numbered(questions, words.next())
                && let Some(answer) = words.next()
            {
                answers.insert(question.clone(), answer.to_owned());
            }
        }
        for FeatureTest { operator, operand } in questions {
            let question = FeatureTest { operator, operand: operand.clone() };
            if self.operators.contains(operator) && !answers.contains_key(&question) {
                let message = format!("the compiler gives no answer to `{operator}({operand})`");
                return Err(Diagnostic::error(message));
            }
        }
        Ok(())
    }
}

fn numbered<'i, T>(items: &'i [T], number: Option<&str>) -> Option<&'i T> {
    items.get(number?.parse::<usize>().ok()?)
}

pub(super) fn usual_questions() -> Vec<FeatureTest> {
    let mut questions = Vec::new();
    for &(operator, operands) in USUAL_QUESTIONS {
        for &operand in operands {
            questions.push(FeatureTest { operator, operand: operand.to_owned() });
        }
    }
    questions
}

/// Text that preprocesses to the operators which a compiler has, and to its answers.
pub(super) fn source(questions: &[FeatureTest]) -> String {
    let mut text = String::new();
    for (index, operator) in FEATURE_OPERATORS.iter().enumerate() {
        text += &format!("#ifdef {operator}\n{OPERATOR_MARK} {index}\n#endif\n");
    }
    for (index, FeatureTest { operator, operand }) in questions.iter().enumerate() {
        text +=
            &format!("#ifdef {operator}\n{ANSWER_MARK} {index} {operator}({operand})\n#endif\n");
    }
    text
}

fn gcc_answer(question: &FeatureTest, language: Language) -> Option<&'static str> {
    let entries = |section| {
        let of_language = if language == Language::C { "c" } else { "c++" };
        word_lists::entries(FEATURES, &[section, of_language])
    };
    let is_variant = |entry: &Entry, name: &str| {
        name.strip_prefix(entry.name).is_some_and(|ending| BUILTIN_VARIANTS.contains(&ending))
    };
    let operand = question.operand.replace(' ', "");
    let found = match (question.operator, operand.strip_prefix("__builtin_")) {
        // These depend on the processor's flags.
        ("__has_builtin", Some(name))
            if name.starts_with("ia32_") || name.starts_with("aarch64_") =>
        {
            return None;
        }
        ("__has_builtin", Some(name)) => {
            entries("builtin").into_iter().find(|entry| is_variant(entry, name))
        }
        ("__has_builtin", None) => {
            entries("keyword").into_iter().find(|entry| is_variant(entry, &operand))
        }
        ("__has_attribute" | "__has_c_attribute" | "__has_cpp_attribute", _) => {
            let (scope, name) = operand.split_once("::").unwrap_or(("", &operand));
            let found =
                entries("attribute").into_iter().find(|entry| entry.name == name.trim_matches('_'));
            // A standard attribute has the date of its proposal for a value.
            let is_standard = found.is_some_and(|entry| entry.value != "1");
            match scope.trim_matches('_') {
                "" if question.operator != "__has_c_attribute" || is_standard => found,
                "gnu" => found.map(|entry| Entry { value: "1", ..entry }),
                _ => None,
            }
        }
        _ => None,
    };
    Some(found.map_or("0", |entry| entry.value))
}
