//! Classifies one program and its arguments.

use codogotchi_core::activity::Activity::{self, *};

use super::parse::{Dialect, is_assignment};
use super::tables::*;
use super::{Classifier, is_keyword, strongest};
use crate::word_lists::{listed, lookup, words_of};

/// `C:\Tools\Python3.12.exe`, `@scope/python@3` and `/usr/bin/python3` are all `python`.
pub(super) fn name(word: &str) -> String {
    let file = word.rsplit(['/', '\\']).next().unwrap_or(word).to_lowercase();
    let file = file.split('@').next().unwrap_or(&file);
    let file = [".exe", ".cmd", ".bat", ".phar"].iter().find_map(|suffix| file.strip_suffix(suffix)).unwrap_or(file);
    let unversioned = file.trim_end_matches(|letter: char| letter.is_ascii_digit() || ".-".contains(letter));
    let is_versioned = listed("clang clang++ clang-format clang-tidy g++ gcc lua php pypy python ruby", unversioned);
    if is_versioned { unversioned } else { file }.to_owned()
}

/// The words from the first that is neither an option nor an option's value.
fn skip_options<'a>(mut words: &'a [String], valued: &str) -> &'a [String] {
    while let [word, rest @ ..] = words {
        words = match word.as_str() {
            "--" => return rest,
            option if listed(valued, option) => rest.get(1..).unwrap_or_default(),
            option if option.starts_with(['-', '+']) => rest,
            _ => break,
        };
    }
    words
}

fn after(words: &[String], is_marker: impl Fn(&str) -> bool) -> Option<&[String]> {
    words.iter().position(|word| is_marker(word)).map(|marker| &words[marker + 1..])
}

/// Whether a word such as `-lc` holds one of these one-letter options.
fn has_short_option(word: &str, letters: &str) -> bool {
    // `-Mstrict`, `-Ilib` and `-rminitest` are one option and its value.
    let Some(cluster) = word.strip_prefix('-').filter(|cluster| !cluster.starts_with(['-', 'M'])) else { return false };
    let length = if cluster.starts_with(['I', 'r']) && cluster.len() > 3 { 1 } else { cluster.len() };
    cluster.chars().take(length).take_while(char::is_ascii_alphanumeric).any(|letter| letters.contains(letter))
}

/// Whether a word such as `-euo` is a run of one-letter options, and the last is one of these.
fn ends_with_option(word: &str, letters: &[char]) -> bool {
    word.strip_prefix(['-', '+']).is_some_and(|run| run.chars().all(char::is_alphabetic) && run.ends_with(letters))
}

/// A build tool's task or a package's script, judged by its name.
fn task_activity(name: &str) -> Option<Activity> {
    let mut known = words_of(name).into_iter().filter_map(|word| lookup(TASK_WORDS, &word)).peekable();
    // `run-tests` tests, though `run` alone does not.
    let first = known.peek().copied();
    known.find(|&activity| activity != Implementing).or(first)
}

/// A project's own script, judged by its name.
fn script_file_activity(name: &str) -> Activity {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let words = words_of(stem);
    let is_test_file = !extension.is_empty()
        && (stem.starts_with("test_") || [".test", ".spec", "_test", "_spec"].iter().any(|end| stem.ends_with(end)));
    if is_test_file {
        Testing
    } else if words.iter().all(|word| listed(SCRIPT_WORDS, word) || lookup(TASK_WORDS, word).is_some()) {
        task_activity(stem).unwrap_or(Implementing)
    } else {
        Implementing
    }
}

fn edits_in_place(name: &str, arguments: &[String]) -> bool {
    // What follows an interpreter's script is the script's own.
    let scripts = if listed(INTERPRETERS, name) { skip_options(arguments, "-e -E").len() } else { 0 };
    let arguments = &arguments[..arguments.len() - scripts];
    IN_PLACE.iter().filter(|(names, ..)| listed(names, name)).any(|(_, short, long)| {
        arguments.iter().any(|word| has_short_option(word, short) || listed(long, word.split('=').next().unwrap_or("")))
    })
}

fn subcommand(name: &str, word: &str) -> Option<Activity> {
    let word = word.to_lowercase();
    SUBCOMMANDS.iter().find(|(names, words, _)| listed(names, name) && listed(words, &word)).map(|row| row.2)
}

