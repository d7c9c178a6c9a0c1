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

    // Inlined into every type of game.rs, it would slow the build.
    #[inline(never)]
    pub fn field<T: Decode>(&self, key: &str) -> T {
        T::decode(&self[key])
    }

    /// The same object, with the defaults for the keys that it lacks.
    pub fn with_defaults(&self, defaults: &str) -> Json {
        let mut whole = Json::parse(defaults);
        if let (Json::Object(fields), Json::Object(sent)) = (&mut whole, self) {
            fields.extend(sent.clone());
        }
        whole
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
            _ => &Json::Null,
        }
    }
}

/// From JSON to the types of game.rs. What is missing, or of another shape, gives zero or empty.
pub trait Decode {
    fn decode(json: &Json) -> Self;
}

impl Decode for Json {
    fn decode(json: &Json) -> Self {
        json.clone()
    }
}

impl Decode for bool {
    fn decode(json: &Json) -> Self {
        matches!(json, Json::Bool(true))
    }
}

impl Decode for f64 {
    fn decode(json: &Json) -> Self {
        if let Json::Number(number) = json { *number } else { 0.0 }
    }
}

impl Decode for i64 {
    fn decode(json: &Json) -> Self {
        f64::decode(json) as i64
    }
}

impl Decode for String {
    fn decode(json: &Json) -> Self {
        if let Json::Text(text) = json { text.clone() } else { String::new() }
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(json: &Json) -> Self {
        if let Json::Null = json { None } else { Some(T::decode(json)) }
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(json: &Json) -> Self {
        let mut list = Vec::new();
        if let Json::Array(items) = json {
            for item in items {
                list.push(T::decode(item));
            }
        }
        list
    }
}

impl<T: Decode> Decode for BTreeMap<String, T> {
    fn decode(json: &Json) -> Self {
        let mut map = BTreeMap::new();
        if let Json::Object(fields) = json {
            for (key, item) in fields {
                map.insert(key.clone(), T::decode(item));
            }
        }
        map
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
