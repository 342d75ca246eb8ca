"""Which text is a credential. All are made up, and put together here so that no scanner takes this file for a leak."""

import json
import random
import string
import uuid

import pytest

from autopilot.ingest.model import Call, Run
from autopilot.ingest.sealing.arguments import masked
from autopilot.ingest.sealing.mask import MASK, has_secret, mask, mask_argument
from autopilot.ingest.sealing.seal import seal


def made_up(length, letters=string.ascii_letters + string.digits, seed=0):
    return "".join(random.Random(seed).choices(letters, k=length))


TOKENS = [
    *((prefix, made_up(40)) for prefix in ("sk-ant-", "sk-", "ghp_", "xoxb-", "glrt-", "glpat-", "hf_", "whsec_")),
    *((prefix, made_up(52)) for prefix in ("ya29.", "GOCSPX-", "1//0", "gsk_", "xai-", "sk_live_", "rk_test_")),
    ("pypi-", "AgE" + made_up(60)),
    ("GR1348941", made_up(20)),
    ("eyJ", f"{made_up(30)}.eyJ{made_up(40)}.{made_up(20)}-{made_up(20)}"),
]
SPELLINGS = [
    "export DEPLOY_TOKEN=@",
    "DEPLOY_TOKEN=@;git push",
    "DEPLOY_TOKEN=@&&git push",
    "DB_PASSWORD='@' git push; echo 'x'",
    'docker run -e "CLIENT_SECRET=@" app',
    "ENV NPM_TOKEN @",
    '$env:SERVICE_API_KEY = "@"',
    'boto3.client("s3", aws_secret_access_key="@")',
    'os.environ["AWS_SECRET_ACCESS_KEY"] = "@"',
    'os.getenv("DB_PASSWORD", "@")',
    'API_KEY: str = "@"',
    'apiKey := "@"',
    "{ secretAccessKey: '@', region: 'x' }",
    "'password' => '@',",
    '{"access_token":"@","expires_in":3600}',
    "db:\n  password: @\n  port: 5432",
    "aws_secret_access_key = @",
    "- name: AWS_SECRET_ACCESS_KEY\n  value: @",
    '{"name": "DB_PASSWORD", "value": "@"}',
    "deploy --secret-access-key @ --fast",
    "deploy --api-key=@ --fast",
    '["deploy", "--token", "@"]',
    "aws configure set aws_secret_access_key @",
    "curl -H 'x-api-key: @' localhost",
    'curl -H "PRIVATE-TOKEN: @" localhost',
    "curl -H 'Authorization: @' localhost",
    "curl -H 'Authorization: ApiKey @' localhost",
    '{"Authorization": "Bot @"}',
    'headers.set("X-Api-Key", "@")',
    "curl 'localhost/x?access_token=@&page=2'",
    "//localhost/:_authToken=@",
    "machine localhost login me password @",
    "<password>@</password>",
    "Server=db;Password=@;Port=1",
    # A telling word anywhere in the name.
    "MAPS_KEY=@",
    "PASS=@",
    "BROKER_PASS=@",
    "SIGNING_SECRET_EU=@",
    "DB_PASSWORD_STAGING=@",
    "API_KEYS=@,@",
    "  client-key-data: @",
    '{"user": "me", "pass": "@"}',
    '{"auths": {"hub": {"auth": "@"}}}',
    "Server=db;Uid=me;Pwd=@;",
    'const val MAPS_KEY: String = "@"',
    "curl 'localhost/x?key=@&page=2'",
    "DB_PASSWORD=${DB_PASSWORD:-@}",
    "\x1b[1;31mAPI_KEY\x1b[0m=@",
    # The next word, cell, argument or line.
    "machine localhost\n  login me\n  password @",
    "CREATE ROLE me WITH PASSWORD '@';",
    "CREATE USER me IDENTIFIED BY '@';",
    "I set the password to @ for now.",
    "Here is the API key: @",
    "**Token:** `@`",
    "| API_KEY | @ |",
    "password: |\n  @",
    "api_keys:\n  - @\n  - @",
    'variable "db_password" {\n  default = "@"\n}',
    '<add key="ApiKey" value="@"/>',
    '{"value": "@", "name": "API_KEY"}',
    "gh secret set DEPLOY_KEY --body @; git push",
    "get(url, auth=('me', '@'))",
    'client.setPassword("@");',
    "openssl enc -pass pass:@",
    # A place where secrets stand.
    "db.example.com:5432:shop:me:@",
    "echo @ | docker login -u me --password-stdin",
    "printf '%s' '@' | gh auth login --with-token",
    "Cookie: theme=dark; auth_id=@",
]
ALPHABETS = (string.ascii_letters + string.digits, "0123456789abcdef", string.ascii_letters + string.digits + "/+")
ORDINARY = [
    "token = next(tokens)",
    "token = tokens[0]",
    "self.token = token",
    "token = oauth2Client.accessToken;",
    "max_tokens: 4096",
    "MAX_TOKEN=4096",
    "input_cost_per_token: 0.0000025",
    'PASSWORD = os.environ["DB_PASSWORD"]',
    "API_KEY = settings.API_KEY",
    "const apiKey = process.env.OPENAI_API_KEY;",
    "connect(password=password, api_key=api_key)",
    "form = Form(password=password1)",
    "def login(password: str, token: Optional[str] = None, secret: SecretStr): ...",
    "  password: string\n  token: Base64Token;",
    "private_key: Ed25519PrivateKey | Ed448PrivateKey",
    "host, secret_key = s3_connection",
    'click.prompt("Password", hide_input=True)',
    'Token: "#d8dee9",',
    'HEX_PAT = "[0-9A-Fa-f]{1,4}"',
    "X_TOKEN=$TOKEN",
    'X_TOKEN="${TOKEN:-none}"',
    "X_TOKEN=$(cat /solution/x)",
    'X_TOKEN="$(cat /solution/x)"',
    "X_TOKEN=`cat /solution/x`",
    "X_TOKEN= python3.11 deploy.py",
    "X_TOKEN=\npython3 deploy.py",
    "GOOGLE_APPLICATION_CREDENTIALS=/home/me/key2.json",
    'grep "password=" a.txt; git push; echo "done"',
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "id-token: write",
    "if token == expected_value2:",
    'token = "identifier"',
    'eos_token="<|endoftext|>"',
    'PASSWORD = "password"',
    '{"password": "Enter your password"}',
    'fields = ["password", "username"]',
    'api_key = "OPENAI_API_KEY"',
    "api_key = '<your key>'",
    "psql --no-password reporting",
    "pass the --token option, as --password suffers from leaks",
    'fields = ["old_password", "new_password1"]',
    "Authorization: required for all routes",
    'headers = {"Authorization": f"Bearer {token}"}',
    "git clone https://me:${GITHUB_TOKEN}@example.com/x.git",
    "curl http://localhost:$PORT/a@b http://localhost:5173/@vite/client",
    "docker run -u me:staff app",
    "pip install pypi-simple xai-sdk",
    "mkdir -p mysql && cp -pr a b",
    "mysql -u root -p shop",
    "mysql -u root -p",
    'mysql -p$DB_PASS; mysql -p"$DB_PASS"; mysql -p${DB_PASS}; mysql -p$(cat pw)',
    "mysql -P3306 --port 3306 | grep -pattern",
    "mysql shop\ncp -prv a b",
    "find /var/lib/mysql -name x -print0",
    "gcc -I/usr/include/mysql -pthread a.c",
    "docker run --name mysql -p3306:3306 mysql",
    "docker run --name mongo -p 27017:27017 mongo",
    "redis-cli -p 6379 ping; ls -a docs",
    "sshpass -e ssh -p 2222 host",
    'curl -u "$NAME:$PASS" localhost; curl -u me:${PASS} localhost',
    "curl localhost && docker run -u me:staff app",
    "--- PASS: TestParse2Files/http_408 (0.00s)",
    "| upload.ts | PASS | HMAC-SHA256 |",
    "all tests pass python3.11",
    "idToken: sessionJwt,",
    "privateKey: Uint8Array",
    "class SigV4QueryAuth(CrtSigV4AsymAuth):",
    "validate_password(password2, user)",
    "2001:0000:5ef5:79fd:0000:059d:a0e5:0ba1",
]
# What stands for `@` looks as random as a secret does.
NO_SECRETS = [
    "commit @",
    "Fix the token refresh\n@ Add a test",
    "The password was fixed in commit @",
    "cache_key = '@'",
    '{"sortKey": "@", "idempotency_key": "@"}',
    "PUBLIC_KEY=@",
    "ssh_key: ssh-ed25519 @",
    "api_key_id: @",
    "password_hash = '@'",
    "token_sha256=@",
    '{"max_tokens": 5, "session_id": "@"}',
    '{"key": "logo", "data": "@"}',
    "next_page_token=@",
    "test_login_pass[@]",
    "call_@ msg_@ pk_live_@",
    "cat /srv/keys/@ secrets/@.json",
    "build\tpass\t7s\thttps://example.com/runs/@",
    "unset API_KEY; git checkout @",
]


