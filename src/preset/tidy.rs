//! Turns JSON as people write it into strict JSON, and checks it against the schema on the way.
//! Every value stays on its line, so that later errors point into the person's own file.

use std::collections::HashSet;
use std::fmt::Write as _;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::error::{Remark, excerpt};
use super::limits::{MAX_DEPTH, MAX_TOTAL_NS, MAX_VALUES};
use super::schema::Shape;
use crate::text::nearest;

const MAX_WARNINGS: usize = 20;
const CUT_SHORT: &str = "the text ends in the middle of the preset; it was probably cut short";

/// One object, as strict JSON.
#[derive(Default)]
pub struct Tidied {
    pub json: String,
    /// How many bytes of the text it took.
    pub length: usize,
    /// The first value that the schema refuses. It counts only if the version is one we read.
    pub refused: Option<Remark>,
    pub warnings: Vec<Remark>,
}

/// Reads the object that `text` starts with, whose first line is `line`.
pub fn tidy(text: &str, line: usize) -> Result<Tidied, Remark> {
    let mut reader = Reader {
        text,
        scanner: Scanner::new(text, &ScannerOptions::default()),
        line,
        counted: 0,
        written_line: 1,
        path: Vec::new(),
        values: 0,
        warned: HashSet::new(),
        out: Tidied::default(),
    };
    let first = reader.next()?;
    reader.value(first, &Rule::of(Shape::document()))?;
    Ok(Tidied { length: reader.scanner.token_end(), ..reader.out })
}

enum Step {
    Key(String),
    Index(usize),
}

/// A shape with its bounds looked up once, since a list may have millions of entries.
struct Rule {
    shape: Shape<'static>,
    kind: Option<&'static str>,
    range: Option<(f64, f64)>,
}

