//! The part of Python's literals that NumPy writes in a header.

/// Deeper than any header of rays, and shallow enough for any stack.
const MAX_DEPTH: usize = 8;

pub enum Literal<'a> {
    /// A string without its quotes. Escapes stay as they are written.
    Text(&'a str),
    /// A number, `True` or `False`.
    Word(&'a str),
    /// A tuple, a list, or a dictionary's keys and values in turn.
    Items(Vec<Literal<'a>>),
}

impl<'a> Literal<'a> {
    pub fn parse(mut text: &'a str) -> Option<Self> {
        Self::take(&mut text, MAX_DEPTH).filter(|_| text.trim().is_empty())
    }

    fn take(text: &mut &'a str, depth: usize) -> Option<Self> {
        *text = text.trim_start();
        let (first, rest) = text.split_at_checked(1)?;
        let closing = match first {
            "(" => ')',
            "[" => ']',
            "{" => '}',
            "'" | "\"" => {
                let mut is_escaped = false;
                let (inner, rest) = rest.split_once(|letter: char| {
                    let ends = !is_escaped && first.starts_with(letter);
                    is_escaped = !is_escaped && letter == '\\';
                    ends
                })?;
                *text = rest;
                return Some(Self::Text(inner));
            }
            _ => {
                let word;
                (word, *text) = text.split_at(text.find(|it: char| !it.is_ascii_alphanumeric())?);
                return (!word.is_empty()).then_some(Self::Word(word));
            }
        };
        *text = rest;
        let mut items = Vec::new();
        while !text.trim_start().starts_with(closing) {
            items.push(Self::take(text, depth.checked_sub(1)?)?);
            *text = text.trim_start();
            if !text.starts_with(closing) {
                *text = text.strip_prefix([',', ':'])?;
            }
        }
        *text = text.trim_start().strip_prefix(closing)?;
        Some(Self::Items(items))
    }

    pub fn items(&self) -> Option<&[Self]> {
        if let Self::Items(items) = self { Some(items) } else { None }
    }

    /// A dictionary's value for a key.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let mut entries = self.items()?.as_chunks().0.iter();
        entries
            .find_map(|[name, value]| matches!(name, Self::Text(it) if *it == key).then_some(value))
    }

    /// A tuple of whole numbers.
    pub fn sizes(&self) -> Option<Vec<u64>> {
        let size = |item: &Self| if let Self::Word(word) = item { word.parse().ok() } else { None };
        self.items()?.iter().map(size).collect()
    }
}