impl Classifier<'_> {
    pub(super) fn words(self, words: &[String], input: Option<&str>) -> Option<Activity> {
        let inner = self.deeper()?;
        let start = words.iter().position(|word| !is_keyword(word) && !is_assignment(word))?;
        let (program, arguments) = words[start..].split_first()?;
        let name = name(program);
        if let Some(activity) = self.users_rule(&name, arguments) {
            return Some(activity);
        }
        if program.starts_with('$') && !program.contains(['/', '\\']) {
            let command = match arguments.split_first()? {
                // PowerShell's `$result = cargo test`.
                (operator, value) if operator.ends_with('=') => value.to_vec(),
                // `$PYTHON` is most likely `python`.
                _ if !program.contains(char::is_lowercase) => [&[name[1..].to_owned()], arguments].concat(),
                _ => return None,
            };
            return inner.words(&command, None).filter(|&activity| activity != Implementing);
        }
        if program == "." || (listed(NEUTRAL, &name) && !program.starts_with('.') && !program.contains("/test")) {
            return None;
        }
        if edits_in_place(&name, arguments) {
            return Some(Editing);
        }
        if name == "command" && arguments.first().is_some_and(|option| listed("-v -V", option)) {
            return Some(Reading);
        }
        if let Some(command) = wrapped_command(&name, arguments).filter(|command| !command.is_empty()) {
            return inner.wrapped(&name, command, input);
        }
        match name.as_str() {
            _ if listed(SHELLS, &name) => inner.shell(arguments, input),
            _ if listed(POWERSHELLS, &name) => inner.powershell(arguments),
            _ if listed(INTERPRETERS, &name) => inner.interpreter(&name, arguments),
            "find" | "fd" | "fdfind" => inner.find(arguments),
            "git" => {
                let operands = skip_options(arguments, "-C -c --git-dir --work-tree");
                Some(if operands.first().is_some_and(|word| word == "grep") { Searching } else { GitOps })
            }
            _ => Some(match DRIVERS.iter().find(|driver| listed(driver.names, &name)) {
                Some(driver) => inner.driver(&name, driver, arguments).unwrap_or(driver.otherwise),
                None => lookup(PROGRAMS, &name).unwrap_or_else(|| script_file_activity(&name)),
            }),
        }
    }

    /// The longest rule that matches.
    fn users_rule(self, program: &str, arguments: &[String]) -> Option<Activity> {
        let matching = self.rules.get(program)?.iter().filter(|(prefix, _)| {
            let mut given = arguments.iter();
            prefix.split_whitespace().skip(1).all(|word| given.next().is_some_and(|argument| argument == word))
        });
        matching.max_by_key(|(prefix, _)| prefix.split_whitespace().count()).map(|rule| rule.1)
    }

    fn wrapped(self, wrapper: &str, command: &[String], input: Option<&str>) -> Option<Activity> {
        match command {
            [script] if script.contains(char::is_whitespace) => self.script(script, Dialect::Posix),
            _ if listed("cmd eval ssh", wrapper) => self.script(&command.join(" "), Dialect::Posix),
            // These run a project's named tasks as well as programs.
            [first, ..] if listed("hatch pdm pipenv pixi poetry rye yarn", wrapper) => {
                let program = self.words(command, input).filter(|&activity| activity != Implementing);
                let named = if first == "run" { command.get(1).unwrap_or(first) } else { first };
                program.or_else(|| task_activity(named).filter(|_| !named.contains('.'))).or(Some(Implementing))
            }
            _ => self.words(command, input),
        }
    }

    fn shell(self, arguments: &[String], input: Option<&str>) -> Option<Activity> {
        let valued = arguments.iter().map(String::as_str).filter(|word| ends_with_option(word, &['o', 'O']));
        let operands = skip_options(arguments, &valued.chain(["--rcfile"]).collect::<Vec<_>>().join(" "));
        let options = &arguments[..arguments.len() - operands.len()];
        let has = |letter| options.iter().any(|option| has_short_option(option, letter));
        match (operands.first(), input) {
            _ if has("n") => Some(Verifying),
            (Some(script), _) if has("c") => self.script(script, Dialect::Posix),
            (Some(_), _) => self.file(operands),
            (None, Some(script)) => self.script(script, Dialect::Posix),
            (None, None) => Some(Implementing),
        }
    }

    fn powershell(self, arguments: &[String]) -> Option<Activity> {
        let lower: Vec<String> = arguments.iter().map(|word| word.to_lowercase()).collect();
        let operands = skip_options(&lower, "-ep -executionpolicy -windowstyle -workingdirectory").len();
        self.script(&arguments[arguments.len() - operands..].join(" "), Dialect::PowerShell)
    }

    fn interpreter(self, name: &str, arguments: &[String]) -> Option<Activity> {
        let operands = skip_options(arguments, "-d -I -r -W -X --import --loader --require");
        let options = &arguments[..arguments.len() - operands.len()];
        let has = |wanted| options.iter().any(|option| listed(wanted, option));
        if listed("py pypy python", name)
            && let Some(module) = python_module(options, operands)
        {
            // `http.server` is not the program `http`.
            let is_program = module.first().is_some_and(|name| !name.starts_with("http."));
            return if is_program { self.file(&module) } else { Some(Implementing) };
        }
        match options.iter().find_map(|option| subcommand(name, option)) {
            Some(activity) => Some(activity),
            None if has("--run") => operands.first().and_then(|name| task_activity(name)).or(Some(Implementing)),
            None if has("- -c -e -E -p -pe -ne --eval") => Some(Implementing),
            None => self.file(operands),
        }
    }

    /// A script given to an interpreter. `python find.py` is no search, but `php vendor/bin/phpunit` tests.
    fn file(self, words: &[String]) -> Option<Activity> {
        self.words(words, None).or(Some(Implementing))
    }

    fn find(self, arguments: &[String]) -> Option<Activity> {
        let runs = |word: &str| listed("-exec -execdir -ok -x -X --exec --exec-batch", word);
        let command = after(arguments, runs).and_then(|command| self.words(command, None));
        let deletes = arguments.iter().any(|word| word == "-delete").then_some(Implementing);
        strongest([Some(Searching), command, deletes].into_iter().flatten())
    }

    fn driver(self, name: &str, driver: &Driver, arguments: &[String]) -> Option<Activity> {
        if let Some(activity) =
            arguments.iter().filter(|word| word.starts_with('-')).find_map(|option| subcommand(name, option))
        {
            return Some(activity);
        }
        let mut operands = skip_options(arguments, driver.valued);
        if driver.many_tasks {
            let mut tasks = Vec::new();
            while let [word, rest @ ..] = operands {
                tasks.extend(
                    subcommand(name, word).or_else(|| task_activity(word).filter(|_| !word.contains(['=', '/', '.']))),
                );
                operands = skip_options(rest, driver.valued);
            }
            return strongest(tasks);
        }
        let (first, rest) = operands.split_first()?;
        let is_prefixed = TASK_PREFIXES.iter().any(|(names, words)| listed(names, name) && listed(words, first));
        if is_prefixed {
            operands = skip_options(rest, driver.valued);
        }
        let named = operands.first()?;
        match named.as_str() {
            // `npm ci` installs, but a script of that name checks.
            ci if is_prefixed && words_of(ci).first().is_some_and(|word| word == "ci") => {
                task_activity(ci).or(Some(Verifying))
            }
            file if file.contains(['.', '/']) => Some(script_file_activity(&self::name(file))),
            _ => subcommand(name, named).or_else(|| task_activity(named)).or_else(|| {
                // They run installed programs too, as in `pnpm oxlint`.
                listed("pnpm yarn bun go dotnet", name)
                    .then(|| self.words(operands, None))?
                    .filter(|&activity| activity != Reading)
            }),
        }
    }
}

