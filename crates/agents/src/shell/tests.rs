//! Commands, and the activity that each must give.

use proptest::prelude::*;

use super::*;

/// One command a line; `␤` stands for a line break within one.
#[track_caller]
fn check(expected: Activity, commands: &str) {
    let commands = commands.lines().map(str::trim).filter(|line| !line.is_empty());
    let found = commands.map(|command| (command, classify_command(&command.replace('␤', "\n"), &[])));
    let wrong: Vec<_> = found.filter(|(_, activity)| *activity != expected).collect();
    assert!(wrong.is_empty(), "not {expected}: {wrong:#?}");
}

#[test]
fn testing() {
    check(
        Testing,
        r#"
        cargo test; git status
        cd app && cargo test 2>&1 | tail -20
        cargo +nightly --locked t -p core
        cargo nextest run
        cargo xtask test
        cargo watch -x test
        time (cargo test)
        "${PYTHON}" -m pytest
        ruby -Ilib -rminitest/autorun test/cart_test.rb -i slow
        RUST_LOG=debug cargo test
        timeout -k 3 60 pytest
        sudo -u ci env A=1 nice -n 5 /usr/bin/python3.12 -X dev -m pytest -x
        bash -lc "cargo test"
        bash -euo pipefail -c 'cd a; sh -c "go test ./..."'
        bash <<'EOF'␤cd a␤npm test␤EOF
        bash -Eeuo pipefail -O globstar -c pytest
        python -m unittest discover
        python3 -mpytest -x
        python -W ignore -um pytest
        python -m django test
        cargo hack test --each-feature
        npm run unit
        npm run ci:test
        yarn workspaces foreach -A run test
        volta run --node 22 npm test
        Measure-Command { cargo test }
        Invoke-Expression "dotnet test"
        python manage.py test
        python tests/test_parser.py
        coverage run -m pytest
        uv run --with httpx pytest
        uv --directory api run python -m pytest
        poetry run pytest
        hatch run test:all
        npx -y vitest@latest run
        npx playwright test
        npm t
        npm run test:unit -- --watch=false
        npm --prefix web run mac:test
        pnpm --filter web exec jest
        pnpm -r test
        yarn workspace web test
        yarn mocha
        bun test
        deno task test
        node --test
        make -C build -j 8 clean test
        just test-all
        ./gradlew :app:testDebugUnitTest
        mvn -q clean install test
        xcodebuild -scheme App -destination 'platform=macOS' test | xcpretty
        bundle exec rspec
        bin/rails test
        php artisan test
        php vendor/bin/phpunit
        dotnet test
        mix test
        zig test main.zig
        zig build test
        nx run web:test
        nx run-many -t test
        ./scripts/run_tests.sh
        ./test
        docker compose -f ci.yml exec -T web pytest
        docker run --rm -v "$PWD:/src" rust:1 cargo test
        kubectl exec pod -- pytest
        nix develop -c cargo test
        ssh -p 22 box 'cd app && make test'
        out=$(cargo test 2>&1); echo "$out"
        for crate in a b; do (cd $crate && cargo test) || exit 1; done
        if [[ -f a && -f b ]]; then pytest; fi
        { cargo build; cargo test; } > log 2>&1
        cargo \␤  test
        cat > a.py <<EOF␤print("it's")␤EOF␤pytest
        source .venv/bin/activate && pytest
        $env:CI='1'; .\gradlew.bat test
        & "C:\Program Files\dotnet\dotnet.exe" test
        $result = Invoke-Pester
        powershell.exe -NoProfile -ExecutionPolicy Bypass -Command "cargo test"
        cmd /c npm test
        "#,
    );
}

#[test]
fn verifying() {
    check(
        Verifying,
        r"
        cargo build --tests
        cargo clippy --all-targets -- -D warnings && git add .
        cargo check
        cargo fmt
        go vet ./...
        go build -o test .
        ruff check tests
        mypy
        python -m black .
        pnpm lint
        pnpm oxlint
        npm run ci
        bun run ci:quiet
        npx lint-staged
        npm run type-check
        npm run lint:tests
        bun run verify:quiet
        npx tsc --noEmit
        npx @biomejs/biome check
        make
        make -j8 CFLAGS=test all
        ./gradlew build -x test
        mvn package -DskipTests
        cmake --build build
        xcodebuild -scheme test build
        gcc-13 -o test test.c
        docker build -t app .
        docker compose build
        terraform validate
        bash -n install.sh
        node --check a.js
        ./build.sh
        find . -name '*.sh' -exec shellcheck {} +
        git=1 prettier --write .
        ",
    );
}

