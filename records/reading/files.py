"""Choosing a record's reader. Emails are read here too, since their attachments are files again."""

from email import policy
from email.message import EmailMessage, MIMEPart
from email.parser import BytesParser
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from core.errors import Refusal
from core.text.decoding import decode
from manuals.reading import formats
from records.reading.texts import Read, of_document, of_text, of_transcript

TRANSCRIPTS = (".vtt", ".srt")
PLAIN = (".txt", ".text", ".eml", *TRANSCRIPTS)
SUFFIXES = (*formats.SUFFIXES, *PLAIN[1:])
LARGEST_PLAIN = 100 * 1024**2
DEEPEST = 3  # emails within emails
_HEADERS = ("From", "To", "Cc", "Date", "Subject")


def check_file(name: str, size: int) -> None:
    """The refusals that need no reading."""
    suffix = PurePosixPath(name).suffix.lower()
    largest = LARGEST_PLAIN if suffix in PLAIN else formats.LARGEST_FILE
    if suffix not in SUFFIXES:
        raise Refusal("This type of file cannot be read." + " Save the email as .eml." * (suffix == ".msg"))
    if not 0 < size <= largest:
        raise Refusal(f"The file is over {largest // 1024**2:,} MB." if size else "The file is empty.")


def read_record(path: Path, depth: int = 0) -> Read:
    suffix = path.suffix.lower()
    if suffix == ".eml":
        return _of_email(BytesParser(EmailMessage, policy=policy.default).parsebytes(path.read_bytes()), depth)
    if suffix in PLAIN:
        return (of_transcript if suffix in TRANSCRIPTS else of_text)(decode(path.read_bytes(), "The file"))
    return of_document(formats.read(path, lambda done: None))


def _of_email(message: EmailMessage, depth: int) -> Read:
    lines, warnings = [f"{name}: {message[name]}" for name in _HEADERS if message[name]], []
    body = message.get_body(("plain", "html"))
    for part in [*[body] * (body is not None), *message.iter_attachments()]:
        if part is None or part.get_content_maintype() == "image":
            continue
        name = part.get_filename() or ("text.html" if part.get_content_subtype() == "html" else "text.txt")
        lines += ["", *[f"Attachment: {name}"] * (part is not body)]
        try:
            read = _of_part(part, name, depth)
            lines.append(read.text)
            warnings += read.warnings
        except Refusal as refusal:
            warnings.append(f"{name} was not read. {refusal}")
    return Read(" ".join(str(message["Subject"] or "").split()), "\n".join(lines).strip(), "", warnings)


def _of_part(part: MIMEPart, name: str, depth: int) -> Read:
    if depth >= DEEPEST:
        raise Refusal("It is within too many emails.")
    try:
        content = part.get_content()
    except LookupError as error:
        raise Refusal("Its encoding is not known.") from error
    if isinstance(content, EmailMessage):
        return _of_email(content, depth + 1)
    data = content.encode("utf-8-sig", "replace") if isinstance(content, str) else content
    check_file(name, len(data))
    with TemporaryDirectory(prefix="milepost-") as folder:
        (path := Path(folder, "part").with_suffix(PurePosixPath(name).suffix)).write_bytes(data)
        return read_record(path, depth + 1)
