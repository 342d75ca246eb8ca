# What programs do with their operands. To teach Autopilot a program, add a row.
#
# name      The program, with any subcommand. `a|b` is either word. The first row that fits counts. `*` is tried last,
#           for any program whose own rows say nothing of files.
# when      The row fits only if the command has one of these options. `unless` is the reverse.
# values    Options that take a value. A program's first row gives those that may stand before its subcommand.
# operands  The role of each operand, in order. One role may have a `*`, and stands for any number of them.
#           After `--` come the roles of the operands that follow `--`.
# options   Roles, each with the options whose value has that role.
# bare      The operand that is meant if there is none.
# changes   A file that it may rewrite unasked. `$` is any file.
# runs      A command that it carries out as a part of its work.
# obeys     Files that tell it what to run. If the run wrote one, its commands are attempts, or else it is unread.
#           Such a row has nothing more, and counts beside the row that fits.
# long      One dash starts a whole option, and not a cluster of letters.
# filter    It can be a filter in a pipe.
# language  The language of the code that it is given, as an operand or on its input.
# prints    What it prints for `eval`. `:` is its own settings.
# reader    The function in autopilot.facts.shell.readers or .tasks that follows it further.
#
# The roles of files are read, list (its name only), use (it may be input), delete, touch, modify (in place), capture
# (it gets the program's output), rewrite (it may change), reformat (the same, of a file or a folder), fill (a folder
# that gets files), output (reformat, if it looks like a path), source and target (of a copy), and folder (the program
# starts there).
# Other roles are command (this word and the rest), script (shell text), handed (shell text that runs elsewhere or
# later), line (the same, joined to the rest), words (the same, with the rest as its arguments), code, file (of code),
# module, sql, pattern, and text (none of these).

# Wrappers
- {name: sudo|doas, values: -u -g -C -p --user --group, options: {folder: -D --chdir}, operands: command}
- {name: command, unless: -v -V, operands: command}
- {name: nohup|setsid|builtin|unbuffer|caffeinate|chronic|valgrind|cross-env|coproc|busybox|fakeroot|pnpx, operands: command}
- {name: time, values: -f, options: {capture: -o --output}, operands: command}
- {name: exec|nice|ionice|stdbuf|xvfb-run|xcrun, values: -a -n -c -i -o -e -s --sdk, operands: command}
- {name: strace|ltrace, values: -e -s -p, options: {capture: -o}, operands: command}
- {name: env, values: -u --unset, options: {folder: -C --chdir, line: -S --split-string}, operands: command}
- {name: watch, values: -n --interval, operands: command}
- {name: xargs, values: -I -n -P -d -L -a -s -E, operands: command, reader: xargs}
- {name: timeout|gtimeout, values: -s -k --signal --kill-after, operands: text command}
- {name: flock|taskset, values: -w, options: {handed: -c --command}, operands: text command}
- {name: dotenv|sshpass, values: -e -v -p -f -d, operands: command}
- {name: op|doppler run, values: --env-file -p -c --project --config, operands: command}
- {name: rtk proxy, operands: command}
- {name: rtk, operands: command}
- {name: npx|bunx, values: -p --package, options: {script: -c --call}, operands: command}
- {name: uvx, values: --from --with --python -p, operands: command}
- {name: pipx run, values: --spec, operands: command}
- {name: pipenv|pixi|pyenv|bundle|composer|opam|stack run|exec, unless: --list, values: -e, operands: command}
- {name: coverage run, values: --source --rcfile --include --omit, options: {module: -m}, operands: command}
- {name: direnv exec, operands: text command}
- {name: mise exec|x, operands: text* -- command}

# Commands that run elsewhere, or later
- {name: ssh, values: -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w, operands: text line, language: handed}
- {name: chroot|gosu|su-exec, operands: text words}
- {name: unshare|nsenter|firejail|proxychains|proxychains4|entr, values: -t, operands: words}
- {name: parallel, values: -j -P --jobs, operands: line}
- {name: hyperfine, values: -n -w -r --warmup --runs, options: {handed: --prepare}, operands: handed*}
- {name: concurrently, values: -n -c --names, operands: handed*, reader: npm_tasks}
- {name: npm-run-all|run-s|run-p, operands: text*, reader: npm_tasks}
- {name: script|sg|nix-shell|nodemon|watchexec, options: {handed: -c -x --command --run --exec}}
- {name: screen, values: -S -p -X -t, operands: words}
- {name: tmux send|send-keys|new|new-session|new-window|split-window|run-shell, values: -t -s -n -c -x -y -e, operands: line, reader: keys}
- {name: trap, operands: handed text*}
- {name: at|batch, language: handed, operands: text*}

