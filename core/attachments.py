"""What people have attached to keys, in whichever app, so that removing a section never drops it in silence."""

from collections import defaultdict
from collections.abc import Collection

from django.conf import settings
from django.utils.module_loading import import_string


def attached_to(keys: Collection[str]) -> dict[str, list[str]]:
    """Each in words. `settings.KEY_ATTACHMENTS` names the functions that know."""
    found = defaultdict(list)
    for source in settings.KEY_ATTACHMENTS if keys else ():
        for key, description in import_string(source)(keys):
            found[key].append(description)
    return dict(found)
