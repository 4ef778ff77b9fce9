"""The questions that runs have for a person: the page that lists them, and mail about them."""