impl Rule {
    fn of(shape: Shape<'static>) -> Self {
        Self {
            shape,
            kind: shape.kind(),
            range: shape.limit("minimum").zip(shape.limit("maximum")),
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    /// The line of the byte at `counted`.
    line: usize,
    counted: usize,
    written_line: usize,
    path: Vec<Step>,
    values: usize,
    warned: HashSet<String>,
    out: Tidied,
}

impl<'a> Reader<'a> {
    /// The next token that is no comment.
    fn next(&mut self) -> Result<Token<'a>, Remark> {
        loop {
            let token = self.scanner.scan();
            let start = self.scanner.token_start().clamp(self.counted, self.text.len());
            let passed = &self.text.as_bytes()[self.counted..start];
            self.line += passed.split(|&byte| byte == b'\n').count() - 1;
            self.counted = start;
            match token {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(Some(token)) => return Ok(token),
                Ok(None) => return Err(self.remark(CUT_SHORT)),
                Err(_) if self.rest().starts_with("```") => return Err(self.remark(CUT_SHORT)),
                Err(error) => {
                    let cause = error.kind().to_string().to_lowercase();
                    return Err(self.remark(format!("{cause} at `{}`", self.rest())));
                }
            }
        }
    }

    /// The rest of the line, from the latest token.
    fn rest(&self) -> String {
        excerpt(self.text.get(self.counted..).and_then(|rest| rest.lines().next()).unwrap_or(""))
    }

    fn remark(&self, cause: impl Into<String>) -> Remark {
        let mut field = String::new();
        for step in &self.path {
            let _ = match step {
                Step::Key(key) if field.is_empty() => write!(field, "{}", excerpt(key)),
                Step::Key(key) => write!(field, ".{}", excerpt(key)),
                Step::Index(index) => write!(field, "[{index}]"),
            };
        }
        Remark { line: self.line, field, cause: cause.into() }
    }

    fn expected(&self, what: &str) -> Remark {
        self.remark(format!("expected {what}, found `{}`", self.rest()))
    }

    fn refuse(&mut self, cause: impl FnOnce() -> String) {
        if self.out.refused.is_none() {
            self.out.refused = Some(self.remark(cause()));
        }
    }

    fn write(&mut self, text: &str) {
        self.out.json.extend(std::iter::repeat_n('\n', self.line - self.written_line));
        self.written_line = self.line;
        self.out.json.push_str(text);
    }

    fn write_string(&mut self, text: &str) {
        self.write(&serde_json::Value::from(text).to_string());
    }

    fn close(&mut self, bracket: char) {
        if self.out.json.ends_with(',') {
            self.out.json.pop();
        }
        self.out.json.push(bracket);
    }

    /// Reads one value. If it is a number, that is returned, and otherwise zero.
    fn value(&mut self, token: Token<'a>, rule: &Rule) -> Result<f64, Remark> {
        self.values += 1;
        if self.values > MAX_VALUES {
            return Err(self.remark(format!("more than {MAX_VALUES} values, the limit")));
        }
        if self.path.len() > MAX_DEPTH {
            self.path.truncate(3);
            return Err(self.remark(format!("nested more than {MAX_DEPTH} deep, the limit")));
        }
        match token {
            Token::Number(digits) => return Ok(self.number(digits, rule)),
            Token::String(text) if rule.range.is_some() => {
                return Ok(self.number(text.trim(), rule));
            }
            Token::String(text) => {
                self.check_kind("string", rule);
                self.check_count(text.chars().count(), rule.shape, "maxLength", "characters");
                self.write_string(&text);
            }
            Token::Boolean(truth) => {
                self.check_kind("boolean", rule);
                self.write(if truth { "true" } else { "false" });
            }
            Token::Null => self.write("null"),
            Token::OpenBrace => {
                self.check_kind("object", rule);
                self.object(rule.shape)?;
            }
            Token::OpenBracket => {
                self.check_kind("array", rule);
                self.array(rule.shape)?;
            }
            Token::Word(_) => return Err(self.expected("a value (text needs quotation marks)")),
            _ => return Err(self.expected("a value")),
        }
        Ok(0.0)
    }

    fn check_kind(&mut self, found: &str, rule: &Rule) {
        let name = |kind: &str| match kind {
            "string" => "text in quotation marks",
            "boolean" => "true or false",
            "object" => "an object in { }",
            "array" => "a list in [ ]",
            _ => "a number",
        };
        if let Some(kind) = rule.kind.filter(|&kind| name(kind) != name(found)) {
            self.refuse(|| format!("expected {}, found {}", name(kind), name(found)));
        }
    }

    fn check_count(&mut self, count: usize, shape: Shape, keyword: &str, of: &str) {
        if let Some(most) = shape.limit(keyword).filter(|&most| count as f64 > most) {
            self.refuse(|| format!("{count} {of}, and the limit is {most}"));
        }
    }

    fn number(&mut self, digits: &str, rule: &Rule) -> f64 {
        self.check_kind("number", rule);
        let Some(number) = digits.parse::<f64>().ok().filter(|number| number.is_finite()) else {
            self.refuse(|| format!("`{}` is not a finite decimal number", excerpt(digits)));
            self.write("0");
            return 0.0;
        };
        if let Some((least, most)) = rule.range.filter(|r| !(r.0..=r.1).contains(&number)) {
            self.refuse(|| format!("{} is not from {least} to {most}", excerpt(digits)));
        }
        let whole = rule.kind == Some("integer");
        if whole && number.fract() != 0.0 {
            self.refuse(|| format!("expected a whole number, found {}", excerpt(digits)));
        }
        // An integer keeps every digit, which a float might not.
        match digits.parse::<i128>() {
            Ok(integer) => self.write(&integer.to_string()),
            Err(_) if whole => self.write(&format!("{number:.0}")),
            Err(_) => self.write(&format!("{number:?}")),
        }
        number
    }

    /// After an entry: the first token of the next, or none once `end` closes them.
    fn following(&mut self, end: &Token) -> Result<Option<Token<'a>>, Remark> {
        let token = match self.next()? {
            Token::Comma => self.next()?,
            token if token == *end => token,
            _ => return Err(self.expected(&format!("a comma or `{}`", end.as_str()))),
        };
        Ok(Some(token).filter(|token| token != end))
    }

