from records.admin import pages, records

__all__ = ["pages", "records"]