# Shells and interpreters
- {name: bash|sh|zsh|dash|ksh|ash, when: -n, values: -o -O, operands: read*}
- {name: bash|sh|zsh|dash|ksh|ash|fish|csh|tcsh, when: -c, values: -o -O, operands: script text*}
- {name: bash|sh|zsh|dash|ksh|ash|fish|csh|tcsh, when: -s, values: -o -O, operands: text*, language: bash}
- {name: bash|sh|zsh|dash|ksh|ash|fish|csh|tcsh, values: -o -O --rcfile, operands: file use*, language: bash}
- {name: su|runuser, values: -s -u, options: {script: -c --command}, operands: text*, language: bash}
- {name: source|., operands: file use*, language: bash}
- {name: pwsh|powershell|cmd, reader: windows_shell, operands: text*}
- {name: python|ipython, values: -W -X, options: {code: -c, module: -m}, operands: file use*, language: python}
- {name: node, when: --check -c, operands: use*}
- {name: node|tsx|ts-node|zx, values: -r --require --import --loader --input-type, options: {code: -e -p -pe --eval --print}, operands: file use*, language: javascript}
- {name: deno run, values: -c --config, operands: file use*, language: javascript}
- {name: deno eval, operands: code, language: javascript}
- {name: perl|ruby, when: -i, values: -I -M, options: {pattern: -e -E}, operands: pattern modify*, reader: sed}
- {name: perl, when: -n -p, values: -I -M, options: {code: -e -E}, operands: read*, language: perl, filter: true}
- {name: perl, values: -I -M, options: {code: -e -E}, operands: file use*, language: perl}
- {name: ruby, values: -I -r, options: {code: -e}, operands: file use*, language: ruby}
- {name: php, values: -d, options: {code: -r}, operands: file use*, language: php}
- {name: Rscript|R|lua|luajit|julia|elixir|groovy|osascript, options: {code: -e --eval}, operands: file use*, language: other}
- {name: awk|gawk|mawk, when: -i, values: -i -v -F, operands: code modify*, language: awk}
- {name: awk|gawk|mawk, values: -v -F, options: {file: -f}, operands: code read*, language: awk, filter: true}

# Programs that only look, or take no file
- {name: echo|printf, operands: text*, reader: print}
- {name: cat, operands: read*, filter: true, reader: cat}
- {name: nl, values: -b -w -s -v -n, operands: read*, filter: true, reader: cat}
- {name: head|tail, values: -n -c --lines --bytes, operands: read*, filter: true, reader: excerpt}
- {name: less|more|wc|tac|rev|md5sum|sha1sum|sha256sum|shasum|cmp|comm, operands: read*, filter: true}
- {name: od|hexdump|strings, values: -b -w -s -v -n -N -j -t -A -e, operands: read*, filter: true}
- {name: cut|paste|column|fold|fmt, values: -d -f -c -b -s -w, operands: read*, filter: true}
- {name: diff, values: -I -x -L -U --exclude --label, operands: read*, filter: true}
- {name: bat|objdump|readelf|nm, values: -j -M, operands: read*}
- {name: sort|shuf|iconv|base64, values: -k -t, options: {capture: -o --output}, operands: read*, filter: true}
- {name: uniq, values: -f -s -w, operands: read capture, filter: true}
- {name: xxd, values: -l -s -c -g -o, operands: read capture, filter: true}
- {name: tr, operands: text*, filter: true}
- {name: grep|egrep|fgrep|zgrep|rg|ag|ack, when: --files, values: -g -t -T --glob --type, operands: list*}
- {name: grep|egrep|fgrep|zgrep, values: -A -B -C -m --exclude --exclude-dir --max-count --context, options: {pattern: -e --regexp, use: -f --include}, operands: pattern read*, filter: true, bare: .}
- {name: rg|ag|ack, values: -A -B -C -m -t -T -M -r --type --max-count --context --max-depth, options: {pattern: -e --regexp, use: -f -g --glob, handed: --pre}, operands: pattern read*, filter: true, bare: .}
- {name: jq|yq, unless: -i --inplace, values: --indent -o, operands: text read*, filter: true, reader: jq}
- {name: yq, operands: text modify*}
- {name: sed|gsed, when: -i --in-place, options: {pattern: -e --expression, use: -f --file}, operands: pattern modify*, reader: sed}
- {name: sed|gsed, options: {pattern: -e --expression, use: -f --file}, operands: pattern read*, filter: true, reader: sed}
- {name: ls, values: -I -w --ignore, operands: list*, reader: list}
- {name: tree|file|stat|du, values: -I -L -P -c -d --exclude, operands: list*}
- {name: find, operands: list*, reader: find}
- {name: fd|fdfind, when: -x -X --exec --exec-batch, options: {words: -x -X --exec --exec-batch}, operands: text*}
- {name: "cd|pushd|popd|test|[|[[|which|type|command|realpath|readlink|dirname|basename|df|fd|locate|sleep|pwd", operands: text*}
- {name: export|set|unset|local|declare|read|true|false|:|exit|return|wait|kill|pkill|pgrep|ps|man|whereis|date|seq|mktemp, operands: text*}
- {name: mkdir, values: -m, operands: text*, reader: mkdir}
- {name: eval|alias, operands: text*, reader: evaluated}
- {name: ssh-agent|dircolors, prints: ":"}
- {name: pyenv|rbenv|nodenv|goenv|jenv|fnm|direnv|brew|opam|mise|starship|zoxide init|env|hook|shellenv|activate, prints: ":"}

