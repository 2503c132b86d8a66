"""`python -m benchmarks.step NAME ARGUMENT...` calls a function of filling.py, and prints its result as JSON."""

import json
import os
import sys

import django

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    django.setup()
    from benchmarks import filling

    print(json.dumps(getattr(filling, sys.argv[1])(*sys.argv[2:])))
