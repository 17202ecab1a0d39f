"""Words of a command for the user to paste, into a Unix shell or into cmd.exe."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterable


def joined(words: Iterable[str]) -> str:
    """Join the words into one command line."""
    return " ".join(map(quoted, words))


def quoted(word: str) -> str:
    """Double quotes mean the same to both kinds of shell, unless they would expand the word."""
    if re.fullmatch(r"[\w@+=:./-]+", word):
        return word
    if not re.search(r'["$`\\!\n]', word):
        return f'"{word}"'
    return subprocess.list2cmdline([word]) if sys.platform == "win32" else shlex.quote(word)