/// The module and its arguments, however it is asked for: `-m pytest`, `-um pytest` or `-mpytest`.
fn python_module(options: &[String], operands: &[String]) -> Option<Vec<String>> {
    options.iter().enumerate().find_map(|(index, option)| {
        let module =
            option.strip_prefix('-')?.trim_start_matches(|flag| "bBEIOPqsSu".contains(flag)).strip_prefix('m')?;
        let joined = (!module.is_empty()).then(|| module.to_owned());
        Some(joined.into_iter().chain(options[index + 1..].iter().chain(operands).cloned()).collect())
    })
}

/// The command that a wrapper runs, if this is one.
fn wrapped_command<'a>(name: &str, arguments: &'a [String]) -> Option<&'a [String]> {
    let markers = COMMAND_MARKERS.iter().find(|(names, _)| listed(names, name));
    if let Some(command) = markers.and_then(|(_, markers)| after(arguments, |word| listed(markers, word))) {
        return Some(command);
    }
    WRAPPERS.iter().filter(|wrapper| listed(wrapper.names, name)).find_map(|wrapper| {
        let mut rest = arguments;
        if !wrapper.subcommands.is_empty() {
            let valued = DRIVERS.iter().find(|driver| listed(driver.names, name)).map_or("", |driver| driver.valued);
            rest = skip_options(rest, valued);
            if rest.first().is_some_and(|group| listed("compose tool", group)) {
                rest = skip_options(&rest[1..], valued);
            }
            rest = rest.split_first().filter(|(first, _)| listed(wrapper.subcommands, first))?.1;
        }
        skip_options(rest, wrapper.valued).get(wrapper.operands..).map(|rest| skip_options(rest, ""))
    })
}