#[test]
fn git_ops() {
    check(
        GitOps,
        r#"
        git -C app status
        git switch main
        git branch
        git clone x
        gh pr create --title "cargo test"
        jj log
        git log --grep test | grep fix | head
        git commit -m "$(cat <<'EOF'␤Don't (ever) skip␤␤cargo test␤EOF␤)"
        git commit -m 'a && pytest' # then; cargo test
        cat fix.diff | git apply
        sed -i s/a/b/ f && git diff
        git diff > fix.diff
        echo $(git rev-parse HEAD)
        "#,
    );
}

#[test]
fn editing() {
    check(
        Editing,
        r"
        sed --in-place s/a/b/ f
        sed -i s/a/b/ f && cat f
        sed -E -i.bak s/a/b/ f
        sed -ni '1p' f
        perl -0pi -e 's/a/b/' f
        awk -i inplace '{print}' f
        yq -i '.a = 1' f.yml
        patch -p1 < fix.diff
        apply_patch <<'EOF'␤*** Begin Patch␤+cargo test␤EOF
        rg -l old | xargs -I {} sed -i s/old/new/ {}
        find . -name '*.rs' -exec sed -i s/a/b/ {} \;
        (Get-Content a.txt) -replace 'a', 'b' | Set-Content a.txt
        ",
    );
}

#[test]
fn web_search() {
    check(
        WebSearch,
        r"
        curl example.test
        curl -s 'example.test/?a=1&b=test' | jq . | head
        mkdir d && wget example.test
        Invoke-WebRequest -Uri example.test | Select-Object Content
        ",
    );
}

#[test]
fn searching() {
    check(
        Searching,
        r#"
        fd parser
        git grep parser
        git -C app --no-pager grep parser
        egrep parser notes
        rg parser src && ls
        rg "cargo test|git push" | sort | uniq -c
        grep -i x f 2>/dev/null || true
        find . \( -name a -o -name b \) -exec cat {} +
        ls | xargs grep parser
        grep -r parser . | sort > found
        cd "$(git rev-parse --show-toplevel)" && rg parser
        Select-String -Path *.rs -Pattern test
        "#,
    );
}

#[test]
fn reading() {
    check(
        Reading,
        r#"
        pwd
        ls tests
        cat pytest.ini | grep -i test | wc -l
        cat f > /dev/null
        cat f 2> errors >&2
        sed -n '1,20p' f
        sed -n -e '/-i/p' f
        nl -ba f |␤  sed -n 1,9p
        echo "== a ==" && head a; echo; tail b
        cat data.json | python3 -m json.tool
        diff <(sort a) <(sort b)
        for f in *.rs; do wc -l "$f"; done
        while read -r f; do cat "$f"; done < list
        files=(a b); n=$((1 + 2)); cat "${files[@]}"
        case $x in a) cat a;; esac
        [ -f a ] && cat a
        command -v pytest
        xcodebuild -list
        Get-Content .\src\main.rs | Select-Object -First 20
        Get-ChildItem -Recurse | Where-Object { $_.Name -like '*test*' } | ForEach-Object { $_.Name; $_.Length }
        (Get-Content a.txt).Length
        "#,
    );
}

#[test]
fn implementing() {
    check(
        Implementing,
        r#"
        cat > out.rs <<EOF␤cargo test␤EOF
        cat <<-"EOF" >> out.rs␤	git push␤	EOF
        cat <<EOF | tee out.rs␤pytest␤EOF
        echo x >> f && cat f
        cat a b > c
        cat a | sed s/x/y/ > b
        rm -r build && ls
        find . -name '*.o' -delete
        find . -name '*.o' | xargs rm
        echo "next; git push later"
        echo 'cargo test' | wc
        cd tests
        # cargo test
        mkdir test
        npm ci
        npm install jest
        npm run dev
        pnpm add -D eslint
        pip install pytest
        cargo add test-case
        cargo run -- test
        go run ./cmd/build
        make clean
        make install
        uv run python build_index.py
        python -c 'import pytest'
        python - <<EOF␤import os␤EOF
        python -m http.server
        python -m pip install ruff
        python -Wignore::DeprecationWarning main.py -m test
        perl -Mstrict -Ilib tool.pl
        cat input | ./parser
        docker run postgres
        sleep 20
        @'␤git push␤'@ | Set-Content a.txt
        "#,
    );
    assert_eq!(classify_command("", &[]), Implementing);
}

