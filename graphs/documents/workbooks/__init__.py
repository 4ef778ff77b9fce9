"""A reader for each kind of file that holds sheets. Each gives the types of `sheets`."""
