import shutil
import subprocess

import pytest


@pytest.fixture
def pdflatex():
    """Compiles a file in its own folder, and gives LaTeX's log."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def compile_file(path):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
        done = subprocess.run([*command, path.name], cwd=path.parent, capture_output=True)
        log = done.stdout.decode(errors="replace")
        assert done.returncode == 0, log[-2000:]
        return log

    return compile_file
