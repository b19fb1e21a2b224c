"""`balance serve` as a process of its own, and a plain client of it."""

import http.client
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlencode

WALL = Path(__file__).with_name("wall.py")
PATIENCE = 240
"""Seconds, as a game may have to be compiled."""


class Served:
    def __init__(self, folder, line):
        shutil.copy(WALL, folder)
        command = [sys.executable, "-m", "balance", "serve", *shlex.split(line), "--no-browser"]
        self.folder, self.errors = folder, (folder / "errors.txt").open("w")
        environment = os.environ | {"XDG_DATA_HOME": str(folder / "data")}
        self.process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=self.errors
        )
        self.address = self.process.stdout.readline().decode().strip()
        found = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\?token=(\w{32})", self.address)
        assert found, (folder / "errors.txt").read_text()
        self.port, self.token = int(found[1]), found[2]
        self.parts, self.revision = {}, 0

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.communicate(timeout=PATIENCE)
        self.errors.close()
        return self.process.returncode

    def request(self, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            reply = connection.getresponse()
            return reply.status, reply.read(), reply.headers
        finally:
            connection.close()

    def within(self, path, body=None):
        return self.request(f"/{self.token}/{path}", body)

    def _posted(self, path, body):
        """The reason for any refusal."""
        reply = json.loads(self.within(path, body)[1])
        if "revision" in reply:
            self.until(lambda parts: self.revision >= reply["revision"])
        return reply.get("error", "")

    def act(self, action, **asked):
        return self._posted(f"do/{action}", json.dumps(asked))

    def turn(self, key, value):
        """The reason for any refusal."""
        error = self.act("turn", key=key, value=str(value))
        return error or self.parts["values"]["refused"].get(key, ["", ""])[1]

    def drop(self, name, content, **about):
        content = content.encode() if isinstance(content, str) else content
        return self._posted(f"drop?{urlencode({'name': name, **about})}", content)

    def until(self, test):
        ends = time.monotonic() + PATIENCE
        while not (self.parts and test(self.parts)):
            assert time.monotonic() < ends, self.parts
            news = json.loads(self.within(f"news?since={self.revision}")[1])
            self.parts |= news["parts"]
            self.revision = news["revision"]
        return self.parts

    def answer(self, test=lambda answer: answer["error"] or answer["is_final"]):
        """Of the present version."""

        def has_come(parts):
            answer = parts.get("answer")
            return answer and answer["stamp"] == parts["stamp"] and test(answer)

        return self.until(has_come)["answer"]

    def errand(self, kind, **asked):
        assert self.act("start", kind=kind, **asked) == ""
        open_states = ("waiting", "running")
        self.until(lambda parts: parts["errands"][kind]["state"] not in open_states)
        return self.parts["errands"][kind]

    def file(self, **asked):
        errand = self.errand("file", **asked)
        assert errand["state"] == "done", errand
        return self.within(errand["file"])[1]

    def reset(self):
        self.until(lambda parts: "values" in parts)
        assert self.act("restore") == ""
        return self


def percent(text):
    """`58.3%` or `-8.3 points` as a share."""
    return float(re.match(r"[-+]?[\d.]+", text)[0]) / 100
