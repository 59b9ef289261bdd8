//! What common programs do. Names are in lower case and separated by white space.

use codogotchi_core::activity::Activity::{self, *};

/// They do not count, unless they write to a file.
pub(super) const NEUTRAL: &str = r"
    : [ [[ alias break case cd chdir clear cls continue declare echo echo. esac exit export false fi done for foreach
    function local popd printf pushd read readonly return select set shift shopt source . test trap true typeset ulimit
    umask unset wait yes }
    invoke-command measure-command pop-location push-location set-location set-strictmode sl test-path write-error
    write-host write-output write-verbose write-warning";

/// After a pipe these do not count, and nor does any program that reads or searches.
pub(super) const FILTERS: &str = r"
    % ? ansi2txt base64 clip col dos2unix expand fmt fold gunzip gzip iconv pbcopy perl pv sponge tee tr ts xcbeautify
    xclip xcpretty
    convertfrom-csv convertfrom-json convertto-csv convertto-json fl foreach-object format-list format-table ft
    group-object measure measure-object out-host out-null out-string select-object sort-object tee-object where-object";

/// Programs that do one thing whatever their arguments.
pub(super) const PROGRAMS: &[(Activity, &str)] = &[
    (
        Testing,
        "ava bats behat behave busted c8 cargo-nextest codecept ctest cucumber cucumber-js doctest elm-test ginkgo gotest
         gotestsum invoke-pester jasmine jest karma mocha newman nightwatch nose2 nosetests nox nunit3-console nyc
         parallel_rspec paratest pest phpspec phpunit prove ptw py.test pytest qunit robot rspec shellspec tap tape
         testcafe testem tox ts-mocha unittest uvu vitest vstest.console wdio web-test-runner",
    ),
    (
        Verifying,
        "actionlint ansible-lint autoflake autopep8 bandit basedpyright biome black brakeman buildifier c++
         cargo-clippy cc cfn-lint checkov checkstyle cl clang clang++ clang-format clang-tidy clj-kondo cljfmt
         codespell commitlint compileall cppcheck cpplint csc csharpier cspell detekt dialyzer dotnet-format dprint
         elm-format erlc esbuild eslint flake8 flow fourmolu g++ gcc gfortran ghc gofmt gofumpt goimports
         golangci-lint golint google-java-format govulncheck hadolint hlint htmlhint invoke-scriptanalyzer isort
         javac jshint knip kotlinc ktfmt ktlint kubeconform latexmk lint-staged luacheck markdownlint
         markdownlint-cli2 mdformat mypy nixfmt nvcc ocamlformat ormolu oxfmt oxlint pdflatex perlcritic perltidy
         php-cs-fixer phpcbf phpcs phpstan pint pre-commit prek prettier psalm py_compile pycodestyle pydocstyle
         pyflakes pylint pyre pyrefly pyright pytype revive rollup rspack rubocop rubyfmt ruff rustc rustfmt scalac
         scalafmt semgrep shellcheck shfmt sphinx-build sqlfluff srb standard standardrb staticcheck stylelint stylua
         svelte-check swc swift-format swiftc swiftformat swiftlint taplo tflint tfsec treefmt tsc tsdown tsgo tslint
         tsup ty typos vale vue-tsc vulture webpack xo yamllint yapf",
    ),
    (GitOps, "gh git git-lfs gitk glab gt hg hub jj lazygit svn tig"),
    (Editing, "apply_patch applypatch dos2unix ed ex nano nvim patch sd unix2dos vi vim"),
    (WebSearch, "aria2c curl curlie http https invoke-restmethod invoke-webrequest irm iwr lynx w3m wget xh"),
    (
        Searching,
        "ack ag ast-grep egrep fd fdfind fgrep find findstr fzf ggrep grep locate mdfind plocate rg rga ripgrep
         select-string sg sls ugrep zgrep",
    ),
    (
        Reading,
        "awk basename bat batcat cat cksum cmp column comm cut df diff dir dirname du env exa eza file free gawk gsed
         head hexdump id jq json.tool less ll ls lsd lsof man mawk md5sum more nl nm objdump od paste pgrep printenv ps
         pwd readelf readlink realpath rev sed sha1sum sha256sum shasum sort stat strings tac tail tree type uname uniq
         wc where whereis which whoami xxd yq zcat
         compare-object gc gci get-childitem get-command get-content get-filehash get-item get-itemproperty
         get-location get-process resolve-path",
    ),
];

/// Words in the name of a subcommand, task or script. The first that a name contains decides.
pub(super) const TASK_WORDS: &[(Activity, &str)] = &[
    (
        Testing,
        "bench cov coverage ct cypress doctest e2e eunit jest karma miri mocha mutants nextest playwright pytest
         rspec runtest runtests spec specs tarpaulin test tests unittest unittests vitest",
    ),
    (
        Verifying,
        "analyse analyze assemble audit biome build check checks checkstyle clippy compile credo deny detekt dialyzer
         doc eslint fix fmt format ktlint lint msbuild mypy prettier rebuild rubocop ruff spotless stylelint tsc
         typecheck types validate verify vet",
    ),
    (Implementing, "clean deploy dev distclean down generate help migrate run seed serve server setup start up"),
];

/// Words that a script's name may have beside [`TASK_WORDS`]. Any other, as in `build_index.py`, makes it a program.
pub(super) const SCRIPT_WORDS: &str = "all ci do integration local quick run smoke unit";

/// Subcommands that [`TASK_WORDS`] would miss or mistake.
pub(super) const SUBCOMMANDS: &[(&str, &str, Activity)] = &[
    ("cargo cross", "b c d machete udeps", Verifying),
    ("cargo cross", "fuzz", Testing),
    ("bun deno just make npm pnpm task yarn", "integration smoke unit", Testing),
    ("cargo cross npm pnpm", "t tst", Testing),
    ("cmake", "--build", Verifying),
    ("cypress", "open run", Testing),
    ("go", "doc", Reading),
    ("maturin", "develop", Verifying),
    ("meson", "setup", Verifying),
    ("mvn mvnw mvnd", "install package", Verifying),
    ("make gmake ninja", "install uninstall", Implementing),
    ("just make task", "ci", Verifying),
    ("node tsx", "--test", Testing),
    ("node", "--check -c", Verifying),
    ("php", "-l", Verifying),
    ("ruby perl", "-c", Verifying),
    ("xcodebuild", "-list -showbuildsettings -showdestinations", Reading),
];

/// A program whose operands name what it is to do.
pub(super) struct Driver {
    pub names: &'static str,
    /// Options that take the next word as their value, in their own case.
    pub valued: &'static str,
    /// Whether every operand is a task, as in `make clean test`, or only the first.
    pub many_tasks: bool,
    /// What it does when no task says.
    pub otherwise: Activity,
}

const fn driver(names: &'static str, valued: &'static str) -> Driver {
    Driver { names, valued, many_tasks: false, otherwise: Implementing }
}

const fn runner(names: &'static str, valued: &'static str, otherwise: Activity) -> Driver {
    Driver { names, valued, many_tasks: true, otherwise }
}

pub(super) const DRIVERS: &[Driver] = &[
    driver("cargo cross", "-C -Z --color --config --manifest-path"),
    driver("npm pnpm yarn bun deno", "-C -F -w --cwd --dir --filter --prefix --workspace"),
    driver("docker podman docker-compose", "-f -p -H --context --env-file --file --profile --project-name"),
    driver("poetry uv pdm hatch pipenv rye pixi", "-C --directory --project"),
    driver(
        "artisan astro bazel bazelisk buck2 buf cabal cmake composer conan coverage crystal cypress dart dbt
         detox django django-admin dotnet dune ember elm expo fastlane flutter forge gleam go hardhat helm hugo jekyll
         lerna maestro manage.py maturin mdbook meson mise mix mkdocs molecule next ng nim nimble nix nuxi nuxt nx opa
         parcel pants playwright rails react-scripts rebar3 setup.py stack swift tauri terraform terragrunt tofu trunk
         typst v vite vue-cli-service wasm-pack xtask",
        "-C",
    ),
    runner("make gmake mingw32-make nmake ninja scons xmake", "-C -f -I --directory --file", Verifying),
    runner("gradle gradlew", "-p -x --exclude-task --project-dir --tests", Implementing),
    runner("mvn mvnw mvnd ant", "-f -pl -P -s -T --file --projects", Implementing),
    runner(
        "xcodebuild",
        "-configuration -derivedDataPath -destination -project -scheme -sdk -target -workspace",
        Verifying,
    ),
    runner("msbuild", "", Verifying),
    runner("zig", "", Implementing),
    runner(
        "grunt gulp inv invoke just lein mage mill moon npm-run-all poe rake run-p run-s sbt task turbo",
        "-d -f -F --filter --justfile",
        Implementing,
    ),
];

/// Subcommands of a driver after which the next operand is the task.
pub(super) const TASK_PREFIXES: &[(&str, &str)] = &[
    ("npm pnpm yarn bun", "run run-script"),
    ("deno", "task"),
    ("composer mise nx lerna", "affected run run-many run-script"),
    ("cargo", "hack insta make watch xtask"),
    ("docker podman", "buildx compose"),
    ("go dotnet", "tool watch"),
    ("nix", "flake"),
];

/// Something that runs the command in its arguments.
pub(super) struct Wrapper {
    pub names: &'static str,
    /// If any are given, it wraps only with one of these subcommands.
    pub subcommands: &'static str,
    /// Options that take the next word as their value, in their own case.
    pub valued: &'static str,
    /// How many operands of its own come before the command.
    pub operands: usize,
}

const fn wrapper(names: &'static str, subcommands: &'static str, valued: &'static str, operands: usize) -> Wrapper {
    Wrapper { names, subcommands, valued, operands }
}

pub(super) const WRAPPERS: &[Wrapper] = &[
    wrapper(
        "builtin busybox bunx call ccache chronic command corepack cross-env dbus-run-session eval exec iex
         invoke-expression nohup noglob pnpx sccache setsid unbuffer valgrind winpty",
        "",
        "",
        0,
    ),
    wrapper("sudo doas", "", "-C -D -g -h -p -u -U --group --user", 0),
    wrapper("env", "", "-C -u --chdir --unset", 0),
    wrapper("timeout gtimeout", "", "-k -s --kill-after --signal", 1),
    wrapper("nice ionice watch stdbuf", "", "-c -e -i -n -o --interval", 0),
    wrapper("time strace ltrace caffeinate", "", "-e -f -o", 0),
    wrapper("flock taskset", "", "-w", 1),
    wrapper("xargs parallel", "", "-a -d -E -I -j -L -n -P -s", 0),
    wrapper("xvfb-run", "", "-e -f -n -s --server-args", 0),
    wrapper("xcrun wsl dotenv", "", "-d -e -sdk --sdk", 0),
    wrapper("npx uvx", "", "-p -w --from --package --prefix --python --with --workspace", 0),
    wrapper("ssh", "", "-F -i -J -l -o -p", 1),
    wrapper("npm pnpm yarn bun", "dlx exec x", "-p -w --package --workspace", 0),
    wrapper("yarn", "workspace workspaces", "", 1),
    wrapper("volta fnm", "exec run", "--node --using", 0),
    wrapper(
        "uv poetry pdm pipenv pipx hatch rye pixi",
        "run",
        "-e -p --directory --env-file --extra --group --package --project --python --spec --with --with-requirements",
        0,
    ),
    wrapper("conda mamba micromamba", "run", "-n -p --name --prefix", 0),
    wrapper("coverage", "run", "--include --omit --rcfile --source", 0),
    wrapper("bundle bundler composer rbenv pyenv asdf opam stack cabal", "exec", "", 0),
    wrapper("direnv", "exec", "", 1),
    wrapper("rustup", "run", "", 1),
    wrapper(
        "docker podman docker-compose kubectl",
        "exec run",
        "-c -e -n -p -u -v -w --entrypoint --env --env-file --mount --name --network --platform --user --volume --workdir",
        1,
    ),
];

/// Programs whose command follows a marker, as in `nix develop -c make`.
pub(super) const COMMAND_MARKERS: &[(&str, &str)] = &[
    ("nix", "-c --command"),
    ("nix-shell", "--command --run"),
    ("su flock", "-c"),
    ("aws-vault codogotchi devbox doppler dotenvx infisical kubectl mise op perf watchexec", "--"),
    ("cmd", "/c /C /k /K //c"),
];

pub(super) const SHELLS: &str = "ash bash dash fish ksh sh zsh";
pub(super) const POWERSHELLS: &str = "powershell pwsh";
pub(super) const INTERPRETERS: &str = "lua node perl php py pypy python rscript ruby ts-node tsx";

/// Programs that change a file in place with one of these short or long options.
pub(super) const IN_PLACE: &[(&str, &str, &str)] = &[
    ("sed gsed", "iI", "--in-place"),
    ("perl ruby", "i", ""),
    ("yq", "i", "--in-place --inplace"),
    ("awk gawk", "", "inplace"),
    ("ast-grep sg", "U", "--update-all"),
];
