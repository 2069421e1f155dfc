"""What the package's source may not call: Windows lacks it, or it would write around the rule."""

import ast
import re
from pathlib import Path

import pytest

import ewfit

PACKAGE = Path(ewfit.__file__).parent
# "Availability: Unix" in the documentation of Python's standard library.
UNIX_MODULES = {"fcntl", "grp", "posix", "pty", "pwd", "resource", "syslog", "termios", "tty"}
UNIX_NAMES = {
    "os": """chown fchown fdatasync fork getegid geteuid getgid getloadavg getpgid getuid killpg
        lockf mkfifo nice O_DIRECTORY O_NOFOLLOW O_NONBLOCK posix_fadvise posix_fallocate pread
        preadv pwrite pwritev register_at_fork sched_getaffinity sched_setaffinity setsid statvfs
        sync sysconf uname wait wait4""",
    "signal": """alarm pause pthread_kill pthread_sigmask setitimer SIGALRM SIGCHLD SIGHUP
        siginterrupt SIGKILL SIGPIPE SIGQUIT SIGSTOP SIGUSR1 SIGUSR2 sigwait""",
}
UNIX_ONLY = UNIX_MODULES | {f"{m}.{n}" for m, names in UNIX_NAMES.items() for n in names.split()}
WRITES = ("write_text", "write_bytes")
WORTH_PARSING = re.compile(
    "|".join([*WRITES, *(f"(import|from) {m}" for m in (*UNIX_MODULES, *UNIX_NAMES))])
)


@pytest.fixture(scope="module")
def used():
    """Each file, with each module and attribute that it uses outside a check for Windows."""
    found, spared = set(), set()
    for path in PACKAGE.rglob("*.py"):
        if not WORTH_PARSING.search(text := path.read_text(encoding="utf-8")):
            continue
        for node in ast.walk(ast.parse(text)):
            match node:
                case ast.If(ast.Compare(ast.Attribute(_, "platform"), [ast.NotEq()]), body):
                    spared.update(inner for statement in body for inner in ast.walk(statement))
                    continue
                case _ if node in spared:
                    continue
                case ast.Import(aliases):
                    names = [each.name for each in aliases]
                case ast.ImportFrom(module, aliases):
                    names = [module, *(f"{module}.{each.name}" for each in aliases)]
                case ast.Attribute(ast.Name(owner), name):
                    names = [f"{owner}.{name}"]
                case ast.Attribute(_, name):
                    names = [f".{name}"]
                case _:
                    continue
            found |= {(path.relative_to(PACKAGE).as_posix(), name) for name in names}
    assert ("files/writing.py", "os.fsync") in found
    return found


def test_nothing_needs_unix(used):
    assert [(file, name) for file, name in used if name in UNIX_ONLY] == []


def test_there_is_one_writer(used):
    """An entry of the compile cache has a checksum, and is not the user's file."""
    writing = {file for file, name in used if name.endswith((*WRITES, "os.replace"))}
    assert writing == {"compiled/cache.py"}
