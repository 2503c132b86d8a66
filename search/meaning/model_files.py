"""The model's files: where they are, and fetching them."""

import shutil
from pathlib import Path

from django.conf import settings

from core.errors import Refusal

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # the similarity floors were chosen for these weights
NAME = f"all-MiniLM-L6-v2@{REVISION[:7]}"
NETWORK = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
FILES = (TOKENIZER, NETWORK)
HUB_TIMEOUT = 5  # seconds; a machine that is cut off from the hub must not wait long to start


def folder() -> Path:
    return Path(settings.MODEL_FOLDER)


def is_present() -> bool:
    return all((folder() / name).is_file() for name in FILES)


def fetch() -> None:
    for name in FILES:
        target = folder() / name
        unfinished = target.with_suffix(".part")
        source = _download(name)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, unfinished)
            unfinished.replace(target)
        except OSError as error:
            raise Refusal(
                f"The model could not be written to {folder()} ({error.strerror}). Set MILEPOST_MODEL to change it."
            ) from error


def _download(name: str) -> str:
    """Its path in the hub's cache, which all the sites on a machine share."""
    import huggingface_hub as hub

    if isinstance(cached := hub.try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str):
        return cached
    try:
        # The download tries again and again, so first ask once whether the hub answers.
        hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, name, revision=REVISION), timeout=HUB_TIMEOUT)
        return hub.hf_hub_download(REPOSITORY, name, revision=REVISION)
    except Exception as error:  # the errors of its HTTP client have no base in common with its own
        raise Refusal(
            f"The model could not be fetched from the Hugging Face hub ({type(error).__name__}), so search works on "
            f"words alone. Run `milepost fetch_model` again later, or copy {TOKENIZER} and {NETWORK} of {REPOSITORY} "
            f"into {folder()}."
        ) from error
