"""From a record's file to its title and text."""