@pytest.mark.parametrize(("prefix", "rest"), TOKENS, ids=[prefix for prefix, _ in TOKENS])
def test_a_token_keeps_only_its_public_prefix(prefix, rest):
    for spelling in ("use @ here", "X_TOKEN=@", '{"api_key": "@"}', "Authorization: Bearer @", "https://me:@@host/x"):
        text = spelling.replace("@", prefix + rest, 1)
        assert mask(text) == spelling.replace("@", prefix + MASK, 1)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_named_value_is_masked_and_nothing_else_however_deep_in_json(spelling):
    for seed in range(30):
        secret = made_up(40 if seed % 2 else 24, ALPHABETS[seed % 3], seed)
        text, expected = spelling.replace("@", secret), spelling.replace("@", MASK)
        for _ in range(3):
            assert (mask(text), mask(expected), has_secret(text.encode())) == (expected, expected, True)
            text, expected = json.dumps({"text": text}), json.dumps({"text": expected})


@pytest.mark.parametrize(
    ("spelling", "secret"),
    [
        ("DB_PASSWORD=~ make", "swordfish"),
        ("POSTGRES_PASSWORD: ~\n", "postgres"),
        ("password: ~", "hunter2"),
        ("password = ~", "hunter2"),
        ("DB_PASSWORD_PROD=~", "hunter2"),
        ('{"pass": "~"}', "hunter2"),
        ("the password is ~.", "hunter2"),
        ("CREATE USER me IDENTIFIED BY '~';", "hunter2"),
        ("*:*:*:me:~", "hunter2"),
        ("echo ~ | sudo -S ls", "hunter2"),
        ("SECRET_KEY = '~'", made_up(30) + "${a(=#"),
        ('PASSWORD="~"', made_up(20) + "...a"),
        ("mysql --password ~ -h db", "swordfish"),
        ("curl -u me:~ localhost", "hunter2"),
        ("DB_PASSWORD='~' make", "a;b&c$d(e"),
        ('DB_PASSWORD="~" make', "correct horse battery"),
        ('{"password": "~"}', 'ab\\"cd\\\\'),
        ("https://me:~@example.com/x", "ab/cd+9"),
        ("postgres://me:~@db/x", "12/cd"),
        ('Authorization: Digest username="me", response="~"', made_up(32, "0123456789abcdef")),
    ],
)
def test_a_password_that_a_person_chose_is_masked(spelling, secret):
    assert mask(spelling.replace("~", secret)) == spelling.replace("~", MASK)


