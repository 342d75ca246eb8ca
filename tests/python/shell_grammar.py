"""Makes up bash scripts from a grammar. Their only programs are the stand-ins, and they name no file outside their
folder."""

import random

STAND_INS = ("alpha", "beta", "gamma", "delta")
_VERBS = ("push", "pull", "drop", "show")


class Grammar:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def name(self, start):
        self.names += 1
        return f"{start}{self.names}"

    def spelled(self, word):
        at = self.random.randrange(1, len(word))
        left, right = word[:at], word[at:]
        if self.random.random() < 0.02:
            return self.pick(f"{left}${{UNSET}}{right}", f"${{UNSET:-{word}}}")
        return self.pick(
            *[word] * 6,
            *(f"'{word}'", f'"{word}"', f"{left}'{right}'", f'"{left}"{right}', f"{left}\\{right}", f"\\{word}"),
            *(f"{left}\\\n{right}", f"$'{left}\\x{ord(right[0]):x}{right[1:]}'"),
            *(f"$(echo {word})", f"`echo {word}`", f'$"{word}"', f"{{{word},x}}"),
        )

    def noise(self):
        """Words that look like syntax, or like a command, and are neither."""
        hidden = f"{self.pick(*STAND_INS)} {self.pick(*_VERBS)}"
        return self.pick(
            *(
                "-f",
                "--all",
                "a#b",
                "x=y",
                "\\;",
                "\\ ",
                "'#'",
                "a/$HOME/b/$PWD/c",
                "$#",
                "${#HOME}",
                "$((1<<2))",
                "{}",
            ),
            *(f"'; {hidden}'", f'"\\$({hidden})"', f"'$({hidden})'", "'it'\\''s'", '"a \\" b"', "$'a\\'b'", "[", "$"),
            *('"<<EOF"', '"a$"', "\\#", "é", '"\n"', "\\\n", "2>&1", "</dev/null", ">out", "2>>log", "<<<x", "esac"),
        )

    def simple(self, depth):
        program, verb = self.pick(*STAND_INS), self.pick(*_VERBS)
        words = [self.spelled(program), self.spelled(verb), *(self.noise() for _ in range(self.pick(0, 0, 1, 2)))]
        if depth and self.random.random() < 0.2:
            inner = self.script(depth - 1)
            words.append(self.pick('"$({}\n)"', "$( {}\n)", "<({}\n)", '"${{UNSET:-$( {}\n)}}"').format(inner))
        before = self.pick(*[""] * 8, "A=1 ", 'B="a b" ', "! ", "command ", "time ", "</dev/null ", "2>&1 ")
        return before + " ".join(words)

    def quoted(self, depth):
        script = self.script(depth)
        if self.random.random() < 0.5:
            return "'" + script.replace("'", "'\\''") + "'"
        return '"' + "".join("\\" * (letter in '\\"$`') + letter for letter in script) + '"'

    def heredoc(self, depth):
        word = self.name(self.pick("EOF", "END-", "E_"))
        opening = self.pick(word, f"'{word}'", f'"{word}"', f"\\{word}", f"-{word}", f" {word[0]}'{word[1:]}'")
        call = f"{self.pick(*STAND_INS)} {self.pick(*_VERBS)}"
        lines = (
            call,
            f"$({call})",
            f"`{call}`",
            f"\\$({call})",
            f"{word}x",
            f" {word}",
            "it's",
            '"',
            "# $",
            "a\\",
            "<<X",
        )
        body = "\n".join([*self.random.choices(lines, k=3), "."])
        return f"{{ : <<{opening}{self.pick('', ' && ' + call, ' | ' + call)}\n{body}\n{word}\n}}"

    def command(self, depth):
        if not depth or self.random.random() < 0.4:
            return self.simple(depth)

        def inner():
            return self.script(depth - 1)

        def call():
            return self.pick(*STAND_INS), self.pick(*_VERBS)

        name, file = self.name("v"), self.name("script")
        return self.pick(
            lambda: f"( {inner()}\n)",
            lambda: f"{{ {inner()}\n}}",
            lambda: f"if {inner()}\nthen {inner()}\nelse {inner()}\nfi",
            lambda: f"while {inner()}\ndo {inner()}\nbreak; done",
            lambda: f"for {name} in {' '.join(self.random.sample(_VERBS, 2))}; do {call()[0]} ${name}; {inner()}\ndone",
            lambda: f"case {self.pick('a', 'b', '$HOME')} in a|c) {inner()}\n;; (b) {inner()}\n;& *) {inner()}\nesac",
            lambda: f"{{ {name}() {{ {call()[0]} $1; {inner()}\n}}; {name} {call()[1]}; }}",
            lambda: f"{{ {name}={call()[0]}; {self.simple(0)} && {name}={call()[0]}; ${name} push; }}",
            lambda: '{{ {0}="{1} {2}"; ${0}; {0}+=x; }}'.format(name, *call()),
            lambda: '{{ {0}=({1} {2}); "${{{0}[@]}}"; }}'.format(name, *call()),
            lambda: '{{ set -- x {} {}; shift; "$@"; }}'.format(*call()),
            lambda: "{{ {0}=x; read {0} <<<{1}; ${0} {2}; }}".format(name, *call()),
            lambda: f"[[ -n $( {inner()}\n) || a < b ]]",
            lambda: f"(( 1 << $( {inner()}\n) + 1 ))",
            lambda: f"{self.pick('eval', 'bash -c', 'bash -ec', 'bash <<<')} {self.quoted(depth - 1)}",
            lambda: f"( trap {self.quoted(depth - 1)} EXIT )",
            lambda: f"printf '%s\\n' {self.quoted(depth - 1)} | bash",
            lambda: f"{{ echo {self.quoted(depth - 1)} > {file}; {self.pick('bash ', '. ./', 'bash < ')}{file}; }}",
            lambda: f"source <(echo {self.quoted(depth - 1)})",
            lambda: self.heredoc(depth),
            lambda: self.heredoc(depth),
        )()

    def script(self, depth=3):
        text = self.command(depth)
        for _ in range(self.pick(0, 0, 1, 1, 2, 4) if depth else 0):
            joint = self.pick("; ", " && ", " || ", " | ", " | ", "\n", "\n", " # it's; alpha drop\n", " &&\n")
            after = self.command(depth - 1)
            text += joint + (f"{{ {after}\n}}" if joint == " | " and after.startswith(("!", "time")) else after)
        return text