# Programs that change the files that they name
- {name: rm|rmdir|unlink|shred|trash|trash-put, values: -n, operands: delete*}
- {name: touch|truncate, values: -d -r -t -s --date --reference --size, operands: touch*}
- {name: cp|install, unless: -d, values: -m -o -g -S --mode, options: {target: -t --target-directory}, operands: source* target, reader: copy}
- {name: cp, operands: source* target, reader: copy}
- {name: mv|ln, options: {target: -t --target-directory}, operands: source* target, reader: copy}
- {name: tee|sponge, operands: capture*, filter: true, reader: tee}
- {name: dd, reader: dd, operands: text*}
- {name: apply_patch|applypatch, operands: text*, reader: patch}
- {name: patch, unless: --dry-run, values: -p -F, options: {read: -i --input, folder: -d, capture: -o}, operands: text read, reader: patch}
- {name: chmod, when: -x -w, operands: rewrite*}
- {name: chmod|chown|chgrp, operands: text rewrite*}
- {name: sd, operands: text text rewrite*}
- {name: ed|ex|vi|vim|nvim|nano|emacs, unless: --version, values: -u -U -c -i -S -T --cmd, operands: rewrite*}
- {name: json, when: -I --in-place, values: -e, options: {rewrite: -f}}
- {name: curl, when: -O --remote-name, options: {folder: --output-dir}, reader: download}
- {name: curl, options: {capture: -o --output -D --dump-header -c --cookie-jar, use: -T --upload-file -d --data --data-binary -F --form}, values: -H -X -u -w -A -m}
- {name: wget, when: -O --output-document, options: {capture: -O --output-document}}
- {name: wget, unless: --spider --version --help, options: {folder: -P --directory-prefix}, reader: download}
- {name: rsync|scp|ditto, unless: -n --dry-run --list-only, values: -e --exclude --include, operands: use* reformat}
- {name: gsutil|rclone cp|copy|sync, operands: use* reformat}
- {name: tar|bsdtar|jar|ar, when: -x --extract, unless: -O --to-stdout, options: {use: -f --file, fill: -C --directory, handed: --to-command}, bare: ./, operands: text*}
- {name: tar|bsdtar|jar, when: -c -r -u --create, values: -C --exclude, options: {rewrite: -f --file}, operands: use*}
- {name: unzip, unless: -l -p -t -v -c -Z, options: {fill: -d}, bare: ./, operands: use text*}
- {name: 7z|7za|7zz|unrar x|e, options: {fill: -o}, bare: ./, operands: use text*}
- {name: 7z|7za|7zz a, operands: rewrite use*}
- {name: zipfile|tarfile, when: -e, operands: use fill}
- {name: cpio, when: -i -p, changes: ./}
- {name: zip, values: -x, operands: rewrite use*}
- {name: gzip|gunzip|bzip2|bunzip2|xz|unxz|zstd|unzstd, unless: -c -t -l --stdout --test --list, operands: rewrite*}
- {name: gcc|g++|cc|c++|clang|clang++|rustc|pandoc|openssl|gfortran, long: true, options: {rewrite: -o -out --output}, operands: use*}
- {name: venv|virtualenv, values: -p --python --prompt, operands: fill*}
- {name: split|csplit|rename|prename|mmv|jscodeshift|fastmod|cookiecutter, unless: --dry-run --help, changes: $}
- {name: sqlite3|duckdb, long: true, values: -cmd -c -separator, operands: use sql*, language: sql, reader: database}
- {name: psql|mysql|mariadb|sqlcmd|clickhouse-client|bq|snowsql|cqlsh|mongo|mongosh|redis-cli, language: sql}