#[test]
fn powershell_has_its_own_escapes() {
    let script = "cd \"C:\\app\\\"; Write-Host \"a`\"; git push\"; cargo `\n test";
    assert_eq!(classify(script, Dialect::PowerShell, &[]), Testing);
}

#[test]
fn the_longest_users_rule_wins_even_inside_wrappers() {
    let rules = [("./x".to_owned(), Verifying), ("x smoke".to_owned(), Testing), ("git lg".to_owned(), Reading)];
    assert_eq!(classify_command("timeout 5 ./x smoke --fast", &rules), Testing);
    assert_eq!(classify_command("cd a && tools/x smoker", &rules), Verifying);
    assert_eq!(classify_command("git lg", &rules), Reading);
    assert_eq!(classify_command("echo x smoke", &rules), Implementing);
}

#[test]
fn split_words_are_not_parsed_again() {
    assert_eq!(classify_words(&["grep", "a; cargo test"].map(String::from), &[]), Searching);
    assert_eq!(classify_words(&["bash", "-lc", "ls; cargo test"].map(String::from), &[]), Testing);
}

#[test]
fn deep_nesting_does_not_exhaust_the_stack() {
    for opener in ["$(", "( ", "{ ", "\"$(", "sudo ", "eval ", "find -exec ", "> $(", "mvn install "] {
        assert!(classify_command(&opener.repeat(20_000), &[]).is_busy());
    }
}

/// Each would take many minutes if the work grew with the square of the length.
#[test]
fn the_longest_scripts_are_classified_by_their_start_and_end() {
    let distinct: String = (0..60_000).map(|number| format!("./a{number}.sh\n")).collect();
    let repeated = ["./a.sh\n", "a;", "a|", "x=1\n", "\tif"].map(|part| part.repeat(600_000 / part.len()));
    for filler in repeated.iter().chain([&distinct]) {
        assert_eq!(classify_command(&format!("pytest\n{filler}"), &[]), Testing, "{filler:.9}");
    }
    assert_eq!(classify_command(&format!("{distinct}pytest"), &[]), Testing);
    let words: Vec<_> = ["bash"].into_iter().chain(std::iter::repeat_n("-o", 200_000)).map(String::from).collect();
    assert_eq!(classify_words(&words, &[]), Implementing);
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn any_text_has_a_busy_activity(script in r#"([ \n;&|<>(){}$`'"\\#=@é2*-]|cat|sh -c|npm run|<<|\[\[){0,30}"#) {
        prop_assert!(classify(&script, Dialect::Posix, &[]).is_busy());
        prop_assert!(classify(&script, Dialect::PowerShell, &[]).is_busy());
    }

    #[test]
    fn quoted_text_is_never_a_command(text in r#"([ \n;&|<>(){}$`'"\\#]|cargo test){0,20}"#) {
        prop_assert_eq!(classify_command(&format!("grep {} f", crate::quote::posix(&text)), &[]), Searching);
    }
}

#[test]
fn the_manuals_examples_are_right() {
    let manual = include_str!("../../../../docs/status.md");
    let table = manual.split_once("| Activity | Examples |").unwrap().1.split_once("\n\n").unwrap().0;
    let rows = table.lines().skip(2).map(|row| row.split('`').skip(1).step_by(2).collect::<Vec<_>>());
    let rows: Vec<_> = rows.map(|cells| (cells[0].parse().unwrap(), cells[1..].join("\n"))).collect();
    assert_eq!(rows.iter().map(|row| row.0).collect::<Vec<Activity>>(), PRECEDENCE);
    rows.iter().for_each(|(activity, commands)| check(*activity, commands));
}
