//! Just enough JSON to read the referee's messages, which are compact and well formed.
#![allow(dead_code)]
use std::collections::BTreeMap;
use std::iter::{from_fn, Peekable};
use std::str::Chars;

#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Array(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

impl Json {
    pub fn parse(line: &str) -> Json {
        read(&mut line.chars().peekable())
    }

    pub fn number(&self) -> f64 {
        match self {
            Json::Number(number) => *number,
            _ => panic!("not a number: {self:?}"),
        }
    }

    pub fn integer(&self) -> i64 {
        self.number() as i64
    }

    pub fn bool(&self) -> bool {
        match self {
            Json::Bool(value) => *value,
            _ => panic!("not true or false: {self:?}"),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Json::Text(text) => text,
            _ => panic!("not text: {self:?}"),
        }
    }

    pub fn items(&self) -> &[Json] {
        match self {
            Json::Array(items) => items,
            _ => panic!("not an array: {self:?}"),
        }
    }
}

/// A key that is not there gives Null.
impl std::ops::Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        match self {
            Json::Object(fields) => fields.get(key).unwrap_or(&Json::Null),
            _ => panic!("not an object: {self:?}"),
        }
    }
}

fn read(input: &mut Peekable<Chars>) -> Json {
    if input.next_if_eq(&'{').is_some() {
        let mut fields = BTreeMap::new();
        while input.next_if_eq(&'}').is_none() {
            let key = read(input).text().to_owned();
            input.next_if_eq(&':');
            fields.insert(key, read(input));
            input.next_if_eq(&',');
        }
        Json::Object(fields)
    } else if input.next_if_eq(&'[').is_some() {
        let mut items = Vec::new();
        while input.next_if_eq(&']').is_none() {
            items.push(read(input));
            input.next_if_eq(&',');
        }
        Json::Array(items)
    } else if input.next_if_eq(&'"').is_some() {
        Json::Text(from_fn(|| read_character(input)).collect())
    } else {
        let word: String = from_fn(|| input.next_if(|c| !",]}".contains(*c))).collect();
        match word.as_str() {
            "null" => Json::Null,
            "true" | "false" => Json::Bool(word == "true"),
            _ => Json::Number(word.parse().unwrap()),
        }
    }
}

/// None at the closing quote.
fn read_character(input: &mut Peekable<Chars>) -> Option<char> {
    match input.next()? {
        '"' => None,
        '\\' => match input.next()? {
            'u' => char::from_u32(u32::from_str_radix(&String::from_iter(input.take(4)), 16).ok()?),
            escape => "\"\\/\x08\x0c\n\r\t".chars().nth("\"\\/bfnrt".find(escape)?),
        },
        plain => Some(plain),
    }
}