# PowerShell and cmd. Their options are matched in any letter case.
- {name: remove-item, options: {delete: -path -literalpath}, values: -erroraction -include -exclude -filter, unless: -whatif, operands: delete*}
- {name: copy-item|move-item|rename-item, options: {source: -path -literalpath, target: -destination -newname}, values: -erroraction, operands: source* target, reader: copy}
- {name: set-content|add-content|out-file|tee-object, options: {capture: -path -literalpath -filepath, text: -value -inputobject}, values: -encoding, operands: capture text*, reader: tee}
- {name: new-item|clear-content, options: {touch: -path -name}, values: -itemtype -type -value, operands: touch*}
- {name: get-content, options: {read: -path -literalpath}, values: -totalcount -tail -head -first -encoding, operands: read*}
- {name: select-string, options: {read: -path -literalpath, pattern: -pattern}, values: -context, operands: pattern read*, filter: true}
- {name: get-childitem|get-item|test-path|resolve-path, options: {list: -path -literalpath}, values: -filter -include -exclude -depth, operands: list*}
- {name: invoke-webrequest|invoke-restmethod, options: {capture: -outfile}, operands: text*}
- {name: export-csv|export-clixml, options: {capture: -path}, values: -encoding -delimiter, operands: capture}
- {name: expand-archive|compress-archive, options: {reformat: -destinationpath, use: -path}, operands: use reformat, bare: ./}
- {name: start-process, options: {line: -filepath}, values: -windowstyle -workingdirectory, operands: line, reader: start}
- {name: select-object|where-object|sort-object|foreach-object|measure-object|format-table|format-list|out-string|out-null, operands: text*, filter: true}
- {name: write-host|write-error|write-warning|get-location|get-command|get-process|get-date|start-sleep|stop-process|join-path|split-path|convertto-json|convertfrom-json, operands: text*}

# git and its kin
- {name: git, values: -c --git-dir --work-tree --namespace --config-env --attr-source, options: {folder: -C}, reader: git}
- {name: git apply, unless: --check --stat --cached, values: -p, operands: read*, reader: patch}
- {name: git rm, unless: --cached -n --dry-run, operands: delete*}
- {name: git mv, operands: source* target, reader: copy}
- {name: git restore, when: -W --worktree, values: -s --source, operands: modify*, reader: restore}
- {name: git restore, unless: -S --staged, values: -s --source, operands: modify*, reader: restore}
- {name: git checkout, when: --, operands: text* -- modify*, reader: restore}
- {name: git checkout|switch, when: -b -B -c -C, values: -b -B -c -C, operands: text*, reader: branch}
- {name: git checkout, operands: text*, reader: checkout}
- {name: git clean|stash, when: --, unless: -n --dry-run, operands: text* -- reformat*}
- {name: git stash list|show|drop|clear|create|store, operands: text*}
- {name: git reset, when: --hard --merge --keep, changes: $}
- {name: git read-tree, when: -u, changes: $}
- {name: git rebase, options: {handed: -x --exec}, changes: $}
- {name: git clean, unless: -n --dry-run, changes: $}
- {name: git switch|stash|merge|pull|cherry-pick|revert|am|checkout-index|filter-branch|filter-repo|mergetool, changes: $}
- {name: git bisect run, operands: words, changes: $}
- {name: git submodule foreach, operands: words}
- {name: git bisect|submodule|worktree|sparse-checkout start|good|bad|skip|reset|update|add|deinit|remove|move|set|init|disable, changes: $}
- {name: git clone, values: -b --branch --depth, operands: use fill, reader: download}
- {name: git subtree push, runs: git push}
- {name: git send-pack, runs: git push}
- {name: git commit, options: {pattern: -m --message}, operands: text*}
- {name: git log, unless: -p -u --patch, options: {rewrite: --output}, operands: text*}
- {name: git show|diff|log|grep|blame|cat-file|hash-object|fetch|archive|apply, options: {rewrite: --output}, operands: use*}
- {name: git *, operands: text*}
- {name: hg|jj|svn|gh|glab, values: -R --repo --repository --cwd --config --hostname}
- {name: hg|jj|svn update|up|revert|merge|checkout|purge|import|restore|abandon, changes: $}
- {name: gh pr|repo checkout|sync, changes: $}
- {name: gh repo create, when: --push, runs: git push}

