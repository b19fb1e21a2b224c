"""Real LibreOffice, as the judge of what a workbook holds."""

import os
import shutil
import subprocess

import pytest

_SETTINGS = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>{mode}</value></prop></item>
</oor:items>"""
_ALWAYS, _NEVER = 0, 1


def program():
    found = shutil.which("soffice") or shutil.which("libreoffice")
    if not found:
        reason = "LibreOffice is not installed (on Debian: apt install libreoffice-calc)"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    return found


def resave(source, target, profile, *, recalculate):
    """Opens each workbook in the folder `source`, and saves it in `target`.

    Unless it is to `recalculate`, LibreOffice trusts any stored result, as it does by default.
    """
    (profile / "user").mkdir(parents=True, exist_ok=True)
    settings = _SETTINGS.format(mode=_ALWAYS if recalculate else _NEVER)
    (profile / "user" / "registrymodifications.xcu").write_text(settings)
    books = sorted(source.glob("*.xlsx"))
    command = [program(), f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    command += ["--convert-to", "xlsx", "--outdir", target, *books]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    assert sorted(each.name for each in target.iterdir()) == [each.name for each in books]
