//! Splits a script into simple commands. It accepts anything, and expands nothing.

/// Brackets and scripts inside scripts are followed this far, so that no input can exhaust the stack.
pub(super) const MAX_DEPTH: usize = 16;
/// More words than this are a list of files, and say nothing new.
pub(super) const MOST_WORDS: usize = 256;
/// In a row before a command, as in `do if ! time`.
const MOST_KEYWORDS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Also reads most PowerShell, which some agents on Windows report as Bash.
    Posix,
    PowerShell,
}

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Command {
    pub words: Vec<String>,
    pub after_pipe: bool,
    /// Its output, or that of the pipeline which it begins, is redirected to a file.
    pub writes_file: bool,
    /// A here-document or here-string.
    pub input: Option<String>,
    /// It only computes an argument of another command, as in `cd $(git root)`.
    pub is_argument: bool,
    /// These words follow a closing bracket, so the first is no program.
    pub is_suffix: bool,
}

pub(super) fn parse(script: &str, dialect: Dialect) -> Vec<Command> {
    let mut parser = Parser { rest: script, dialect, commands: Vec::new(), documents: Vec::new() };
    parser.list(None, false, 0);
    parser.commands
}

/// Whether a text begins with `NAME=`, `NAME+=` or PowerShell's `$name=`. It looks no further than the name.
pub(super) fn is_assignment(text: &str) -> bool {
    let is_variable = text.starts_with('$');
    let name = text.trim_start_matches('$');
    let rest = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || (is_variable && c == ':'));
    rest.len() < name.len() && rest.trim_start_matches('+').starts_with('=')
}

struct Parser<'a> {
    rest: &'a str,
    dialect: Dialect,
    commands: Vec<Command>,
    /// Here-documents whose text begins on the next line: the command's index, and the closing line.
    documents: Vec<(usize, String)>,
}

/// Where the parser is.
#[derive(Clone, Copy)]
struct Context {
    closer: Option<char>,
    /// Whether commands substituted into the current word only compute an argument.
    is_argument: bool,
    depth: usize,
}

