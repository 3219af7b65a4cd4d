"""What is masked and what is not. Every key is made up, and put together here so that no scanner sees one."""

import base64
import hashlib

import pytest

from context_hooks.base.credentials import masked
from context_hooks.base.text import clip

HEX = hashlib.sha1(b"made up").hexdigest()
RANDOM = base64.b64encode(hashlib.sha384(b"made up").digest()).decode()
SHORT = "tulip" + "42!x"
KEYS = [
    *(f"{prefix}_{HEX}" for prefix in ("ghp", "github_pat", "sk_live", "hf", "npm")),
    *(f"{prefix}-{HEX}" for prefix in ("sk", "sk-ant-api03", "xoxb-12-34", "glpat")),
    "AK" + "IA" + HEX[:16].upper(),
    "AI" + "za" + HEX,
    ".".join(["ey" + "J" + HEX, HEX, HEX]),
    "123456789:" + "AA" + HEX,
    RANDOM,
]


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_a_key_needs_no_label_and_is_masked_wherever_it_is_cut(key):
    assert masked(f"Use `{key}`, 키는{key}입니다.") == "Use `***`, 키는***입니다."
    assert {clip(f"Use {key}", most) for most in range(8, 90)} == {"Use ***"}


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("- **Password:** `{}` (staging)", SHORT),
        ("***Password:*** {} since v2+hotfix", SHORT),
        ("the password is {} 2026/12!", SHORT),
        ("https://x-access-token:{}@example.invalid/app2", HEX),
        ("mysql --password {} db", SHORT),
        ("DB_PASSWORD={}", "tulip"),
        ('"api_key": "{}",', HEX),
        ("| Token (prod) | {} |", HEX),
        ("secret token: {}", SHORT),
        ("Authorization: Bearer {}", HEX[:32]),
        ("https://example.invalid/?access_token={}", HEX[:20]),
        ("postgres://app:{}@example.invalid/a.md", "tulip"),
        ("비밀번호는 {}입니다", SHORT),
        ("API 키: {}", HEX),
        ("密码：{}，请保密", "80421337"),
        ("密钥是{}", HEX),
        ("パスワードは「{}」です", SHORT),
        ("-----BEGIN PRIVATE " + "KEY-----{}-----END", rf"\n{HEX}\n{HEX}\n"),
    ],
)
def test_a_value_is_masked_by_what_stands_before_it(line, value):
    assert masked(line.format(value)) == masked(line.format("***")) == line.format("***")


@pytest.mark.parametrize(
    "line",
    [
        f"Fixed in {HEX}, sha256: {HEX}{HEX[:24]}",
        f"Rotated the token {HEX[:9]}",
        "The password is required. Secret: never share it. Token: short-lived",
        "Token: ~/.config/app2/token, API key: secrets/prod2.env, password: docs/setup2.md",
        "API key: $OPENAI_API_KEY, token: GITHUB_TOKEN, password: <yours>, secret: os.environ['A']",
        "max_token: 128000, token: 1,000,000, secret: 2026-12-25",
        "sk-learn-tutorial-for-beginners and task-0123456789abcdef",
        "src/main/java/com/Example2/useAuthTokenRefreshHandlerForV2Api",
        "ssh://git@example.invalid:22/a and https://example.invalid:8080/@me",
        f"context-hooks move notes/{RANDOM[:30]}/MEMORY.md --section 'Password:' --to a.md",
        "비밀번호는 절대 적지 않는다",
    ],
)
def test_ordinary_text_stays(line):
    assert masked(line) == line
