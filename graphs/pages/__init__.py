"""What the views of all features share, and the pages that belong to none."""