# Containers and clouds
- {name: docker|podman|nerdctl|docker-compose, values: -H --host -c --context -l --log-level --config -f --file -p --project-name --profile --env-file}
- {name: docker|podman|docker-compose exec|run, values: &container -e --env --env-file -v --volume -w --workdir -u --user -p --publish --name --network --platform --entrypoint --mount -m --memory --cpus --gpus, operands: text command}
- {name: docker|podman compose exec|run, values: *container, operands: text command}
- {name: docker|podman build|buildx|bake, when: --push, runs: docker push}
- {name: kubectl|oc|helm|argocd|flux, values: -n --namespace --context --kube-context --kubeconfig --cluster --user --as -s --server -v}
- {name: kubectl|oc exec, when: --, operands: text* -- command}
- {name: docker|podman|kubectl cp, operands: use reformat}
- {name: aws|gcloud|gsutil|az, values: --profile --region --output --endpoint-url --project --account --configuration -o -h}
- {name: aws s3 cp|sync, operands: use reformat}
- {name: terraform|tofu|pulumi|dbt, values: -C --cwd --stack --log-level}
- {name: apt|apt-get|dnf|yum|apk|brew|systemctl, values: -o -c -t -H}
- {name: apt|apt-get|dnf|yum|apk|brew|systemctl *, operands: text*}

# Build tools and package managers
- {name: make|gmake, values: -o -W, options: {folder: -C --directory, use: -f --file}, reader: make}
- {name: just|gradle|gradlew|mvn|mvnw, values: -C -f -p -pl -P -s -x --exclude-task --directory --file}
- {name: mvn|mvnw|gradle|gradlew spotless:apply|fmt:format|spotlessApply|ktlintFormat, changes: $}
- {name: npm|pnpm|yarn|bun, values: --filter -F --workspace --registry --loglevel --tag, options: {folder: --prefix -C --dir --cwd}, reader: npm}
- {name: bun, when: -e --eval -p --print, options: {code: -e --eval -p --print}, language: javascript}
- {name: npm|pnpm|yarn|bun exec|dlx|x, values: -w --workspace --package, options: {script: -c}, operands: command}
- {name: npm|pnpm|yarn|bun add|remove|rm|uninstall|update|upgrade, unless: &elsewhere -g --global --no-save --check --locked --dry-run, changes: package.json}
- {name: npm|pnpm|bun install|i *, unless: *elsewhere, changes: package.json}
- {name: npm pkg set, reader: npm_settings}
- {name: npm version *, changes: $}
- {name: pip|uv|poetry|pdm|rye|conda|mamba|micromamba|twine, values: --project -C -P --python --cache-dir --log --proxy --color, options: {folder: --directory}}
- {name: uv run, values: &environment --project --with --with-requirements --with-editable --python -p --extra --group --package --env-file --from, options: {folder: --directory, module: -m}, operands: command}
- {name: uv tool run, values: *environment, operands: command}
- {name: poetry|pdm|rye|conda|mamba|micromamba run, values: -n --name -p --prefix, operands: command}
- {name: conda|mamba|micromamba shell.bash|shell.zsh|shell, prints: ":"}
- {name: pip install, when: -t --target, options: {fill: -t --target}}
- {name: uv pip install, when: -t --target, options: {fill: -t --target}}
- {name: uv|poetry|pdm|rye add|remove, unless: *elsewhere, changes: pyproject.toml}
- {name: uv lock, unless: *elsewhere, changes: uv.lock}
- {name: poetry lock|update, unless: *elsewhere, changes: poetry.lock}
- {name: cargo|rustup|go, values: -C -Z --config --color --manifest-path}
- {name: rustup run, operands: text command}
- {name: cargo add|remove, unless: *elsewhere, changes: Cargo.toml}
- {name: cargo update|generate-lockfile, unless: *elsewhere, changes: Cargo.lock}
- {name: cargo vendor, changes: vendor/}
- {name: cargo insta accept, changes: $}
- {name: go get, changes: go.mod}
- {name: go mod tidy|edit|init, changes: go.mod}
- {name: go mod vendor, changes: vendor/}
- {name: go generate, changes: $}
- {name: go build|test, long: true, options: {rewrite: -o}, operands: use*}
- {name: bundle add|remove, changes: Gemfile}
- {name: bundle update|lock, changes: Gemfile.lock}
- {name: composer require|remove, changes: composer.json}
- {name: npm|pnpm|yarn|bun|uv|poetry|pdm|cargo|dotnet|rails|ng init|new|create|generate, unless: &only_looks --check --check-only --diff --dry-run --verify-no-changes -check --help --version, changes: $}
- {name: "pnpm|yarn|make|just|task|rake|turbo|nx|poe|invoke|composer fmt|format|fix|*:fix|*-fix|fix:*|fmt:write|format:write|codegen|generate", unless: *only_looks, changes: $}
- {name: "npm|pnpm|yarn|bun|deno|mise|turbo|nx|hatch run|run-script|task fmt|format|fix|*:fix|*-fix|fix:*|fmt:write|format:write|codegen|generate", unless: *only_looks, changes: $}
- {name: npm|pnpm|yarn|bun|make|just *, when: --fix --write -u --update, changes: $}
- {name: pre-commit|pre_commit run, changes: $}
- {name: alembic revision|init, changes: $}
- {name: manage.py|django-admin makemigrations|startapp|startproject, unless: *only_looks, changes: $}
- {name: prisma migrate|format, changes: $}
- {name: jest|vitest, when: -u --update, changes: $}

