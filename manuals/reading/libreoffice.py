"""Conversions that only LibreOffice can do."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

# Its installers for Windows and macOS leave it off the PATH.
INSTALL_FOLDERS = (r"C:\Program Files\LibreOffice\program", "/Applications/LibreOffice.app/Contents/MacOS")
SECONDS_TO_START = 60
SECONDS_FOR_EACH_FILE = 5
BYTES_A_SECOND = 100_000  # slower than it reads even a file that is all text
FILES_IN_ONE_CALL = 200  # LibreOffice ignores, without a word, arguments after about the 250th
# A file may not run its macros, nor have LibreOffice fetch the pictures and texts that it links to.
SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="DisableActiveContent"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item></oor:items>"""


def find_libreoffice() -> str | None:
    return shutil.which("soffice", path=os.pathsep.join([*os.get_exec_path(), *INSTALL_FOLDERS]))


def convert(files: Sequence[bytes], suffix: str, target: str, reader: str = "") -> list[bytes | None]:
    """Each file in the `target` format ("png", "docx"), or None where that failed or LibreOffice is missing.

    `reader` names one of its import filters. Without that, it may read a damaged file as plain text.
    """
    program = find_libreoffice()
    if not program:
        return [None] * len(files)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        paths = [folder / f"{index}.{suffix}" for index in range(len(files))]
        for path, content in zip(paths, files, strict=True):
            path.write_bytes(content)
        (folder / "profile" / "user").mkdir(parents=True)
        (folder / "profile" / "user" / "registrymodifications.xcu").write_text(SETTINGS, "utf-8")
        # With a profile of its own, the call is not handed to a LibreOffice that is already running.
        command = [program, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
        command += ["--convert-to", target, "--outdir", str(folder / "out")]
        command += [f"--infilter={reader}"] if reader else []
        for start in range(0, len(paths), FILES_IN_ONE_CALL):
            batch = paths[start : start + FILES_IN_ONE_CALL]
            limit = SECONDS_TO_START + SECONDS_FOR_EACH_FILE * len(batch) + sum(map(len, files)) / BYTES_A_SECOND
            with suppress(subprocess.TimeoutExpired):
                subprocess.run([*command, *batch], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=limit)
        results = {path.stem: path.read_bytes() for path in folder.glob("out/*")}
        return [results.get(path.stem) for path in paths]