impl Parser<'_> {
    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        let letter = self.peek()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    fn consume(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else { return false };
        self.rest = rest;
        true
    }

    /// The text before `end`, or all that is left. `end` is consumed too.
    fn until(&mut self, end: &str) -> &str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn skip_blanks(&mut self) {
        while [" ", "\t", "\r", "\\\n", "\\\r\n"].iter().any(|blank| self.consume(blank))
            || (self.dialect == Dialect::PowerShell && (self.consume("`\n") || self.consume("`\r\n")))
        {}
    }

    fn begin(&mut self, command: Command) -> usize {
        self.commands.push(command);
        self.commands.len() - 1
    }

    /// Commands up to `closer`, or to the end.
    fn list(&mut self, closer: Option<char>, is_argument: bool, depth: usize) {
        if depth > MAX_DEPTH {
            self.rest = "";
        }
        let fresh = || Command { is_argument, ..Command::default() };
        let mut current = self.begin(fresh());
        let mut pipeline = current;
        let mut in_test = false;
        loop {
            self.skip_blanks();
            let Some(letter) = self.peek() else { return };
            let command = &self.commands[current];
            if !command.after_pipe {
                pipeline = current;
            }
            let starts_command = command.words.len() <= MOST_KEYWORDS
                && command.words.iter().all(|word| super::is_keyword(word) || word == "time");
            let assigns = command.words.is_empty() || command.words.last().is_some_and(|word| word == "=");
            let context = Context { closer, is_argument: true, depth };
            if Some(letter) == closer {
                self.next();
                return;
            } else if in_test && "&|<>()".contains(letter) {
                self.next();
            } else if letter == '#' {
                self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
            } else if self.consume("\n") {
                self.read_documents();
                // A pipe may end a line.
                if !self.commands[current].words.is_empty() || self.commands[current].is_suffix {
                    current = self.begin(fresh());
                }
            } else if self.redirection(current, context) {
                self.commands[pipeline].writes_file |= self.commands[current].writes_file;
            } else if self.consume("||") || self.consume(";") || self.consume("&") {
                current = self.begin(fresh());
            } else if self.consume("|&") || self.consume("|") {
                current = self.begin(Command { after_pipe: true, ..fresh() });
            } else if self.consume("()") || self.consume(")") {
                // The name of a function being defined, or a pattern of `case`.
                self.commands[current].words.clear();
            } else if self.consume("((") {
                self.until("))");
            } else if let Some(end) = self.opening_bracket() {
                let is_group = starts_command && !self.commands[current].after_pipe;
                self.list(Some(end), is_argument || !(is_group || assigns), depth + 1);
                self.commands[current].is_suffix |= starts_command;
            } else {
                let only_assigns = assigns && is_assignment(self.rest);
                let word = self.word(Context { is_argument: is_argument || !only_assigns, ..context });
                in_test = (in_test && word != "]]") || word == "[[";
                if self.commands[current].words.len() < MOST_WORDS {
                    self.commands[current].words.push(word);
                }
            }
        }
    }

    /// Consumes the start of a subshell, group or script block, and returns what ends it.
    fn opening_bracket(&mut self) -> Option<char> {
        let is_block = self.rest.strip_prefix('{').is_some_and(|rest| rest.starts_with([' ', '\t', '\r', '\n', '$']));
        if is_block && self.consume("{") {
            Some('}')
        } else {
            (self.consume("(") || self.consume("<(") || self.consume(">(")).then_some(')')
        }
    }

    fn redirection(&mut self, current: usize, context: Context) -> bool {
        const OPERATORS: [&str; 10] = ["<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">"];
        let stream = self.peek().filter(|letter| letter.is_ascii_digit() || matches!(letter, '&' | '*'));
        let text = &self.rest[stream.map_or(0, char::len_utf8)..];
        let Some(operator) = OPERATORS.into_iter().find(|operator| text.starts_with(operator)) else { return false };
        if text[1..].starts_with('(') {
            return false;
        }
        self.rest = &text[operator.len()..];
        self.skip_blanks();
        let target = self.word(context);
        match operator {
            "<<<" => self.commands[current].input = Some(target),
            "<<" | "<<-" => self.documents.push((current, target.replace('\\', ""))),
            ">" | ">>" | ">|" if matches!(stream, None | Some('1' | '&' | '*')) => {
                let is_device = target.starts_with("/dev/") || ["$null", "nul", ""].contains(&&*target.to_lowercase());
                self.commands[current].writes_file |= !is_device;
            }
            _ => {}
        }
        true
    }

    fn read_documents(&mut self) {
        for (command, last_line) in std::mem::take(&mut self.documents) {
            let mut text = String::new();
            while !self.rest.is_empty() {
                let line = self.until("\n");
                if line.trim() == last_line {
                    break;
                }
                text.extend([line, "\n"]);
            }
            self.commands[command].input = Some(text);
        }
    }

    fn word(&mut self, context: Context) -> String {
        let mut word = String::new();
        for (start, end) in [("@'\n", "\n'@"), ("@'\r\n", "\n'@"), ("@\"\n", "\n\"@"), ("@\"\r\n", "\n\"@")] {
            if self.consume(start) {
                self.until(end);
                return "$text".to_owned();
            }
        }
        let mut quoted = false;
        let mut open_braces = 0_usize;
        while let Some(letter) = self.peek() {
            let closes = Some(letter) == context.closer && (letter != '}' || open_braces == 0);
            let opens_array = letter == '(' && word.ends_with(['=', '@']);
            if !quoted && !opens_array && (closes || " \t\r\n;&|<>()".contains(letter)) {
                break;
            }
            self.next();
            match letter {
                '"' => quoted = !quoted,
                '\'' if !quoted => word.push_str(self.until("'")),
                '(' if !quoted => drop(self.until(")")),
                '`' if self.dialect == Dialect::PowerShell => word.extend(self.next()),
                '`' => self.substitute('`', &mut word, context),
                '\\' if self.dialect == Dialect::Posix => match self.peek() {
                    Some('\n') => drop(self.next()),
                    // Before a letter it is far more often part of a Windows path.
                    Some(next) if !next.is_alphanumeric() && !"._".contains(next) => word.extend(self.next()),
                    _ => word.push(letter),
                },
                '$' if self.consume("((") => drop(self.until("))")),
                '$' if self.consume("(") => self.substitute(')', &mut word, context),
                '$' if self.consume("{") => word.extend(["$", self.until("}")]),
                '$' if !quoted && self.consume("'") => self.escaped_string(&mut word),
                _ => {
                    open_braces = (open_braces + usize::from(letter == '{')).saturating_sub(usize::from(letter == '}'));
                    word.push(letter);
                }
            }
        }
        word
    }

    fn substitute(&mut self, closer: char, word: &mut String, context: Context) {
        self.list(Some(closer), context.is_argument, context.depth + 1);
        word.push_str("$output");
    }

    /// The rest of `$'...'`.
    fn escaped_string(&mut self, word: &mut String) {
        while let Some(letter) = self.next().filter(|&letter| letter != '\'') {
            match letter {
                '\\' if self.consume("n") => word.push('\n'),
                '\\' => word.extend(self.next()),
                _ => word.push(letter),
            }
        }
    }
}