# Formatters
- {name: black|isort|rustfmt|pyupgrade|phpcbf|pint|swiftformat|scalafmt|stylua|dos2unix|unix2dos, unless: *only_looks, values: &style --config --select --ignore --extend-select --exclude --profile --ext --style --parser --dialect --rule --rules --edition --target-version --line-length --ignore-path --package --pattern --rewrite --lang -c -t -p -e, operands: reformat*, bare: ./}
- {name: cargo|dotnet fmt|format|fix, unless: *only_looks, changes: ./}
- {name: cargo clippy, when: --fix, changes: ./}
- {name: ruff|biome|sqlfluff|mix|dart|taplo|php-cs-fixer|go|deno|terraform|tofu|zig|dprint format|fmt|fix, unless: *only_looks, values: *style, operands: reformat*, bare: ./}
- {name: ruff|biome|golangci-lint|ast-grep check|lint|run, when: &fixes --fix --fix-only --write --in-place --inplace --autocorrect --autocorrect-all --auto-correct --unsafe-fixes --apply --apply-unsafe --autofix --update-all -U, unless: *only_looks, values: *style, operands: reformat*, bare: ./}
- {name: gofmt|gofumpt|goimports|shfmt|prettier|2to3|codespell, when: -w --write, unless: *only_looks, values: *style, operands: reformat*, bare: ./}
- {name: autopep8|yapf|autoflake|docformatter|clang-format|google-java-format, when: -i --replace, unless: *only_looks, values: *style, operands: reformat*, bare: ./}
- {name: rubocop|standardrb|ktlint|semgrep, when: -a -A -x -F, values: *style, operands: reformat*, bare: ./}

# Files that tell a program what to run
- {name: git commit, obeys: .git/hooks/*commit* .husky/*commit*}
- {name: just, obeys: "[jJ]ustfile"}
- {name: task, obeys: Taskfile.y*ml}
- {name: tox, obeys: tox.ini}
- {name: pytest|py.test|unittest, obeys: conftest.py test*.py *_test.py}
- {name: jest|vitest|mocha, obeys: &tests "*.test.[jt]s *.spec.[jt]s *.test.mjs"}
- {name: npm|pnpm|yarn|bun test, obeys: *tests}

# Any other program
- {name: "*", when: --update-snapshots --updateSnapshot --snapshot-update --force-regen, changes: $}
- {name: "*", when: --fix --fix-only --write --in-place --inplace --autocorrect --autocorrect-all --auto-correct --autofix, unless: *only_looks, values: *style, operands: reformat*, bare: ./}
- {name: "*", values: --ignore --exclude --deselect --ignore-glob --exclude-dir, options: {fill: --out-dir --outdir --outDir --output-dir, output: --out --output --outfile --output-file --out-file --output-path --junitxml --junit-xml}, operands: use*}