@pytest.mark.parametrize("text", ORDINARY)
def test_code_that_handles_a_secret_is_left_alone(text):
    assert (mask(text), mask(json.dumps(text))) == (text, json.dumps(text))


def test_an_argument_is_masked_by_its_name():
    secret = made_up(24)
    names = ("db_password", "x-api-key", "--token", "Authorization", "title")
    assert [mask_argument(name, secret) for name in names] == [MASK] * 4 + [secret]
    assert mask_argument("Authorization", f"Bearer {secret[:6]}") == f"Bearer {MASK}"


def test_masked_json_is_still_json_of_the_same_shape():
    rng = random.Random(0)
    parts = [
        "X_TOKEN",
        "password",
        "--token ",
        "=",
        ": ",
        '"',
        "'",
        "\\",
        "\n",
        " ",
        ",",
        "é",
        "://a:",
        "@b",
        "mysql -p",
        "curl -u a:",
        made_up(12),
    ]
    for _ in range(5000):
        texts = ["".join(rng.choices(parts, k=rng.randint(1, 7))) for _ in range(3)]
        value = json.loads(mask(json.dumps({texts[0]: texts[1:]}, separators=rng.choice([(",", ":"), None]))))
        assert [len(item) for item in value.values()] == [2]


@pytest.mark.parametrize(
    "line",
    [
        "docker login -u me -p {} example.com; git push",
        "sshpass -p '{}' ssh host",
        "npm config set //example.com/:_authToken {}",
        "curl -H 'Cookie: theme=dark; sessionid={}' example.com",
    ],
)
def test_a_login_on_a_command_line_is_masked_and_the_rest_stays(line):
    assert mask(line.format("q8Zr" + "T2mK9xLp4Vb7")) == line.format("[masked]")


def test_a_port_after_a_login_is_no_password():
    line = "docker login example.com && docker run -p 8080:80 app"
    assert mask(line) == line


@pytest.mark.parametrize(
    "line",
    [
        "mysql -uroot -p~ shop; git push",
        "cd db\nmysqldump -h db \\\n  -u root -p'~' shop",
        'docker exec db /usr/bin/mariadb -e "select 1; select 2" -p"~"',
        "redis-cli -h cache -a ~ ping",
        "mongosh -u me -p ~",
        "sqlcmd -S db -U sa -P '~'",
        "cd x\nsshpass -v -p~ ssh -p 2222 host",
        'docker login -u "$NAME" -p ~ example.com',
        "helm registry login example.com -u me -p ~",
        "curl -H 'Accept: text/plain' -u me:~ localhost",
        'curl -sSu "$NAME:~" localhost',
        "curl --user me:'~' localhost",
    ],
)
def test_a_password_after_a_programs_short_flag_is_masked_however_deep_in_json(line):
    for secret in ("sword" + "fish", made_up(12) + "/+!", "12" * 3):
        text, expected = line.replace("~", secret), line.replace("~", MASK)
        for _ in range(3):
            assert (mask(text), mask(expected)) == (expected, expected)
            text, expected = json.dumps({"text": text, "n": "x"}), json.dumps({"text": expected, "n": "x"})


