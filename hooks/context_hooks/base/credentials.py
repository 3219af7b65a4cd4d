"""Hides what looks like a credential in text that is about to be shown."""

import re

MASK = "***"

_PASSWORD = (
    "pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd?|pass(?==))"
    "|비밀 ?번호|비번|암호|패스워드|密[码碼]|口令|パスワード|暗証番号"
)
_KEY = (
    "token|secret|credentials?|bearer|authorization: basic"
    "|(?:api|access|secret|private|app|auth)[ -]?key|_key"
    "|토큰|시크릿|(?:api|인증|비밀|액세스) ?키"
    "|令牌|[密秘][钥鑰]|金鑰|トークン|シークレット|(?:api|アクセス) ?キー|秘密鍵"
)
_LABELLED = (
    rf"(?i)(?:(?P<password>{_PASSWORD})|{_KEY})(?: ?[(（][^()（）\n]{{1,30}}[)）])?"
    r"""(?P<gap>(?:[ \t*`"':：=|→「“]|(?<= )is |[은는は是为為]){1,12}+)"""
    r"""(?=(?P<value>[!#-&(-_a-{}~]{4,300}))"""  # Visible ASCII, without quotes and bars.
)
_NO_SECRET = (
    r"[-$<{\[(%*].*[>}\])%]|\$[A-Z_]+|--[a-z-]+|\*+"  # A placeholder or a flag.
    r"|\w+://.*|[~.]*/[\w./-]*|[\w./@-]+\.[a-z]{1,8}(?::\d+)?|\.?[a-z_-]+/[a-z_/-]*"  # An address or a path.
    r"|[A-Za-z_.]+[(\[].*|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+"  # Code, or the name of a variable.
    r"|\d{4}-\d\d-\d\d.*|\d+(?:[,.]\d+)+\w{0,2}"  # A day or a figure.
)
_WORDS = r"[(.]?(?:[A-Z]?[a-z]{2,15}+|[A-Z]{1,12}+|[-_./+]++){1,14}\d?"
_COMMIT = r"[0-9a-f]{7,12}|[0-9a-f]{40}"

_IN_URL = r"(://[^\s/:@]*:)[^\s/]+(?=@)"
_PRIVATE_KEY = r"(PRIVATE KEY-----)(?:\s|\\n)*[A-Za-z0-9+/]{16}[A-Za-z0-9+/=\s\\]*"
_OUR_PATH = r"(?<![\w./~+-])[\w./~+-]*(?:\.(?:md[cx]?|MD|markdown|ya?ml|json|toml)|/context-hooks|/python)\b"
_KNOWN_SHAPE = (
    r"(?<![A-Za-z0-9])(?:"
    r"(?:[sprx]k|gh[opsur]|github_pat|glpat|xox[a-z]|xapp|hf|npm|pypi|gsk|xai|pplx|tvly|ntn|whsec|shpat|dop_v1)"
    r"[-_](?=[\w-]{0,40}?(?=[a-z]*[A-Z0-9])[A-Za-z0-9]{12})[\w-]{16,}"
    r"|A[KS]IA[A-Z0-9]{16}|(?:AIza|GOCSPX-|ya29\.)[\w-]{20,}|eyJ[\w-]{8,500}\.[\w.-]{8,}"
    r"|(?:bot)?\d{8,10}:AA[\w-]{30,})"
)
_LONG_RUN = r"[A-Za-z0-9+/_-]{24,}=*"


def masked(text: str) -> str:
    """The text with each credential replaced by MASK. Masking it again changes nothing."""
    if "://" in text:
        text = re.sub(_IN_URL, rf"\1{MASK}", text)
    if "PRIVATE KEY" in text:
        text = re.sub(_PRIVATE_KEY, rf"\1{MASK}", text)
    text = _without_labelled(text)
    if re.search(r"[\w+/.-]{18}", text, re.ASCII):
        text = re.sub(f"({_OUR_PATH})|{_KNOWN_SHAPE}", lambda found: found[1] or MASK, text, flags=re.ASCII)
        text = re.sub(f"({_OUR_PATH})|{_LONG_RUN}", _unless_legible, text, flags=re.ASCII)
    return text


def _without_labelled(text: str) -> str:
    pieces, position = [], 0
    for found in re.finditer(_LABELLED, text):
        value = found["value"].rstrip(".,;:)*") if "(" not in found["value"] else found["value"]
        if found.end() >= position and _is_secret(value, found["gap"], bool(found["password"])):
            pieces += [text[position : found.end()], MASK]
            position = found.end() + len(value)
    return "".join([*pieces, text[position:]])


def _is_secret(value: str, gap: str, is_password: bool) -> bool:
    """Whether the word after a label is its value, and not ordinary text or the place of the value."""
    if len(value) < (4 if is_password else 8) or re.fullmatch(_NO_SECRET, value):
        return False
    if re.search(r"[^:：*]\*{3}", gap) or (MASK in gap and value.startswith("@")):  # It is masked already.
        return False
    if gap.isspace() and re.fullmatch(_COMMIT, value) and not value.isdigit():
        return False
    return (is_password and gap.rstrip("\"'") == "=") or not re.fullmatch(_WORDS, value)


def _unless_legible(found: re.Match[str]) -> str:
    """Masks a run that keeps changing case and spells few words, as keys and the lines of a key file do."""
    run = found[0]
    in_words = sum(map(len, re.findall("[A-Za-z][a-z]{3,}|[A-Z]{6,}", run)))
    changes = len(re.findall("[a-z][A-Z]|[0-9][A-Z][a-z]", run))
    is_random = changes >= max(2, len(run) / 16) and in_words < len(run) / 2
    return MASK if is_random and not found[1] else run
