import pytest

from ewfit.files.privacy import shown_path, without_folders


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("/home/alice/fits/a.cfg:3: odd", "a.cfg:3: odd"),
        ("needs '/home/alice/m.py', or ~alice/n.py", "needs 'm.py', or n.py"),
        (r"see C:\Users\alice\m.py (../../alice/a.cfg)", "see m.py (a.cfg)"),
        ("data/a.yaml has kV/kF = 1 / 2, from https://x.org/a/b, in 3 /fb", None),
        (r"write \alpha, or --set fit.model=m.py", None),
    ],
)
def test_a_message_keeps_only_the_names_of_files(message, expected):
    assert without_folders(message) == (expected or message)


def test_a_folder_may_have_spaces(tmp_path):
    (folder := tmp_path / "Alice Smith/my fits").mkdir(parents=True)
    assert without_folders(f"{folder}/a.cfg: kV/kF is odd") == "a.cfg: kV/kF is odd"


def test_a_path_is_shown_only_as_far_as_the_working_folder(tmp_path, monkeypatch):
    (home := tmp_path / "alice").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(home)
    assert shown_path(home / "results/sm.h5") == "results/sm.h5"
    assert shown_path("../bob/sm.h5") == "sm.h5"
    monkeypatch.chdir(tmp_path)
    assert shown_path("alice/sm.h5") == "sm.h5"
