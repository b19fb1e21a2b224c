"""The page lets nobody else in, and nothing sent to it can name a file."""

import json
import socket
from pathlib import Path

import pytest

from balance.errors import InputError
from balance.inputs.text_files import read_bytes
from balance.web.serving import _listening
from balance.web.sources import Sources
from tests.web.served import Served

pytestmark = pytest.mark.xdist_group("page")
PLANTED = "open('ran.txt', 'w').close()\ndef move(view):\n    return 0\n"


def test_it_listens_on_loopback_alone():
    with _listening(0) as listener:
        host, port = listener.getsockname()
        assert (listener.family, host) == (socket.AF_INET, "127.0.0.1")
        with pytest.raises(InputError, match=f"port {port} cannot be used"), _listening(port):
            pass


@pytest.mark.parametrize(
    "path",
    ["/", "/?token=", "/?token=%D0%B6", "/news", "/static/main.js", "/x/news?token={token}"],
)
def test_nothing_is_given_without_the_token(wall, path):
    status, body, _ = wall.request(path.format(token=wall.token))
    assert status == 403
    assert wall.token.encode() not in body


def test_another_host_or_origin_is_refused_even_with_the_token(wall):
    path, body = f"/{wall.token}/do/turn", json.dumps({"key": "height", "value": "9"})
    own = f"127.0.0.1:{wall.port}"
    for host in "example.test", f"example.test:{wall.port}", "127.0.0.1", f"{own}.example.test":
        assert wall.request(path, body, Host=host)[0] == 403
    for origin in "null", "http://example.test", "http://127.0.0.1:1", f"https://{own}":
        assert wall.request(path, body, Origin=origin)[0] == 403
    assert wall.turn("deck.rock", 2) == ""
    assert wall.parts["values"]["now"]["height"] == "5"
    assert wall.request(path, body, Origin=f"http://{own}")[0] == 200
    status, _, headers = wall.request(f"/?token={wall.token}", Host=f"localhost:{wall.port}")
    assert status == 200
    assert "frame-ancestors 'none'" in headers["content-security-policy"]


@pytest.mark.parametrize("path", ["static/../app.py", "static/..%2Fapp.py", "files/0", "wall.py"])
def test_only_its_own_files_are_served(wall, path):
    assert wall.within(path)[0] == 404


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("strategy", "planted.py"),
        ("strategy", "random,planted.py"),
        ("strategy", "learned:corrects=planted.py"),
        ("strategy.1", "planted.py"),
        ("Strategy", "planted.py"),
        ("strategy.never_takes", "rock,planted.py"),
        ("strategy.mistakes", "0,planted.py"),
        ("cards", "secret.csv"),
        ("deck", "secret.csv"),
        ("motto", "secret.csv"),
        ("motto", "../secret"),
        ("picture", "secret"),
    ],
)
def test_no_dial_takes_a_file(wall, key, value):
    (wall.folder / "planted.py").write_text(PLANTED)
    (wall.folder / "secret.csv").write_text("Card,Copies\nRock,7\n")
    stamp = wall.parts["stamp"]
    assert wall.turn(key, value)
    assert wall.parts["stamp"] == stamp
    assert not (wall.folder / "ran.txt").exists()


def test_no_rules_file_names_a_file(tmp_path):
    (tmp_path / "planted.py").write_text(PLANTED)
    texts = [
        'monster_strategy = "planted.py"',
        f"monster_strategy = '{tmp_path / 'planted.py'}'",
        '"Monster strategy" = "PLANTED.PY:x=1"',
        'strategy.1 = "planted.py"',
        '"strategy.1" = "planted.player"',
        'strategy.1 = ["planted.py"]',
        'strategy.1 = "learned:corrects=planted.py"',
        'strategy.1.never_takes = "key,planted.py"',
        'monster_strategy = "./planted"',
    ]
    with Served(tmp_path, "zombies -n 10") as page:
        page.reset()
        for text in texts:
            assert "The page cannot name a file" in page.drop("rules.toml", text)
        assert page.drop("rules.toml", 'monster_strategy = "guard"\nplayers = 2') == ""
        assert page.answer()["who"] == "greedy against guard"
    assert not (tmp_path / "ran.txt").exists()
    assert len(list(tmp_path.glob("data/**/rules.toml"))) == 1


def test_a_dropped_files_name_chooses_no_place_and_no_code(wall):
    sheet = "Card,Copies\nRock,7\n"
    for name in "../../../../../out.csv", "..\\..\\out.csv", str(wall.folder / "out.csv"):
        assert wall.drop(name, sheet) == ""
    assert [path.parent.parent.name for path in wall.folder.rglob("out.csv")] == ["dropped"]
    for name in "planted.py", "x.player", "planted.py.", "":
        assert "neither a sheet" in wall.drop(name, PLANTED)
    assert "no slash" in wall.drop("a.csv", sheet, tab="/../../secret.csv")
    assert "cannot be used as" in wall.drop("a.csv", sheet, use="secret.csv")


def test_uploads_and_requests_keep_their_limits(wall):
    assert "the limit is 10 MB" in wall.drop("big.csv", b"x" * (10 * 2**20 + 1))
    assert "20,000" in wall.drop("long.csv", "Card,Copies\n" + "Rock,0\n" * 20_001)
    assert wall.within("do/turn", b" " * 300_000)[0] == 413
    for body in "{", "[]", '{"key": 3}', "[" * 100_000, '{"key": "\\ud800", "value": ""}':
        assert wall.within("do/turn", body)[0] == 400
    assert wall.act("start", kind="replay", index=-1)
    assert wall.errand("file", what="sheet", key="../x")["state"] == "failed"


def test_once_the_baseline_is_read_no_other_file_is(tmp_path):
    given, own, other = (tmp_path / name for name in ("given.csv", "own/a.csv", "other.csv"))
    own.parent.mkdir()
    for path in given, own, other:
        path.write_text("text")
    sources = Sources([own.parent], None)
    with sources.in_force():
        read_bytes(given)
        sources.closed = True
        assert read_bytes(given) == read_bytes(own) == b"text"
        for path in other, Path(own.parent, "..", "other.csv"), tmp_path / "absent.csv":
            with pytest.raises(InputError, match="the page cannot open"):
                read_bytes(path)