    fn array(&mut self, shape: Shape<'static>) -> Result<(), Remark> {
        self.write("[");
        let rule = Rule::of(shape.item());
        let (mut count, mut total) = (0, 0.0);
        let mut entry = Some(self.next()?).filter(|token| *token != Token::CloseBracket);
        while let Some(token) = entry {
            self.path.push(Step::Index(count));
            total += self.value(token, &rule)?.abs();
            self.path.pop();
            self.out.json.push(',');
            count += 1;
            entry = self.following(&Token::CloseBracket)?;
        }
        self.check_count(count, shape, "maxItems", "entries");
        if rule.range.is_some() && total > MAX_TOTAL_NS {
            self.refuse(|| "the samples add up to more than three years".to_owned());
        }
        self.close(']');
        Ok(())
    }

    fn object(&mut self, shape: Shape<'static>) -> Result<(), Remark> {
        self.write("{");
        let opened = self.line;
        let mut seen = HashSet::new();
        let mut unknown = Vec::new();
        let mut entry = Some(self.next()?).filter(|token| *token != Token::CloseBrace);
        while let Some(token) = entry {
            let key = match token {
                Token::String(key) => key.into_owned(),
                Token::Word(key) => key.to_owned(),
                _ => return Err(self.expected("a key in quotation marks")),
            };
            let known = shape.property(&key);
            let described = shape.keys().next().is_some();
            if known.is_none() && described && key != "$schema" && unknown.len() < MAX_WARNINGS {
                unknown.push((key.clone(), self.line));
            }
            self.path.push(Step::Key(key.clone()));
            if self.next()? != Token::Colon {
                return Err(self.expected("a colon"));
            }
            let token = self.next()?;
            // Other programs write null for what they leave out.
            if token != Token::Null || known.is_none() || shape.needs_value(&key) {
                self.write_string(&key);
                self.out.json.push(':');
                self.value(token, &Rule::of(known.unwrap_or(Shape::ANY)))?;
                self.out.json.push(',');
            }
            if !seen.insert(key) {
                self.refuse(|| "this key is given twice; keep one".to_owned());
            }
            self.path.pop();
            entry = self.following(&Token::CloseBrace)?;
        }
        self.check_keys(shape, opened, &seen, &unknown);
        self.close('}');
        Ok(())
    }

    /// Reports the keys that an object lacks, and those of its keys that are unknown.
    fn check_keys(
        &mut self,
        shape: Shape,
        opened: usize,
        seen: &HashSet<String>,
        unknown: &[(String, usize)],
    ) {
        let absent = || shape.keys().filter(|key| !seen.contains(*key));
        let missing = shape.required().find(|key| !seen.contains(*key));
        if let Some(missing) = missing.filter(|_| self.out.refused.is_none()) {
            let misspelt = unknown.iter().find(|(key, _)| nearest(key, absent()) == Some(missing));
            let hint = misspelt.map(|(key, _)| format!("; is `{}` a misspelling?", excerpt(key)));
            let cause = format!("`{missing}` is missing{}", hint.unwrap_or_default());
            let line = misspelt.map_or(opened, |(_, line)| *line);
            self.out.refused = Some(Remark { line, ..self.remark(cause) });
        }
        for (key, line) in unknown {
            // A later release's key is in every row of a list, and worth one warning.
            if self.out.warnings.len() < MAX_WARNINGS && self.warned.insert(key.clone()) {
                let hint = nearest(key, absent()).map(|near| format!("; did you mean `{near}`?"));
                let hint = hint.unwrap_or_default();
                let cause = format!("unknown key `{}` is kept but not used{hint}", excerpt(key));
                self.out.warnings.push(Remark { line: *line, ..self.remark(cause) });
            }
        }
    }
}