def test_a_secret_between_a_program_and_its_password_is_masked_too():
    for password, stored in ((made_up(9), MASK), ("$PASS", "$PASS")):
        line = "curl -H 'X-Id: ghp_{}' https://me:{}@localhost -u me:{}"
        assert mask(line.format(made_up(30), made_up(8), password)) == line.format(MASK, MASK, stored)


RANDOM = [
    made_up(20),
    made_up(24, string.ascii_letters),
    made_up(40, "0123456789abcdef"),
    str(uuid.UUID(made_up(32, "0123456789abcdef"))),
]


@pytest.mark.parametrize("value", RANDOM)
@pytest.mark.parametrize(
    "spelling",
    [
        "MAPS_KEY=~",
        "your access token is:\n\n~",
        "git clone https://~@example.com/a.git",
        "curl https://example.com/api/webhooks/1234/~",
    ],
)
def test_any_kind_of_random_value_is_masked(spelling, value):
    assert mask(spelling.replace("~", value)) == spelling.replace("~", MASK)


@pytest.mark.parametrize("spelling", NO_SECRETS)
def test_a_random_value_that_is_no_secret_stays(spelling):
    for value in RANDOM:
        text = spelling.replace("@", value)
        assert (mask(text), mask(json.dumps(text))) == (text, json.dumps(text))


def test_a_faint_name_masks_a_random_value_but_no_id():
    texts = [f'{{"key": "{value}"}}' for value in RANDOM]
    assert [mask(text) for text in texts] == [f'{{"key": "{MASK}"}}'] * 2 + texts[2:]


@pytest.mark.parametrize(
    ("prefix", "rest"),
    [
        ("acme_", made_up(40)),
        ("acme_pat_", made_up(27)),
        ("abc_v1_", made_up(64, "0123456789abcdef")),
        ("SG.", f"{made_up(22)}.{made_up(43)}"),
        ("hvs.", made_up(90)),
        ("bot/123456789:", "AA" + made_up(33)),
    ],
    ids=lambda part: part[:4],
)
def test_a_random_body_after_a_vendors_prefix_is_masked(prefix, rest):
    assert mask(f"use {prefix}{rest} here") == f"use {prefix}{MASK} here"


def test_a_prefix_stays_when_masked_text_is_masked_again():
    stored = f"Authorization: Bearer sk-ant-{MASK}"
    assert mask(stored) == stored


@pytest.mark.parametrize(
    "args",
    [
        lambda value: {"env": [{"value": value, "name": "MAPS_KEY"}]},
        lambda value: {"headers": {"X-Api-Key": [value]}},
        lambda value: {"password": {"value": value}},
        lambda value: {"credentials": {"prod": {"me": value, "id": made_up(20, seed=1)}}},
        lambda value: {"element": "Password field", "ref": "e1", "text": value},
        lambda value: {"text": value, "where": "the API key box"},
        lambda value: {"argv": ["mysql", "-u", "me", f"-p{value}", "shop"]},
        lambda value: {"argv": ["docker", "login", "-p", value]},
        lambda value: {"argv": ["gh", "secret", "set", "DEPLOY_KEY", "--body", value]},
    ],
)
def test_an_argument_is_masked_by_what_is_above_or_beside_it(args):
    for value in RANDOM:
        (call,) = seal(Run("r", calls=[Call("deploy", args(value))])).calls
        assert json.loads(call.stored_args) == masked(args(MASK)) == args(MASK)


def test_a_plain_word_is_masked_in_a_password_field_and_after_its_flag():
    for args in (lambda word: {"selector": "#password", "value": word}, lambda word: {"argv": ["--password", word]}):
        (call,) = seal(Run("r", calls=[Call("fill", args("swordfish"))])).calls
        assert json.loads(call.stored_args) == args(MASK)


def test_ordinary_arguments_stay():
    args = {"title": "Rotate the API key", "text": "Done", "key": RANDOM[3], "argv": ["mysql", "-p", "shop"]}
    assert masked(args) == args


def test_masking_twice_changes_nothing_and_no_command_is_hidden():
    rng = random.Random(0)
    parts = ["X_TOKEN", "password", "--token ", "key", " is ", "=", ": ", "\n", " ", ",", "|", "-", "hunter2", *RANDOM]
    for _ in range(3000):
        command = rng.choice([";", "&&", "|", "\n"]) + "git push"
        once = mask("".join(rng.choices(parts, k=rng.randint(1, 8))) + command)
        assert (mask(once), once.endswith(command)) == (once, True)
