# A file with no items is an empty record.
